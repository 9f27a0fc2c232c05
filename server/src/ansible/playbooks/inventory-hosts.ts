// The hosts of an environment, as the playbooks of one folder see them.
import type { Database } from '../../project/database';
import { foldersUpToRoot } from '../../project/files';
import { defineQuery, sameItems } from '../../project/query';
import { append } from '../../util/grouping';
import { GroupTree, type Host } from '../inventory/groups';
import { varsEntries } from '../inventory/vars-files';
import { known, listOf, UNKNOWN_VALUE, type Lazy, type Value } from '../jinja/values';
import { allTasks } from '../readers/project';
import { isMadeByPlay, playsMakeAny } from '../readers/usage';
import { effectiveFields, find, OPAQUE, type Layer } from '../variables/precedence';
import { allEnvironments, type Environment } from './environments';
import { layerAt, layersOfHost, looseVarsFiles, varsFilesFor, VAULT_NAME } from './host-layers';
import type { HostAnswer } from './host-state';
import { argumentNames, type Task } from './tasks';

export interface InventoryHost {
  readonly name: string;
  readonly groups: ReadonlySet<string>;
  /** From the inventory, group_vars and host_vars. */
  readonly layers: readonly Layer[];
  /** Equal for hosts of the same groups whose own variables differ only in words and numbers. */
  readonly signature: string;
  answerTo(name: string): HostAnswer;
}

export function inventoryHost(db: Database, environment: Environment, folder: string, name: string): InventoryHost {
  return db.get(hostAt, JSON.stringify([environment.path, folder, name]));
}

const hostAt = defineQuery('a host as playbooks see it', (db, key: string) => {
  const [path, folder, name] = JSON.parse(key) as [string, string, string];
  const environment = db.get(allEnvironments, undefined).find((each) => each.path === path)!;
  const host = environment.tree.hosts.get(name)!;
  return hostOf(db, environment, folder, environment.tree.groupsOf(host), host);
});

/** One that is out of view, and is in these groups. */
export function unseenHost(db: Database, environment: Environment, folder: string, groups: string[]): InventoryHost {
  return hostOf(db, environment, folder, environment.tree.lineage(groups), { name: '', variables: new Map() });
}

function hostOf(
  db: Database,
  environment: Environment,
  playbookFolder: string,
  groups: ReadonlySet<string>,
  host: Pick<Host, 'name' | 'variables'>,
): InventoryHost {
  const { tree } = environment;
  const folders = [...new Set([...environment.folders, playbookFolder])];
  const layers = layersOfHost(db, tree, folders, groups, host);
  const extra = folders.flatMap((folder) => db.get(looseVarsFiles, folder)).map((path) => layerAt(db, path));
  const isInView = host.name !== '' && environment.isComplete;
  const possible = isInView ? possibleLayers(db, tree, folders, groups, host.name) : [OPAQUE];
  const mayHaveAny = [...layers, ...extra, ...possible].includes(OPAQUE);
  const given = new Set(db.get(namesGivenByOthers, undefined));
  const magic = new Map([
    ['inventory_hostname', host.name === '' ? UNKNOWN_VALUE : known(host.name)],
    ['group_names', db.get(groupNamesValue, JSON.stringify([isInView, ...groups]))],
    ['groups', db.get(groupsValue, environment)],
    ['playbook_dir', db.get(textValue, playbookFolder)],
  ]);
  const own = Object.fromEntries(effectiveFields(layersOfHost(db, tree, folders, new Set(), host)));
  return {
    name: host.name,
    groups,
    layers,
    signature: JSON.stringify([...groups, mayHaveAny]) + JSON.stringify(own, withoutPlainValues),
    answerTo(name) {
      // A file that is given with `-e` outranks all else.
      const answer = magic.get(name) ?? (find(extra, name).field ? UNKNOWN_VALUE : find(layers, name).field);
      if (answer) return answer;
      return mayHaveAny || VAULT_NAME.test(name) || given.has(name) || find(possible, name).field
        ? 'maybe set'
        : undefined;
    },
  };
}

const withoutPlainValues = (_key: string, value: unknown) =>
  typeof value === 'number' || (typeof value === 'string' && !value.includes('{')) ? typeof value : value;

/** Those of groups that plays make, and those of a group_vars further up, which a link may lead to. */
function possibleLayers(
  db: Database,
  tree: GroupTree,
  folders: string[],
  groups: Iterable<string>,
  host: string,
): Layer[] {
  const above = [...new Set(folders.flatMap((folder) => foldersUpToRoot(db, folder)))];
  const all = [...folders, ...above];
  const made = tree.lineage(all.flatMap((folder) => db.get(varsOfMadeGroups, folder)));
  const files = [...varsFilesFor(db, all, 'group', [...groups, ...made]), ...varsFilesFor(db, above, 'host', [host])];
  return files.map((path) => layerAt(db, path));
}

const varsOfMadeGroups = defineQuery(
  'groups with variables that plays make',
  (db, folder: string) =>
    [...db.get(varsEntries, `${folder}/group_vars`).keys()].filter((name) => isMadeByPlay(db, 'group', name)),
  sameItems,
);

// Equal values are one object, so that hosts can share the run of a play.
const textValue = defineQuery('a text as a value', (_db, text: string) => known(text));
const groupNamesValue = defineQuery('the variable "group_names"', (db, key: string) => {
  const [isInView, ...groups] = JSON.parse(key) as [boolean, ...string[]];
  const names = groups.filter((name) => name !== 'all').sort();
  return listOf(names.map(known), !isInView || playsMakeAny(db, 'group'));
});

const groupsValue = defineQuery('the variable "groups"', (db, { tree, isComplete }: Environment): Value => {
  const members = new Map<string, Value[]>();
  for (const host of tree.hosts.values())
    for (const group of tree.groupsOf(host)) append(members, group, known(host.name));
  const isOpen = !isComplete || playsMakeAny(db, 'group') || playsMakeAny(db, 'host');
  const hostsOf = (name: string): Lazy => {
    const hosts = listOf(members.get(name) ?? [], !isComplete || isMadeByPlay(db, 'group', name));
    return () => hosts;
  };
  return { type: 'map', fields: new Map([...tree.groups.keys()].map((name) => [name, hostsOf(name)])), isOpen };
});

/** Facts that one host's task gives to another. */
const namesGivenByOthers = defineQuery(
  'variables that tasks give to other hosts',
  (db) => {
    const isShared = ({ args }: Task) =>
      args.get('cacheable') ?? args.parent?.get('delegate_facts') ?? args.parent?.get('run_once');
    return allTasks(db)
      .filter((task) => task.module === 'add_host' || (task.module === 'set_fact' && isShared(task)))
      .flatMap((task) => argumentNames(task).map(({ name }) => name));
  },
  sameItems,
);
