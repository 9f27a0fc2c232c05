import { connectionsOf } from '../../ansible/connections';
import { replaceSpan } from '../../text/edits';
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
    const byAddress = new Map(
      connections.flatMap((each) => [each.ip, each.address].flatMap((field) => (field ? [[field.text, each] as const] : []))),
    );
    for (const { host, address, route } of connections) {
      const named = byAddress.get(host.name);
      if (!named || named.host === host || address || named.route !== route || named.isBastion || /^(127\.|localhost$)/.test(host.name)) continue;
      for (const [group, at] of host.listings) {
        const isPlain = at.source.text.slice(at.start, at.end) === host.name && !named.host.listings.has(group);
        report(
          at,
          `${quote(host.name)} is the address of ${quote(named.host.name)}, but here it makes a second host without that one's variables. List the host by its name.`,
          {
            related: [{ at: named.host.at, message: 'The host is declared here.' }],
            fix: isPlain ? unsafeFix(`Use ${quote(named.host.name)}`, replaceSpan(at, named.host.name)) : undefined,
          },
        );
      }
    }
  },
});
