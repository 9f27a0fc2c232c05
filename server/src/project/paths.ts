// Inside the engine a path is absolute and uses `/`, also on Windows (`c:/work/a.yaml`).
import { posix } from 'node:path';
import { rememberLast } from '../util/memo';

/** The folder above; the top folder is its own. Giving the same string again spares hashing it again. */
export const folderOf = rememberLast((path: string): string => {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? path : path.slice(0, slash) || '/';
});

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

const NEEDS_NORMALISING = /(^|\/)(\.\.?)?(\/|$)/;

export function joinPath(folder: string, relative: string): string {
  if (!NEEDS_NORMALISING.test(relative) && !NEEDS_NORMALISING.test(folder.slice(1))) return `${folder}/${relative}`;
  return posix.join(folder, relative).replace(/(?<=.)\/$/, '');
}

export function relativePath(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`);
}

/** Whether a path is the folder itself or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || folder === '/' || path[folder.length] === '/');
}

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let below = path, folder = folderOf(path); folder !== below; below = folder, folder = folderOf(folder))
    folders.push(folder);
  return folders;
}
