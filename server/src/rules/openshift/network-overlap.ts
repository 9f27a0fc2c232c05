import { formatCidr, overlaps, parseCidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import { listed } from '../../text/wording';
import type { DocumentContext, RuleContext } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given, installConfigRule, isAtLeast, isRecentRelease } from './install-config';
import { describeNetwork, isKnown, NETWORK_NAMES, networksOf, networkTypeOf, type KnownNetwork } from './networks';

const DOCKER_BRIDGE = '172.17.0.0/16';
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
    const networks = NETWORK_NAMES.flatMap((name) => networksOf(root, name)).filter(isKnown);
    for (const [index, later] of networks.entries()) {
      const earlier = networks.slice(0, index).find(({ range }) => overlaps(range, later.range));
      if (!earlier) continue;
      const [own, other] = later.node ? [later, earlier] : [earlier, later];
      context.report(own.node!, `${describeNetwork(own)} must not overlap with ${describeNetwork(other)}.`, {
        related: relatedTo(other),
      });
    }
    for (const network of networks) checkReserved(network, root, context);

    const baremetal = root.at('platform', 'baremetal');
    const mode = baremetal?.get('provisioningNetwork');
    const usesProvisioning = !mode?.isUnknown && mode?.text !== 'Disabled';
    const machines = networks.filter(({ name }) => name === 'machineNetwork');
    if (usesProvisioning) checkClear(given(baremetal, 'provisioningNetworkCIDR'), machines, context.report);
    checkClear(joinSubnetOf(root), networks, context.report);
  },
});

function checkReserved(network: KnownNetwork, root: Node, context: DocumentContext): void {
  const { node, range } = network;
  if (!node) return;
  if (overlaps(range, parseCidr(DOCKER_BRIDGE)!)) {
    context.report(
      node,
      `${describeNetwork(network)} overlaps with the default Docker Bridge subnet ${DOCKER_BRIDGE}, which old installers refuse.`,
      {
        severity: 'warning',
      },
    );
  }
  if (networkTypeOf(root, context) !== 'ovnkubernetes') return;
  for (const { cidr, use, since } of OVN_SUBNETS) {
    if (
      !overlaps(range, parseCidr(cidr)!) ||
      isAtLeast(context, since) === false ||
      (cidr === OVN_JOIN && joinSubnetOf(root))
    )
      continue;
    const advice = cidr === OVN_JOIN ? '; ovnKubernetesConfig.ipv4.internalJoinSubnet moves it' : '';
    context.report(
      node,
      `${describeNetwork(network)} must not overlap with ${cidr}, the ${use} subnet of OVNKubernetes${advice}.`,
      {
        // Earlier installers may let it pass, and a manifest can then move the subnet.
        uncertain: !isRecentRelease(context),
      },
    );
  }
}

function checkClear(node: Node | undefined, networks: readonly KnownNetwork[], report: RuleContext['report']): void {
  const range = parseCidr(node?.string ?? '');
  const other = range && networks.find((network) => overlaps(network.range, range));
  if (node && other)
    report(node, `${node.name} ${formatCidr(range)} must not overlap with ${describeNetwork(other)}.`, {
      related: relatedTo(other),
    });
}

const joinSubnetOf = (root: Node) => root.at('networking', 'ovnKubernetesConfig', 'ipv4', 'internalJoinSubnet');
const relatedTo = ({ node, name }: KnownNetwork) => node && [{ at: node, message: `The ${name}` }];
