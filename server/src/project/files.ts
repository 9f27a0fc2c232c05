// What lies outside the engine, as recorded queries.
import { rememberEach } from '../util/memo';
import type { Database, FolderEntry, Unreadable } from './database';
import { baseName, folderOf, foldersAbove, isWithin } from './paths';
import { defineInput, defineQuery, sameData } from './query';

/** The folders that the user opened or named. */
export const workspaceRoots = defineInput<readonly string[]>('workspace roots', []);

/** The files that are open in the editor, or the files and folders that the command line names. */
export const pathsInFocus = defineInput<readonly string[]>('paths in focus', []);

/** False while the editor is still reading the workspace, when a miss in an index proves nothing. */
export const indexIsComplete = defineInput('index is complete', true);

/** Milliseconds since 1970. */
export const clock = defineInput('clock', 0);

/** Live objects have their paths below this, and are checked on its behalf. */
export const CLUSTER_FOLDER = '/<cluster>';

/** Texts that the reader cannot give: live objects, and a kubeconfig that the user named outside the roots. */
export const remoteTexts = defineInput<(path: string) => string | undefined>('remote texts', () => undefined);

export const fileContent = defineQuery(
  'file content',
  (db, path: string): string | Unreadable | undefined =>
    (isWithin(CLUSTER_FOLDER, path) ? undefined : db.reader.read(path)) ?? db.read(remoteTexts)(path),
);

export const folderEntries = defineQuery(
  'folder entries',
  (db, folder: string): readonly FolderEntry[] | undefined => db.reader.list(folder),
  sameData,
);

/** Any file below a root, also an ignored one; with unsaved edits. */
export function textOf(db: Database, path: string): string | undefined {
  const content = db.get(fileContent, path);
  return typeof content === 'string' ? content : undefined;
}

/** A folder with more entries is worth a table, as each file in it may ask. */
const FEW_ENTRIES = 50;
const byName = rememberEach((entries: readonly FolderEntry[]) => new Map(entries.map((entry) => [entry.name, entry])));

export function entryIn(db: Database, folder: string, name: string): FolderEntry | undefined {
  const entries = db.get(folderEntries, folder) ?? [];
  return entries.length > FEW_ENTRIES ? byName(entries).get(name) : entries.find((entry) => entry.name === name);
}

/** Also one that gives no text, such as an icon or a font. */
export function isFile(db: Database, path: string): boolean {
  return db.get(fileContent, path) !== undefined || entryIn(db, folderOf(path), baseName(path))?.isFolder === false;
}

/** The outermost root that holds a path; for a lone file, its folder. */
export function rootOf(db: Database, path: string): string {
  let outermost: string | undefined;
  for (const root of db.read(workspaceRoots))
    if (root.length < (outermost?.length ?? Infinity) && isWithin(root, path)) outermost = root;
  return outermost ?? folderOf(path);
}

/** The folders above a path up to its root, nearest first. */
export function foldersUpToRoot(db: Database, path: string): string[] {
  const root = rootOf(db, path);
  return foldersAbove(path).filter(({ length }) => length >= root.length);
}
