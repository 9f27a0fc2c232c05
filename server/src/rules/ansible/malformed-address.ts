import { setValue } from '../../ansible/variables/edits';
import { show } from '../../text/wording';
import { parseAddress } from '../../values/addresses';
import { unsafeFix } from '../rule';
import { inventoryRule } from './inventory-rule';

/** Four numbers, and what follows them unless it goes on as a DNS name. */
const DOTTED_NUMBERS = /^(\d+\.\d+\.\d+\.\d+)(:\d+|\/\d+|[,;]|)$/;

export const malformedAddress = inventoryRule({
  id: 'ansible/malformed-address',
  severity: 'warning',
  summary:
    '`ansible_host` is nearly an IP address: it has a port, a prefix length or a comma after it, or a number above 255.',
  why: 'Ansible hands the text to SSH as a name, and the host is unreachable. A port goes in `ansible_port`.',
  prevents: ['Could not resolve hostname'],
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 ansible_host=«10.0.0.1:2222»`,
    },
  },
  check({ connections, report }) {
    for (const { address, route } of connections) {
      const [, numbers, rest = ''] = DOTTED_NUMBERS.exec(address?.text ?? '') ?? [];
      if (!address || route === undefined || numbers === undefined) continue;
      const message = `${address.name} ${show(address)} is neither an address nor a name (Could not resolve hostname).`;
      if (!parseAddress(numbers, { leadingZeros: true })) report(address, message);
      else if (rest.startsWith(':')) report(address, `${message} The port goes in ansible_port.`);
      else if (rest !== '') report(address, message, { fix: unsafeFix(`Use ${numbers}`, setValue(address, numbers)) });
    }
  },
});
