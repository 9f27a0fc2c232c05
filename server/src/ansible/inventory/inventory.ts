// An inventory: the files that Ansible is given together, and the vars files beside them.
import type { Database } from '../../project/database';
import { folderEntries, rootOf, textOf } from '../../project/files';
import { folderOf, relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { companionsOf } from './companions';
import { GroupTree } from './groups';
import { isKubespraysOwn } from '../kubespray/own-files';
import { mayBeInventory } from './recognition';
import { areAlternatives, inventorySource, sourcesIn, type InventorySource } from './sources';
import { hasVarsExtension, placeOfVars, varsEntries, type VarsEntry } from './vars-files';

export interface Inventory {
  readonly folder: string;
  /** Given when the folder's vars files serve several inventories. */
  readonly scope: string | undefined;
  /** None for vars files with no inventory file beside them. */
  readonly sources: readonly InventorySource[];
  /** What ansible.cfg has Ansible read besides, from other folders. */
  readonly companions: readonly InventorySource[];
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
  const folderTree = new GroupTree(all);
  const inventoryOf = (sources: readonly InventorySource[], tree: GroupTree, scope?: string): Inventory => {
    const companions = companionsOf(db, folder, sources);
    return {
      folder,
      scope,
      sources,
      companions,
      tree,
      folderTree,
      groupVars: db.get(varsEntries, `${folder}/group_vars`),
      hostVars: db.get(varsEntries, `${folder}/host_vars`),
      isComplete: companions.length === 0 && isComplete(sources, tree),
      isLoneFile: false,
    };
  };
  if (!areAlternatives(all)) return [inventoryOf(all, folderTree)];
  const dynamic = all.filter(({ format }) => format === 'dynamic');
  return all
    .filter((source) => !dynamic.includes(source))
    .map((source) =>
      inventoryOf([source, ...dynamic], new GroupTree([source]), relativePath(rootOf(db, source.path), source.path)),
    );
});

const loneInventory = defineQuery('inventory of a lone file', (db, path: string): readonly Inventory[] => {
  const vars = placeOfVars(path);
  const sources = vars ? [] : [db.get(inventorySource, path)!];
  const tree = new GroupTree(sources);
  const entries = (owner: string) =>
    vars?.owner === owner
      ? varsOfLoneFile(db, path, `${vars.folder}/${owner}_vars`, vars.name)
      : new Map<string, VarsEntry>();
  return [
    {
      folder: vars?.folder ?? folderOf(path),
      scope: undefined,
      sources,
      companions: [],
      tree,
      folderTree: tree,
      groupVars: entries('group'),
      hostVars: entries('host'),
      isComplete: isComplete(sources, tree),
      isLoneFile: true,
    },
  ];
});

function varsOfLoneFile(db: Database, path: string, folder: string, name: string): ReadonlyMap<string, VarsEntry> {
  const listed = db.get(varsEntries, folder);
  return listed.size > 0 || !hasVarsExtension(path)
    ? listed
    : new Map([[name, { path, files: [path], hidden: [], skipped: [] }]]);
}

function isComplete(sources: readonly InventorySource[], tree: GroupTree): boolean {
  const lacksGroup = [...tree.groups.values()].some(
    (group) =>
      !group.isDefined && sources.some(({ path, format }) => format === 'ini' && path === group.at?.source.file),
  );
  return tree.hosts.size > 0 && !tree.loop && !lacksGroup && sources.every(({ isWhole }) => isWhole);
}

/** The vars files that Ansible reads, or would if their group or host existed. */
export function varsFilesOf({ groupVars, hostVars, tree }: Inventory): string[] {
  const files = (entries: Inventory['groupVars'], owners: ReadonlyMap<string, unknown>) =>
    [...entries].flatMap(([name, entry]) => (owners.has(name) ? entry.files : entry.files.filter(hasVarsExtension)));
  return [...files(groupVars, tree.groups), ...files(hostVars, tree.hosts)];
}
