import { assertsAreOn, isBefore } from '../../ansible/kubespray/conditions';
import { onEveryHost, onSomeHost } from '../../ansible/kubespray/host-view';
import { counted } from '../../text/wording';
import { kubesprayRule } from './kubespray-rule';

export const etcdCount = kubesprayRule({
  id: 'kubespray/etcd-count',
  severity: 'error',
  summary: 'The number of etcd hosts is even.',
  why: 'An even number tolerates no more failures than one host fewer, so Kubespray refuses it. While growing etcd one member at a time, set `ignore_assert_errors`.',
  prevents: ['Stop if even number of etcd hosts'],
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': `
        [kube_control_plane]
        node1

        [«etcd»]
        node1
        node2`,
    },
  },
  judge({ inventory: { tree, isComplete }, cluster, release }) {
    if (!isComplete) return [];
    const hasKubeadmEtcd = onSomeHost(cluster, release, (host) => host.get('etcd_deployment_type').value === 'kubeadm');
    // From 2.28 the assert also runs without etcd hosts, and counts the control plane if there is no such group.
    const runsWithoutMembers = hasKubeadmEtcd && !isBefore({ release }, '2.28');
    const name = runsWithoutMembers && !tree.groups.has('etcd') ? 'kube_control_plane' : 'etcd';
    const count = cluster.members.get(name)!.size;
    const at = tree.groups.get(name)?.at;
    const isRefused = count > 0 ? count % 2 === 0 : runsWithoutMembers && name === 'etcd';
    if (!at || !isRefused || !onEveryHost(cluster, release, assertsAreOn)) return [];
    const found = `${name} has ${counted(count, 'host')}`;
    const advice = count === 0 ? ' Remove the empty group, or list the control plane in it.' : '';
    const message = `${release.label} needs an odd number of etcd hosts, and ${found} (Stop if even number of etcd hosts).`;
    return [{ at, message: message + advice }];
  },
});
