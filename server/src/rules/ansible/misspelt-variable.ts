import { nearMiss } from '../../ansible/near-miss';
import { inventoriesOf } from '../../ansible/inventory/inventory';
import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { wordsOf } from '../../ansible/playbooks/host-state';
import { allVisits } from '../../ansible/playbooks/playbook-run';
import type { Definition } from '../../ansible/readers/mentions';
import { projectOf, roleOf } from '../../ansible/readers/project';
import { defineQuery } from '../../project/query';
import type { Span } from '../../text/source';
import { Node } from '../../text/tree';
import { replaceSpan } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { projectRule } from './project-rule';

export const misspeltVariable = projectRule({
  id: 'ansible/misspelt-variable',
  severity: 'warning',
  summary: 'A variable that nothing reads is one slip away from one that is read and that nothing sets.',
  why: "Ansible takes any name, so the reader's default silently applies or its task fails. A name that is only unread, or only unset, is left alone: it may belong to a role from elsewhere, a vault or `-e`.",
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/all.yml': '«proxy_adress»: 192.0.2.1\n',
      'roles/proxy/tasks/main.yml': `- ansible.builtin.command: use-proxy {{ proxy_address | default('none') }}\n`,
    },
  },
  check({ db, report }) {
    const { files, reads, definitions } = projectOf(db);
    const kindAt = ({ source }: Span) => files.get(source.file)!.kind;
    const isDefault = ({ at }: Definition) =>
      roleOf(db, at.source.file) !== undefined && at.source.file.includes('/defaults/');
    const unset = [...reads.keys()].filter(
      (name) => !name.startsWith('ansible_') && (definitions.get(name) ?? []).every(isDefault),
    );
    for (const [name, places] of definitions) {
      const isUnread = !reads.has(name) && places.every(({ at, isRunTime }) => !isRunTime && kindAt(at) !== 'tasks');
      const meant = isUnread ? nearMiss(name, unset) : undefined;
      // A leading underscore marks a private twin. A default counts as set, except for what is meant to replace it.
      if (
        meant === undefined ||
        name.startsWith('_') !== meant.startsWith('_') ||
        (definitions.has(meant) && places.some(isDefault))
      )
        continue;
      const unseenRoles = db.get(wordsOfUnseenRoles, undefined);
      // A role that is out of view may read the one name, or have a default for the other.
      const read = reads
        .get(meant)!
        .find(
          ({ template }) =>
            unseenRoles.size === 0 || ['tasks', 'template', 'playbook'].includes(kindAt(template.written)),
        );
      if (!read || unseenRoles.has(wordsOf(name)[0]!)) continue;
      for (const { at } of places) {
        const isKubesprays = inventoriesOf(db, at.source.file).some((each) => db.get(kubesprayTarget, each));
        const isTakenFromIt = reads
          .get(meant)!
          .some(
            ({ template: { written } }) =>
              written.source === at.source && written instanceof Node && written.path.split(/[.[]/)[0] === name,
          );
        if (isTakenFromIt || (isKubesprays && allKnownNames().has(name))) continue;
        const other = definitions.has(meant)
          ? `${quote(meant)} keeps its default`
          : `nothing sets ${quote(meant)}, which is read`;
        report(at, `Nothing in view reads ${quote(name)}, and ${other}. Did you mean that?`, {
          related: [{ at: read.template.spanOf(read.at ?? read.expression), message: `${meant} is read here.` }],
          fix: unsafeFix(`Rename it to ${meant}`, replaceSpan(at, meant)),
        });
      }
    }
  },
});

/** By convention, the variables of a role start with its name. */
const wordsOfUnseenRoles = defineQuery('words in the names of roles that are out of view', (db) => {
  const roles = new Set(db.get(allVisits, undefined).flatMap(({ unseenRoles }) => [...unseenRoles]));
  return new Set([...roles].flatMap(wordsOf));
});
