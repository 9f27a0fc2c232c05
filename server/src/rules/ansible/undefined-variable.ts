import type { Fault } from '../../ansible/jinja/values';
import { documentedExtraVars } from '../../ansible/playbooks/host-layers';
import { allPlayRuns, type PlayRun } from '../../ansible/playbooks/playbook-run';
import { find } from '../../ansible/variables/precedence';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import type { Span } from '../../text/source';
import { listed, quote } from '../../text/wording';
import { append, groupBy } from '../../util/grouping';
import { remember } from '../../util/memo';
import { projectRule } from './project-rule';

type Undefined = Extract<Fault, { kind: 'variable' | 'group' }>;

export const undefinedVariable = projectRule({
  id: 'ansible/undefined-variable',
  severity: 'warning',
  summary: 'A task reads a variable or a group that some of its hosts lack, while others have it.',
  why: [
    'The play fails on those hosts when it comes to the task. Set the variable for them, give it a default in the role, or guard the task.',
    'A name that no host of the task has is left alone, as it is likely given with `-e`.',
  ].join(' '),
  prevents: ['The task includes an option with an undefined variable', 'is undefined'],
  example: {
    files: {
      hosts: '[production]\napp1\n\n[staging]\napp2\n',
      'group_vars/production.yml': 'upload_folder: /mnt/uploads\n',
      'site.yml': `
        - hosts: all
          tasks:
            - ansible.builtin.file:
                path: "{{ «upload_folder» }}"
                state: directory`,
    },
  },
  check({ db, report }) {
    const runs = allPlayRuns(db);
    const failures = runs.flatMap((run) =>
      run.faults.flatMap(({ fault, task }) =>
        task && (fault.kind === 'variable' || fault.kind === 'group') ? [{ fault, task, run }] : [],
      ),
    );
    if (failures.length === 0) return;
    const byTaskFile = new Map<string, PlayRun[]>();
    for (const run of runs) for (const file of run.taskFiles) append(byTaskFile, file, run);
    for (const [subject, all] of groupBy(failures, ({ fault }) => `${fault.kind} ${quote(fault.name)}`)) {
      const havingIn = remember(
        (file) => byTaskFile.get(file)?.filter((run) => definitionIn(run, all[0]!.fault)) ?? [],
      );
      const proven = all.flatMap((failure) => {
        const { fault, task, run } = failure;
        const other = havingIn(task.source.file).find((each) => areComparable(each, run));
        return other && !db.get(documentedExtraVars, run.folder).includes(fault.name) ? [{ ...failure, other }] : [];
      });
      if (proven.length === 0) continue;
      const { fault, task, other, run } = proven[0]!;
      const hosts = listed([...new Set(proven.flatMap((each) => each.run.hosts))].map(quote), 'and', 5);
      const environments = [...new Set(proven.map((each) => each.run.environment.label))];
      const isOneInventory = run.environment === other.environment && environments.length === 1;
      const place = isOneInventory ? '' : ` in ${listed(environments, 'and', 3)}`;
      const message =
        fault.kind === 'group'
          ? `There is no ${subject}${place}, so this fails on ${hosts} (has no attribute '${fault.name}').`
          : `${quote(fault.name)} is undefined on ${hosts}${place}, so a task fails there. Other hosts have it.`;
      report(fault.template.spanOf(fault.expression), message, {
        severity: proven.every((each) => asksForLimit(db, each.run)) ? 'info' : 'warning',
        related: [
          {
            at: definitionIn(other, fault)!,
            message: `${listed(other.hosts.map(quote), 'and', 2)} gets it from here.`,
          },
          { at: task.focus, message: 'The task that fails.' },
        ],
      });
    }
  },
});

/** Such a playbook is not meant for all the hosts that it names. */
const asksForLimit = (db: Database, { play }: PlayRun) =>
  /--limit\b|ansible_limit/.test(textOf(db, play.source.file) ?? '');

function definitionIn({ environment, layers, hosts }: PlayRun, { kind, name }: Undefined): Span | undefined {
  if (hosts.length === 0) return undefined;
  return kind === 'group' ? environment.tree.groups.get(name)?.at : find(layers, name).field?.key;
}

/** Inventories with no group in common serve other purposes, even where a play for `all` fits both. */
function areComparable(a: PlayRun, b: PlayRun): boolean {
  return (
    a.environment === b.environment ||
    [...a.groups].some((name) => name !== 'all' && b.environment.tree.groups.has(name))
  );
}
