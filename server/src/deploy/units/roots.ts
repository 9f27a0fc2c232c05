// Where clusters are deployed from: the deployers that nothing else deploys.
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { CONFIG_FILE_NAME } from '../../project/config-file';
import type { Database } from '../../project/database';
import { foldersUpToRoot, rootOf } from '../../project/files';
import { folderAndAbove } from '../../project/folders';
import { baseName, folderOf, foldersAbove, isWithin, relativePath } from '../../project/paths';
import { defineIndex, defineQuery, sameData } from '../../project/query';
import { configAt } from '../../project/settings';
import { append, groupBy } from '../../util/grouping';
import { deploysFiles, isFluxKustomization } from '../deployers';
import { isKustomizationFile, kustomizationIn } from '../kustomize/kustomization';
import { isListed, isOverlay, withItsUsers } from '../kustomize/usage';
import { BOOTSTRAP_SOURCE, foldersOf, pathsInFile } from '../sources/locate';
import { textAt } from '../trees';
import { deployerOf } from './builds';
import type { UnitId } from './ids';
import { treeFrom, unitsFrom, type Tree, type Unit } from './tree';

export interface Root {
  /** Also the id of its own cluster. */
  readonly folder: string;
  readonly entry: Unit;
  /** Whether nothing above it deploys more. `surely`: it manages itself or a setting names it. `likely`: it is the only one, and bootstrapped. */
  readonly closed: 'surely' | 'likely' | undefined;
  readonly files: readonly string[];
}

const [STARTS, FLUX] = ['starts', 'flux'];
const ABOVE_ANY_COUNT = 1e6;

/** The files with deployers, and the config files that name roots. */
const startingFiles = defineIndex<string>('files that roots may begin at', (db, file) => {
  const deployers = db.get(writtenResources, file).filter(deploysFiles);
  const starts = deployers.length > 0 || namedRoots(db, file).length > 0;
  const keys = [...(starts ? [STARTS] : []), ...(deployers.some(isFluxKustomization) ? [FLUX] : [])];
  return keys.map((key) => ({ key, item: file }));
});

export const firstStartingFile = defineQuery(
  'first file that roots may begin at',
  (db, _key: ''): string | undefined => db.lookUp(startingFiles, STARTS)[0],
);

export const usesFlux = (db: Database): boolean => db.lookUp(startingFiles, FLUX).length > 0;

function namedRoots(db: Database, file: string): readonly string[] {
  return baseName(file) === CONFIG_FILE_NAME ? db.get(configAt, file).roots : [];
}

/** This reads every build, so rules ask deployments.ts instead. */
export const rootsOfWorkspace = defineQuery<'', readonly Root[]>(
  'roots',
  (db) =>
    [...groupBy(db.lookUp(startingFiles, STARTS), (file) => rootOf(db, file)).values()].flatMap((files) =>
      rootsAmong(db, files),
    ),
  sameData,
);

function rootsAmong(db: Database, files: readonly string[]): Root[] {
  const named = files
    .flatMap((file) => namedRoots(db, file))
    .map((folder) => db.get(kustomizationIn, folder) ?? folder);
  const trees =
    named.length > 0 ? named.map((entry) => treeFrom(db, entry)) : withoutSwitchedOff(db, outermostTrees(db, files));
  const closureOf = (tree: Tree): Root['closed'] => {
    if (named.length > 0 || tree.isSelfManaged) return 'surely';
    const isOnlyOne = () => trees.every((other) => other === tree || !deploysOwnFiles(other.entry));
    return tree.entry.children.some((unit) => usesBootstrapSource(db, unit)) && isOnlyOne() ? 'likely' : undefined;
  };
  return trees
    .map((tree) => ({ folder: tree.folder, entry: tree.entry, closed: closureOf(tree), files: [...tree.files] }))
    .sort((a, b) => (a.folder < b.folder ? -1 : 1));
}

function usesBootstrapSource(db: Database, { id, builds }: Unit): boolean {
  return builds.length > 0 && textAt(db.get(deployerOf, id)?.root, 'spec', 'sourceRef', 'name') === BOOTSTRAP_SOURCE;
}

export const deploysOwnFiles = (entry: Unit): boolean =>
  entry.children.flatMap(unitsFrom).some(({ builds }) => builds.length > 0);

/** A patch that nothing uses any more names no source, and deploys nothing. */
function isWholeDeployer(resource: Resource): boolean {
  const spec = resource.root.get('spec');
  return deploysFiles(resource) && ['sourceRef', 'source', 'sources', 'generators'].some((name) => spec?.get(name));
}

/** Each possible entry, with the files that show whether another deploys it. */
function entriesAmong(db: Database, files: readonly string[]): Map<UnitId, string[]> {
  const entries = new Map<UnitId, string[]>();
  for (const file of files) {
    if (!isListed(db, file) && db.get(writtenResources, file).some(isWholeDeployer))
      append(entries, folderOf(file), file);
    for (const user of withItsUsers(db, file)) if (isOverlay(db, user)) entries.set(user, [user]);
  }
  const shown = [...entries].filter(([entry]) => !`/${relativePath(rootOf(db, files[0]!), entry)}`.includes('/.'));
  return shown.length > 0 ? new Map(shown) : entries;
}

function outermostTrees(db: Database, files: readonly string[]): Tree[] {
  const entries = entriesAmong(db, files);
  // Those that a written path leads to come last, by when most have been met and need no tree of their own.
  const targets = new Set(
    files.flatMap((file) => foldersOf(db, pathsInFile(db, file)).filter((folder) => !isWithin(folder, file))),
  );
  const rank = (entry: string) => {
    const folders = foldersAbove(isKustomizationFile(entry) ? entry : `${entry}/_`);
    return folders.length + (folders.some((folder) => targets.has(folder)) ? ABOVE_ANY_COUNT : 0);
  };
  const trees: Tree[] = [];
  const deployedBy = new Map<string, Tree[]>();
  const isDeployed = (entry: UnitId, own?: Tree) =>
    entries.get(entry)!.some((file) => deployedBy.get(file)?.some((tree) => tree !== own));
  for (const entry of [...entries.keys()].sort((a, b) => rank(a) - rank(b))) {
    const tree = isDeployed(entry) ? undefined : treeFrom(db, entry);
    if (!tree || tree.entry.children.length === 0) continue;
    trees.push(tree);
    for (const file of tree.files) append(deployedBy, file, tree);
  }
  return trees.filter((tree) => !isDeployed(tree.entry.id, tree));
}

/** A deployer that lies among those of a larger root, and that no root lists, is switched off or forgotten. */
function withoutSwitchedOff(db: Database, trees: readonly Tree[]): Tree[] {
  const sizeOf = (tree: Tree) => unitsFrom(tree.entry).length + (tree.isSelfManaged ? ABOVE_ANY_COUNT : 0);
  const isFlux = ({ entry }: Tree) => entry.children.some(({ id }) => isFluxKustomization(db.get(deployerOf, id)!));
  const roots = new Map<string, Tree>();
  const [aboveRoots, aboveDeployers] = [new Set<string>(), new Set<string>()];
  let hasManagedFlux = false;
  for (const tree of trees.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const above = folderAndAbove(db, tree.folder);
    // The nearest folder that it shares with a larger root, or with one of that root's deployers.
    const meeting = above.find((folder) => aboveRoots.has(folder) || aboveDeployers.has(folder));
    // Flux's roots lie side by side, so where one manages itself, a deployer in another part of the repository is none.
    const isFarOff = hasManagedFlux && isFlux(tree) && meeting === above.at(-1) && above.length > 2;
    const liesAmongOthers =
      meeting !== undefined &&
      (!aboveRoots.has(meeting) || (roots.has(meeting) && meeting !== above.at(-1)) || isFarOff);
    if (roots.has(tree.folder) || (liesAmongOthers && !tree.isSelfManaged)) continue;
    roots.set(tree.folder, tree);
    hasManagedFlux ||= tree.isSelfManaged && isFlux(tree);
    for (const folder of above) aboveRoots.add(folder);
    for (const file of tree.deployerFiles) for (const folder of foldersUpToRoot(db, file)) aboveDeployers.add(folder);
  }
  return [...roots.values()];
}
