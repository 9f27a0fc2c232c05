import { setValue } from '../../ansible/edits';
import { assertsAreOn, isBefore, usesIpv4, usesIpv6 } from '../../ansible/kubespray/conditions';
import { judgeHosts, type HostView, type Setting } from '../../ansible/kubespray/host-view';
import { contains, formatCidr, hasHostBits, networkOf, overlaps, parseCidr, sizeOf, type Cidr } from '../../text/addresses';
import { counted } from '../../text/wording';
import { unsafeFix } from '../rule';
import { clash, kubesprayRule, stated, type Fault } from './kubespray-rule';

const WITH_NETMASK = /\/\d+\.\d+\.\d+\.\d+$/;

export const networkRange = kubesprayRule({
  id: 'kubespray/network-range',
  severity: 'error',
  summary: 'The pod or service range is malformed, overlaps the other, or is too small for the nodes and their pods.',
  why: [
    'Kubespray asserts that both are networks without host bits and that the pod range is not inside the service range. The reverse overlap slips through and breaks routing later.',
    'Except with Calico, each node gets a range of `kube_network_node_prefix`, which must hold `kubelet_max_pods`, and the pod range must hold one for every node.',
  ].join(' '),
  prevents: [
    'is not a valid network range',
    'kube_pods_subnet cannot be the same network segment as kube_service_addresses',
    'Do not schedule more pods on a node than inet addresses are available',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/k8s_cluster.yml': `
        kube_service_addresses: 172.24.0.0/16
        kube_pods_subnet: «172.24.128.0/17»`,
    },
  },
  judge: ({ cluster, release }) =>
    judgeHosts(cluster, release, (host) => {
      if (!host.isIn('k8s_cluster')) return [];
      const nodes = cluster.isImagined ? 0 : cluster.members.get('k8s_cluster')!.size;
      // Before there were stacks, no assert looked at IPv6.
      const asAsserted = (fault: Fault) => (release.variables.has('ipv6_stack') ? fault : { ...fault, uncertain: true });
      return [
        ...(usesIpv4(host) ? [...rangeFaults(host, '', nodes), ...maxPodsFaults(host)] : []),
        ...(usesIpv6(host) ? rangeFaults(host, '_ipv6', nodes).map(asAsserted) : []),
      ];
    }),
});

function rangeFaults(host: HostView, suffix: string, nodes: number): Fault[] {
  const [pods, services] = [host.get(`kube_pods_subnet${suffix}`), host.get(`kube_service_addresses${suffix}`)];
  const [podRange, serviceRange] = [rangeOf(pods), rangeOf(services)];
  const malformed = [...formFaults(pods, podRange), ...formFaults(services, serviceRange)];
  if (malformed.length > 0 || !podRange) return malformed;
  if (serviceRange && overlaps(podRange, serviceRange)) {
    const isAsserted = contains(serviceRange, podRange);
    const effect = isAsserted
      ? ' (kube_pods_subnet cannot be the same network segment as kube_service_addresses).'
      : '. Kubespray lets this pass, and pods then get the addresses of Services.';
    return clash([pods, services], `${stated(pods)} overlaps ${stated(services)}${effect}`, { severity: isAsserted ? 'error' : 'warning' });
  }
  const [prefix, plugin] = [host.get(`kube_network_node_prefix${suffix}`), host.get('kube_network_plugin')];
  const isExempt = plugin.value === undefined || (plugin.value === 'calico' && !isBefore(host, '2.21'));
  const room = typeof prefix.value === 'number' ? Math.floor(2 ** (prefix.value - podRange.prefix)) : Infinity;
  if (isExempt || room >= Math.max(nodes, 1)) return [];
  const need = nodes > 0 ? `, and k8s_cluster has ${counted(nodes, 'host')}` : '';
  return clash(
    [pods, prefix, plugin],
    `${stated(pods)} holds ${counted(room, 'node range')} of ${stated(prefix)}${need} (Not enough IPs are available for the desired node count).`,
  );
}

function rangeOf({ value }: Setting): Cidr | undefined {
  return typeof value === 'string' ? parseCidr(value, { leadingZeros: true }) : undefined;
}

function formFaults(setting: Setting, range: Cidr | undefined): Fault[] {
  const { node, value } = setting;
  if (!node || value === undefined || WITH_NETMASK.test(node.text) || (range && !hasHostBits(range) && sizeOf(range) > 1n)) return [];
  const network = range && hasHostBits(range) ? formatCidr(networkOf(range)) : undefined;
  const cause = network ? `has host bits; the network is ${network}` : 'is not one network in CIDR notation';
  return clash([setting], `${stated(setting)} ${cause} (is not a valid network range).`, {
    fix: network ? unsafeFix(`Use ${network}`, setValue(node, network)) : undefined,
  });
}

function maxPodsFaults(host: HostView): Fault[] {
  const [prefix, pods, plugin] = [host.get('kube_network_node_prefix'), host.get('kubelet_max_pods'), host.get('kube_network_plugin')];
  const isExempt =
    plugin.value === undefined || plugin.value === 'calico' || (plugin.value === 'none' && !isBefore(host, '2.28'));
  const room = Math.max(0, 2 ** (32 - Number(prefix.value ?? NaN)) - 2);
  if (isExempt || !assertsAreOn(host) || !(Number(pods.value ?? NaN) > room)) return [];
  const message = `${stated(prefix)} gives each node ${room} addresses, fewer than ${stated(pods)} (Do not schedule more pods on a node than inet addresses are available).`;
  return clash(
    prefix.field && pods.field && prefix.value === host.release.variables.get(prefix.name)?.default ? [pods, prefix, plugin] : [prefix, pods, plugin],
    message,
  );
}
