// The files that a controller gets from a folder of this repository.
import ignore, { type Ignore } from 'ignore';
import type { Database } from '../../project/database';
import { entryIn, folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { baseName, isWithin, joinPath, relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';

/** Symbolic links may lead round in a circle. */
const DEEPEST_FOLDER = 20;
const WRITES_FILE = />|\b(cp|mv|tee|curl|wget)\b/;
const NEVER_COMMITTED = ['.git', 'node_modules'];
/** Of what Flux leaves out of every artifact, the names that may be or hold YAML. */
const NOT_IN_ARTIFACTS =
  /\/(\.github|\.circleci|\.(travis|gitlab-ci|drone|goreleaser)\.yml|appveyor\.yml|(cloudbuild|\.sops|\.flux)\.yaml|codeship-(services|steps)\.yml)(\/|$)/;

const patternsOf = defineQuery('ignore patterns', (_db, text: string): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(text),
);

const patternsIn = defineQuery('patterns of an ignore file', (db, file: string) =>
  db.get(patternsOf, textOf(db, file) ?? ''),
);

/** The nearest file of this name that has an opinion decides. */
function isCoveredBy(db: Database, name: string, path: string, isFolder: boolean): boolean {
  for (const folder of foldersUpToRoot(db, path)) {
    if (!entryIn(db, folder, name)) continue;
    const { ignored, unignored } = db
      .get(patternsIn, `${folder}/${name}`)
      .test(relativePath(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** `patterns` are the source's own, which take the place of Flux's defaults and come before `.sourceignore`. */
export function isLeftOutByFlux(db: Database, top: string, path: string, patterns: string | undefined): boolean {
  if (patterns === undefined)
    return NOT_IN_ARTIFACTS.test(path.slice(top.length)) || isCoveredBy(db, '.sourceignore', path, false);
  const { ignored, unignored } = db.get(patternsOf, patterns).test(relativePath(top, path));
  return ignored || (!unignored && isCoveredBy(db, '.sourceignore', path, false));
}

export interface Entry {
  readonly path: string;
  readonly isFolder: boolean;
}

/** The files and folders below a folder that git does not ignore, with what lies in the folders that `enters` accepts. */
export function entriesBelow(db: Database, folder: string, enters: (folder: string) => boolean, depth = 0): Entry[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
    const path = joinPath(folder, name);
    if (NEVER_COMMITTED.includes(name) || isCoveredBy(db, '.gitignore', path, isFolder)) return [];
    const below = isFolder && depth < DEEPEST_FOLDER && enters(path) ? entriesBelow(db, path, enters, depth + 1) : [];
    return [{ path, isFolder }, ...below];
  });
}

/** Whether git ignores a path, a Makefile writes it, or it lies in a submodule. */
export function isSuppliedLater(db: Database, path: string): boolean {
  return foldersUpToRoot(db, path).some((folder) => {
    const modules = textOf(db, `${folder}/.gitmodules`);
    const submodules = [...(modules ?? '').matchAll(/^[ \t]*path[ \t]*=(.+)/gm)].map(([, name]) =>
      joinPath(folder, name!.trim()),
    );
    const relative = relativePath(folder, path);
    const patterns = db.get(patternsIn, `${folder}/.gitignore`);
    const isWritten = (textOf(db, `${folder}/Makefile`) ?? '')
      .split('\n')
      .some((line) => WRITES_FILE.test(line) && line.includes(baseName(path)));
    return (
      isWritten ||
      submodules.some((submodule) => isWithin(submodule, path)) ||
      patterns.ignores(relative) ||
      patterns.ignores(`${relative}/`)
    );
  });
}
