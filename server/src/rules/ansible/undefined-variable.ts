import type { Fault } from '../../ansible/jinja/values';
import { documentedExtraVars } from '../../ansible/playbooks/host-layers';
import { allVisits, type Visit } from '../../ansible/playbooks/playbook-run';
import { find } from '../../ansible/variables/precedence';
import { textOf } from '../../project/files';
import type { Span } from '../../text/source';
import { listed, quote } from '../../text/wording';
import { append, groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { projectRule } from './project-rule';

type Lack = Extract<Fault, { kind: 'variable' | 'group' }>;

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
    const visits = db.get(allVisits, undefined);
    const lacks = visits.flatMap((visit) =>
      visit.faults.flatMap(({ fault, task }) =>
        task && (fault.kind === 'variable' || fault.kind === 'group') ? [{ fault, task, visit }] : [],
      ),
    );
    const byTaskFile = new Map<string, Visit[]>();
    for (const visit of lacks.length > 0 ? visits : [])
      for (const file of visit.taskFiles) append(byTaskFile, file, visit);
    for (const [subject, all] of groupBy(lacks, ({ fault }) => `${fault.kind} ${quote(fault.name)}`)) {
      const havingIn = rememberEach((some: readonly Visit[]) =>
        some.flatMap((visit) => {
          const at = definitionIn(visit, all[0]!.fault);
          return at ? [{ visit, at }] : [];
        }),
      );
      const proven = all.flatMap((lack) => {
        const having = havingIn(byTaskFile.get(lack.task.source.file) ?? []);
        const other = having.find(({ visit }) => areComparable(visit, lack.visit));
        return other && !db.get(documentedExtraVars, lack.visit.folder).includes(lack.fault.name)
          ? [{ ...lack, other }]
          : [];
      });
      if (proven.length === 0) continue;
      const { fault, task, other, visit } = proven[0]!;
      const hosts = [...new Set(proven.flatMap((each) => each.visit.hosts))].map(quote);
      const environments = [...new Set(proven.map((each) => each.visit.environment.label))];
      const place =
        visit.environment === other.visit.environment && environments.length === 1
          ? ''
          : ` in ${listed(environments, 'and', 3)}`;
      const message =
        fault.kind === 'group'
          ? `There is no ${subject}${place}, so this fails on ${listed(hosts, 'and', 5)} (has no attribute '${fault.name}').`
          : `${quote(fault.name)} is undefined on ${listed(hosts, 'and', 5)}${place}, so a task fails there. Other hosts have it.`;
      report(fault.template.spanOf(fault.expression), message, {
        // A playbook that asks for a limit is not meant for all the hosts that it names.
        severity: proven.every((each) => /--limit\b|ansible_limit/.test(textOf(db, each.visit.play.source.file) ?? ''))
          ? 'info'
          : 'warning',
        related: [
          { at: other.at, message: `${listed(other.visit.hosts.map(quote), 'and', 2)} gets it from here.` },
          { at: task.focus, message: 'The task that fails.' },
        ],
      });
    }
  },
});

function definitionIn({ environment, layers, hosts }: Visit, { kind, name }: Lack): Span | undefined {
  if (hosts.length === 0) return undefined;
  return kind === 'group' ? environment.tree.groups.get(name)?.at : find(layers, name).field?.key;
}

/** Inventories with no group in common serve other purposes, even where a play for `all` fits both. */
function areComparable(a: Visit, b: Visit): boolean {
  return (
    a.environment === b.environment ||
    [...a.groups].some((name) => name !== 'all' && b.environment.tree.groups.has(name))
  );
}
