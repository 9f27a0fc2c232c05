// From the paths on the command line to a workspace: what is reported on, and which neighbours it can see.
import { inventorySource } from '../../ansible/inventory/sources';
import { chartStore } from '../../deploy/helm/store';
import { THE_CHANGE } from '../../engine/change-check';
import { isRecognised } from '../../engine/recognition';
import { Workspace, type WorkspaceOptions } from '../../engine/workspace';
import { useDownloadedBases } from '../../host/cache/downloads';
import { DiskChartStore } from '../../host/helm/chart-store';
import { discoverFiles, repositoryOf } from '../../host/files/discovery';
import { Disk } from '../../host/files/disk';
import { enginePath } from '../../host/files/native-paths';
import { readUserFile, typeOfPath } from '../../host/files/user-files';
import { nameInCluster } from '../../kubernetes/cluster/live-paths';
import { CONFIG_FILE_NAME } from '../../project/config-file';
import { kindByName } from '../../project/documents';
import { CLUSTER_FOLDER, pathsInFocus } from '../../project/files';
import { baseName, folderOf, foldersAbove, isWithin, joinPath, relativePath } from '../../project/paths';
import { UsageError } from '../command';
import { printNote } from '../output/print';

const STANDARD_INPUT = '<stdin>';
const STANDARD_INPUT_NAMES = ['-', '/dev/stdin'];

export interface Targets {
  /** Those of the command line that exist. */
  readonly operands: readonly string[];
  readonly workspace: Workspace;
  readonly disk: Disk;
  readonly charts: DiskChartStore;
  /** Whether the user named the file, or a folder above it, or the cluster that holds it. */
  readonly includes: (path: string) => boolean;
  /** How output names a file. */
  readonly nameOf: (path: string) => string;
  /** How a code host names it: from the top of the repository, whichever folder the job runs in. */
  readonly nameInRepository: (path: string) => string;
  /** The paths that stand for standard input and for pipes. */
  readonly streams: readonly string[];
  /** The folders that were named. */
  readonly folders: readonly string[];
}

interface Target {
  readonly path: string;
  readonly isFolder: boolean;
  readonly repository: string | undefined;
  readonly root: string;
}

type Options = Partial<Pick<WorkspaceOptions, 'now' | 'settings' | 'isSingleRun'>>;

export const orCurrentFolder = (operands: readonly string[]): readonly string[] =>
  operands.length > 0 ? operands : ['.'];

export function openTargets(given: readonly string[], options: Options = {}): Targets {
  const operands = withoutDeletedFiles(given);
  const here = enginePath('.');
  const top = repositoryOf(here) ?? here;
  const streams = [...new Set(operands.filter(isStream))];
  const targets = operands.filter((operand) => !isStream(operand)).map((operand) => targetOf(operand, here));
  const roots = [...new Set(targets.length > 0 ? targets.map(({ root }) => root) : [top])];
  const disk = new Disk([...roots, ...targets.map(({ path }) => path), ...(options.settings?.crdFolders ?? [])]);
  const workspace = new Workspace({ now: Date.now(), ...options, reader: disk, roots });
  const charts = DiskChartStore.forWorkspace(workspace.db);
  workspace.db.set(chartStore, charts);
  useDownloadedBases(workspace.db, disk);
  for (const file of filesInView(disk, targets)) workspace.add(file);

  // Beside the targets, findings are shown for variables, streams and configuration.
  const named = new Set(targets.map(({ path }) => path));
  const include = (file: string) => {
    workspace.add(file);
    named.add(file);
  };
  // Ansible reads the variables that lie beside the inventory that it is given.
  for (const { path, isFolder, root } of targets) {
    if (isFolder || !workspace.db.get(inventorySource, path)) continue;
    for (const name of ['group_vars', 'host_vars'])
      for (const file of discoverFiles(disk, root, joinPath(folderOf(path), name), true)) include(file);
  }
  const streamPaths = streams.map((operand) => {
    const isStandardInput = STANDARD_INPUT_NAMES.includes(operand);
    const path = joinPath(here, isStandardInput ? STANDARD_INPUT : `<pipe ${baseName(enginePath(operand))}>`);
    workspace.setText(path, readUserFile(isStandardInput ? '-' : operand));
    include(path);
    return path;
  });
  workspace.db.set(pathsInFocus, [...named]);
  // A mistake in the configuration concerns every run that it applies to.
  for (const file of configFilesOver([...named], roots, disk)) include(file);

  const folders = targets.filter(({ isFolder }) => isFolder).map(({ path }) => path);
  return {
    operands,
    workspace,
    disk,
    charts,
    includes: (path) =>
      named.has(path) || isWithin(CLUSTER_FOLDER, path) || folders.some((folder) => isWithin(folder, path)),
    nameOf: (path) => (path === THE_CHANGE ? 'the change' : nameInCluster(path)) ?? relativePath(here, path),
    nameInRepository: (path) => nameInCluster(path) ?? relativePath(streamPaths.includes(path) ? here : top, path),
    streams: streamPaths,
    folders,
  };
}

/** The targets' own files, and then those that they can see. */
function* filesInView(disk: Disk, targets: readonly Target[]): Generator<string> {
  for (const { path, isFolder, root } of targets) yield* isFolder ? discoverFiles(disk, root, path, true) : [path];
  const covered = new Set(targets.map(({ path }) => path));
  for (const { path, isFolder, repository } of targets) {
    const neighbourhood = repository ?? (isFolder ? path : folderOf(path));
    if (covered.has(neighbourhood)) continue;
    covered.add(neighbourhood);
    yield* repository ? discoverFiles(disk, repository) : filesBeside(disk, path);
  }
}

export interface Gap {
  readonly reason: string;
  /** As output names them. */
  readonly files: readonly string[];
}

export function notCheckedIn({ workspace, disk, includes, nameOf }: Targets): Gap[] {
  const links = [...disk.unfollowedLinks].filter(kindByName);
  const gaps = new Map(workspace.notChecked()).set(
    'links that lead nowhere, or outside the folders that may be read',
    links,
  );
  return [...gaps].flatMap(([reason, all]) => {
    const files = all.filter((file) => file === THE_CHANGE || includes(file)).map(nameOf);
    return files.length > 0 ? { reason, files } : [];
  });
}

/** A renderer that failed, or a wrong path, must not look like a pass. */
export function refuseEmptyTargets(
  { workspace, nameOf, streams }: Targets,
  paths: readonly string[],
  earlier?: Workspace,
): void {
  const files = [...workspace.files];
  const counts = (file: string) => isRecognised(workspace.db, file) || workspace.findingsIn(file).length > 0;
  const wasEmptied = (path: string) =>
    earlier && [...earlier.files].some((file) => isWithin(path, file) && isRecognised(earlier.db, file));
  const empty = paths.find((path) => !files.some((file) => isWithin(path, file) && counts(file)) && !wasEmptied(path));
  if (empty === undefined) return;
  if (!streams.includes(empty))
    throw new UsageError(
      `nothing to check: ${nameOf(empty) || 'this folder'} holds no manifest, chart, kubeconfig or inventory, or only ignored ones`,
    );
  const what = workspace.textOf(empty)?.trim() ? 'holds no manifest' : 'is empty';
  throw new UsageError(`nothing to check: ${nameOf(empty)} ${what}; did the command before it fail?`);
}

/** A list of changed files also names those that the change deleted. A missing folder is rather a slip. */
function withoutDeletedFiles(operands: readonly string[]): readonly string[] {
  if (operands.includes('')) throw new UsageError('a path is empty');
  const exists = (operand: string) => isStream(operand) || typeOfPath(operand) !== undefined;
  const others = operands.filter(exists);
  const areFiles = others.every((operand) => typeOfPath(operand) === 'file');
  for (const operand of operands.filter((each) => !exists(each))) {
    const advice = operand.includes('*') ? '; patterns are left to the shell, so name the folder' : '';
    if (others.length === 0 || advice || operand.endsWith('/') || !(areFiles || /\.\w+$/.test(operand)))
      throw new UsageError(`${operand}: no such file or folder${advice}`);
    printNote(`${operand}: no such file; passed over`);
  }
  return others;
}

/** Standard input, or a pipe such as the shell makes for `<(helm template .)`. It can be read only once. */
function isStream(operand: string): boolean {
  return STANDARD_INPUT_NAMES.includes(operand) || typeOfPath(operand) === 'pipe';
}

function configFilesOver(paths: readonly string[], roots: readonly string[], disk: Disk): string[] {
  const folders = [...new Set(paths.flatMap(foldersAbove))].filter((folder) =>
    roots.some((root) => isWithin(root, folder)),
  );
  return folders
    .filter((folder) => disk.list(folder)?.some(({ name }) => name === CONFIG_FILE_NAME))
    .map((folder) => joinPath(folder, CONFIG_FILE_NAME));
}

function targetOf(operand: string, here: string): Target {
  const path = enginePath(operand);
  const isFolder = typeOfPath(operand) === 'folder';
  const repository = repositoryOf(path);
  const ownFolder = isFolder ? path : folderOf(path);
  return { path, isFolder, repository, root: repository ?? (isWithin(here, path) ? here : ownFolder) };
}

/** Outside a repository nothing says how far a project reaches, and a file may well lie in the home folder. */
function filesBeside(disk: Disk, path: string): string[] {
  const folder = folderOf(path);
  return (disk.list(folder) ?? [])
    .filter(({ isFolder }) => !isFolder)
    .map(({ name }) => joinPath(folder, name))
    .filter(kindByName);
}
