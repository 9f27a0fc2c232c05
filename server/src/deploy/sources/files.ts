// The files that a controller gets from a folder of this repository.
import ignore, { type Ignore } from 'ignore';
import type { Database } from '../../project/database';
import { entryIn, foldersUpToRoot, textOf } from '../../project/files';
import { entriesBelow, type Entry } from '../../project/folders';
import { baseName, isWithin, joinPath, relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';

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

/** Undefined if no pattern of the file speaks of the path. */
function gitCovers(db: Database, file: string, path: string): boolean | undefined {
  const { ignored, unignored } = db.get(patternsIn, file).test(path);
  return ignored || unignored ? ignored : undefined;
}

const fluxPatterns = defineQuery('ignore patterns, one by one', (db, text: string) =>
  text
    .split(/\r?\n/)
    .map((line) => ({ covers: !line.startsWith('!'), pattern: db.get(patternsOf, line.replace(/^!/, '')) })),
);

/** For Flux the last pattern that fits decides. So, unlike git, it takes back what lies in a covered folder. */
const fluxCovers = (db: Database, patterns: string, path: string): boolean | undefined =>
  db.get(fluxPatterns, patterns).findLast(({ pattern }) => pattern.ignores(path))?.covers;

/** Of the ignore files of one name above a path, the nearest that speaks of it decides. */
function isCoveredBy(db: Database, name: '.gitignore' | '.sourceignore', path: string, isFolder = false): boolean {
  for (const folder of foldersUpToRoot(db, path)) {
    if (!entryIn(db, folder, name)) continue;
    const [file, relative] = [`${folder}/${name}`, relativePath(folder, path) + (isFolder ? '/' : '')];
    const covers =
      name === '.gitignore' ? gitCovers(db, file, relative) : fluxCovers(db, textOf(db, file) ?? '', relative);
    if (covers !== undefined) return covers;
  }
  return false;
}

/** `patterns` are the source's own, which take the place of Flux's defaults and come before `.sourceignore`. */
export function isLeftOutByFlux(db: Database, top: string, path: string, patterns: string | undefined): boolean {
  if (patterns === undefined)
    return NOT_IN_ARTIFACTS.test(path.slice(top.length)) || isCoveredBy(db, '.sourceignore', path);
  return fluxCovers(db, patterns, relativePath(top, path)) ?? isCoveredBy(db, '.sourceignore', path);
}

/** As `entriesBelow`, without what git ignores. */
export function committedBelow(db: Database, top: string, enters: (folder: string) => boolean): Entry[] {
  const isCommitted = ({ path, isFolder }: Entry) =>
    !NEVER_COMMITTED.includes(baseName(path)) && !isCoveredBy(db, '.gitignore', path, isFolder);
  return entriesBelow(db, top, (path) => isCommitted({ path, isFolder: true }) && enters(path)).filter(isCommitted);
}

/** Whether git ignores a path, a Makefile writes it, or it lies in a submodule. */
export function isSuppliedLater(db: Database, path: string): boolean {
  return foldersUpToRoot(db, path).some((folder) => {
    const submodules = [...(textOf(db, `${folder}/.gitmodules`) ?? '').matchAll(/^[ \t]*path[ \t]*=(.+)/gm)];
    const recipes = (textOf(db, `${folder}/Makefile`) ?? '').split('\n');
    const [patterns, relative] = [db.get(patternsIn, `${folder}/.gitignore`), relativePath(folder, path)];
    return (
      recipes.some((line) => WRITES_FILE.test(line) && line.includes(baseName(path))) ||
      submodules.some(([, name]) => isWithin(joinPath(folder, name!.trim()), path)) ||
      patterns.ignores(relative) ||
      patterns.ignores(`${relative}/`)
    );
  });
}
