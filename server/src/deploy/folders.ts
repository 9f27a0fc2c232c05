// Questions about the folders and files of the workspace.
import type { Database } from '../project/database';
import { yamlDocuments } from '../project/documents';
import { folderEntries, rootOf, textOf } from '../project/files';
import { joinPath, relativePath } from '../project/paths';
import { literalDialect } from '../text/dialects';
import { Source } from '../text/source';
import { Node } from '../text/tree';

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

/** The first document of a file that holds anything. */
export function firstRootIn(db: Database, file: string): Node | undefined {
  return db.get(yamlDocuments, file).find(({ root }) => root)?.root;
}

/** A file that is no YAML, such as a template, as something to point into. */
export function plainSourceOf(db: Database, file: string): Source {
  return new Source(file, textOf(db, file) ?? '', literalDialect);
}
