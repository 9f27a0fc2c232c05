import { contains, formatCidr, parseAddress, type Address, type Cidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { defaultNetwork, describeNetwork, networkAt, networkOverlapping } from '../shared/networks';
import type { ReportFn } from '../rule';
import { ipAddress, reportForm } from '../shared/value-forms';
import { installConfigRule, isAgentInstall } from './install-config';
import { knownNetworks, provisioningOf } from './networks';

const NAME = 'provisioning network';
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
    const platform = provisioningOf(root);
    if (!platform || isAgentInstall(context)) return;
    const written = given(platform, 'provisioningNetworkCIDR');
    const network = written ? networkAt(NAME, written) : defaultNetwork(NAME, DEFAULT_NETWORK);
    if (!network) return;
    const machines = written ? undefined : networkOverlapping(knownNetworks(root, 'machineNetwork'), network);
    if (machines?.node) {
      const fault = `${describeNetwork(machines)} overlaps ${describeNetwork(network)}`;
      // The assisted installer reads the same file and makes no provisioning network.
      report(machines.node, `${fault}; set provisioningNetworkCIDR.`, { uncertain: true });
    }

    const dhcp = given(platform, 'provisioningDHCPRange');
    const [first, last] = dhcp?.string ? dhcpRangeOf(dhcp, network.range, report) : [];
    for (const name of ['bootstrapProvisioningIP', 'clusterProvisioningIP']) {
      const node = given(platform, name);
      if (!node?.string || reportForm(node, ipAddress(), report)) continue;
      const address = parseAddress(node.string)!;
      if (!contains(network.range, address))
        report(node, `${show(node)} is not in ${written ? 'the ' : ''}${describeNetwork(network)}.`);
      else if (first && last && first.value <= address.value && address.value <= last.value)
        report(node, `${show(node)} overlaps with the allocated DHCP range ${show(dhcp!)}.`);
    }
  },
});

/** Its two ends, or nothing after reporting what is wrong with them. */
function dhcpRangeOf(node: Node, network: Cidr, report: ReportFn): Address[] {
  const ends = node.text.split(',').map((end) => parseAddress(end));
  if (ends.length !== 2 || !ends.every((end) => end !== undefined)) {
    report(node, `provisioningDHCPRange is two addresses joined by a comma with no space, not ${show(node)}.`);
    return [];
  }
  if (ends.every((end) => contains(network, end))) return ends;
  report(node, `The DHCP range ${show(node)} is not in the provisioning network ${formatCidr(network)}.`);
  return [];
}
