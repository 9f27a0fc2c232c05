import { formatCidr, hasHostBits, networkOf, parseCidr } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { type ReportFn, unsafeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { describeNetwork, type Network } from '../shared/networks';
import { repeatsIn } from '../shared/repeats';
import { installConfigRule, platformOf } from './install-config';
import {
  cidrsIn,
  isDualStack,
  joinSubnetOf,
  knownNetworks,
  NETWORK_NAMES,
  networkField,
  networksOf,
  type NetworkName,
} from './networks';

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
    const baremetal = root.at('platform', 'baremetal');
    const hasProvisioning = baremetal?.get('provisioningNetwork')?.text !== 'Disabled';
    const provisioning = hasProvisioning ? baremetal?.get('provisioningNetworkCIDR') : undefined;
    const written = NETWORK_NAMES.flatMap((name) => cidrsIn(networkField(root, name)));
    for (const node of [...written, provisioning, joinSubnetOf(root)]) if (node) checkCidr(node, report);
    for (const entry of ['machineNetwork', 'clusterNetwork'].flatMap((name) => root.select(`networking.${name}[]`))) {
      if (entry.kind === 'map' && !entry.get('cidr') && !entry.holdsUnknown)
        report(entry, 'Required value: this network has no "cidr".');
    }
    const services = knownNetworks(root, 'serviceNetwork');
    checkServiceNetworks(services, report);
    if (!isDualStack(services)) return;
    // AWS hands out the machines' IPv6 range itself.
    if (platformOf(root)?.name !== 'aws') checkBothFamilies(root, 'machineNetwork', report);
    checkBothFamilies(root, 'clusterNetwork', report);
  },
});

function checkCidr(node: Node, report: ReportFn): void {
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

function checkServiceNetworks(services: readonly Network[], report: ReportFn): void {
  for (const { node, range } of services) {
    const widest = WIDEST_SERVICE_MASK[range.family];
    if (node && range.prefix < widest)
      report(node, `The service network ${show(node)} is too large: its mask must be /${widest} or longer.`);
  }
  for (const [{ node, range }] of repeatsIn(services, ({ range }) => range.family))
    report(node!, `Only one service network can be specified for IPv${range.family}.`);
}

function checkBothFamilies(root: Node, name: NetworkName, report: ReportFn): void {
  const networks = networksOf(root, name);
  if (!networks?.[0] || isDualStack(networks)) return;
  const lacking = networks[0].range.family === 4 ? 6 : 4;
  const demand = `Dual-stack IPv4/IPv6 requires an IPv${lacking} network beside ${describeNetwork(networks[0])}`;
  const at = networkField(root, name) ?? networkField(root, 'serviceNetwork')!;
  report(at, `${demand}, since serviceNetwork has both families.`);
}
