import type { GroupEntry } from '../../ansible/inventory/declarations';
import type { Host } from '../../ansible/inventory/groups';
import { hasOwnVariables } from '../../ansible/inventory/inventory';
import { nearMiss } from '../../ansible/near-miss';
import { replaceSpan } from '../../text/edit/edits';
import { isIni } from '../../text/ini/python';
import { quote } from '../../text/wording';
import { unsafeFix, type Fix } from '../rule';
import { inventoryRule, type InventoryContext } from './inventory-rule';

export const groupAsHost = inventoryRule({
  id: 'ansible/group-as-host',
  severity: 'warning',
  summary: 'A group is listed among the hosts of another group.',
  why: 'Ansible makes a new host of that name and tries to connect to it, and the hosts of the group stay outside. Groups go under `children`.',
  prevents: ['Found both group and host with same name'],
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1

        [production]
        «web»`,
    },
  },
  check(context) {
    const { inventory, report } = context;
    const { sources, tree } = inventory;
    reportMisspeltGroups(context);
    // Many people name a group after its one host.
    const isGroup = (host: Host) =>
      tree.groups.get(host.name)?.isDefined && !tree.groupsOf(host).has(host.name) && !hasOwnVariables(inventory, host);
    for (const entry of sources.flatMap(({ groups }) => groups)) {
      const mistaken = entry.hosts.filter(({ names }) => names.length === 1 && isGroup(tree.hosts.get(names[0]!)!));
      const advice = isIni(entry.at) ? `in a section [${entry.name}:children]` : 'under "children:"';
      const fix = mistaken.length === entry.hosts.length ? makeChildren(entry) : undefined;
      for (const { names, at } of mistaken) {
        report(at, `${quote(names[0]!)} is a group, but here it makes a host of that name. List it ${advice}.`, {
          fix,
        });
      }
    }
  },
});

/** One bare word among hosts that all have an address or a domain, and one slip from the name of a group. */
function reportMisspeltGroups({ inventory, connections, report }: InventoryContext): void {
  const { tree } = inventory;
  const bare = connections.filter(
    ({ host, isReachedByName }) => isReachedByName && !/[.:]|^localhost$/.test(host.name),
  );
  const host = bare.length === 1 && tree.hosts.size > 1 ? bare[0]!.host : undefined;
  if (!host || hasOwnVariables(inventory, host) || tree.groups.has(host.name)) return;
  const otherGroups = [...tree.groups.keys()].filter((name) => !tree.groupsOf(host).has(name));
  const meant = nearMiss(host.name, otherGroups);
  if (meant === undefined) return;
  const message = `${quote(host.name)} makes a host with no address or domain.`;
  report(host.at, `${message} Did you mean the group ${quote(meant)}, as a child?`);
}

function makeChildren({ at }: GroupEntry): Fix | undefined {
  if (!isIni(at) || at.source.text[at.end] !== ']') return undefined;
  return unsafeFix('Add ":children" to the section', replaceSpan(at.source.span(at.end, at.end), ':children'));
}
