import { setValue } from '../../ansible/variables/edits';
import { valuesWithin } from '../../ansible/yaml';
import { show } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { bitsOf, formatCidr, hasHostBits, networkOf, parseCidr } from '../../values/addresses';
import { unsafeFix } from '../rule';
import { inventoryRule } from './inventory-rule';

/** An address with its prefix length is as common as a network, so it takes this many networks for each exception. */
const NETWORKS_FOR_EACH = 20;

export const hostBits = inventoryRule({
  id: 'ansible/host-bits',
  severity: 'warning',
  summary: 'A range has host bits set, where the same variable or key is a network everywhere else.',
  why: 'Addresses that are counted from it are shifted, or the program that gets it refuses it. It is reported only among twenty or more networks, as the same notation also gives an interface its address.',
  prevents: ['has host bits set'],
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/all.yml': `subnets: [${Array.from({ length: NETWORKS_FOR_EACH }, (_, i) => `10.0.${i}.0/24`).join(', ')}, «10.0.20.1/24»]\n`,
    },
  },
  check({ variables, report }) {
    const ranges = variables.flatMap((field) =>
      [...valuesWithin(field)].flatMap((node) => {
        const range = node.string?.includes('/') ? parseCidr(node.text) : undefined;
        return range && range.prefix < bitsOf(range.family) ? { node, range, key: `${field.name} ${node.name}` } : [];
      }),
    );
    for (const alike of groupBy(ranges, ({ key }) => key).values()) {
      const odd = alike.filter(({ range }) => hasHostBits(range));
      if (alike.length - odd.length < odd.length * NETWORKS_FOR_EACH) continue;
      for (const { node, range } of odd) {
        const network = formatCidr(networkOf(range));
        const message = `${show(node)} has host bits set, unlike the other values in this place. The network is ${network}.`;
        report(node, message, { fix: unsafeFix(`Use ${network}`, setValue(node, network)) });
      }
    }
  },
});
