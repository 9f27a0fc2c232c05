// The manifests and kustomizations that no root deploys, in a repository that its roots account for.
import { Resource, writtenResources } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, rootOf } from '../../project/files';
import { rootAround } from '../../project/folders';
import { defineIndex, defineQuery, sameItems } from '../../project/query';
import { deploysFiles } from '../deployers';
import { isKustomizationFile, kustomizationIn } from '../kustomize/kustomization';
import { foldersOf, pathsIn, pathsInFile } from '../sources/locate';
import { resourcesOfUnit } from './builds';
import { isDeployed } from './deployments';
import type { UnitId } from './ids';
import { deploysOwnFiles, firstStartingFile, rootsOfWorkspace } from './roots';
import { unitsFrom } from './tree';
import { unknownsOf } from './unknowns';

/** Roots that deploy less of a repository's manifests than this are examples, or one of several ways to deploy. */
const MIN_DEPLOYED_SHARE = 1 / 4;
const DEPLOYING_KINDS = ['Kustomization', 'Application', 'ApplicationSet'];

const isDeployable = (db: Database, file: string) =>
  isKustomizationFile(file) || db.get(writtenResources, file).length > 0;

const deployableFiles = defineIndex<string>('manifests and kustomizations', (db, file) =>
  isDeployable(db, file) ? [{ key: rootOf(db, file), item: file }] : [],
);

/** The folders whose files a unit may deploy though we cannot follow it: any, if its chart has templates of deployers. */
export const foldersInReach = defineQuery<UnitId, readonly string[]>(
  'folders that a unit may deploy',
  (db, unit) => {
    const isTemplate = ({ kind = '', group }: Resource) => group === undefined && DEPLOYING_KINDS.includes(kind);
    if (resourcesOfUnit(db, unit).some(isTemplate)) return [rootAround(db, unit.split('\n', 1)[0]!)];
    return unknownsOf(db, unit).flatMap(({ at, below }) => below ?? foldersOf(db, pathsIn(db, at)));
  },
  sameItems,
);

/**
 * Has the key `whole FOLDER` for a repository that its roots account for, and `in reach FOLDER` for a folder that a unit
 * may deploy unseen. The entries concern the whole workspace, so only one file gives them.
 */
const reach = defineIndex<string>('reach of the roots', (db, file) => {
  if (file !== db.get(firstStartingFile, '')) return [];
  const roots = db.get(rootsOfWorkspace, '');
  const tops = roots.filter(({ entry }) => deploysOwnFiles(entry) || entry.children.length === 0);
  const whole = [...new Set(tops.map(({ folder }) => rootAround(db, folder)))].filter((top) => {
    const files = db.lookUp(deployableFiles, top);
    return files.filter((each) => isDeployed(db, each)).length >= files.length * MIN_DEPLOYED_SHARE;
  });
  const folders = roots.flatMap(({ entry }) => unitsFrom(entry)).flatMap(({ id }) => db.get(foldersInReach, id));
  const keys = [...whole.map((top) => `whole ${top}`), ...new Set(folders.map((folder) => `in reach ${folder}`))];
  return keys.map((key) => ({ key, item: '' }));
});

export function isUndeployed(db: Database, file: string): boolean {
  return (
    db.lookUp(reach, `whole ${rootOf(db, file)}`).length > 0 &&
    !isDeployed(db, file) &&
    isDeployable(db, file) &&
    !isInReach(db, file)
  );
}

/** Whether a unit that we cannot follow may deploy a file. */
export function isInReach(db: Database, file: string): boolean {
  return foldersUpToRoot(db, file).some((folder) => db.lookUp(reach, `in reach ${folder}`).length > 0);
}

/**
 * The files of deployers that may be applied by hand, and the folders that they deploy. One that lies below a
 * kustomization, which does not list it, is rather switched off; one whose folder is gone is archived.
 */
const pathsAppliedByHand = defineIndex<string>('paths that may be applied by hand', (db, file) => {
  if (!db.get(writtenResources, file).some(deploysFiles) || isDeployed(db, file)) return [];
  if (foldersUpToRoot(db, file).some((folder) => db.get(kustomizationIn, folder))) return [];
  const folders = foldersOf(db, pathsInFile(db, file)).filter((folder) => db.get(folderEntries, folder));
  return folders.length === 0 ? [] : [file, ...folders].map((key) => ({ key, item: file }));
});

export function mayBeAppliedByHand(db: Database, file: string): boolean {
  const isCovered = (path: string) => db.lookUp(pathsAppliedByHand, path).length > 0;
  return !isDeployed(db, file) && [file, ...foldersUpToRoot(db, file)].some(isCovered);
}
