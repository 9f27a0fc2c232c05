import type { Group } from '../../ansible/groups';
import { OLD_GROUP_NAMES } from '../../ansible/kubespray/cluster';
import { isIni } from '../../ansible/edits';
import { nearMiss } from '../../ansible/near-miss';
import { replaceSpan } from '../../text/edits';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { inventoryRule } from './inventory-rule';

const MOST_SUGGESTIONS = 50;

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
  check({ inventory: { tree, folderTree, sources }, report }) {
    if (!sources.every(({ isWhole }) => isWhole)) return;
    const groups = [...tree.groups.values()];
    const defined = groups.filter(({ isDefined }) => isDefined).map(({ name }) => name);
    for (const [index, group] of groups.filter(({ isDefined }) => !isDefined).entries()) {
      const { name, parents } = group;
      const meant = index < MOST_SUGGESTIONS ? meantBy(group, defined) : undefined;
      const isSiblings = folderTree.groups.get(name)?.isDefined;
      for (const at of group.mentions.values()) {
        if (!isIni(at) && (meant === undefined || isSiblings)) continue;
        const isChild = !isIni(at) || at.source.text[at.start - 1] !== '[';
        const effect = !isIni(at)
          ? 'so this child is empty'
          : `so Ansible cannot parse the inventory (${isChild ? 'includes' : 'not valid for'} undefined group)`;
        const asHost = isChild
          ? ' It is a host; list it in a section without ":children".'
          : ' It is a host; set its variables on its line or in host_vars.';
        const advice = meant !== undefined ? ` Did you mean ${quote(meant)}?` : tree.hosts.has(name) ? asHost : '';
        const isTaken = [...parents.keys()].some((parent) => parent.name === meant || tree.groups.get(meant ?? '')?.parents.has(parent));
        report(at, `No group ${quote(name)} is defined, ${effect}.${advice}`, {
          // Given the whole folder, Ansible may know the group from another file.
          severity: isSiblings ? 'info' : isIni(at) ? 'error' : 'warning',
          fix: meant === undefined || isTaken ? undefined : unsafeFix(`Use ${quote(meant)}`, replaceSpan(at, meant)),
        });
      }
    }
  },
});

function meantBy({ name }: Group, defined: readonly string[]): string | undefined {
  const otherName = OLD_GROUP_NAMES.get(name) ?? [...OLD_GROUP_NAMES].find(([, current]) => current === name)?.[0];
  return otherName !== undefined && defined.includes(otherName) ? otherName : nearMiss(name, defined);
}
