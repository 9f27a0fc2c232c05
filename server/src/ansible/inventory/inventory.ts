// An inventory: the files that Ansible is given together, and the vars files beside them.
import type { Database } from '../../project/database';
import { folderEntries, textOf } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { folderOf } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { isIni } from '../../text/ini/python';
import type { YamlDocument } from '../../text/yaml/document';
import { isKubespraysOwn } from '../kubespray/own-files';
import { ansibleYaml } from '../yaml';
import { otherSourcesOf } from './configured-sources';
import { GroupTree, type Host } from './groups';
import { mayBeInventory } from './recognition';
import { areAlternatives, inventorySource, sourcesIn, type InventorySource } from './sources';
import { hasVarsExtension, placeOfVars, varsEntries, type Owner, type VarsEntry } from './vars-files';

export interface Inventory {
  readonly folder: string;
  /** Its name, when the folder's vars files serve several inventories. */
  readonly scope?: string;
  /** None for vars files with no inventory file beside them. */
  readonly sources: readonly InventorySource[];
  /** What ansible.cfg has Ansible read besides, from other folders. */
  readonly otherSources: readonly InventorySource[];
  readonly tree: GroupTree;
  /** What all the inventory files of the folder declare. */
  readonly folderTree: GroupTree;
  readonly groupVars: ReadonlyMap<string, VarsEntry>;
  readonly hostVars: ReadonlyMap<string, VarsEntry>;
  /** Every group and host is in view, so the absence of one proves something. */
  readonly isComplete: boolean;
  /** Only one file could be read, not its folder. */
  readonly isLoneFile: boolean;
}

const NONE: readonly Inventory[] = [];

/** The inventories that a file is part of. */
export function inventoriesOf(db: Database, path: string): readonly Inventory[] {
  const vars = path.includes('_vars/') ? placeOfVars(path) : undefined;
  if (!vars && !(mayBeInventory(path, textOf(db, path) ?? '') && db.get(inventorySource, path))) return NONE;
  if (isKubespraysOwn(db, path)) return NONE;
  const folder = vars?.folder ?? folderOf(path);
  const inventories = db.get(folderEntries, folder) ? db.get(inventoriesIn, folder) : NONE;
  const own = vars ? inventories : inventories.filter(({ sources }) => sources.some((source) => source.path === path));
  return own.length > 0 ? own : db.get(loneInventory, path);
}

export const inventoriesIn = defineQuery('inventories of a folder', (db, folder: string): readonly Inventory[] => {
  const all = sourcesIn(db, folder);
  if (!areAlternatives(all)) return [inventoryOf(db, folder, all, otherSourcesOf(db, folder, all))];
  const folderTree = new GroupTree(all);
  const dynamic = all.filter(({ format }) => format === 'dynamic');
  return all
    .filter((source) => !dynamic.includes(source))
    .map((source) => {
      const sources = [source, ...dynamic];
      const inventory = inventoryOf(db, folder, sources, otherSourcesOf(db, folder, sources));
      return { ...inventory, scope: pathInRoot(db, source.path), folderTree };
    });
});

const loneInventory = defineQuery('inventory of a lone file', (db, path: string): readonly Inventory[] => {
  const vars = placeOfVars(path);
  const inventory = inventoryOf(db, vars?.folder ?? folderOf(path), vars ? [] : [db.get(inventorySource, path)!], []);
  const entriesFor = (owner: Owner, listed: Inventory['groupVars']): Inventory['groupVars'] => {
    if (vars?.owner !== owner) return new Map();
    if (listed.size > 0 || !hasVarsExtension(path)) return listed;
    return new Map([[vars.name, { path, files: [path], hidden: [], skipped: [] }]]);
  };
  const [groupVars, hostVars] = [entriesFor('group', inventory.groupVars), entriesFor('host', inventory.hostVars)];
  return [{ ...inventory, groupVars, hostVars, isLoneFile: true }];
});

function inventoryOf(db: Database, folder: string, sources: InventorySource[], others: InventorySource[]): Inventory {
  const tree = new GroupTree(sources);
  return {
    folder,
    sources,
    otherSources: others,
    tree,
    folderTree: tree,
    groupVars: db.get(varsEntries, `${folder}/group_vars`),
    hostVars: db.get(varsEntries, `${folder}/host_vars`),
    isComplete: others.length === 0 && isComplete(sources, tree),
    isLoneFile: false,
  };
}

function isComplete(sources: readonly InventorySource[], tree: GroupTree): boolean {
  // Ansible gives up on an INI file that names an undefined group.
  const lacksGroup = [...tree.groups.values()].some(({ isDefined, at }) => !isDefined && at && isIni(at));
  return tree.hosts.size > 0 && !tree.loop && !lacksGroup && sources.every(({ isWhole }) => isWhole);
}

/** The vars files that Ansible reads, or would if their group or host existed. */
export function varsFilesOf({ groupVars, hostVars, tree }: Inventory): string[] {
  const files = (entries: Inventory['groupVars'], owners: ReadonlyMap<string, unknown>) =>
    [...entries].flatMap(([name, entry]) => (owners.has(name) ? entry.files : entry.files.filter(hasVarsExtension)));
  return [...files(groupVars, tree.groups), ...files(hostVars, tree.hosts)];
}

/** Those of its inventory files, then those of its vars files. */
export function documentsOf(db: Database, inventory: Inventory): YamlDocument[] {
  const varsFiles = varsFilesOf(inventory).map((path) => db.get(ansibleYaml, path));
  return [...inventory.sources, ...varsFiles].flatMap(({ documents }) => documents);
}

export const hasOwnVariables = ({ hostVars }: Inventory, host: Host): boolean =>
  host.variables.size > 0 || hostVars.has(host.name);
