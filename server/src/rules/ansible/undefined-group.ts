import { configuredPaths } from '../../ansible/inventory/configured-sources';
import type { Group } from '../../ansible/inventory/groups';
import type { Inventory } from '../../ansible/inventory/inventory';
import { OLD_GROUP_NAMES } from '../../ansible/kubespray/cluster';
import { nearMiss } from '../../ansible/near-miss';
import { treeBelow } from '../../ansible/readers/usage';
import { rootOf } from '../../project/files';
import type { Severity } from '../../project/settings';
import { isIni } from '../../text/ini/python';
import type { Span } from '../../text/source';
import { didYouMean, quote } from '../../text/wording';
import { useName } from './fixes';
import { inventoryRule, type InventoryContext } from './inventory-rule';

const MAX_SUGGESTIONS = 50;

export const undefinedGroup = inventoryRule({
  id: 'ansible/undefined-group',
  severity: 'error',
  summary: 'A `:children` or `:vars` section names a group that nothing defines.',
  why: 'Ansible gives up on an INI inventory with a warning, and the play goes on with half-read groups. In YAML the child is silently empty, so only near misses are reported there.',
  prevents: ['includes undefined group', 'not valid for undefined group'],
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [webservers]
        web1

        [production:children]
        «webserver»`,
    },
  },
  check(context) {
    const { inventory, report } = context;
    const { tree, sources, otherSources } = inventory;
    const together = [...sources, ...otherSources];
    if (!together.every(({ isWhole }) => isWhole)) return;
    const entries = together.flatMap(({ groups }) => groups);
    const defined = new Set(entries.filter(({ defines }) => defines).map(({ name }) => name));
    const undefinedGroups = [...tree.groups.values()].filter(({ name, isDefined }) => !isDefined && !defined.has(name));
    for (const [index, group] of undefinedGroups.entries()) {
      const meant = index < MAX_SUGGESTIONS ? meantGroup(group.name, [...defined]) : undefined;
      const isMeantAlreadyThere = [...group.parents.keys()].some((parent) =>
        [parent, ...parent.children].some(({ name }) => name === meant),
      );
      for (const at of group.mentions.values()) {
        const severity = severityOf(context, group.name, at, meant !== undefined);
        if (severity === undefined) continue;
        const message = `No group ${quote(group.name)} is defined, so ${effectAt(at)}.${adviceFor(inventory, group, at, meant)}`;
        report(at, message, { severity, fix: isMeantAlreadyThere ? undefined : useName(at, meant) });
      }
    }
  },
});

function severityOf(
  { db, inventory }: InventoryContext,
  name: string,
  at: Span,
  isNearMiss: boolean,
): Severity | undefined {
  const { folderTree, sources } = inventory;
  // Given the whole folder, Ansible may know the group from another file.
  const isDefinedBySibling = folderTree.groups.get(name)?.isDefined === true;
  if (!isIni(at)) return isNearMiss && !isDefinedBySibling ? 'warning' : undefined;
  if (isDefinedBySibling) return 'info';
  const file = sources.find(({ path }) => path === at.source.file)!;
  // A file that only arranges groups is read after another, which is often generated, unless ansible.cfg names them all.
  if (file.groups.every(({ hosts }) => hosts.length === 0))
    return isNearMiss || configuredPaths(db, inventory.folder, sources).length > 0 ? 'warning' : 'info';
  // And any inventory of the workspace may be given first, with a second `-i`.
  const isDefinedElsewhere = db.get(treeBelow, rootOf(db, file.path)).groups.get(name)?.isDefined === true;
  return isDefinedElsewhere && !isNearMiss ? 'warning' : 'error';
}

function effectAt(at: Span): string {
  if (!isIni(at)) return 'this child is empty';
  return `Ansible cannot parse the inventory (${isInHeader(at) ? 'not valid for' : 'includes'} undefined group)`;
}

function adviceFor({ tree }: Inventory, { name }: Group, at: Span, meant: string | undefined): string {
  if (meant !== undefined) return didYouMean(meant);
  if (!tree.hosts.has(name)) return '';
  return ` It is a host; ${isInHeader(at) ? 'set its variables on its line or in host_vars' : 'list it in a section without ":children"'}.`;
}

const isInHeader = (at: Span) => isIni(at) && at.source.text[at.start - 1] === '[';

function meantGroup(name: string, defined: readonly string[]): string | undefined {
  const otherName = OLD_GROUP_NAMES.get(name) ?? [...OLD_GROUP_NAMES].find(([, current]) => current === name)?.[0];
  return otherName !== undefined && defined.includes(otherName) ? otherName : nearMiss(name, defined);
}
