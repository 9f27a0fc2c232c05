// Questions about the folders of the workspace.
import type { Database } from '../project/database';
import { folderEntries, rootOf } from '../project/files';
import { joinPath, relativePath } from '../project/paths';

/** Symbolic links may lead round in a circle. */
const MAX_DEPTH = 12;

/** The root of the workspace that holds a folder, or is that folder. */
export const rootAround = (db: Database, folder: string): string => rootOf(db, `${folder}/_`);

/** Empty for the root itself. */
export const pathFromRoot = (db: Database, folder: string): string => relativePath(rootAround(db, folder), folder);

export function namesIn(db: Database, folder: string): string[] {
  return (db.get(folderEntries, folder) ?? []).map(({ name }) => name);
}

export function folderNamesIn(db: Database, folder: string): string[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => (isFolder ? name : []));
}

/** The files in a folder, and in the folders below it that `enters` accepts. Ignored files count too. */
export function filesBelow(db: Database, top: string, enters: (name: string, depth: number) => boolean): string[] {
  const filesIn = (folder: string, depth: number): string[] =>
    (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
      if (!isFolder) return joinPath(folder, name);
      return depth < MAX_DEPTH && enters(name, depth) ? filesIn(joinPath(folder, name), depth + 1) : [];
    });
  return filesIn(top, 0);
}
