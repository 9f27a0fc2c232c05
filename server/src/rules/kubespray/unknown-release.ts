import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { inventoryRule } from '../ansible/inventory-rule';

export const unknownRelease = inventoryRule({
  id: 'kubespray/unknown-release',
  severity: 'info',
  summary: 'The inventory is for a Kubespray release that the catalog does not have.',
  why: 'A newer release is judged as the nearest known one, with notes only and without its checksums. An older one gets only the checks of any inventory. A checkout in the workspace is read directly.',
  example: { settings: { kubesprayVersion: '2.15.0' }, files: { 'inventory.ini': '[«kube-master»]\nnode1\n' } },
  check({ db, inventory, variables, report }) {
    const target = db.get(kubesprayTarget, inventory);
    if (target?.basis !== 'nearest') return;
    const at = [...inventory.tree.groups.values()].find((group) => group.at)?.at ?? variables[0]?.key;
    const effect = target.releases[0]
      ? `It is judged as ${target.releases[0].version}, with notes only and except for checksums`
      : "Kubespray's own rules were not checked";
    const source = `The release of this inventory comes from ${target.reason}`;
    if (at) report(at, `${source}. The catalog has ${spanOf(knownReleases())}. ${effect}.`);
  },
});
