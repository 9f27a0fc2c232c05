// What the roots deploy, by file and by cluster. It is an index, so that an edit reruns only those whose answer has changed.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { indexIsComplete, rootOf } from '../../project/files';
import { pathFromRoot } from '../../project/folders';
import { folderOf, foldersAbove, relativePath } from '../../project/paths';
import { defineIndex, defineQuery, sameItems, type IndexEntry } from '../../project/query';
import { remember } from '../../util/memo';
import { deployerLabel } from '../deployers';
import { isKustomizationFile } from '../kustomize/kustomization';
import { isListed, isOutermost, withItsUsers } from '../kustomize/usage';
import { partOf } from './builds';
import { homeOf, type BuildId, type ClusterId, type UnitId } from './ids';
import { firstStartingFile, rootsOfWorkspace, type Root } from './roots';
import { filesNamedBy, unitsFrom, type Unit } from './tree';

/** A build in a cluster. With no cluster, it is an overlay that no root deploys, or its destination is unknown. */
export type DeploymentId = string;

export const deploymentId = (build: BuildId, cluster: ClusterId = ''): DeploymentId =>
  cluster ? `${build}\x01${cluster}` : build;
const partsOfDeployment = remember((id: DeploymentId) => id.split('\x01'));
export const buildIn = (id: DeploymentId): BuildId => partsOfDeployment(id)[0]!;
export const clusterIn = (id: DeploymentId): ClusterId | undefined => partsOfDeployment(id)[1];

const NONE: readonly never[] = [];

/** The entries concern the whole workspace, so only one file gives them. */
const index = defineIndex<string>('what the roots deploy', (db, file) =>
  file === db.get(firstStartingFile, '') && db.read(indexIsComplete) ? db.get(entries, '') : NONE,
);

const entries = defineQuery('entries of what the roots deploy', (db, _key: ''): IndexEntry<string>[] => {
  const items = new Map<string, IndexEntry<string>>();
  const add = (key: string, item: string) => items.set(`${key}\x02${item}`, { key, item });
  const addUnit = ({ id, cluster, builds, children, isTentative }: Unit) => {
    add(`units of ${cluster}`, id);
    if (isTentative) add(`tentative ${id}`, '');
    for (const child of children) add(`unit ${cluster}\0${child.label}`, child.id);
    for (const build of builds) {
      const deployment = deploymentId(build, cluster);
      add(`at ${homeOf(build)}`, deployment);
      add(`deployments of ${id}`, deployment);
      add(`deployers of ${deployment}`, id);
      for (const file of db.get(filesNamedBy, build)) add(`uses ${file}`, deployment);
    }
  };
  for (const { folder, entry, closed, files } of db.get(rootsOfWorkspace, '')) {
    unitsFrom(entry).forEach(addUnit);
    if (closed) add(`closed ${folder}`, closed);
    for (const file of files) add(`deployed ${file}`, folder);
    for (const each of new Set(files.map(folderOf)))
      for (const above of foldersAbove(`${each}/_`)) add(`holds ${above}`, '');
  }
  return [...items.values()];
});

/** The builds whose objects are judged on behalf of a file. A base has none, unless a root also deploys it as it stands. */
export const deploymentsAt = (db: Database, file: string): readonly DeploymentId[] => db.get(deploymentsByHome, file);

const deploymentsByHome = defineQuery<string, readonly DeploymentId[]>(
  'deployments at a file',
  (db, file) => {
    const deployed = db.lookUp(index, `at ${file}`);
    const standsAlone = deployed.length === 0 && isKustomizationFile(file) && !isDeployed(db, file);
    return standsAlone && isOutermost(db, file) ? [file] : deployed;
  },
  sameItems,
);

/** The deployments that a file's text ends up in. */
export function deploymentsUsing(db: Database, file: string): DeploymentId[] {
  const own = (each: string) => (isKustomizationFile(each) ? deploymentsAt(db, each) : NONE);
  return [...new Set(withItsUsers(db, file).flatMap((each) => [...db.lookUp(index, `uses ${each}`), ...own(each)]))];
}

export const isDeployed = (db: Database, file: string): boolean => db.lookUp(index, `deployed ${file}`).length > 0;

export const deploysAnyBelow = (db: Database, folder: string): boolean =>
  db.lookUp(index, `holds ${folder}`).length > 0;

/** Whether a kustomization or a deployer takes a file in. */
export const isUsed = (db: Database, file: string): boolean => isListed(db, file) || isDeployed(db, file);

/** Undefined if something out of view may deploy more to the cluster. */
export const closureOf = (db: Database, cluster: ClusterId) =>
  db.lookUp(index, `closed ${cluster}`)[0] as Root['closed'];

export const isTentative = (db: Database, unit: UnitId): boolean => db.lookUp(index, `tentative ${unit}`).length > 0;

/** The units whose objects go to a cluster. */
export const unitsOfCluster = (db: Database, cluster: ClusterId): readonly UnitId[] =>
  db.lookUp(index, `units of ${cluster}`);

/** The units of a deployer that is an object of a cluster. There are several if it is defined twice. */
export function unitsOfDeployer(db: Database, cluster: ClusterId | undefined, deployer: Resource): readonly UnitId[] {
  return cluster === undefined ? NONE : db.lookUp(index, `unit ${cluster}\0${deployerLabel(deployer)}`);
}

export const deploymentsOfUnit = (db: Database, unit: UnitId): readonly DeploymentId[] =>
  db.lookUp(index, `deployments of ${unit}`);

export const unitsDeploying = (db: Database, id: DeploymentId): readonly UnitId[] =>
  db.lookUp(index, `deployers of ${id}`);

/** What messages call it: its cluster, or else its folder, such as `overlays/prod`. */
export const nameOfDeployment = defineQuery('name of a deployment', (db, id: DeploymentId): string => {
  const [cluster, home] = [clusterIn(id), homeOf(buildIn(id))];
  if (cluster !== undefined) return nameOfCluster(db, cluster);
  const shown = (path: string) => relativePath(rootOf(db, home), path);
  return shown(partOf(db, buildIn(id))?.plan?.folder ?? folderOf(home)) || shown(home);
});

export function nameOfCluster(db: Database, cluster: ClusterId): string {
  const [folder = '', destination] = cluster.split('\n');
  return destination ?? (pathFromRoot(db, folder) || 'the top folder');
}
