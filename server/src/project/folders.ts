// Questions about the folders and files of the workspace.
import type { Database, FolderEntry } from './database';
import { yamlDocuments } from './documents';
import { folderEntries, foldersUpToRoot, rootOf, textOf } from './files';
import { joinPath, relativePath } from './paths';
import { literalDialect } from '../text/dialects';
import { Source } from '../text/source';
import { Node } from '../text/tree';

/** Symbolic links may lead round in a circle, and several in one folder multiply the paths at each round. */
const MAX_NESTED_LINKS = 2;
const MAX_DEPTH = 20;

export interface Entry {
  readonly path: string;
  readonly isFolder: boolean;
}

/** `depth` is 0 for a folder right below the top. */
type Enters = (folder: string, depth: number) => boolean;

/** The root of the workspace that holds a folder, or is that folder. */
export const rootAround = (db: Database, folder: string): string => rootOf(db, `${folder}/_`);

/** Empty for the root itself. */
export const pathFromRoot = (db: Database, folder: string): string => relativePath(rootAround(db, folder), folder);

/** For messages. */
export const pathInRoot = (db: Database, file: string): string => relativePath(rootOf(db, file), file);

/** Up to the root, nearest first. */
export const folderAndAbove = (db: Database, folder: string): string[] => foldersUpToRoot(db, `${folder}/_`);

/** None for a folder that does not exist. */
export const entriesIn = (db: Database, folder: string): readonly FolderEntry[] => db.get(folderEntries, folder) ?? [];

export function namesIn(db: Database, folder: string): string[] {
  return entriesIn(db, folder).map(({ name }) => name);
}

export function folderNamesIn(db: Database, folder: string): string[] {
  return entriesIn(db, folder).flatMap(({ name, isFolder }) => (isFolder ? name : []));
}

/** What lies in a folder, and in the folders below it that `enters` accepts. Ignored files count too. */
export function entriesBelow(db: Database, top: string, enters: Enters): Entry[] {
  const entries: Entry[] = [];
  const add = (folder: string, depth: number, links: number) => {
    for (const { name, isFolder, isLink } of entriesIn(db, folder)) {
      const [path, nested] = [joinPath(folder, name), isLink ? links + 1 : links];
      entries.push({ path, isFolder });
      if (isFolder && depth < MAX_DEPTH && nested <= MAX_NESTED_LINKS && enters(path, depth))
        add(path, depth + 1, nested);
    }
  };
  add(top, 0, 0);
  return entries;
}

export function filesBelow(db: Database, top: string, enters: Enters): string[] {
  return entriesBelow(db, top, enters).flatMap(({ path, isFolder }) => (isFolder ? [] : path));
}

/** The first document of a file that holds anything. */
export function firstRootIn(db: Database, file: string): Node | undefined {
  return db.get(yamlDocuments, file).find(({ root }) => root)?.root;
}

/** A file that is no YAML, such as a template, as something to point into. */
export function plainSourceOf(db: Database, file: string): Source {
  return new Source(file, textOf(db, file) ?? '', literalDialect);
}
