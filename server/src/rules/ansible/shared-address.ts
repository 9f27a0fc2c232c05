import { connectionsOf, type Connection } from '../../ansible/connections';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import type { Field } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

export const sharedAddress = inventoryRule({
  id: 'ansible/shared-address',
  severity: 'warning',
  summary: 'Two hosts have one address.',
  why: 'Usually a copied line. The play then sets up one machine twice, at once and under two names, and never touches the other.',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 ansible_host=10.0.0.1
        web2 ansible_host=«10.0.0.1»`,
    },
  },
  check({ db, inventory, report }) {
    const isKubesprays = db.get(kubesprayTarget, inventory) !== undefined;
    const taken = new Map<string, { connection: Connection; field: Field }>();
    for (const connection of db.get(connectionsOf, inventory)) {
      const { host, address, route, ip } = connection;
      // A bastion is often one of the nodes, under its public address.
      if (connection.isBastion) continue;
      for (const [field, key] of [
        [address, route && `${address?.text} ${route}`],
        [isKubesprays ? ip : undefined, `ip ${ip?.text}`],
      ] as const) {
        if (!field || !key || /^(127\.|localhost$|::1$)/.test(field.text)) continue;
        const first = taken.get(key);
        if (!first) {
          taken.set(key, { connection, field });
          continue;
        }
        report(
          field,
          `${field === first.field ? 'Every host of this pattern has' : `${quote(host.name)} has`} the same ${field.name} as ${quote(first.connection.host.name)}, ${show(field)}.`,
          {
            related: field === first.field ? [] : [{ at: first.field, message: 'The other host.' }],
          },
        );
        break;
      }
    }
  },
});
