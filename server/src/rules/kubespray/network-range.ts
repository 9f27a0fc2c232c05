import { setValue } from '../../ansible/variables/edits';
import { assertsAreOn, isBefore, usesIpv4, usesIpv6 } from '../../ansible/kubespray/conditions';
import { judgeHosts, type HostView, type Setting } from '../../ansible/kubespray/host-view';
import { contains, formatCidr, hasHostBits, networkOf, overlaps, parseCidr, sizeOf } from '../../values/addresses';
import type { Cidr } from '../../values/addresses';
import { counted, quote, show } from '../../text/wording';
import { safeFix, unsafeFix } from '../rule';
import { clash, kubesprayRule, stated, type Fault, type KubesprayContext } from './kubespray-rule';
import { nodeAddresses, type NodeAddress } from './node-addresses';

/** Ends the names of the variables of one address family. */
type Suffix = '' | '_ipv6';

type NodeFinder = (range: Cidr) => NodeAddress | undefined;

/** Under other plugins, pods may get their addresses from the network of the nodes. */
const PLUGINS_WITH_OWN_RANGE = new Set<unknown>([
  'calico',
  'canal',
  'cilium',
  'flannel',
  'kube-ovn',
  'kube-router',
  'weave',
]);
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
    const nodeCount = cluster.isImagined ? 0 : cluster.members.get('k8s_cluster')!.size;
    const nodeWithin = nodeFinder(context);
    // Before there were stacks, no assert looked at IPv6.
    const asAsserted = (fault: Fault) => (release.variables.has('ipv6_stack') ? fault : { ...fault, uncertain: true });
    const ipv4Faults = (host: HostView) => [
      ...rangeFaults(host, '', nodeCount),
      ...maxPodsFaults(host),
      ...coveredNodeFaults(host, nodeWithin),
    ];
    const ipv6Faults = (host: HostView) => rangeFaults(host, '_ipv6', nodeCount).map(asAsserted);
    return judgeHosts(cluster, release, (host) => {
      if (!host.isIn('k8s_cluster')) return [];
      return [...(usesIpv4(host) ? ipv4Faults(host) : []), ...(usesIpv6(host) ? ipv6Faults(host) : [])];
    });
  },
});

function rangeFaults(host: HostView, suffix: Suffix, nodeCount: number): Fault[] {
  const [pods, services] = [host.get(`kube_pods_subnet${suffix}`), host.get(`kube_service_addresses${suffix}`)];
  const [podRange, serviceRange] = [rangeOf(pods), rangeOf(services)];
  const malformed = [...formFaults(pods, podRange), ...formFaults(services, serviceRange)];
  if (malformed.length > 0 || !podRange) return malformed;
  if (serviceRange && overlaps(podRange, serviceRange)) {
    const isAsserted = contains(serviceRange, podRange);
    const effect = isAsserted
      ? ' (kube_pods_subnet cannot be the same network segment as kube_service_addresses).'
      : '. Kubespray lets this pass, and pods then get the addresses of Services.';
    return clash([pods, services], `${stated(pods)} overlaps ${stated(services)}${effect}`, {
      severity: isAsserted ? 'error' : 'warning',
    });
  }
  return [
    ...calicoPoolFaults(host, suffix, pods, podRange),
    ...nodeRangeFaults(host, suffix, pods, podRange, nodeCount),
  ];
}

function calicoPoolFaults(host: HostView, suffix: Suffix, pods: Setting, podRange: Cidr): Fault[] {
  const pool = host.get(`calico_pool_cidr${suffix}`);
  const poolRange = rangeOf(pool);
  if (!poolRange || contains(podRange, poolRange) || host.get('kube_network_plugin').value !== 'calico') return [];
  // The assert is skipped where the cluster already has its pool.
  return clash([pool, pods], `${stated(pool)} must lie within ${stated(pods)}.`, { uncertain: true });
}

function nodeRangeFaults(host: HostView, suffix: Suffix, pods: Setting, podRange: Cidr, nodeCount: number): Fault[] {
  const [prefix, plugin] = [host.get(`kube_network_node_prefix${suffix}`), host.get('kube_network_plugin')];
  if (plugin.value === undefined || (plugin.value === 'calico' && !isBefore(host, '2.21'))) return [];
  if (typeof prefix.value === 'string') return textPrefixFaults(prefix);
  const room = typeof prefix.value === 'number' ? Math.floor(2 ** (prefix.value - podRange.prefix)) : Infinity;
  if (room >= Math.max(nodeCount, 1)) return [];
  const need = nodeCount > 0 ? `, and k8s_cluster has ${counted(nodeCount, 'host')}` : '';
  const message = `${stated(pods)} holds ${counted(room, 'node range')} of ${stated(prefix)}${need}`;
  return clash([pods, prefix, plugin], `${message} (Not enough IPs are available for the desired node count).`);
}

function textPrefixFaults(prefix: Setting): Fault[] {
  const { node, field } = prefix;
  const digits = /^\/?([1-9]\d{0,2})$/.exec(node?.text ?? '')?.[1];
  return clash(
    [prefix],
    `${stated(prefix)} must be a number, as Kubespray calculates with it (unsupported operand type).`,
    {
      fix: node && node === field && digits ? safeFix(`Use ${digits}`, setValue(node, Number(digits))) : undefined,
    },
  );
}

/** Many hosts ask about the same range. */
function nodeFinder(context: KubesprayContext): NodeFinder {
  const nodes = nodeAddresses(context);
  const found = new Map<string, NodeAddress | undefined>();
  return (range) => {
    const key = formatCidr(range);
    if (!found.has(key))
      found.set(
        key,
        nodes.find(({ address }) => contains(range, address)),
      );
    return found.get(key);
  };
}

function coveredNodeFaults(host: HostView, nodeWithin: NodeFinder): Fault[] {
  const hasPodRange = PLUGINS_WITH_OWN_RANGE.has(host.get('kube_network_plugin').value);
  return ['kube_service_addresses', ...(hasPodRange ? ['kube_pods_subnet'] : [])].flatMap((name): Fault[] => {
    const setting = host.get(name);
    const range = rangeOf(setting);
    const node = range && nodeWithin(range);
    if (!node) return [];
    const message = `${stated(setting)} holds ${show(node.field)}, the address of ${quote(node.name)}, and can misroute the nodes' traffic.`;
    const related = setting.node && [{ at: node.field, message: 'The address of the node.' }];
    return [{ at: setting.node ?? node.field, message, related, severity: 'warning' }];
  });
}

function rangeOf({ value }: Setting): Cidr | undefined {
  return typeof value === 'string' ? parseCidr(value, { leadingZeros: true }) : undefined;
}

function formFaults(setting: Setting, range: Cidr | undefined): Fault[] {
  const { node, value } = setting;
  if (
    !node ||
    value === undefined ||
    WITH_NETMASK.test(node.text) ||
    (range && !hasHostBits(range) && sizeOf(range) > 1n)
  )
    return [];
  const network = range && hasHostBits(range) ? formatCidr(networkOf(range)) : undefined;
  const cause = network ? `has host bits; the network is ${network}` : 'is not one network in CIDR notation';
  return clash([setting], `${stated(setting)} ${cause} (is not a valid network range).`, {
    fix: network ? unsafeFix(`Use ${network}`, setValue(node, network)) : undefined,
  });
}

function maxPodsFaults(host: HostView): Fault[] {
  const [prefix, pods, plugin] = [
    host.get('kube_network_node_prefix'),
    host.get('kubelet_max_pods'),
    host.get('kube_network_plugin'),
  ];
  const isExempt =
    plugin.value === undefined || plugin.value === 'calico' || (plugin.value === 'none' && !isBefore(host, '2.28'));
  const room = Math.max(0, 2 ** (32 - Number(prefix.value ?? NaN)) - 2);
  const isTooMany = Number(pods.value ?? NaN) > room;
  if (isExempt || !isTooMany || !assertsAreOn(host)) return [];
  const message = `${stated(prefix)} gives each node ${room} addresses, fewer than ${stated(pods)}`;
  const hasUsualPrefix = prefix.value === host.release.variables.get(prefix.name)?.default;
  return clash(
    hasUsualPrefix ? [pods, prefix, plugin] : [prefix, pods, plugin],
    `${message} (Do not schedule more pods on a node than inet addresses are available).`,
  );
}
