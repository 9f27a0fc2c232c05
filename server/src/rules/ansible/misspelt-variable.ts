import type { Read } from '../../ansible/jinja/reads';
import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { isInKubesprayInventory } from '../../ansible/kubespray/target';
import { nearMissAmong } from '../../ansible/near-miss';
import { isMagicVariable, wordsOf } from '../../ansible/playbooks/host-state';
import { allPlayRuns, allUnseenRoles, taskFilesIn } from '../../ansible/playbooks/playbook-run';
import type { Definition } from '../../ansible/readers/mentions';
import { projectOf, roleOf } from '../../ansible/readers/project';
import { find } from '../../ansible/variables/precedence';
import type { Database } from '../../project/database';
import { replaceSpan } from '../../text/edit/edits';
import { Node } from '../../text/tree';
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
  check({ db, files, reads, definitions, report }) {
    const isDefault = ({ at: { source } }: Definition) =>
      source.file.startsWith(`${roleOf(db, source.file)}/defaults/`);
    const unset = [...reads.keys()].filter(
      (name) => !isMagicVariable(name) && (definitions.get(name) ?? []).every(isDefault),
    );
    const meantBy = nearMissAmong(unset);
    for (const [name, places] of definitions) {
      const isUnread =
        !reads.has(name) &&
        places.every(({ at, isRunTime }) => !isRunTime && files.get(at.source.file)!.kind !== 'tasks');
      const meant = isUnread ? meantBy(name) : undefined;
      // A leading underscore marks a private twin.
      if (meant === undefined || name.startsWith('_') !== meant.startsWith('_')) continue;
      // A default counts as set, except for what is meant to replace it.
      const read = definitions.has(meant) && places.some(isDefault) ? undefined : readerOf(db, name, meant);
      if (!read) continue;
      for (const { at } of places.filter((place) => !isExplained(db, place, meant))) {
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

/** A read of `meant` that the hosts which have `name` can come to. */
function readerOf(db: Database, name: string, meant: string): Read | undefined {
  const { files, reads } = projectOf(db);
  const unseenRoles = allUnseenRoles(db);
  // A role that is out of view may read the one name, which would start with its own, or have a default for the other.
  if (unseenRoles.some((role) => wordsOf(role).includes(wordsOf(name)[0]!))) return undefined;
  const having = allPlayRuns(db).filter(({ layers }) => find(layers, name).field);
  const roles = new Set([...taskFilesIn(having)].map((path) => roleOf(db, path)));
  return reads.get(meant)!.find(({ template: { file } }) => {
    const role = roleOf(db, file);
    if (role !== undefined) return having.length === 0 || roles.has(role);
    return unseenRoles.length === 0 || ['tasks', 'template', 'playbook'].includes(files.get(file)!.kind);
  });
}

/** It takes its value from the other name, or Kubespray reads it. */
function isExplained(db: Database, { name, at }: Definition, meant: string): boolean {
  const isInValue = ({ template: { written } }: Read) =>
    written.source === at.source && written instanceof Node && written.path.split(/[.[]/)[0] === name;
  const isKubesprays = isInKubesprayInventory(db, at.source.file) && allKnownNames().has(name);
  return isKubesprays || projectOf(db).reads.get(meant)!.some(isInValue);
}
