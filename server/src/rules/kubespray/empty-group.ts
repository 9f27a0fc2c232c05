import type { Inventory } from '../../ansible/inventory';
import { ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { judgeHosts } from '../../ansible/kubespray/host-view';
import { nearMiss } from '../../ansible/near-miss';
import { combine, replaceSpan } from '../../text/edits';
import type { Span } from '../../text/source';
import { compareVersions } from '../../text/versions';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { assertsAreOn, kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

const OTHER_NAMES: Record<string, RegExp> = {
  kube_control_plane: /^(kube[-_])?(masters?|control[-_]?planes?)$/,
  kube_node: /^(kube[-_])?(workers?|nodes?)$/,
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
    const onAnyHost = (holds: Parameters<typeof judgeHosts<true>>[2]) => judgeHosts(cluster, release, holds).length > 0;
    const isAsserted = onAnyHost((host) => (assertsAreOn(host) ? [true] : []));
    const mayRunEtcd = onAnyHost((host) =>
      (host.get('etcd_deployment_type').value ?? 'kubeadm') === 'kubeadm' || host.get('etcd_kubeadm_enabled').value ? [true] : [],
    );
    const needed = {
      kube_control_plane: true,
      etcd: isAsserted && !mayRunEtcd,
      kube_node: isAsserted && compareVersions(release.version, '2.25.1') < 0,
      k8s_cluster: !release.buildsClusterGroup,
    };
    const empty = Object.entries(needed).flatMap(([name, isNeeded]) =>
      isNeeded && cluster.members.get(name)!.size === 0 && !isFilledBySibling(inventory, name) ? [name] : [],
    );
    const faults = empty.map((name) => emptinessFault(context, name));
    // Groups that stand nowhere share one place.
    return faults.map((fault) => ({
      ...fault,
      message: faults
        .filter(({ at }) => at === fault.at)
        .map(({ message }) => message)
        .join(' '),
    }));
  },
});

/** A file that lacks the group altogether may be one part of an inventory. */
function isFilledBySibling({ tree, folderTree }: Inventory, name: string): boolean {
  return !tree.groups.get(name)?.isDefined && folderTree.groups.get(name)?.isDefined === true;
}

function emptinessFault({ inventory: { tree }, release }: KubesprayContext, name: string): Fault {
  const own = tree.groups.get(name);
  const strangers = [...tree.groups.values()].filter((group) => group.isDefined && group.at && !ROLE_GROUPS.includes(group.name));
  const misnamed = own?.isDefined ? undefined : strangers.find((group) => nearMiss(group.name, [name]) ?? OTHER_NAMES[name]?.test(group.name));
  const anyPlace = (): Span => ROLE_GROUPS.map((role) => tree.groups.get(role)?.at).find(Boolean) ?? tree.hosts.values().next().value!.at;
  const advice =
    name === 'k8s_cluster'
      ? ' Declare it with the children kube_control_plane and kube_node.'
      : name === 'etcd'
        ? ' Only etcd_deployment_type: kubeadm does without.'
        : '';
  return {
    at: misnamed?.at ?? own?.at ?? anyPlace(),
    message: `${release.label} needs a host in the group ${name}, which ${own ? 'is empty' : 'is missing'}.${misnamed ? ` It does not know ${quote(misnamed.name)}.` : advice}`,
    fix:
      misnamed && !own
        ? unsafeFix(`Rename the group to ${name}`, combine(...[...misnamed.mentions.values()].map((at) => replaceSpan(at, name))))
        : undefined,
  };
}
