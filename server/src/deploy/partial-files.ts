// Files that a test or a command uses for only some fields of an object: steps of kuttl and Chainsaw, and patches for kubectl and kubeadm.
import type { Database } from '../project/database';
import { foldersUpToRoot, textOf } from '../project/files';
import { namesIn } from '../project/folders';
import { baseName, folderOf } from '../project/paths';
import { defineQuery, sameData } from '../project/query';

/** kuttl finds the steps of a test by their names. */
const NUMBERED_ASSERTION = /^\d+-(assert|errors?)([_.-].*)?\.ya?ml$/;
const NUMBERED_STEP = /^\d+-/;
const CHAINSAW_TEST = /^chainsaw-test\.ya?ml$/;
/** kubeadm knows a patch's target by its name. The same names in a folder of static Pods are whole manifests. */
const KUBEADM_PATCH =
  /patch[^/]*\/(etcd|kube-(apiserver|controller-manager|scheduler)|kubeletconfiguration|corednsdeployment)[^/]*$|\+(strategic|merge)\.\w+$/;
const HOLDS_COMMANDS = /\.(sh|md)$|^(Makefile|justfile|Taskfile\.ya?ml)$/;
const COMMAND = /\b(kubectl|oc) (.*\\\r?\n)*.*/g;
const FILE_NAME = /[\w.-]+\.(ya?ml|json)\b/g;

export function isUsedInPart(db: Database, file: string): boolean {
  const name = baseName(file);
  const { isChainsawTest, hasAssertions, commands } = db.get(usesOver, folderOf(file));
  return (
    isChainsawTest ||
    KUBEADM_PATCH.test(file) ||
    (hasAssertions && NUMBERED_STEP.test(name)) ||
    commands.some((command) => command.includes(' patch ') && namesFile(command, name))
  );
}

/** Whether a script or a README runs kubectl on a file. */
export function isNamedByCommand(db: Database, file: string): boolean {
  return db.get(usesOver, folderOf(file)).commands.some((command) => namesFile(command, baseName(file)));
}

const namesFile = (command: string, name: string) => command.match(FILE_NAME)?.includes(name) === true;

/** `commands` are those in a folder, and above it, that name a file. */
export const usesOver = defineQuery(
  'uses of partial files over a folder',
  (db, folder: string): { isChainsawTest: boolean; hasAssertions: boolean; commands: readonly string[] } => {
    const files = namesIn(db, folder);
    const uses = files.flatMap(
      (name) => (HOLDS_COMMANDS.test(name) && textOf(db, `${folder}/${name}`)?.match(COMMAND)) || [],
    );
    const above = foldersUpToRoot(db, `${folder}/_`)[1];
    const outer = above === undefined ? undefined : db.get(usesOver, above);
    return {
      isChainsawTest:
        files.some((name) => CHAINSAW_TEST.test(name)) ||
        (outer?.isChainsawTest === true && foldersUpToRoot(db, folder).length > 1),
      hasAssertions: files.some((name) => NUMBERED_ASSERTION.test(name)),
      commands: [...uses.filter((use) => use.match(FILE_NAME)), ...(outer?.commands ?? [])],
    };
  },
  sameData,
);
