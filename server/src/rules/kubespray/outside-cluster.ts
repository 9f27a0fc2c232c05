import type { Group } from '../../ansible/groups';
import { CLUSTER_PARTS, OLD_GROUP_NAMES, ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { nearMiss } from '../../ansible/near-miss';
import { combine, replaceSpan } from '../../text/edits';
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
  judge: (context) => (context.inventory.isComplete ? [...context.inventory.tree.groups.values()].map((group) => groupFault(context, group)) : []),
});

function groupFault(context: KubesprayContext, group: Group): Fault | undefined {
  const {
    cluster: { members },
    release,
  } = context;
  const { name, at } = group;
  if (!at || !group.isDefined) return undefined;
  const inCluster = members.get('k8s_cluster')!;
  const outside = [...(members.get(name) ?? [])].filter((host) => !inCluster.has(host)).map((host) => quote(host.name));
  const lost = `${listed(outside, 'and', 4)} ${outside.length === 1 ? 'is' : 'are'} not in k8s_cluster, and most plays pass ${outside.length === 1 ? 'it' : 'them'} by`;
  const current = OLD_GROUP_NAMES.get(name);
  if (current !== undefined) {
    const fix = renaming(context, group, current);
    if (outside.length === 0 || current === 'no_floating' || !release.buildsClusterGroup)
      return { at, severity: 'info', message: `${name} is the old name of ${current}.`, fix };
    return { at, message: `${release.label} builds k8s_cluster only from ${listed(CLUSTER_PARTS)}. So ${lost}. ${name} is now ${current}.`, fix };
  }
  // With no k8s_cluster at all, kubespray/empty-group speaks.
  if (CLUSTER_PARTS.includes(name))
    return outside.length > 0 && inCluster.size > 0
      ? { at, message: `${name} must be a child of k8s_cluster in ${release.label}: ${lost}.` }
      : undefined;
  const meant = ROLE_GROUPS.includes(name) ? undefined : nearMiss(name, ['kube_node', 'calico_rr']);
  if (meant === undefined || members.get(meant)!.size > 0) return undefined;
  return {
    at,
    message: `${release.label} does not know the group ${quote(name)}, so its hosts do not join the cluster. Did you mean ${meant}?`,
    fix: renaming(context, group, meant),
  };
}

/** Not where vars files would be left under the old name. */
function renaming({ inventory: { tree, groupVars } }: KubesprayContext, group: Group, name: string): Fix | undefined {
  if (tree.groups.has(name) || groupVars.has(group.name)) return undefined;
  return unsafeFix(`Rename the group to ${name}`, combine(...[...group.mentions.values()].map((at) => replaceSpan(at, name))));
}
