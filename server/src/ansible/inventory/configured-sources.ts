// The inventory files of other folders that ansible.cfg has Ansible read together with those of one folder.
import type { Database } from '../../project/database';
import { folderEntries } from '../../project/files';
import { folderOf, isWithin } from '../../project/paths';
import { configsAround } from './config';
import { areAlternatives, sourcesIn, unseenSource, type InventorySource } from './sources';

const MAX_DEPTH = 8;

/** The files and folders that ansible.cfg names as the inventory, if one of them leads to this folder. */
export function configuredPaths(db: Database, folder: string, own: readonly InventorySource[]): string[] {
  const lists = configsAround(db, folder).map(({ inventoryPaths }) => inventoryPaths);
  return [...new Set(lists.filter((paths) => paths.some((path) => leadsTo(path, folder, own))).flat())];
}

const leadsTo = (path: string, folder: string, own: readonly InventorySource[]) =>
  isWithin(path, folder) || own.some((source) => source.path === path);

export function otherSourcesOf(db: Database, folder: string, own: readonly InventorySource[]): InventorySource[] {
  return configuredPaths(db, folder, own)
    .flatMap((path) => {
      const sources = sourcesAt(db, path);
      // With no inventory file in view, it is generated or holds only variables.
      return sources.length > 0 || leadsTo(path, folder, own) ? sources : [unseenSource(path)];
    })
    .filter((other) => !own.some((source) => source.path === other.path || areAlternatives([source, other])));
}

function sourcesAt(db: Database, path: string, depth = 0): InventorySource[] {
  const entries = db.get(folderEntries, path);
  if (!entries) return sourcesIn(db, folderOf(path)).filter((source) => source.path === path);
  const subfolders = entries.filter(
    ({ name, isFolder }) => isFolder && depth < MAX_DEPTH && !/^\.|^(group|host)_vars$/.test(name),
  );
  return [...sourcesIn(db, path), ...subfolders.flatMap(({ name }) => sourcesAt(db, `${path}/${name}`, depth + 1))];
}
