import { nearMiss } from '../../ansible/near-miss';
import { variablesOfHost, type HostVariables } from '../../ansible/playbooks/effective';
import { allEnvironments, type Environment } from '../../ansible/playbooks/environments';
import { ansibleKindOf } from '../../ansible/readers/project';
import { enginePath } from '../../host/files/native-paths';
import { isWithin } from '../../project/paths';
import { REDACTED, shownData } from '../../text/redactor';
import type { Field } from '../../text/tree';
import { listed, quote } from '../../text/wording';
import { TEXT_OR_JSON, UsageError, type Command } from '../command';
import { Places } from '../formats/places';
import { printJson, printLines } from '../output/print';
import { openTargets, type Targets } from '../workspace/targets';

type Entry = ReturnType<typeof entryOf>;

export const varsCommand: Command = {
  name: 'vars',
  operands: 'HOST [INVENTORY]',
  summary: "Show a host's variables, where each comes from and what it overrides.",
  flags: {
    playbook: { value: 'FILE', help: 'Add the variables of each of its plays, and of their roles' },
    format: TEXT_OR_JSON,
  },
  async run(args) {
    const isJson = args.wantsJson();
    const [host, place = '.', extra] = args.operands;
    if (host === undefined || extra !== undefined) throw new UsageError('use "kubeproof vars HOST [INVENTORY]"');
    const given = args.value('playbook');
    const targets = openTargets([place], { isSingleRun: true });
    const { db } = targets.workspace;
    const playbook = given === undefined ? undefined : enginePath(given);
    if (playbook !== undefined && ansibleKindOf(db, playbook) !== 'playbook')
      throw new UsageError(`${given} is not a playbook of this project`);
    const found = environmentsWith(targets, host, place).flatMap((environment) =>
      variablesOfHost(db, environment, host, playbook),
    );
    if (found.length === 0) throw new UsageError(`no play of ${given} is known to run on ${quote(host)}`);
    const places = new Places(targets);
    const inventories = found.map((each) => entryOf(places, each));
    if (isJson) await printJson({ host, inventories });
    else await printLines(inventories.flatMap((entry, index) => [...(index > 0 ? [''] : []), ...linesOf(host, entry)]));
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
  const labels = near.map(({ label }) => label);
  throw new UsageError(`no host ${quote(host)} in ${listed(labels, 'or', 4)}${hintAbout(host, near)}`);
}

function hintAbout(host: string, environments: readonly Environment[]): string {
  if (environments.some(({ tree }) => tree.groups.has(host))) return '; that is a group';
  const meant = nearMiss(host, new Set(environments.flatMap(({ tree }) => [...tree.hosts.keys()])));
  if (meant !== undefined) return `; did you mean ${quote(meant)}?`;
  return environments.every(({ isComplete }) => isComplete) ? '' : '; scripts, plugins and broken files are not read';
}

function entryOf(places: Places, { environment, play, groups, variables, unread, unseenRoles }: HostVariables) {
  const { nameOf } = places.targets;
  const definitionOf = (field: Field) => ({
    value: field.traits?.tag === '!vault' ? REDACTED : shownData(field),
    ...places.lineOf(field.key),
  });
  return {
    inventory: nameOf(environment.path),
    play: play && places.lineOf(play),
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
