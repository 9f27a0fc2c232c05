import { formatAddress, formatCidr, networkOf, parseAddress } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { networkContaining } from '../shared/networks';
import { documentOfKind, kubeadmRule } from './configuration';
import { DEFAULT_SERVICES, subnetsOf } from './ranges';

/** kubeadm gives CoreDNS the tenth address of the service subnet. */
const DNS_OFFSET = 10n;

export const clusterDns = kubeadmRule({
  id: 'kubeadm/cluster-dns',
  severity: 'warning',
  summary: "The service subnet was changed, and the kubelet's `clusterDNS` still lies in the default one.",
  why: 'kubeadm only logs it. Pods are then told a name server that no Service has, and resolve nothing.',
  prevents: ['The recommended value for "clusterDNS" in "KubeletConfiguration" is'],
  fixes: 'unsafe',
  kinds: ['KubeletConfiguration'],
  example: kubeadmExample(`
    networking:
      serviceSubnet: 172.20.0.0/16
    ---
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    clusterDNS: [«10.96.0.10»]`),
  check(root, context) {
    const subnets = subnetsOf(documentOfKind(context, 'ClusterConfiguration'), 'serviceSubnet');
    const primary = subnets[0]?.range;
    if (!primary) return;
    for (const server of root.select('clusterDNS[]')) {
      const address = parseAddress(server.string ?? '');
      // Any other address may be a cache on the node or a server outside the cluster.
      if (!networkContaining([DEFAULT_SERVICES], address) || networkContaining(subnets, address)) continue;
      const meant = formatAddress({ family: primary.family, value: networkOf(primary).value + DNS_OFFSET });
      const fault = `clusterDNS ${show(server)} lies outside serviceSubnet ${formatCidr(primary)}`;
      context.report(server, `${fault}, in which CoreDNS gets ${meant}.`, {
        fix: unsafeFix(`Change to ${meant}`, replaceValue(server, meant)),
      });
    }
  },
});
