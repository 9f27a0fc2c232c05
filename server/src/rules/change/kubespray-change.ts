// What the rules on changed Kubespray inventories share.
import type { Inventory } from '../../ansible/inventory/inventory';
import type { Setting } from '../../ansible/kubespray/host-view';
import { placeOfRemoved } from '../../changes/changed-lines';
import { inventoryChangeOf, type InventoryChange } from '../../changes/inventories';
import type { Database } from '../../project/database';
import type { Span } from '../../text/source';
import { inventoryRule, type InventoryContext } from '../ansible/inventory-rule';
import type { FileRule, RuleInfo } from '../rule';

/** Runs on each inventory that the earlier side has too. Equal reports, as for each host of a group, become one. */
export function inventoryChangeRule({
  check,
  ...info
}: RuleInfo & { check(context: InventoryContext, change: InventoryChange): void }): FileRule {
  return inventoryRule({
    ...info,
    check(context) {
      const change = context.db.get(inventoryChangeOf, context.inventory);
      if (change) check(context, change);
    },
  });
}

/** The line that changed a value: the new one, or the place of the one that was removed. */
export function placeOfChange(db: Database, inventory: Inventory, before: Setting, after: Setting): Span | undefined {
  const [written, old] = [after.node ?? after.field, before.node ?? before.field];
  return written ?? (old && placeOfRemoved(db, old)) ?? inventory.tree.groups.get('kube_control_plane')?.at;
}
