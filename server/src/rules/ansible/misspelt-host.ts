import { connectionsOf, type Connection } from '../../ansible/variables/connections';
import { renameHost } from '../../ansible/variables/edits';
import { nearMiss } from '../../ansible/near-miss';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { inventoryRule } from './inventory-rule';

const MAX_CANDIDATES = 50;

export const misspeltHost = inventoryRule({
  id: 'ansible/misspelt-host',
  severity: 'warning',
  summary: 'A group lists a host under another spelling than the one that has its address.',
  why: 'Ansible takes any name for a new host. This one has no address and is unreachable, and the real one is not in the group.',
  prevents: ['Could not resolve hostname'],
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [all]
        web01 ansible_host=10.0.0.1

        [web]
        «web-1»`,
    },
  },
  check({ db, inventory, report }) {
    const connections = db.get(connectionsOf, inventory);
    const addressed = new Map(
      connections.filter(({ address }) => address).map((connection) => [skeletonOf(connection), connection.host]),
    );
    if (addressed.size === 0) return;
    // A host that no group lists is likely meant by one that differs in a letter too.
    const unlisted = [...addressed.values()]
      .filter((host) => inventory.tree.groupsOf(host).has('ungrouped'))
      .slice(0, MAX_CANDIDATES);
    const bySlip = new Map(unlisted.map((host) => [host.name, host]));
    for (const connection of connections) {
      const { host, goesByName, route } = connection;
      const isBare =
        goesByName && route !== undefined && host.variables.size === 0 && !inventory.hostVars.has(host.name);
      if (!isBare) continue;
      const meant =
        addressed.get(skeletonOf(connection)) ?? bySlip.get(nearMiss(host.name, bySlip.keys()) ?? host.name);
      if (!meant) continue;
      for (const [group, at] of host.listings) {
        report(at, `${quote(host.name)} is a new host with no address. Did you mean ${quote(meant.name)}?`, {
          related: [{ at: meant.at, message: 'The host is declared here.' }],
          fix: unsafeFix(`Use ${quote(meant.name)}`, renameHost(host, group, meant)),
        });
      }
    }
  },
});

/** The words and numbers of a name, without case, separators and padding. */
function skeletonOf({ host }: Connection): string {
  const spaced = host.name.toLowerCase().replace(/\d+/g, (digits) => ` ${Number(digits)} `);
  return spaced.replace(/[-_]/g, '');
}
