// Which plays run which tasks on which hosts, and what fails there.
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { append, groupBy } from '../../util/grouping';
import { ansibleYaml } from '../inventory/vars-files';
import { render } from '../jinja/render';
import { templateIn } from '../jinja/template';
import { scalarOf } from '../jinja/values';
import { filesOfKind } from '../readers/project';
import { isMadeByPlay } from '../readers/usage';
import type { Layer } from '../variables/precedence';
import { environmentsFor, isInTests, type Environment } from './environments';
import { layerAt } from './host-layers';
import { groupAround, matcherOf, termsOf } from './host-patterns';
import { EMPTY_SCOPE, HostState, Leftovers, type HostAnswer } from './host-state';
import { inventoryHost, unseenHost, type InventoryHost } from './inventory-hosts';
import { PlayRun } from './play-run';
import { pathFrom } from './roles';
import { oneOrMany, varsOf } from './tasks';

/** One play on one host, or on several that differ only in their names and addresses. */
export interface Visit {
  readonly environment: Environment;
  readonly play: Node;
  /** None for a host that is out of view. */
  readonly hosts: readonly string[];
  readonly groups: ReadonlySet<string>;
  /** What the inventory and the play give to the host, without roles. */
  readonly layers: readonly Layer[];
  /** That of the play's file. */
  readonly folder: string;
  /** The defaults of the play's roles, which the inventory outranks, and the variables of the play and its roles. */
  readonly defaults: readonly Layer[];
  readonly vars: readonly Layer[];
  readonly varsFiles: readonly string[];
  readonly taskFiles: ReadonlySet<string>;
  readonly unseenRoles: ReadonlySet<string>;
  readonly faults: PlayRun['faults'];
}

interface Play {
  readonly node: Node;
  /** The variables of the imports that lead to it. */
  readonly vars: readonly Layer[];
  readonly isConditional: boolean;
}

/** Of hosts that are alike, this many are judged one by one, and the last stands for the rest. */
const JUDGED_APART = 5;
/** A host shares the run of one of this many before it, if the play cannot tell them apart. */
const RUNS_COMPARED = 20;

export const allVisits = defineQuery(
  'plays on hosts',
  (db): readonly Visit[] => {
    const playbooks = filesOfKind(db, 'playbook').filter((path) => !isInTests(db, path));
    const isImported = new Set(
      playbooks.flatMap((path) =>
        db.get(playsOf, path).flatMap(({ node }) => (node.source.file === path ? [] : node.source.file)),
      ),
    );
    return playbooks.filter((path) => !isImported.has(path)).flatMap((path) => db.get(visitsOf, path));
  },
  sameItems,
);

const playsOf = defineQuery('plays of a playbook', (db, path: string) => playsIn(db, path, [], false, []));

function playsIn(
  db: Database,
  path: string,
  vars: readonly Layer[],
  isConditional: boolean,
  importers: readonly string[],
): Play[] {
  const { documents, isOpaque } = db.get(ansibleYaml, path);
  return (isOpaque || importers.includes(path) ? [] : (documents[0]?.root?.items ?? [])).flatMap((node) => {
    const imported = node.fields.find(({ name }) => /(^|\.)(import_playbook|include)$/.test(name));
    if (!imported) return [{ node, vars, isConditional }];
    const inner = playsIn(
      db,
      pathFrom(folderOf(path), imported.text),
      [...vars, ...varsOf(node)],
      isConditional || node.get('when') !== undefined,
      [...importers, path],
    );
    // One that is out of view stands as a play that names no hosts, and so may set anything on any.
    return inner.length > 0 ? inner : [{ node, vars, isConditional }];
  });
}

export const visitsOf = defineQuery('visits of a playbook', (db, path: string): Visit[] =>
  db.get(environmentsFor, folderOf(path)).flatMap((environment) => visitsIn(db, environment, db.get(playsOf, path))),
);

function visitsIn(db: Database, environment: Environment, plays: readonly Play[]): Visit[] {
  const leftovers = new Map<string, Leftovers>();
  /** Of plays whose hosts we cannot tell. */
  const onAnyHost = new Leftovers();
  return plays.flatMap((play) => {
    const runs: PlayRun[] = [];
    const visit = (host: InventoryHost, hosts: readonly string[], isAnyHost = false): Visit => {
      const own = leftovers.get(hosts[0] ?? '');
      const ask = (name: string) =>
        onAnyHost.over(own ? own.over(host.answerTo(name), name) : host.answerTo(name), name);
      const earlier = runs.slice(-RUNS_COMPARED).findLast((other) => other.host.holdsFor(ask));
      const run = earlier ?? runOf(db, play, ask);
      if (!earlier) runs.push(run);
      if (isAnyHost) onAnyHost.add(run.host);
      for (const name of plays.length > 1 ? hosts : []) {
        if (!leftovers.has(name)) leftovers.set(name, new Leftovers());
        leftovers.get(name)!.add(run.host);
      }
      const {
        taskFiles,
        faults,
        playVars,
        shared,
        varsFiles,
        host: { unseenRoles },
      } = run;
      const layers = [...host.layers, ...playVars];
      return {
        environment,
        play: play.node,
        hosts,
        groups: host.groups,
        layers,
        folder,
        defaults: shared.defaults,
        vars: [...play.vars, ...playVars, ...shared.vars],
        varsFiles,
        taskFiles,
        unseenRoles,
        faults,
      };
    };

    const folder = folderOf(play.node.source.file);
    const pattern = patternOf(db, play);
    const matches = pattern === undefined ? undefined : matcherOf(pattern);
    const hosts = matches
      ? hostsWithin(db, environment, groupAround(pattern!)).filter(({ names }) => matches(names))
      : [];
    const alike = groupBy(
      hosts.map(({ name }) => inventoryHost(db, environment, folder, name)),
      ({ likeness }) => likeness,
    );
    const visits = [...alike.values()].flatMap((some) =>
      some.slice(0, JUDGED_APART).map((host, index) =>
        visit(
          host,
          some.slice(index, index < JUDGED_APART - 1 ? index + 1 : undefined).map(({ name }) => name),
        ),
      ),
    );
    const terms = termsOf(pattern ?? '').filter((term) => /^[\w.-]+$/.test(term));
    if (!matches || terms.some((term) => isMadeByPlay(db, 'group', term)))
      return [...visits, visit(unseenHost(db, environment, folder, terms), [], true)];
    const isOutOfView = hosts.length === 0 && (!environment.isComplete || terms.includes('localhost'));
    return isOutOfView ? terms.map((term) => visit(unseenHost(db, environment, folder, [term]), [])) : visits;
  });
}

function runOf(db: Database, { node, vars, isConditional }: Play, ask: (name: string) => HostAnswer): PlayRun {
  const run = new PlayRun(new HostState(db, ask), {
    folder: folderOf(node.source.file),
    layerAt: (path) => layerAt(db, path),
  });
  run.host.hasUnseenSource = node.get('hosts') === undefined;
  run.run(node, { ...EMPTY_SCOPE, vars }, !isConditional);
  return run;
}

/** As it is with no `-e`, for the likes of `web_{{ stage | default('test') }}`. */
function patternOf(db: Database, { node: play, vars }: Play): string | undefined {
  const variables = new HostState(db, () => undefined).variablesIn(() => ({
    ...EMPTY_SCOPE,
    vars: [...vars, ...varsOf(play)],
  }));
  const parts = oneOrMany(play.get('hosts')).map((node) =>
    node.isUnknown ? scalarOf(render(templateIn(node), variables)) : node.text,
  );
  return parts.length > 0 && parts.every((part) => typeof part === 'string') ? parts.join(',') : undefined;
}

const hostsWithin = (db: Database, environment: Environment, name: string) =>
  db.get(hostsByName, environment).get(name) ?? [];

const hostsByName = defineQuery('hosts by their own names and those of their groups', (_db, { tree }: Environment) => {
  const byName = new Map<string, { name: string; names: ReadonlySet<string> }[]>();
  for (const host of tree.hosts.values()) {
    const named = { name: host.name, names: tree.groupsOf(host).add(host.name) };
    for (const name of named.names) append(byName, name, named);
  }
  return byName;
});
