import type { Inventory } from '../../ansible/inventory/inventory';
import { resemblesGroup, ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { assertsAreOn, isBefore } from '../../ansible/kubespray/conditions';
import { onSomeHost, type HostView } from '../../ansible/kubespray/host-view';
import { renameGroup } from '../../ansible/variables/edits';
import type { Span } from '../../text/source';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

const ADVICE: Record<string, string> = {
  k8s_cluster: ' Declare it with the children kube_control_plane and kube_node.',
  etcd: ' Only etcd_deployment_type: kubeadm does without.',
};

export const emptyGroup = kubesprayRule({
  id: 'kubespray/empty-group',
  severity: 'error',
  summary: 'A group that Kubespray needs has no hosts.',
  why: [
    '`kube_control_plane` always needs a host, and `etcd` does unless kubeadm runs it. `kube_node` may be empty from 2.25.1.',
    'Up to 2.26 the inventory must also declare `k8s_cluster`, or most plays match no host.',
  ].join(' '),
  prevents: ['Stop if kube_control_plane group is empty', "Group 'etcd' cannot be empty in external etcd mode"],
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': `
        [kube_control_plane]
        node1

        [«etcd»]`,
    },
  },
  judge(context) {
    const { inventory, cluster, release } = context;
    if (!inventory.isComplete) return [];
    const isAsserted = onSomeHost(cluster, release, assertsAreOn);
    const needed = {
      kube_control_plane: true,
      etcd: isAsserted && !onSomeHost(cluster, release, mayLeaveEtcdToKubeadm),
      kube_node: isAsserted && isBefore(context, '2.25.1'),
      k8s_cluster: !release.buildsClusterGroup,
    };
    const empty = Object.entries(needed).flatMap(([name, isNeeded]) =>
      isNeeded && cluster.members.get(name)!.size === 0 && !isFilledBySibling(inventory, name) ? [name] : [],
    );
    const faults = empty.map((name) => emptinessFault(context, name));
    // Groups that stand nowhere share one place.
    const messagesAt = (at: Span) => faults.flatMap((fault) => (fault.at === at ? fault.message : [])).join(' ');
    return faults.map((fault) => ({ ...fault, message: messagesAt(fault.at) }));
  },
});

function mayLeaveEtcdToKubeadm(host: HostView): boolean {
  return (
    (host.get('etcd_deployment_type').value ?? 'kubeadm') === 'kubeadm' ||
    Boolean(host.get('etcd_kubeadm_enabled').value)
  );
}

/** A file that lacks the group altogether may be one part of an inventory. */
function isFilledBySibling({ tree, folderTree }: Inventory, name: string): boolean {
  return !tree.groups.get(name)?.isDefined && folderTree.groups.get(name)?.isDefined === true;
}

function emptinessFault({ inventory: { tree }, release }: KubesprayContext, name: string): Fault {
  const own = tree.groups.get(name);
  const others = [...tree.groups.values()].filter(
    (group) => group.isDefined && group.at && !ROLE_GROUPS.includes(group.name),
  );
  const misnamed = own?.isDefined ? undefined : others.find((group) => resemblesGroup(group.name, name));
  const anyPlace = (): Span =>
    ROLE_GROUPS.map((role) => tree.groups.get(role)?.at).find(Boolean) ?? tree.hosts.values().next().value!.at;
  const advice = misnamed ? ` It does not know ${quote(misnamed.name)}.` : (ADVICE[name] ?? '');
  return {
    at: misnamed?.at ?? own?.at ?? anyPlace(),
    message: `${release.label} needs a host in the group ${name}, which is ${own ? 'empty' : 'missing'}.${advice}`,
    fix: misnamed && !own ? unsafeFix(`Rename the group to ${name}`, renameGroup(misnamed, name)) : undefined,
  };
}
