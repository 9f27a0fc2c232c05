// The value of each variable on one host, and those that it overrides.
import type { Database } from '../../project/database';
import type { Field, Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { clusterOf } from '../kubespray/cluster';
import { newestRelease } from '../kubespray/target';
import { fileLayer, type Layer } from '../variables/precedence';
import { ansibleYaml } from '../yaml';
import type { Environment } from './environments';
import { layersOfHost } from './host-layers';
import { allPlayRuns, runsOfPlaybook, type PlayRun } from './playbook-run';

export interface HostVariables {
  readonly environment: Environment;
  readonly play: Node | undefined;
  readonly groups: readonly string[];
  /** By name; the definition that wins comes first. */
  readonly variables: ReadonlyMap<string, readonly Field[]>;
  /** Encrypted or broken files, which may override any of them. */
  readonly unread: readonly string[];
  readonly unseenRoles: readonly string[];
}

/** With a playbook, for each of its plays on the host. Without, what the inventory gives, over the defaults of the host's roles. */
export function variablesOfHost(
  db: Database,
  environment: Environment,
  name: string,
  playbook?: string,
): HostVariables[] {
  const { tree } = environment;
  const groups = groupsOf(db, environment, name);
  const describe = (runs: readonly PlayRun[], shownRun?: PlayRun): HostVariables => {
    const unread = new Set<string>();
    const read = (_db: Database, path: string) => {
      if (db.get(ansibleYaml, path).isOpaque) unread.add(path);
      return db.get(fileLayer, path);
    };
    // Playbooks in different folders may each have group_vars of their own.
    const playbookFolders = new Set(runs.map(({ folder }) => folder));
    const folders = [...new Set([...environment.folders, ...(playbookFolders.size === 1 ? playbookFolders : [])])];
    const own = layersOfHost(db, tree, folders, groups, tree.hosts.get(name)!, read);
    for (const path of shownRun?.varsFiles ?? []) read(db, path);
    const all = byName([...runs.flatMap(({ defaults }) => defaults), ...own, ...(shownRun?.vars ?? [])]);
    const shown = shownRun ? all : byName(own);
    return {
      environment,
      play: shownRun?.play,
      groups: [...groups].filter((group) => group !== 'all').sort(),
      variables: new Map([...all].filter(([each]) => shown.has(each)).sort(([a], [b]) => (a < b ? -1 : 1))),
      unread: [...unread],
      unseenRoles: [...(shownRun?.unseenRoles ?? [])],
    };
  };
  const isOnHost = (run: PlayRun) => run.environment === environment && run.hosts.includes(name);
  if (playbook === undefined) return [describe(allPlayRuns(db).filter(isOnHost))];
  return db.get(runsOfPlaybook, playbook).flatMap((run) => (isOnHost(run) ? describe([run], run) : []));
}

/** Kubespray's first play adds to them. */
function groupsOf(db: Database, { tree, inventory }: Environment, name: string): ReadonlySet<string> {
  const host = tree.hosts.get(name)!;
  const release = inventory && newestRelease(db, inventory);
  const members = release ? [...clusterOf(db, inventory, release.buildsClusterGroup).members] : [];
  const added = members.filter(([, hosts]) => [...hosts].some((each) => each.name === name)).map(([group]) => group);
  return tree.lineage([...tree.groupsOf(host), ...added]);
}

function byName(layers: readonly Layer[]): Map<string, Field[]> {
  return groupBy(new Set(layers.toReversed().flatMap((layer) => [...layer.values()])), ({ name }) => name);
}
