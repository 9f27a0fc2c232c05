// Listings and paths, as the searches for Ansible's files need them.
import type { Database, FolderEntry } from '../project/database';
import { folderEntries, foldersUpToRoot, rootOf } from '../project/files';
import { joinPath, relativePath } from '../project/paths';
import { defineQuery, sameItems } from '../project/query';

const MAX_DEPTH = 20;

/** None for a folder that does not exist. */
export const entriesIn = (db: Database, folder: string): readonly FolderEntry[] => db.get(folderEntries, folder) ?? [];

/** The paths of a folder's entries whose names match. */
export const pathsIn = (db: Database, folder: string, names: RegExp): string[] =>
  entriesIn(db, folder).flatMap(({ name }) => (names.test(name) ? `${folder}/${name}` : []));

/** Up to the root, nearest first. */
export const folderAndAbove = (db: Database, folder: string): string[] => foldersUpToRoot(db, `${folder}/-`);

/** For messages. */
export const pathInRoot = (db: Database, path: string): string => relativePath(rootOf(db, path), path);

export const pathFrom = (folder: string, name: string): string => joinPath(name.startsWith('/') ? '/' : folder, name);

export const extensionOf = (path: string): string => /\.[^./]*$/.exec(path)?.[0] ?? '';

/** Ansible skips hidden files and backups. */
export const visibleEntries = (db: Database, folder: string): FolderEntry[] =>
  entriesIn(db, folder).filter(({ name }) => !name.startsWith('.') && !name.endsWith('~'));

/** In the order in which Ansible reads vars files. It enters no folder with an extension, except among templates. */
export function filesBelow(db: Database, folder: string, depth = 0): string[] {
  return visibleEntries(db, folder).flatMap(({ name, isFolder }) => {
    if (!isFolder) return [`${folder}/${name}`];
    const isSkipped = name.includes('.') && !folder.includes('/templates');
    return isSkipped || depth >= MAX_DEPTH ? [] : filesBelow(db, `${folder}/${name}`, depth + 1);
  });
}

export const filesIn = defineQuery('files below a folder', (db, folder: string) => filesBelow(db, folder), sameItems);
