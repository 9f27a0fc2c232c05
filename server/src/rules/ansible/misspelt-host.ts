import type { Host } from '../../ansible/inventory/groups';
import { hasOwnVariables } from '../../ansible/inventory/inventory';
import { nearMiss } from '../../ansible/near-miss';
import { quote } from '../../text/wording';
import { reportListings } from './fixes';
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
  check({ inventory, connections, report }) {
    const addressed = new Map(connections.flatMap(({ host, address }) => (address ? [[normalised(host), host]] : [])));
    if (addressed.size === 0) return;
    // A host that no group lists is likely meant by one that differs in a letter too.
    const unlisted = [...addressed.values()].filter((host) => inventory.tree.groupsOf(host).has('ungrouped'));
    const candidates = unlisted.slice(0, MAX_CANDIDATES);
    const names = candidates.map(({ name }) => name);
    for (const { host, isReachedByName } of connections) {
      if (!isReachedByName || hasOwnVariables(inventory, host)) continue;
      const similar = nearMiss(host.name, names);
      const meant = addressed.get(normalised(host)) ?? candidates.find(({ name }) => name === similar);
      if (!meant) continue;
      const message = `${quote(host.name)} is a new host with no address. Did you mean ${quote(meant.name)}?`;
      reportListings(host, meant, message, report);
    }
  },
});

/** The words and numbers of a name, without case, separators and padding. */
function normalised(host: Host): string {
  const spaced = host.name.toLowerCase().replace(/\d+/g, (digits) => ` ${Number(digits)} `);
  return spaced.replace(/[-_]/g, '');
}
