import type { Owner } from '../../ansible/inventory/vars-files';
import { isOptional, type Read } from '../../ansible/jinja/reads';
import { childrenOf, stringIn, type Expression } from '../../ansible/jinja/syntax';
import { ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { isInKubesprayInventory } from '../../ansible/kubespray/target';
import { nearMiss } from '../../ansible/near-miss';
import { allEnvironments, isInTests, playbooksOutsideTests } from '../../ansible/playbooks/environments';
import { termsOf } from '../../ansible/playbooks/host-patterns';
import type { TaskFault } from '../../ansible/playbooks/play-context';
import { allPlayRuns } from '../../ansible/playbooks/playbook-run';
import { isMadeByPlay } from '../../ansible/readers/usage';
import { ansibleYaml, oneOrMany } from '../../ansible/yaml';
import type { Database } from '../../project/database';
import { replaceSpan } from '../../text/edit/edits';
import { didYouMean, quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { useName } from './fixes';
import { projectRule, type ProjectContext } from './project-rule';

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
    const { db, reads } = context;
    const environments = db.get(allEnvironments, undefined).filter(({ hasSources }) => hasSources);
    const names = {
      host: new Set(['localhost', '127.0.0.1', ...environments.flatMap(({ tree }) => [...tree.hosts.keys()])]),
      group: new Set(environments.flatMap(({ tree }) => [...tree.groups.keys()])),
    };
    const isAllInView = environments.length > 0 && environments.every(({ isComplete }) => isComplete);
    if (isAllInView) reportPatterns(context, names);
    for (const [table, owner] of Object.entries(TABLES)) {
      for (const read of reads.get(table) ?? []) {
        const key = read.sought ?? firstKeyOf(read.expression);
        if (!key || !read.at || isInTests(db, read.template.file)) continue;
        if (key.kind !== 'literal') reportUnquoted(context, read, key, names[owner]);
        else if (isAllInView) reportUnknown(context, read, key, owner, names);
      }
    }
  },
});

/** A play may well be for a group that no inventory has yet, so only a near miss counts. */
function reportPatterns({ db, report }: ProjectContext, names: Names): void {
  const plays = playbooksOutsideTests(db).flatMap((path) => db.get(ansibleYaml, path).items);
  for (const node of plays.flatMap((play) => oneOrMany(play.get('hosts')))) {
    for (const name of termsOf(node.string ?? '').map((term) => term.replace(/^[!&]/, ''))) {
      if (!/^[\w-]+$/.test(name) || exists(db, names, 'group', name) || exists(db, names, 'host', name)) continue;
      const meant = nearMiss(name, names.group);
      const message = `No inventory has a group ${quote(name)} (Could not match supplied host pattern).`;
      if (meant !== undefined) report(node, message + didYouMean(meant));
    }
  }
}

const exists = (db: Database, names: Names, owner: Owner, name: string) =>
  names[owner].has(name) || isMadeByPlay(db, owner, name);

function firstKeyOf(expression: Expression): Expression | undefined {
  return expression.kind !== 'member' ? undefined : (firstKeyOf(expression.of) ?? expression.key);
}

function reportUnquoted(context: ProjectContext, { template }: Read, key: Expression, names: Names[Owner]): void {
  const { definitions, reads, report } = context;
  const text = template.text.slice(key.start, key.end);
  // A name that is not among the reads is a local one.
  const isVariable = (part: Expression): boolean =>
    part.kind === 'name'
      ? definitions.has(part.name) || !reads.get(part.name)?.some(({ at }) => at === part)
      : childrenOf(part).some(isVariable);
  const isName = /^[\w.]+(-[\w.]+)+$/.test(text) || (names.has(text) && /[\d.]/.test(text)) || text === 'localhost';
  if (!isName || isVariable(key)) return;
  const at = template.spanOf(key);
  const mark = at.source.text[template.written.start] === "'" ? '"' : "'";
  const reading = text.includes('-') ? 'a subtraction of variables' : 'a variable';
  const edits = names.has(text) && at !== template.written ? replaceSpan(at, mark + text + mark) : undefined;
  report(at, `${quote(text)} has no quotes, so Jinja reads ${reading} (is undefined).`, {
    fix: unsafeFix('Quote the name', edits),
  });
}

function reportUnknown(context: ProjectContext, read: Read, key: Expression, owner: Owner, names: Names): void {
  const { db, report } = context;
  const { template, sought } = read;
  const name = stringIn(key);
  if (name === undefined || exists(db, names, owner, name)) return;
  if (ROLE_GROUPS.includes(name) && isInKubesprayInventory(db, template.file)) return;
  const other = owner === 'host' ? 'group' : 'host';
  const meant =
    nearMiss(name, names[owner]) ?? [...names[owner]].find((each) => owner === 'host' && each.startsWith(`${name}.`));
  const advice = names[other].has(name) ? ` That is a ${other}.` : didYouMean(meant);
  if (advice === '' && (sought || isOptional(read) || !isReached(context, read, owner))) return;
  const start = template.text.indexOf(name, key.start);
  const at = template.spanOf({ start, end: start + name.length });
  const message = `No inventory has a ${owner} ${quote(name)}, so this ${sought ? 'is never true' : 'is undefined'}.`;
  report(at, message + advice, { fix: at === template.written ? undefined : useName(at, meant) });
}

/** A role may be shared with other inventories, and a play be for a group that none has yet. */
function isReached({ db, files }: ProjectContext, { template, expression }: Read, owner: Owner): boolean {
  const { kind } = files.get(template.file)!;
  if (kind === 'vars' || kind === 'inventory' || (kind === 'playbook' && owner === 'host')) return true;
  const isHere = ({ fault }: TaskFault) => fault.template === template && fault.expression.start === expression.start;
  return allPlayRuns(db).some(({ faults }) => faults.some(isHere));
}
