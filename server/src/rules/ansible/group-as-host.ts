import type { GroupEntry } from '../../ansible/inventory/declarations';
import { nearMiss } from '../../ansible/near-miss';
import { connectionsOf } from '../../ansible/variables/connections';
import { isIni } from '../../ansible/variables/edits';
import { replaceSpan } from '../../text/edit/edits';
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
    const {
      inventory: { sources, tree, hostVars },
      report,
    } = context;
    reportMisspeltGroups(context);
    const isGroup = (name: string) => {
      const [group, host] = [tree.groups.get(name), tree.hosts.get(name)!];
      // Many people name a group after its one host.
      return (
        group?.isDefined === true && !tree.groupsOf(host).has(name) && host.variables.size === 0 && !hostVars.has(name)
      );
    };
    for (const entry of sources.flatMap(({ declared }) => declared.groups)) {
      const mistaken = entry.hosts.filter(({ names }) => names.length === 1 && isGroup(names[0]!));
      const advice = isIni(entry.at) ? `in a section [${entry.name}:children]` : 'under "children:"';
      for (const { names, at } of mistaken) {
        report(at, `${quote(names[0]!)} is a group, but here it makes a host of that name. List it ${advice}.`, {
          fix: mistaken.length === entry.hosts.length ? makeChildren(entry) : undefined,
        });
      }
    }
  },
});

/** One bare word among hosts that all have an address or a domain, and one slip from the name of a group. */
function reportMisspeltGroups({ db, inventory, report }: InventoryContext): void {
  const { tree, hostVars } = inventory;
  const bare = db
    .get(connectionsOf, inventory)
    .filter(({ host, goesByName, route }) => goesByName && route !== undefined && !/[.:]|^localhost$/.test(host.name));
  const host = bare.length === 1 && tree.hosts.size > 1 ? bare[0]!.host : undefined;
  if (!host || host.variables.size > 0 || hostVars.has(host.name) || tree.groups.has(host.name)) return;
  const meant = nearMiss(
    host.name,
    [...tree.groups.keys()].filter((name) => !tree.groupsOf(host).has(name)),
  );
  if (meant !== undefined)
    report(
      host.at,
      `${quote(host.name)} makes a host with no address or domain. Did you mean the group ${quote(meant)}, as a child?`,
    );
}

function makeChildren({ at }: GroupEntry): Fix | undefined {
  const hasHeader = isIni(at) && at.source.text[at.end] === ']';
  return hasHeader
    ? unsafeFix('Add ":children" to the section', replaceSpan(at.source.span(at.end, at.end), ':children'))
    : undefined;
}
