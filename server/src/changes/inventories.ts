// A Kubespray inventory beside the one that it was, host by host.
import { inventoriesOf, varsFilesOf, type Inventory } from '../ansible/inventory/inventory';
import { clusterOf } from '../ansible/kubespray/cluster';
import { HostView } from '../ansible/kubespray/host-view';
import { kubesprayTarget, type Target } from '../ansible/kubespray/target';
import type { Database } from '../project/database';
import { earlierSide, type EarlierSide } from '../project/earlier-side';
import { textOf } from '../project/files';
import { defineQuery } from '../project/query';

export interface InventoryChange {
  readonly before: Inventory;
  /** The hosts that both have. */
  readonly hosts: readonly { readonly before: HostView; readonly after: HostView }[];
  /** Both name their Kubespray release, so defaults that differ between releases are known. */
  readonly knowsReleases: boolean;
}

/** Undefined for a new inventory, which has no cluster yet. */
export const inventoryChangeOf = defineQuery(
  'change of an inventory',
  (db, after: Inventory): InventoryChange | undefined => {
    const earlier = db.read(earlierSide);
    const target = earlier && db.get(kubesprayTarget, after);
    const before = earlier && target && earlierInventory(db, earlier, after);
    const oldTarget = before && earlier.db.get(kubesprayTarget, before);
    if (!before || !oldTarget || !target?.releases.length || !oldTarget.releases.length) return undefined;
    const knowsReleases = target.basis === 'named' && oldTarget.basis === 'named';
    const oldHosts = hostsOf(earlier.db, before, knowsReleases ? oldTarget : target);
    const hosts = [...hostsOf(db, after, target)].flatMap(([name, view]) =>
      oldHosts.has(name) ? [{ before: oldHosts.get(name)!, after: view }] : [],
    );
    return { before, hosts, knowsReleases };
  },
);

/** The one in the same place, or one that is gone from its place and has the same machines. */
function earlierInventory(db: Database, earlier: EarlierSide, after: Inventory): Inventory | undefined {
  const own = new Set(addressesIn(after));
  const sharesMachine = (other: Inventory) => own.size === 0 || addressesIn(other).some((address) => own.has(address));
  const inventoriesIn = (files: readonly string[]) =>
    files.filter((file) => textOf(earlier.db, file) !== undefined).flatMap((file) => inventoriesOf(earlier.db, file));
  const files = after.sources.length > 0 ? after.sources.map(({ path }) => path) : varsFilesOf(after);
  const isMoved = ({ sources }: Inventory) =>
    sources.length > 0 && sources.every(({ path }) => textOf(db, path) === undefined);
  const inPlace = inventoriesIn(files).find(sharesMachine);
  if (inPlace || own.size === 0) return inPlace;
  const deleted = earlier.files.filter((file) => textOf(db, file) === undefined);
  return inventoriesIn(deleted).filter(isMoved).find(sharesMachine);
}

function addressesIn({ tree }: Inventory): string[] {
  return [...tree.hosts.values()].map(
    ({ name, variables }) => (variables.get('ansible_host') ?? variables.get('ip'))?.text ?? name,
  );
}

function hostsOf(db: Database, inventory: Inventory, { releases }: Target): Map<string, HostView> {
  const release = releases.at(-1)!;
  const cluster = clusterOf(db, inventory, release.buildsClusterGroup);
  const hosts = new Map<string, HostView>();
  for (const { groups, layers, members } of cluster.cohorts) {
    if (!groups.has('k8s_cluster')) continue;
    if (cluster.hasAssumedHost) hosts.set('', new HostView(release, cluster, groups, layers));
    for (const member of members)
      hosts.set(member.host.name, new HostView(release, cluster, groups, [...layers, ...member.layers]));
  }
  return hosts;
}
