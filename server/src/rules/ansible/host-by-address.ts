import { connectionsOf, isLoopback, type Connection } from '../../ansible/variables/connections';
import { renameHost } from '../../ansible/variables/edits';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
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
  check({ db, inventory, report }) {
    const connections = db.get(connectionsOf, inventory);
    const byAddress = new Map<string, Connection>();
    for (const connection of connections) {
      for (const field of [connection.ip, connection.address])
        if (field && !connection.isBastion) byAddress.set(field.text, connection);
    }
    for (const { host, address, route } of connections) {
      const named = byAddress.get(host.name);
      if (!named || named.host === host || address || named.route !== route || isLoopback(host.name)) continue;
      const subject = `${quote(host.name)} is the address of ${quote(named.host.name)}`;
      for (const [group, at] of host.listings) {
        report(
          at,
          `${subject}, but here it makes a second host without that one's variables. List the host by its name.`,
          {
            related: [{ at: named.host.at, message: 'The host is declared here.' }],
            fix: unsafeFix(`Use ${quote(named.host.name)}`, renameHost(host, group, named.host)),
          },
        );
      }
    }
  },
});
