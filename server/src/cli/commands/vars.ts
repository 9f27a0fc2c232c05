import { nearMiss } from '../../ansible/near-miss';
import { variablesOfHost, type HostVariables } from '../../ansible/playbooks/effective';
import { allEnvironments, type Environment } from '../../ansible/playbooks/environments';
import { ansibleKindOf } from '../../ansible/readers/project';
import { enginePath } from '../../host/files/native-paths';
import { isWithin } from '../../project/paths';
import { LineMap } from '../../text/lines';
import { REDACTED, shownData } from '../../text/redactor';
import { fileRange, type Span } from '../../text/source';
import type { Field } from '../../text/tree';
import { listed, printable, quote } from '../../text/wording';
import { remember } from '../../util/memo';
import { UsageError, type Command } from '../command';
import { print } from '../output/print';
import { openTargets, type Targets } from '../workspace/targets';

type Entry = ReturnType<typeof entryOf>;

export const varsCommand: Command = {
  name: 'vars',
  operands: 'HOST [INVENTORY]',
  summary: "Show a host's variables, where each comes from and what it overrides.",
  flags: {
    playbook: { value: 'FILE', help: 'Add the variables of each of its plays, and of their roles' },
    format: { value: 'NAME', help: 'text, json' },
  },
  async run(args) {
    const format = args.choice('format', ['text', 'json']);
    const [host, place = '.', extra] = args.operands;
    if (host === undefined || extra !== undefined) throw new UsageError('use "kubeproof vars HOST [INVENTORY]"');
    const given = args.value('playbook');
    const targets = openTargets([place], { now: Date.now(), isSingleRun: true });
    const { db } = targets.workspace;
    const playbook = given === undefined ? undefined : enginePath(given);
    if (playbook !== undefined && ansibleKindOf(db, playbook) !== 'playbook')
      throw new UsageError(`${given} is not a playbook of this project`);
    const found = environmentsWith(targets, host, place).flatMap((environment) =>
      variablesOfHost(db, environment, host, playbook),
    );
    if (found.length === 0) throw new UsageError(`no play of ${given} is known to run on ${quote(host)}`);
    const entries = found.map((each) => entryOf(targets, each));
    const text =
      format === 'json'
        ? JSON.stringify({ host, inventories: entries })
        : entries.map((entry) => linesOf(host, entry).map(printable).join('\n')).join('\n\n');
    await print(`${text}\n`);
    return 0;
  },
};

function environmentsWith({ workspace: { db } }: Targets, host: string, place: string): Environment[] {
  const path = enginePath(place);
  const near = db
    .get(allEnvironments, undefined)
    .filter((each) => each.hasSources && (isWithin(path, each.path) || isWithin(each.path, path)));
  if (near.length === 0) throw new UsageError(`found no Ansible inventory in ${place}`);
  const having = near.filter(({ tree }) => tree.hosts.has(host));
  if (having.length > 0) return having;
  const meant = nearMiss(host, new Set(near.flatMap(({ tree }) => [...tree.hosts.keys()])));
  const hint = near.some(({ tree }) => tree.groups.has(host))
    ? '; that is a group'
    : meant !== undefined
      ? `; did you mean ${quote(meant)}?`
      : near.every(({ isComplete }) => isComplete)
        ? ''
        : '; scripts, plugins and broken files are not read';
  throw new UsageError(
    `no host ${quote(host)} in ${listed(
      near.map(({ label }) => label),
      'or',
      4,
    )}${hint}`,
  );
}

function entryOf(
  { workspace, nameOf }: Targets,
  { environment, play, groups, variables, unread, unseenRoles }: HostVariables,
) {
  const linesOfFile = remember((file) => new LineMap(workspace.textOf(file) ?? ''));
  const placeOf = (at: Span) => {
    const { file, start } = fileRange(at);
    return { file: nameOf(file), line: linesOfFile(file).position(start).line + 1 };
  };
  const definitionOf = (field: Field) => ({
    value: field.traits?.tag === '!vault' ? REDACTED : shownData(field),
    ...placeOf(field.key),
  });
  return {
    inventory: nameOf(environment.path),
    play: play && placeOf(play),
    groups,
    variables: [...variables].map(([name, [field, ...lower]]) => ({
      name,
      ...definitionOf(field!),
      overrides: lower.map(definitionOf),
    })),
    notRead: [
      ...unread.map(nameOf),
      ...unseenRoles.map((role) => `the role ${role}`),
      ...(environment.isComplete ? [] : ['a part of the inventory']),
    ],
  };
}

function linesOf(host: string, { inventory, play, groups, variables, notRead }: Entry): string[] {
  return [
    `${host} in ${inventory}${play ? `, in the play at ${play.file}:${play.line}` : ''} (groups: ${groups.join(', ')})`,
    ...variables.flatMap(({ name, value, file, line, overrides }) => [
      `${name}: ${JSON.stringify(value)}`,
      `    from ${file}:${line}`,
      ...overrides.map((lower) => `    overrides ${JSON.stringify(lower.value)} from ${lower.file}:${lower.line}`),
    ]),
    ...(notRead.length > 0 ? [`Not read, and may set any variable: ${notRead.join(', ')}`] : []),
  ];
}
