import {
  contains,
  formatCidr,
  overlaps,
  parseAddress,
  parseCidr,
  type Address,
  type Cidr,
} from '../../values/addresses';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import type { RuleContext } from '../rule';
import { installConfigExample } from '../shared/examples';
import { ipAddress, reportForm } from '../shared/value-forms';
import { given, installConfigRule, isAgentInstall } from './install-config';
import { describeNetwork, isKnown, networksOf } from './networks';

const DEFAULT_NETWORK = '172.22.0.0/24';

export const provisioningNetwork = installConfigRule({
  id: 'openshift/provisioning-network',
  severity: 'error',
  summary: 'A bare-metal provisioning address lies outside the provisioning network, or inside its DHCP range.',
  why: `The installer refuses the file. The network is ${DEFAULT_NETWORK} unless \`provisioningNetworkCIDR\` is set.`,
  prevents: [
    'is not in the provisioning network',
    'overlaps with the allocated DHCP range',
    'provisioning DHCP range should be in format',
  ],
  example: installConfigExample(`
    platform:
      baremetal:
        provisioningNetworkCIDR: 172.23.0.0/24
        clusterProvisioningIP: «172.22.0.3»`),
  check(root, context) {
    const { report } = context;
    const platform = root.at('platform', 'baremetal');
    const mode = platform?.get('provisioningNetwork');
    if (!platform || mode?.isUnknown || mode?.text === 'Disabled' || isAgentInstall(context)) return;
    const written = given(platform, 'provisioningNetworkCIDR');
    const network = parseCidr(written ? (written.string ?? '') : DEFAULT_NETWORK);
    if (!network) return;
    if (!written) checkDefaultIsFree(root, network, report);
    const dhcp = given(platform, 'provisioningDHCPRange');
    const [first, last] = dhcp?.string ? dhcpRangeOf(dhcp, network, report) : [];

    for (const node of ['bootstrapProvisioningIP', 'clusterProvisioningIP'].flatMap(
      (name) => given(platform, name) ?? [],
    )) {
      const address = reportForm(node, ipAddress(), report) ? undefined : parseAddress(node.string ?? '');
      if (!address) continue;
      if (!contains(network, address)) {
        report(
          node,
          `${show(node)} is not in the ${written ? '' : 'default '}provisioning network ${formatCidr(network)}.`,
        );
      } else if (first && last && first.value <= address.value && address.value <= last.value) {
        report(node, `${show(node)} overlaps with the allocated DHCP range ${show(dhcp!)}.`);
      }
    }
  },
});

function checkDefaultIsFree(root: Node, network: Cidr, report: RuleContext['report']): void {
  const machines = networksOf(root, 'machineNetwork')
    .filter(isKnown)
    .find(({ range }) => overlaps(range, network));
  if (!machines?.node) return;
  // The assisted installer reads the same file and makes no provisioning network.
  report(
    machines.node,
    `${describeNetwork(machines)} overlaps the default provisioning network ${DEFAULT_NETWORK}; set provisioningNetworkCIDR.`,
    {
      uncertain: true,
    },
  );
}

/** Its two ends, or nothing after reporting what is wrong with them. */
function dhcpRangeOf(node: Node, network: Cidr, report: RuleContext['report']): Address[] {
  const ends = node.text.split(',').map((end) => parseAddress(end));
  if (ends.length !== 2 || !ends.every((end) => end !== undefined)) {
    report(node, `provisioningDHCPRange is two addresses joined by a comma with no space, not ${show(node)}.`);
    return [];
  }
  if (ends.every((end) => contains(network, end))) return ends;
  report(node, `The DHCP range ${show(node)} is not in the provisioning network ${formatCidr(network)}.`);
  return [];
}
