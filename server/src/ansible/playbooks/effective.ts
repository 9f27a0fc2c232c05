// The value of each variable on one host, and those that it overrides.
import type { Database } from '../../project/database';
import type { Field, Node } from '../../text/tree';
import { append } from '../../util/grouping';
import { ansibleYaml } from '../inventory/vars-files';
import { clusterOf } from '../kubespray/cluster';
import { kubesprayTarget } from '../kubespray/target';
import { fileLayer, type Layer } from '../variables/precedence';
import type { Environment } from './environments';
import { layersOfHost } from './host-layers';
import { allVisits, visitsOf } from './playbook-run';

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
  const host = environment.tree.hosts.get(name)!;
  const groups = groupsOf(db, environment, name);
  const visits = (playbook === undefined ? db.get(allVisits, undefined) : db.get(visitsOf, playbook)).filter(
    (visit) => visit.environment === environment && visit.hosts.includes(name),
  );
  const describe = (some: typeof visits, play?: Node): HostVariables => {
    const unread = new Set<string>();
    const read = (_db: Database, path: string) => {
      if (db.get(ansibleYaml, path).isOpaque) unread.add(path);
      return db.get(fileLayer, path);
    };
    // Playbooks in different folders may each have group_vars of their own.
    const [folder, ...others] = new Set(some.map((visit) => visit.folder));
    const folders = [
      ...new Set([...environment.folders, ...(folder === undefined || others.length > 0 ? [] : [folder])]),
    ];
    const own = layersOfHost(db, environment, folders, groups, host, read);
    const all = byName([...some.flatMap(({ defaults }) => defaults), ...own, ...(play ? some[0]!.vars : [])]);
    if (play) for (const path of some[0]!.varsFiles) read(db, path);
    const shown = play ? all : byName(own);
    return {
      environment,
      play,
      groups: [...groups].filter((group) => group !== 'all').sort(),
      variables: new Map([...all].filter(([each]) => shown.has(each)).sort(([a], [b]) => (a < b ? -1 : 1))),
      unread: [...unread],
      unseenRoles: play ? [...some[0]!.unseenRoles] : [],
    };
  };
  return playbook === undefined ? [describe(visits)] : visits.map((visit) => describe([visit], visit.play));
}

/** Kubespray's first play adds to them. */
function groupsOf(db: Database, { tree, inventory }: Environment, name: string): ReadonlySet<string> {
  const declared = tree.groupsOf(tree.hosts.get(name)!);
  const release = inventory && db.get(kubesprayTarget, inventory)?.releases.at(-1);
  const members = release ? [...clusterOf(db, inventory, release.buildsClusterGroup).members] : [];
  const added = members.filter(([, hosts]) => [...hosts].some((host) => host.name === name)).map(([group]) => group);
  return tree.lineage([...declared, ...added]);
}

function byName(layers: readonly Layer[]): Map<string, Field[]> {
  const fields = layers.toReversed().flatMap((layer) => (layer === 'opaque' ? [] : [...layer.values()]));
  const found = new Map<string, Field[]>();
  for (const field of new Set(fields)) append(found, field.name, field);
  return found;
}
