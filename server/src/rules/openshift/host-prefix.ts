import { bitsOf, formatCidr, parseCidr } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { safeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { installConfigRule } from './install-config';
import { networkField, networkTypeOf } from './networks';

const IPV6_HOST_PREFIX = 64;

export const hostPrefix = installConfigRule({
  id: 'openshift/host-prefix',
  severity: 'error',
  summary: 'The share of a cluster network that each node gets does not fit that network.',
  why: `The installer refuses the file. \`hostPrefix\` is at least the mask of its CIDR, the same for all IPv4 entries, and ${IPV6_HOST_PREFIX} for IPv6.`,
  prevents: [
    'cluster network host subnetwork prefix must not be larger size than CIDR',
    'must be the same value for IPv4 networks',
    'must be 64 for IPv6 networks',
  ],
  fixes: 'safe',
  example: installConfigExample(`
    networking:
      clusterNetwork:
        - cidr: 10.128.0.0/24
          hostPrefix: «23»`),
  check(root, context) {
    const { report } = context;
    const isNeeded = ['ovnkubernetes', 'openshiftsdn'].includes(networkTypeOf(root, context) ?? '');
    let firstIpv4: Node | undefined;
    for (const entry of networkField(root, 'clusterNetwork')?.items ?? []) {
      const range = parseCidr(entry.get('cidr')?.string ?? '');
      const node = entry.get('hostPrefix');
      const prefix = node?.number;
      if (!range) continue;
      if (!node && isNeeded && !entry.get('hostSubnetLength')) {
        const fault = `The cluster network ${formatCidr(range)} has no hostPrefix`;
        // Newer installers fill in a default.
        report(entry, `${fault}, which most installers read as 0 and refuse.`, { uncertain: true });
      }
      if (!node || prefix === undefined || (prefix === 0 && !isNeeded)) continue;
      if (range.family === 6 && prefix !== IPV6_HOST_PREFIX) {
        const edits = range.prefix <= IPV6_HOST_PREFIX ? replaceValue(node, IPV6_HOST_PREFIX) : undefined;
        const fix = safeFix(`Change to ${IPV6_HOST_PREFIX}`, edits);
        report(node, `hostPrefix must be ${IPV6_HOST_PREFIX} for IPv6 networks, not ${prefix}.`, { fix });
      } else if (prefix < range.prefix) {
        const fault = `hostPrefix ${prefix} gives each node more than the whole cluster network ${formatCidr(range)}`;
        report(node, `${fault}; it must be ${range.prefix} or higher.`);
      } else if (prefix > bitsOf(range.family)) {
        report(node, `hostPrefix ${prefix} is longer than an IPv4 address.`);
      } else if (range.family === 4 && (firstIpv4 ??= node).number !== prefix) {
        const message = `hostPrefix must be the same value for IPv4 networks, but is ${prefix} here and ${firstIpv4.number} above.`;
        report(node, message, { related: [{ at: firstIpv4, message: 'The first hostPrefix' }] });
      }
    }
  },
});
