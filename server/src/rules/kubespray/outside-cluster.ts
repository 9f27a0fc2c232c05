import { renameGroup } from '../../ansible/variables/edits';
import type { Group, Host } from '../../ansible/inventory/groups';
import {
  CLUSTER_PARTS,
  OLD_GROUP_NAMES,
  resemblesGroup,
  ROLE_GROUPS,
  type Cluster,
} from '../../ansible/kubespray/cluster';
import { nearMiss } from '../../ansible/near-miss';
import type { Span } from '../../text/source';
import { listed, quote } from '../../text/wording';
import { unsafeFix, type Fix } from '../rule';
import { kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

export const outsideCluster = kubesprayRule({
  id: 'kubespray/outside-cluster',
  severity: 'warning',
  summary: 'Hosts miss `k8s_cluster`, because their group has an old or misspelt name or is not one of its children.',
  why: [
    'Most plays then pass those hosts by without an error. From 2.27 Kubespray builds `k8s_cluster` from `kube_control_plane`, `kube_node` and `calico_rr`,',
    'and no longer from the hyphenated names. An old name that still works is only a note.',
  ].join(' '),
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': `
        [kube_control_plane]
        node1

        [etcd]
        node1

        [«kube-node»]
        node2`,
    },
  },
  judge: (context) =>
    context.inventory.isComplete
      ? [...context.inventory.tree.groups.values()].map((group) => groupFault(context, group))
      : [],
});

function groupFault(context: KubesprayContext, group: Group): Fault | undefined {
  const { name, at, isDefined } = group;
  if (!at || !isDefined) return undefined;
  if (OLD_GROUP_NAMES.has(name)) return oldNameFault(context, group, at);
  if (CLUSTER_PARTS.includes(name)) return leftOutFault(context, group, at);
  return ROLE_GROUPS.includes(name) ? undefined : misspellingFault(context, group, at);
}

function oldNameFault(context: KubesprayContext, group: Group, at: Span): Fault {
  const { cluster, release } = context;
  const current = OLD_GROUP_NAMES.get(group.name)!;
  const fix = renaming(context, group, current);
  const loss = lossIn(cluster, group);
  const stillWorks = loss === undefined || current === 'no_floating' || !release.buildsClusterGroup;
  if (stillWorks) return { at, severity: 'info', message: `${group.name} is the old name of ${current}.`, fix };
  const cause = `${release.label} builds k8s_cluster only from ${listed(CLUSTER_PARTS)}`;
  return { at, message: `${cause}. So ${loss}. ${group.name} is now ${current}.`, fix };
}

function leftOutFault({ cluster, release }: KubesprayContext, group: Group, at: Span): Fault | undefined {
  const loss = lossIn(cluster, group);
  // With no k8s_cluster at all, kubespray/empty-group reports.
  if (loss === undefined || cluster.members.get('k8s_cluster')!.size === 0) return undefined;
  return { at, message: `${group.name} must be a child of k8s_cluster in ${release.label}: ${loss}.` };
}

function misspellingFault(context: KubesprayContext, group: Group, at: Span): Fault | undefined {
  const { members } = context.cluster;
  const { tree } = context.inventory;
  const meant = ['kube_node', 'calico_rr'].find(
    (role) => members.get(role)!.size === 0 && resemblesGroup(group.name, role),
  );
  const isLeftOut = (host: Host) => !members.get('k8s_cluster')!.has(host) && tree.groupsOf(host).has(group.name);
  const isSlip = meant !== undefined && nearMiss(group.name, [meant]) !== undefined;
  // Another installer's name may be the project's own word for hosts that do belong to the cluster.
  if (meant === undefined || !(isSlip || [...tree.hosts.values()].some(isLeftOut))) return undefined;
  const message = `${context.release.label} does not know the group ${quote(group.name)}, so its hosts do not join the cluster.`;
  return { at, message: `${message} Did you mean ${meant}?`, fix: renaming(context, group, meant) };
}

/** Says which hosts of a group are not in k8s_cluster, if any. */
function lossIn({ members }: Cluster, group: Group): string | undefined {
  const outside = [...members.get(group.name)!]
    .filter((host) => !members.get('k8s_cluster')!.has(host))
    .map(({ name }) => quote(name));
  if (outside.length === 0) return undefined;
  const [are, them] = outside.length === 1 ? ['is', 'it'] : ['are', 'them'];
  return `${listed(outside, 'and', 4)} ${are} not in k8s_cluster, and most plays pass ${them} by`;
}

/** Not where vars files, or a mention among hosts, would be left under the old name. */
function renaming({ inventory: { tree, groupVars } }: KubesprayContext, group: Group, name: string): Fix | undefined {
  if (tree.groups.has(name) || groupVars.has(group.name) || tree.hosts.has(group.name)) return undefined;
  return unsafeFix(`Rename the group to ${name}`, renameGroup(group, name));
}
