// An inventory as Kubespray's plays see it, after they have regrouped its hosts.
import type { Database } from '../../project/database';
import { entryIn, foldersUpToRoot } from '../../project/files';
import { defineQuery } from '../../project/query';
import type { Field } from '../../text/tree';
import { append } from '../../util/grouping';
import type { Host } from '../inventory/groups';
import type { Inventory } from '../inventory/inventory';
import { varsEntries } from '../inventory/vars-files';
import { nearMiss } from '../near-miss';
import { treeBelow } from '../readers/usage';
import { cohortsOf, effectiveFields, fileLayers, groupLayers, OPAQUE, type Cohort } from '../variables/precedence';

/** The names from before Kubespray 2.16. */
export const OLD_GROUP_NAMES: ReadonlyMap<string, string> = new Map([
  ['kube-master', 'kube_control_plane'],
  ['kube-node', 'kube_node'],
  ['k8s-cluster', 'k8s_cluster'],
  ['calico-rr', 'calico_rr'],
  ['no-floating', 'no_floating'],
]);
export const CLUSTER_PARTS = ['kube_control_plane', 'kube_node', 'calico_rr'];
export const ROLE_GROUPS = [...CLUSTER_PARTS, 'k8s_cluster', 'etcd'];

const OTHER_NAMES: Readonly<Record<string, RegExp>> = {
  kube_control_plane: /^((kube|k8s)[-_])?(masters?|control[-_]?planes?)$/,
  kube_node: /^((kube|k8s)[-_])?(workers?|nodes?)$/,
};

/** Whether a name is a slip for that of a group of Kubespray's, or what other installers call it. */
export function resemblesGroup(name: string, role: string): boolean {
  return nearMiss(name, [role]) !== undefined || OTHER_NAMES[role]?.test(name) === true;
}

export interface Cluster {
  /** The hosts that Kubespray sets up. If they are not all in view, one assumed host with every role. */
  readonly cohorts: readonly IndexedCohort[];
  /** `cohorts` is that assumed host. */
  readonly hasAssumedHost: boolean;
  /** Also those of hosts that have no role in the cluster. */
  readonly everyCohort: readonly Cohort[];
  /** By the names of ROLE_GROUPS and the old names. */
  readonly members: ReadonlyMap<string, ReadonlySet<Host>>;
  /** Names that vars files further up may set, which outrank the inventory's for a playbook beside them. */
  readonly namesSetAbove: ReadonlySet<string>;
}

interface IndexedCohort extends Cohort {
  /** The members that set a name for themselves. */
  readonly overriders: ReadonlyMap<string, Cohort['members']>;
  /** The members with a file of their own that may set any name. */
  readonly opaqueMembers: Cohort['members'];
  /** The groups' definitions that win. */
  readonly fields: ReadonlyMap<string, Field>;
}

const withBuiltGroup = defineQuery('cluster with a built k8s_cluster', (db, inventory: Inventory) =>
  buildCluster(db, inventory, true),
);
const withDeclaredGroup = defineQuery('cluster with a declared k8s_cluster', (db, inventory: Inventory) =>
  buildCluster(db, inventory, false),
);

export function clusterOf(db: Database, inventory: Inventory, buildsClusterGroup: boolean): Cluster {
  return db.get(buildsClusterGroup ? withBuiltGroup : withDeclaredGroup, inventory);
}

function buildCluster(db: Database, inventory: Inventory, buildsClusterGroup: boolean): Cluster {
  const { tree, isComplete, isLoneFile } = inventory;
  const regroup = (groups: Set<string>) => {
    const renamed = [...groups].flatMap((name) =>
      name === 'k8s-cluster' && buildsClusterGroup ? [] : (OLD_GROUP_NAMES.get(name) ?? []),
    );
    // The play looks at the groups as they were before it, so an old name alone does not lead into k8s_cluster.
    const built = buildsClusterGroup && CLUSTER_PARTS.some((name) => groups.has(name)) ? ['k8s_cluster'] : [];
    return tree.lineage([...groups, ...renamed, ...built]);
  };
  const names = [...ROLE_GROUPS, ...OLD_GROUP_NAMES.keys()];
  const everyCohort = cohortsOf(db, inventory, regroup, names);
  const hostsIn = (name: string) =>
    new Set(everyCohort.flatMap(({ groups, members }) => (groups.has(name) ? members.map(({ host }) => host) : [])));
  const members = new Map(names.map((name) => [name, hostsIn(name)]));
  const inCluster = everyCohort
    .filter(({ groups }) => ROLE_GROUPS.some((name) => groups.has(name)))
    .map((cohort) => (isLoneFile ? { ...cohort, layers: [OPAQUE, ...cohort.layers] } : cohort));
  const hasAssumedHost = !isComplete || inCluster.length === 0;
  const cohorts = (hasAssumedHost ? [assumedCohort(db, inventory)] : inCluster).map(indexed);
  return { cohorts, hasAssumedHost, everyCohort, members, namesSetAbove: namesSetAbove(db, inventory) };
}

function assumedCohort(db: Database, inventory: Inventory): Cohort {
  const { tree, sources, otherSources, folder, isLoneFile } = inventory;
  const groups = tree.lineage(['kube_control_plane', 'kube_node', 'k8s_cluster', 'etcd']);
  // Vars files beside a playbook lie over those of whichever inventory it is run with.
  const liesOverOthers = sources.length === 0 && db.get(treeBelow, folder).hosts.size > 0;
  const unseen = isLoneFile || liesOverOthers || otherSources.length > 0 ? [OPAQUE] : [];
  return { groups, layers: [...unseen, ...groupLayers(db, inventory, groups)], members: [] };
}

function indexed(cohort: Cohort): IndexedCohort {
  const overriders = new Map<string, Cohort['members']>();
  for (const member of cohort.members)
    for (const name of effectiveFields(member.layers).keys()) append(overriders, name, member);
  const opaqueMembers = cohort.members.filter(({ layers }) => layers.includes(OPAQUE));
  return { ...cohort, overriders, opaqueMembers, fields: effectiveFields(cohort.layers) };
}

function namesSetAbove(db: Database, { folder }: Inventory): Set<string> {
  const folders = foldersUpToRoot(db, folder).filter((above) => entryIn(db, above, 'group_vars'));
  const entries = folders.flatMap((above) => [...db.get(varsEntries, `${above}/group_vars`).values()]);
  return new Set(effectiveFields(entries.flatMap((entry) => fileLayers(db, entry))).keys());
}
