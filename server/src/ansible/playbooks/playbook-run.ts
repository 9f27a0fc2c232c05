// Which plays run which tasks on which hosts, and what fails there.
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { pathFrom } from '../folders';
import { render } from '../jinja/render';
import { templateIn } from '../jinja/template';
import { scalarOf } from '../jinja/values';
import { isMadeByPlay } from '../readers/usage';
import type { Layer } from '../variables/precedence';
import { ansibleYaml, oneOrMany } from '../yaml';
import { environmentsFor, playbooksOutsideTests, type Environment } from './environments';
import { hostsMatching, termsOf } from './host-patterns';
import { EarlierPlays, EMPTY_SCOPE, HostState, type HostAnswer } from './host-state';
import { inventoryHost, unseenHost, type InventoryHost } from './inventory-hosts';
import { PlayWalker, type PlayOutcome } from './play-walker';
import { varsOf } from './tasks';

/** One play on one host, or on several that differ only in their names and addresses. */
export interface PlayRun extends PlayOutcome {
  readonly environment: Environment;
  readonly play: Node;
  /** That of the play's file. */
  readonly folder: string;
  /** None for a host that is out of view. */
  readonly hosts: readonly string[];
  readonly groups: ReadonlySet<string>;
  /** What the inventory and the play give to the host, without roles. */
  readonly layers: readonly Layer[];
}

interface Play {
  readonly node: Node;
  /** The variables of the imports that lead to it. */
  readonly vars: readonly Layer[];
  readonly isConditional: boolean;
}

/** A host that a play is followed on. */
interface Sample {
  readonly host: InventoryHost;
  /** The hosts that it stands for. */
  readonly names: readonly string[];
  /** We cannot tell the play's hosts, so what it sets may be on any. */
  readonly isAnyHost?: boolean;
}

/** Of hosts that are alike, this many are followed one by one, and the last stands for the rest. */
const MAX_SAMPLES = 5;
/** A host shares the walk of one of this many before it, if the play cannot tell them apart. */
const WALKS_COMPARED = 20;

export const allPlayRuns = (db: Database): readonly PlayRun[] => db.get(runsOfWorkspace, undefined);

/** Every role that a play names and the workspace lacks. */
export const allUnseenRoles = (db: Database): string[] => [
  ...new Set(allPlayRuns(db).flatMap(({ unseenRoles }) => [...unseenRoles])),
];

export const taskFilesIn = (runs: readonly PlayRun[]): Set<string> =>
  new Set(runs.flatMap(({ taskFiles }) => [...taskFiles]));

const runsOfWorkspace = defineQuery(
  'plays on hosts',
  (db): readonly PlayRun[] => {
    const playbooks = playbooksOutsideTests(db);
    const importsOf = (path: string) =>
      db.get(playsOf, path).flatMap(({ node: { source } }) => (source.file === path ? [] : source.file));
    const imported = new Set(playbooks.flatMap(importsOf));
    return playbooks.filter((path) => !imported.has(path)).flatMap((path) => db.get(runsOfPlaybook, path));
  },
  sameItems,
);

export const runsOfPlaybook = defineQuery('plays of a playbook on hosts', (db, path: string): PlayRun[] =>
  db.get(environmentsFor, folderOf(path)).flatMap((environment) => runsIn(db, environment, db.get(playsOf, path))),
);

const playsOf = defineQuery('plays of a playbook', (db, path: string) => playsIn(db, path, []));

function playsIn(db: Database, path: string, importers: readonly string[]): Play[] {
  const { items, isOpaque } = db.get(ansibleYaml, path);
  if (isOpaque || importers.includes(path)) return [];
  return items.flatMap((node): Play[] => {
    const imported = node.fields.find(({ name }) => /(^|\.)(import_playbook|include)$/.test(name));
    const inner = imported ? playsIn(db, pathFrom(folderOf(path), imported.text), [...importers, path]) : [];
    // An import that is out of view stands as a play that names no hosts, and so may set anything on any.
    if (inner.length === 0) return [{ node, vars: [], isConditional: false }];
    return inner.map((play) => ({
      node: play.node,
      vars: [...varsOf(node), ...play.vars],
      isConditional: play.isConditional || node.get('when') !== undefined,
    }));
  });
}

function runsIn(db: Database, environment: Environment, plays: readonly Play[]): PlayRun[] {
  const earlierOn = new Map<string, EarlierPlays>();
  const earlierOnAny = new EarlierPlays();
  return plays.flatMap((play) => {
    const folder = folderOf(play.node.source.file);
    const walks: ReturnType<typeof walk>[] = [];
    return samplesFor(db, environment, play).map(({ host, names, isAnyHost }) => {
      const earlier = earlierOn.get(names[0] ?? '');
      const ask = (name: string) =>
        earlierOnAny.applyTo(earlier ? earlier.applyTo(host.answerTo(name), name) : host.answerTo(name), name);
      const same = walks.slice(-WALKS_COMPARED).findLast(({ state }) => state.holdsFor(ask));
      if (!same) walks.push(walk(db, play, ask));
      const { state, outcome } = same ?? walks.at(-1)!;
      if (isAnyHost) earlierOnAny.add(state);
      for (const name of plays.length > 1 ? names : []) {
        if (!earlierOn.has(name)) earlierOn.set(name, new EarlierPlays());
        earlierOn.get(name)!.add(state);
      }
      const layers = [...host.layers, ...outcome.playVars];
      return { environment, play: play.node, folder, hosts: names, groups: host.groups, layers, ...outcome };
    });
  });
}

function walk(db: Database, { node, vars, isConditional }: Play, ask: (name: string) => HostAnswer) {
  const state = new HostState(ask);
  state.hasUnseenSource = node.get('hosts') === undefined;
  return { state, outcome: new PlayWalker(db, folderOf(node.source.file), state).walk(node, vars, !isConditional) };
}

function samplesFor(db: Database, environment: Environment, play: Play): Sample[] {
  const folder = folderOf(play.node.source.file);
  const pattern = patternOf(play);
  const matched = pattern === undefined ? undefined : hostsMatching(environment.tree, pattern);
  const hosts = matched?.map((name) => inventoryHost(db, environment, folder, name)) ?? [];
  const samples = [...groupBy(hosts, ({ signature }) => signature).values()].flatMap((alike) =>
    alike.slice(0, MAX_SAMPLES).map((host, index) => {
      const represented = index < MAX_SAMPLES - 1 ? [host] : alike.slice(index);
      return { host, names: represented.map(({ name }) => name) };
    }),
  );
  const groups = termsOf(pattern ?? '').filter((term) => /^[\w.-]+$/.test(term));
  if (!matched || groups.some((name) => isMadeByPlay(db, 'group', name)))
    return [...samples, { host: unseenHost(db, environment, folder, groups), names: [], isAnyHost: true }];
  const isOutOfView = hosts.length === 0 && (!environment.isComplete || groups.includes('localhost'));
  return isOutOfView
    ? groups.map((name) => ({ host: unseenHost(db, environment, folder, [name]), names: [] }))
    : samples;
}

/** As it is with no `-e`, for the likes of `web_{{ stage | default('test') }}`. */
function patternOf({ node: play, vars }: Play): string | undefined {
  const scope = { ...EMPTY_SCOPE, vars: [...vars, ...varsOf(play)] };
  const variables = new HostState(() => undefined).variablesIn(() => scope);
  const parts = oneOrMany(play.get('hosts')).map((node) =>
    node.isUnknown ? scalarOf(render(templateIn(node), variables)) : node.text,
  );
  return parts.length > 0 && parts.every((part) => typeof part === 'string') ? parts.join(',') : undefined;
}
