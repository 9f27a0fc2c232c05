import { ansibleYaml } from '../../ansible/inventory/vars-files';
import type { Read } from '../../ansible/jinja/reads';
import { childrenOf, stringIn, type Expression } from '../../ansible/jinja/syntax';
import { nearMiss } from '../../ansible/near-miss';
import { allEnvironments, isInTests } from '../../ansible/playbooks/environments';
import { allVisits } from '../../ansible/playbooks/playbook-run';
import { termsOf } from '../../ansible/playbooks/host-patterns';
import { oneOrMany } from '../../ansible/playbooks/tasks';
import { filesOfKind, projectOf } from '../../ansible/readers/project';
import { isMadeByPlay } from '../../ansible/readers/usage';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { inventoriesOf } from '../../ansible/inventory/inventory';
import { ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { replaceSpan } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { projectRule, type ProjectContext } from './project-rule';

type Owner = 'host' | 'group';
type Names = Readonly<Record<Owner, ReadonlySet<string>>>;

const TABLES: Readonly<Record<string, Owner>> = { hostvars: 'host', groups: 'group', group_names: 'group' };

export const unknownMember = projectRule({
  id: 'ansible/unknown-member',
  severity: 'warning',
  summary: '`hostvars[…]`, `groups[…]`, a test of `group_names` or a play names a host or group that no inventory has.',
  why: [
    'A lookup fails, and a test is always false. A name without quotes is read as a variable, and one with a hyphen as a subtraction.',
    'Where a test or a default allows for its absence, only a near miss is reported.',
  ].join(' '),
  prevents: ['is undefined', "'dict object' has no attribute"],
  fixes: 'unsafe',
  example: {
    files: {
      hosts: '[database]\ndb1\n',
      'group_vars/all.yml': `db_address: "{{ hostvars['«database»'].ansible_host }}"\n`,
    },
  },
  check(context) {
    const { db } = context;
    const environments = db.get(allEnvironments, undefined).filter(({ hasSources }) => hasSources);
    const names = {
      host: new Set(['localhost', '127.0.0.1', ...environments.flatMap(({ tree }) => [...tree.hosts.keys()])]),
      group: new Set(environments.flatMap(({ tree }) => [...tree.groups.keys()])),
    };
    const isAllInView = environments.length > 0 && environments.every(({ isComplete }) => isComplete);
    if (isAllInView) reportPatterns(context, names);
    for (const [table, owner] of Object.entries(TABLES)) {
      for (const read of projectOf(db).reads.get(table) ?? []) {
        const key = read.sought ?? firstKeyOf(read.expression);
        if (!key || !read.at || isInTests(db, read.template.written.source.file)) continue;
        if (key.kind !== 'literal') reportUnquoted(context, read, key, names[owner]);
        else if (isAllInView) reportUnknown(context, read, key, owner, names);
      }
    }
  },
});

/** A play may well be for a group that no inventory has yet, so only a near miss counts. */
function reportPatterns({ db, report }: ProjectContext, names: Names): void {
  const playbooks = filesOfKind(db, 'playbook').filter((path) => !isInTests(db, path));
  for (const node of playbooks
    .flatMap((path) => db.get(ansibleYaml, path).documents[0]?.root?.select('[].hosts') ?? [])
    .flatMap(oneOrMany)) {
    for (const name of termsOf(node.string ?? '').map((term) => term.replace(/^[!&]/, ''))) {
      const isKnown =
        names.group.has(name) ||
        names.host.has(name) ||
        isMadeByPlay(db, 'group', name) ||
        isMadeByPlay(db, 'host', name);
      const meant = isKnown || !/^[\w-]+$/.test(name) ? undefined : nearMiss(name, names.group);
      if (meant !== undefined)
        report(
          node,
          `No inventory has a group ${quote(name)} (Could not match supplied host pattern). Did you mean ${quote(meant)}?`,
        );
    }
  }
}

function firstKeyOf(expression: Expression): Expression | undefined {
  return expression.kind !== 'member' ? undefined : (firstKeyOf(expression.of) ?? expression.key);
}

function reportUnquoted(
  { db, report }: ProjectContext,
  { template }: Read,
  key: Expression,
  names: ReadonlySet<string>,
): void {
  const text = template.text.slice(key.start, key.end);
  const isVariable = (part: Expression): boolean =>
    part.kind === 'name'
      ? projectOf(db).definitions.has(part.name) ||
        !projectOf(db)
          .reads.get(part.name)
          ?.some(({ at }) => at === part)
      : childrenOf(part).some(isVariable);
  const isName = /^[\w.]+(-[\w.]+)+$/.test(text) || (names.has(text) && /[\d.]/.test(text)) || text === 'localhost';
  if (!isName || isVariable(key)) return;
  const at = template.spanOf(key);
  const mark = at.source.text[template.written.start] === "'" ? '"' : "'";
  report(
    at,
    `${quote(text)} has no quotes, so Jinja reads ${text.includes('-') ? 'a subtraction of variables' : 'a variable'} (is undefined).`,
    {
      fix:
        names.has(text) && at !== template.written
          ? unsafeFix('Quote the name', replaceSpan(at, mark + text + mark))
          : undefined,
    },
  );
}

function reportUnknown({ db, report }: ProjectContext, read: Read, key: Expression, owner: Owner, names: Names): void {
  const { template, hasDefault, use, guards, sought, expression } = read;
  const { file } = template.written.source;
  const name = stringIn(key);
  if (name === undefined || names[owner].has(name) || isMadeByPlay(db, owner, name)) return;
  if (ROLE_GROUPS.includes(name) && inventoriesOf(db, file).some((inventory) => db.get(kubesprayTarget, inventory)))
    return;
  const other = owner === 'host' ? 'group' : 'host';
  const meant =
    nearMiss(name, names[owner]) ?? [...names[owner]].find((each) => owner === 'host' && each.startsWith(`${name}.`));
  const advice = names[other].has(name)
    ? ` That is a ${other}.`
    : meant === undefined
      ? ''
      : ` Did you mean ${quote(meant)}?`;
  const isOptional = sought !== undefined || hasDefault || use === 'presence' || guards.length > 0;
  // A role may be shared with other inventories, and a play be for a group that none has yet.
  const isMet = () =>
    ['vars', 'inventory', ...(owner === 'host' ? ['playbook'] : [])].includes(projectOf(db).files.get(file)!.kind) ||
    db
      .get(allVisits, undefined)
      .some(({ faults }) =>
        faults.some(({ fault }) => fault.template === template && fault.expression.start === expression.start),
      );
  if (advice === '' && (isOptional || !isMet())) return;
  const start = template.text.indexOf(name, key.start);
  const at = template.spanOf({ start, end: start + name.length });
  report(
    at,
    `No inventory has a ${owner} ${quote(name)}, so this ${sought ? 'is never true' : 'is undefined'}.${advice}`,
    {
      fix:
        meant !== undefined && at !== template.written
          ? unsafeFix(`Use ${quote(meant)}`, replaceSpan(at, meant))
          : undefined,
    },
  );
}
