import { isOn, judgeHosts } from '../../ansible/kubespray/host-view';
import { quote, show } from '../../text/wording';
import { parseAddress } from '../../values/addresses';
import { kubesprayRule } from './kubespray-rule';
import { nodeAddresses } from './node-addresses';

export const floatingAddress = kubesprayRule({
  id: 'kubespray/floating-address',
  severity: 'warning',
  summary: "The address that kube-vip moves between the control plane's nodes is a node's own.",
  why: 'The leader announces the address and the others drop it, so two machines answer for it, or its owner loses it. Take a free address of the same network.',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': '[kube_control_plane]\nnode1 ansible_host=10.0.0.1\n\n[etcd]\nnode1\n',
      'group_vars/k8s_cluster.yml': 'kube_vip_enabled: true\nkube_vip_address: «10.0.0.1»\n',
    },
  },
  judge: (context) =>
    judgeHosts(context.cluster, context.release, (host) => {
      if (!host.isIn('kube_control_plane') || !isOn(host.get('kube_vip_enabled'))) return [];
      const floating = host.get('kube_vip_address');
      const written = floating.node?.text ?? '';
      // Kubespray's own guide takes it from there.
      const at = /^\{\{ *loadbalancer_apiserver\.address *\}\}$/.test(written)
        ? host.get('loadbalancer_apiserver').node?.get('address')
        : floating.node;
      const address = parseAddress(at?.string ?? '');
      const node = address && nodeAddresses(context).find((each) => each.address.value === address.value);
      if (!at || !node) return [];
      const message = `kube_vip_address must be free to move, and ${show(at)} is the address of ${quote(node.name)}.`;
      return [{ at, message, related: [{ at: node.field, message: 'The address of the node.' }] }];
    }),
});
