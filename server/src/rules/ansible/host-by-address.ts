import { isLoopback, type Connection } from '../../ansible/variables/connections';
import { quote } from '../../text/wording';
import { reportListings } from './fixes';
import { inventoryRule } from './inventory-rule';

export const hostByAddress = inventoryRule({
  id: 'ansible/host-by-address',
  severity: 'warning',
  summary: 'A host is declared by name, but a group lists it by its address.',
  why: "Ansible tells hosts apart by name alone. The address becomes a second host that has none of the first one's variables, and the named host is not in the group.",
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [all]
        web1 ansible_host=10.0.0.1

        [web]
        «10.0.0.1»`,
    },
  },
  check({ connections, report }) {
    const byAddress = new Map<string, Connection>();
    for (const connection of connections) {
      for (const field of [connection.ip, connection.address])
        if (field && !connection.isBastion) byAddress.set(field.text, connection);
    }
    for (const { host, address, route } of connections) {
      const named = byAddress.get(host.name);
      if (!named || named.host === host || address || named.route !== route || isLoopback(host.name)) continue;
      const subject = `${quote(host.name)} is the address of ${quote(named.host.name)}`;
      const message = `${subject}, but here it makes a second host without that one's variables. List the host by its name.`;
      reportListings(host, named.host, message, report);
    }
  },
});
