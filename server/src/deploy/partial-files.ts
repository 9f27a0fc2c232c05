// Files that a test or a command uses for only some fields of an object: steps of kuttl and Chainsaw, and `kubectl patch`.
import type { Database } from '../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../project/files';
import { baseName, folderOf } from '../project/paths';
import { defineQuery, sameData } from '../project/query';

/** kuttl finds the steps of a test by their names. */
const NUMBERED_ASSERTION = /^\d+-(assert|errors?)([_.-].*)?\.ya?ml$/;
const NUMBERED_STEP = /^\d+-/;
const CHAINSAW_TEST = /^chainsaw-test\.ya?ml$/;
const HOLDS_COMMANDS = /\.(sh|md)$|^(Makefile|justfile|Taskfile\.ya?ml)$/;
const PATCH_COMMAND = /\b(kubectl|oc)\b.* patch (.*\\\r?\n)*.*/g;
const FILE_NAME = /[\w.-]+\.(ya?ml|json)\b/g;

export function isUsedInPart(db: Database, file: string): boolean {
  const name = baseName(file);
  const { isChainsawTest, hasAssertions, names } = db.get(usesOver, folderOf(file));
  return isChainsawTest || (hasAssertions && NUMBERED_STEP.test(name)) || names.includes(name);
}

/** `names` are those that the commands in a folder, and above it, give. */
const usesOver = defineQuery(
  'uses of partial files over a folder',
  (db, folder: string): { isChainsawTest: boolean; hasAssertions: boolean; names: readonly string[] } => {
    const files = (db.get(folderEntries, folder) ?? []).map(({ name }) => name);
    const uses = files.flatMap(
      (name) => (HOLDS_COMMANDS.test(name) && textOf(db, `${folder}/${name}`)?.match(PATCH_COMMAND)) || [],
    );
    const above = foldersUpToRoot(db, `${folder}/_`)[1];
    const outer = above === undefined ? undefined : db.get(usesOver, above);
    return {
      isChainsawTest:
        files.some((name) => CHAINSAW_TEST.test(name)) ||
        (outer?.isChainsawTest === true && foldersUpToRoot(db, folder).length > 1),
      hasAssertions: files.some((name) => NUMBERED_ASSERTION.test(name)),
      names: [...uses.flatMap((use) => use.match(FILE_NAME) ?? []), ...(outer?.names ?? [])],
    };
  },
  sameData,
);
