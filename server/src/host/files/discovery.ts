// Finds the files worth checking. It honours .gitignore, except for inventories and installer directories,
// which are ignored because they hold credentials, not because they are generated.
import { existsSync } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import { isUnusedCopy, roleOfFile } from '../../kubernetes/tls/node-layouts';
import type { FileReader, FolderEntry } from '../../project/database';
import { kindByName } from '../../project/documents';
import { folderOf, foldersAbove, isWithin, relativePath } from '../../project/paths';

const NEVER_ENTERED = new Set(['.git', '.hg', '.svn', 'node_modules', '.terraform', 'site-packages', '__pycache__']);
const INVENTORY_OR_INSTALLER =
  /^((group|host)_vars|inventory\.(ini|ya?ml)|hosts\.(ini|ya?ml)|install-config\.ya?ml|bootstrap\.ign|\.openshift_install_state\.json)$/;
const MAY_BE_KUBECONFIG = /[/._-](conf|cfg|(kube)?config)$|\/\.kube\/[^/]+$/;
const KUBECONFIG_KEYS = [/(^|")clusters"?\s*:/m, /\bserver"?\s*:/];
const MAX_DEPTH_IN_IGNORED = 2;

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/**
 * The files below `root`; with `only`, just those at or below that path. `only` itself is never ignored when `isNamed`.
 * `isAlsoWanted` adds files that are not checked by themselves.
 */
export function* discoverFiles(
  disk: FileReader,
  root: string,
  only = root,
  isNamed = false,
  isAlsoWanted?: (path: string) => boolean,
): Generator<string> {
  const linkedFolders = new Set<string>();
  yield* walk(root, [], 0, false);

  /** An ignored folder is searched for inventories and installer directories. In one of those, `withinKept`, nothing is ignored. */
  function* walk(
    folder: string,
    inherited: readonly IgnoreFile[],
    depthInIgnored: number,
    withinKept: boolean,
  ): Generator<string> {
    const entries = disk.list(folder);
    if (!entries) {
      // Checking it as a file tells the user why it cannot be read.
      if (depthInIgnored === 0 && isWithin(only, folder) && typeof disk.read(folder) === 'object') yield folder;
      return;
    }
    const isInventoryOrInstaller = entries.some(({ name }) => INVENTORY_OR_INSTALLER.test(name));
    const isKept = withinKept || (isInventoryOrInstaller && depthInIgnored > 0);
    const allIgnoreFiles = withOwnIgnoreFile(disk, folder, entries, inherited);
    const ignoreFiles = isNamed && folder === only && isCovered(allIgnoreFiles, folder) ? [] : allIgnoreFiles;
    for (const { name, isFolder, isLink } of entries) {
      const path = `${folder === '/' ? '' : folder}/${name}`;
      const leadsToOnly = isWithin(path, only);
      if (!leadsToOnly && !isWithin(only, path)) continue;
      const keepsEntry = isKept || (isInventoryOrInstaller && belongsToInventoryOrInstaller(name, isFolder));
      const isAskedFor = isNamed && leadsToOnly;
      const isHidden = !keepsEntry && !isAskedFor && (depthInIgnored > 0 || isIgnored(ignoreFiles, path, isFolder));
      if (!isFolder) {
        const isWanted =
          !isHidden && (kindByName(path) || isKubeconfigOrNodeCertificate(path, entries) || isAlsoWanted?.(path));
        if (isWanted && !(isLink && isFoundElsewhere(path))) yield path;
      } else if (isAskedFor || (!NEVER_ENTERED.has(name) && !(isLink && isFoundElsewhere(path)))) {
        if (!isHidden || depthInIgnored < MAX_DEPTH_IN_IGNORED)
          yield* walk(path, ignoreFiles, isHidden ? depthInIgnored + 1 : 0, keepsEntry);
      }
    }
  }

  /** A kubeconfig is told by its content, and a certificate by its place in a node's PKI. */
  function isKubeconfigOrNodeCertificate(path: string, entries: readonly FolderEntry[]): boolean {
    if (MAY_BE_KUBECONFIG.test(path)) {
      const text = disk.read(path);
      return typeof text === 'string' && KUBECONFIG_KEYS.every((key) => key.test(text));
    }
    return (
      roleOfFile(path, entries) !== undefined && !isUnusedCopy(relativePath(isNamed ? only : root, folderOf(path)))
    );
  }

  /** A link to something below the root would show it twice, or for ever. */
  function isFoundElsewhere(link: string): boolean {
    const real = disk.resolve(link);
    const realOnly = disk.resolve(only) ?? only;
    if (real === undefined || linkedFolders.has(real)) return true;
    if (link !== only && (isWithin(realOnly, real) || isWithin(real, realOnly))) return true;
    linkedFolders.add(real);
    return false;
  }
}

/** The top of the repository that holds a path, if any does. */
export function repositoryOf(path: string): string | undefined {
  return [path, ...foldersAbove(path)].find((folder) => existsSync(`${folder}/.git`));
}

function belongsToInventoryOrInstaller(name: string, isFolder: boolean): boolean {
  return (
    INVENTORY_OR_INSTALLER.test(name) ||
    (isFolder ? name === 'auth' : /^(hosts|inventory|metadata\.json)$|\.(ini|ign)$/.test(name))
  );
}

function withOwnIgnoreFile(
  disk: FileReader,
  folder: string,
  entries: readonly FolderEntry[],
  inherited: readonly IgnoreFile[],
): readonly IgnoreFile[] {
  const text = entries.some(({ name }) => name === '.gitignore') ? disk.read(`${folder}/.gitignore`) : undefined;
  return typeof text === 'string'
    ? [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...inherited]
    : inherited;
}

/** Whether any manifest in a folder would be ignored. At a repository's top, that is the start of a list of exceptions. */
function isCovered(ignoreFiles: readonly IgnoreFile[], folder: string): boolean {
  return isIgnored(ignoreFiles, `${folder}/-.yaml`, false) && repositoryOf(folder) !== folder;
}

/** The nearest .gitignore that has an opinion decides. */
function isIgnored(ignoreFiles: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of ignoreFiles) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length).replace(/^\//, '') + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}
