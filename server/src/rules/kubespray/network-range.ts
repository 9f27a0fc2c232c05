import { assertsAreOn, isBefore, usesIpv4, usesIpv6 } from '../../ansible/kubespray/conditions';
import { judgeHosts, type HostView, type Setting } from '../../ansible/kubespray/host-view';
import { setValue } from '../../ansible/variables/edits';
import { counted, quote, show } from '../../text/wording';
import { remember } from '../../util/memo';
import {
  contains,
  formatCidr,
  hasHostBits,
  networkOf,
  overlaps,
  parseCidr,
  sizeOf,
  type Cidr,
} from '../../values/addresses';
import { safeFix, unsafeFix } from '../rule';
import { clash, kubesprayRule, stated, type Fault } from './kubespray-rule';
import { nodeAddresses, type NodeAddress } from './node-addresses';

/** Ends the names of the variables of one address family. */
type Suffix = '' | '_ipv6';

/** Under other plugins, pods may get their addresses from the network of the nodes. */
const PLUGIN_WITH_OWN_RANGE = /^(calico|canal|cilium|flannel|kube-ovn|kube-router|weave)$/;
const WITH_NETMASK = /\/\d+\.\d+\.\d+\.\d+$/;

export const networkRange = kubesprayRule({
  id: 'kubespray/network-range',
  severity: 'error',
  summary:
    'The pod or service range is malformed, overlaps the other or the nodes, or is too small for the nodes and their pods.',
  why: [
    'Kubespray asserts that both are networks without host bits and that the pod range is not inside the service range. The reverse overlap slips through and breaks routing later.',
    'Except with Calico, each node gets a range of `kube_network_node_prefix`, which must hold `kubelet_max_pods`, and the pod range must hold one for every node.',
  ].join(' '),
  prevents: [
    'is not a valid network range',
    'kube_pods_subnet cannot be the same network segment as kube_service_addresses',
    'Do not schedule more pods on a node than inet addresses are available',
  ],
  fixes: 'safe',
  example: {
    files: {
      'group_vars/k8s_cluster.yml': `
        kube_service_addresses: 172.24.0.0/16
        kube_pods_subnet: «172.24.128.0/17»`,
    },
  },
  judge(context) {
    const { cluster, release } = context;
    const nodeCount = cluster.hasAssumedHost ? 0 : cluster.members.get('k8s_cluster')!.size;
    const nodes = nodeAddresses(context);
    // Many hosts ask about the same range.
    const nodeWithin = remember((text) => {
      const range = rangeOf(text);
      return range && nodes.find(({ address }) => contains(range, address));
    });
    const ipv4Faults = (host: HostView) => [
      ...rangeFaults(host, '', nodeCount),
      maxPodsFault(host),
      ...coveredNodeFaults(host, nodeWithin),
    ];
    // Before there were stacks, no assert looked at IPv6.
    const asAsserted = (fault?: Fault) =>
      release.variables.has('ipv6_stack') ? fault : fault && { ...fault, uncertain: true };
    const ipv6Faults = (host: HostView) => rangeFaults(host, '_ipv6', nodeCount).map(asAsserted);
    return judgeHosts(cluster, release, (host) => {
      if (!host.isIn('k8s_cluster')) return [];
      return [...(usesIpv4(host) ? ipv4Faults(host) : []), ...(usesIpv6(host) ? ipv6Faults(host) : [])];
    });
  },
});

function rangeFaults(host: HostView, suffix: Suffix, nodeCount: number): (Fault | undefined)[] {
  const [pods, services] = [host.get(`kube_pods_subnet${suffix}`), host.get(`kube_service_addresses${suffix}`)];
  const [podRange, serviceRange] = [rangeOf(pods.value), rangeOf(services.value)];
  const malformed = [formFault(pods, podRange), formFault(services, serviceRange)];
  if (malformed.some(Boolean) || !podRange) return malformed;
  if (!serviceRange || !overlaps(podRange, serviceRange))
    return [calicoPoolFault(host, suffix, pods, podRange), nodeRangeFault(host, suffix, pods, podRange, nodeCount)];
  const isAsserted = contains(serviceRange, podRange);
  const effect = isAsserted
    ? ' (kube_pods_subnet cannot be the same network segment as kube_service_addresses).'
    : '. Kubespray lets this pass, and pods then get the addresses of Services.';
  const message = `${stated(pods)} overlaps ${stated(services)}${effect}`;
  return [clash([pods, services], message, { severity: isAsserted ? 'error' : 'warning' })];
}

function calicoPoolFault(host: HostView, suffix: Suffix, pods: Setting, podRange: Cidr): Fault | undefined {
  const pool = host.get(`calico_pool_cidr${suffix}`);
  const range = rangeOf(pool.value);
  if (!range || contains(podRange, range) || host.get('kube_network_plugin').value !== 'calico') return undefined;
  // The assert is skipped where the cluster already has its pool.
  return clash([pool, pods], `${stated(pool)} must lie within ${stated(pods)}.`, { uncertain: true });
}

function nodeRangeFault(host: HostView, suffix: Suffix, pods: Setting, range: Cidr, nodes: number): Fault | undefined {
  const [prefix, plugin] = [host.get(`kube_network_node_prefix${suffix}`), host.get('kube_network_plugin')];
  if (plugin.value === undefined || (plugin.value === 'calico' && !isBefore(host, '2.21'))) return undefined;
  if (typeof prefix.value === 'string') return textPrefixFault(prefix);
  const room = typeof prefix.value === 'number' ? Math.floor(2 ** (prefix.value - range.prefix)) : Infinity;
  if (room >= Math.max(nodes, 1)) return undefined;
  const need = nodes > 0 ? `, and k8s_cluster has ${counted(nodes, 'host')}` : '';
  const message = `${stated(pods)} holds ${counted(room, 'node range')} of ${stated(prefix)}${need}`;
  return clash([pods, prefix, plugin], `${message} (Not enough IPs are available for the desired node count).`);
}

function textPrefixFault(prefix: Setting): Fault | undefined {
  const { node, field } = prefix;
  const digits = /^\/?([1-9]\d{0,2})$/.exec(node?.text ?? '')?.[1];
  const message = `${stated(prefix)} must be a number, as Kubespray calculates with it (unsupported operand type).`;
  const edits = node && node === field && digits ? setValue(node, Number(digits)) : undefined;
  return clash([prefix], message, { fix: safeFix(`Use ${digits}`, edits) });
}

function coveredNodeFaults(host: HostView, nodeWithin: (range: string) => NodeAddress | undefined): Fault[] {
  const hasPodRange = PLUGIN_WITH_OWN_RANGE.test(String(host.get('kube_network_plugin').value));
  return ['kube_service_addresses', ...(hasPodRange ? ['kube_pods_subnet'] : [])].flatMap((name): Fault[] => {
    const setting = host.get(name);
    const node = nodeWithin(String(setting.value));
    if (!node) return [];
    const message = `${stated(setting)} holds ${show(node.field)}, the address of ${quote(node.name)}, and can misroute the nodes' traffic.`;
    const related = setting.node && [{ at: node.field, message: 'The address of the node.' }];
    return [{ at: setting.node ?? node.field, message, related, severity: 'warning' }];
  });
}

function rangeOf(value: unknown): Cidr | undefined {
  return typeof value === 'string' ? parseCidr(value, { leadingZeros: true }) : undefined;
}

function formFault(setting: Setting, range: Cidr | undefined): Fault | undefined {
  const { node, value } = setting;
  const isNetwork = range && !hasHostBits(range) && sizeOf(range) > 1n;
  if (!node || value === undefined || isNetwork || WITH_NETMASK.test(node.text)) return undefined;
  const network = range && hasHostBits(range) ? formatCidr(networkOf(range)) : undefined;
  const cause = network ? `has host bits; the network is ${network}` : 'is not one network in CIDR notation';
  return clash([setting], `${stated(setting)} ${cause} (is not a valid network range).`, {
    fix: network ? unsafeFix(`Use ${network}`, setValue(node, network)) : undefined,
  });
}

function maxPodsFault(host: HostView): Fault | undefined {
  const [prefix, pods] = [host.get('kube_network_node_prefix'), host.get('kubelet_max_pods')];
  const plugin = host.get('kube_network_plugin');
  const isExempt =
    plugin.value === undefined || plugin.value === 'calico' || (plugin.value === 'none' && !isBefore(host, '2.28'));
  const room = Math.max(0, 2 ** (32 - Number(prefix.value ?? NaN)) - 2);
  const isTooMany = Number(pods.value ?? NaN) > room;
  if (isExempt || !isTooMany || !assertsAreOn(host)) return undefined;
  const message = `${stated(prefix)} gives each node ${room} addresses, fewer than ${stated(pods)}`;
  const hasUsualPrefix = prefix.value === host.release.variables.get(prefix.name)?.default;
  const settings = hasUsualPrefix ? [pods, prefix, plugin] : [prefix, pods, plugin];
  return clash(settings, `${message} (Do not schedule more pods on a node than inet addresses are available).`);
}
