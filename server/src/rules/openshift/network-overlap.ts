import { overlaps, parseCidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import { listed } from '../../text/wording';
import type { DocumentContext, ReportFn } from '../rule';
import { installConfigExample } from '../shared/examples';
import { defaultNetwork, describeNetwork, networkAt, networkOverlapping, type Network } from '../shared/networks';
import { installConfigRule, isAtLeast, isRecentRelease } from './install-config';
import { joinSubnetOf, knownNetworks, NETWORK_NAMES, networkTypeOf, provisioningOf } from './networks';

const DOCKER_BRIDGE = defaultNetwork('Docker Bridge subnet', '172.17.0.0/16');
const OVN_JOIN = '100.64.0.0/16';
const OVN_SUBNETS = [
  { cidr: OVN_JOIN, use: 'join', since: '4.0' },
  { cidr: 'fd98::/64', use: 'join', since: '4.0' },
  { cidr: '100.88.0.0/16', use: 'transit', since: '4.14' },
  { cidr: 'fd97::/64', use: 'transit', since: '4.14' },
  { cidr: '169.254.0.0/17', use: 'masquerade', since: '4.17' },
  { cidr: 'fd69::/112', use: 'masquerade', since: '4.17' },
];

export const networkOverlap = installConfigRule({
  id: 'openshift/network-overlap',
  severity: 'error',
  summary: 'Two networks of install-config.yaml overlap, or one overlaps a range that the cluster uses itself.',
  why:
    'The installer refuses the file. Networks that are left out take part with their defaults: 10.0.0.0/16 for machines, ' +
    '172.30.0.0/16 for services and 10.128.0.0/14 for pods. ' +
    `OVNKubernetes keeps ${listed(OVN_SUBNETS.map(({ cidr }) => cidr))}.`,
  prevents: [
    'must not overlap with any of the machine networks',
    'must not overlap with OVNKubernetes default internal subnet',
    'overlaps with default Docker Bridge subnet',
  ],
  example: installConfigExample(`
    networking:
      machineNetwork:
        - cidr: «10.130.8.0/24»`),
  check(root, context) {
    const { report } = context;
    const networks = knownNetworks(root, ...NETWORK_NAMES);
    for (const [index, network] of networks.entries()) checkApart(network, networks.slice(0, index), report);
    for (const network of networks) checkReserved(network, root, context);
    const provisioning = networkAt('provisioningNetworkCIDR', provisioningOf(root)?.get('provisioningNetworkCIDR'));
    checkApart(provisioning, knownNetworks(root, 'machineNetwork'), report);
    checkApart(networkAt('internalJoinSubnet', joinSubnetOf(root)), networks, report);
  },
});

function checkApart(network: Network | undefined, others: readonly Network[], report: ReportFn): void {
  const overlapping = network && networkOverlapping(others, network);
  if (!network || !overlapping) return;
  // The defaults do not overlap each other, so one of the two is written.
  const [own, other] = network.node ? [network, overlapping] : [overlapping, network];
  report(own.node!, `${describeNetwork(own)} must not overlap with ${describeNetwork(other)}.`, {
    related: other.node && [{ at: other.node, message: `The ${other.name}` }],
  });
}

function checkReserved(network: Network, root: Node, context: DocumentContext): void {
  const { node, range } = network;
  if (!node) return;
  if (overlaps(range, DOCKER_BRIDGE.range)) {
    const fault = `${describeNetwork(network)} overlaps with ${describeNetwork(DOCKER_BRIDGE)}`;
    context.report(node, `${fault}, which old installers refuse.`, { severity: 'warning' });
  }
  if (networkTypeOf(root, context) !== 'ovnkubernetes') return;
  for (const { cidr, use, since } of OVN_SUBNETS) {
    const isMoved = cidr === OVN_JOIN && joinSubnetOf(root);
    if (isMoved || isAtLeast(context, since) === false || !overlaps(range, parseCidr(cidr)!)) continue;
    const advice = cidr === OVN_JOIN ? '; ovnKubernetesConfig.ipv4.internalJoinSubnet moves it' : '';
    const fault = `${describeNetwork(network)} must not overlap with ${cidr}, the ${use} subnet of OVNKubernetes`;
    // Earlier installers may let it pass, and a manifest can then move the subnet.
    context.report(node, `${fault}${advice}.`, { uncertain: !isRecentRelease(context) });
  }
}
