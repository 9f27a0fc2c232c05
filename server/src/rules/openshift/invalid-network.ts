import { formatCidr, hasHostBits, networkOf, parseCidr } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { unsafeFix, type RuleContext } from '../rule';
import { installConfigExample } from '../shared/examples';
import { installConfigRule, platformOf } from './install-config';
import { describeNetwork, isKnown, NETWORK_NAMES, networkField, networksOf } from './networks';

type Report = RuleContext['report'];

const WIDEST_SERVICE_MASK = { 4: 12, 6: 108 };

export const invalidNetwork = installConfigRule({
  id: 'openshift/invalid-network',
  severity: 'error',
  summary: 'A network of install-config.yaml is malformed, too large, or lacks an IP family.',
  why:
    'The installer refuses the file. A CIDR starts at its first address. There is one service network for each IP family, and with two, ' +
    'the machine and cluster networks need both families as well.',
  prevents: [
    'invalid network address',
    'only one service network can be specified',
    'dual-stack IPv4/IPv6 requires an IPv6 network in this list',
  ],
  fixes: 'unsafe',
  example: installConfigExample(`
    networking:
      machineNetwork:
        - cidr: «192.168.40.1/24»`),
  check(root, { report }) {
    const written = NETWORK_NAMES.flatMap((name) => networksOf(root, name)).flatMap(({ node }) => node ?? []);
    const provisioning = root
      .select('platform.baremetal.provisioningNetworkCIDR')
      .filter(({ parent }) => parent?.get('provisioningNetwork')?.text !== 'Disabled');
    for (const node of [
      ...written,
      ...provisioning,
      ...root.select('networking.ovnKubernetesConfig.ipv4.internalJoinSubnet'),
    ])
      checkCidr(node, report);
    for (const entry of [
      ...root.select('networking.machineNetwork[]'),
      ...root.select('networking.clusterNetwork[]'),
    ]) {
      if (entry.kind === 'map' && !entry.get('cidr') && !entry.holdsUnknown)
        report(entry, 'Required value: this network has no "cidr".');
    }
    checkServiceNetworks(root, report);
  },
});

function checkCidr(node: Node, report: Report): void {
  if (node.kind !== 'scalar' || node.isUnknown) return;
  const range = parseCidr(node.text);
  if (!range) {
    report(node, `Invalid CIDR address: ${show(node)} is not an address and a prefix length, such as 10.0.0.0/16.`);
  } else if (range.value === 0n) {
    report(node, `${show(node)} is no network: its address must be specified.`);
  } else if (hasHostBits(range)) {
    const meant = formatCidr(networkOf(range));
    report(node, `Invalid network address: ${show(node)} has host bits set, expecting ${meant}.`, {
      fix: unsafeFix(`Change to ${meant}`, replaceValue(node, meant)),
    });
  }
}

function checkServiceNetworks(root: Node, report: Report): void {
  const services = networksOf(root, 'serviceNetwork').filter(isKnown);
  for (const [index, { node, range }] of services.entries()) {
    if (!node) continue;
    const widest = WIDEST_SERVICE_MASK[range.family];
    if (range.prefix < widest)
      report(node, `The service network ${show(node)} is too large: its mask must be /${widest} or longer.`);
    if (services.findIndex((other) => other.range.family === range.family) < index) {
      report(node, `Only one service network can be specified for IPv${range.family}.`);
    }
  }
  if (new Set(services.map(({ range }) => range.family)).size < 2) return;
  // AWS hands out the machines' IPv6 range itself.
  const names =
    platformOf(root)?.name === 'aws' ? (['clusterNetwork'] as const) : (['machineNetwork', 'clusterNetwork'] as const);
  for (const name of names) {
    const networks = networksOf(root, name);
    if (!networks.every(isKnown)) continue;
    const lacking = ([4, 6] as const).find((family) => networks.every(({ range }) => range.family !== family));
    if (!lacking) continue;
    const at = networkField(root, name) ?? networkField(root, 'serviceNetwork')!;
    report(
      at,
      `Dual-stack IPv4/IPv6 requires an IPv${lacking} network beside ${describeNetwork(networks[0]!)}, since serviceNetwork has both families.`,
    );
  }
}
