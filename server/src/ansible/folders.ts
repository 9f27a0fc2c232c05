// Listings and paths, as the searches for Ansible's files need them.
import type { Database, FolderEntry } from '../project/database';
import { entriesIn, filesBelow } from '../project/folders';
import { baseName, folderOf, joinPath } from '../project/paths';
import { defineQuery, sameItems } from '../project/query';

/** The paths of a folder's entries whose names match. */
export const pathsIn = (db: Database, folder: string, names: RegExp): string[] =>
  entriesIn(db, folder).flatMap(({ name }) => (names.test(name) ? `${folder}/${name}` : []));

export const pathFrom = (folder: string, name: string): string => joinPath(name.startsWith('/') ? '/' : folder, name);

export const extensionOf = (path: string): string => /\.[^./]*$/.exec(path)?.[0] ?? '';

/** Ansible skips hidden files and backups. */
const isVisible = (name: string) => !name.startsWith('.') && !name.endsWith('~');

export const visibleEntries = (db: Database, folder: string): FolderEntry[] =>
  entriesIn(db, folder).filter(({ name }) => isVisible(name));

/** In the order in which Ansible reads vars files. It enters no folder with an extension, except among templates. */
export function visibleFilesBelow(db: Database, top: string): string[] {
  const enters = (folder: string) =>
    isVisible(baseName(folder)) && (!baseName(folder).includes('.') || folderOf(folder).includes('/templates'));
  return filesBelow(db, top, enters).filter((file) => isVisible(baseName(file)));
}

export const filesIn = defineQuery(
  'files below a folder',
  (db, folder: string) => visibleFilesBelow(db, folder),
  sameItems,
);
