// Who uses a file, and from that, which kustomizations are deployed and which are only built on.
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { folderOf, relativePath } from '../../project/paths';
import { defineIndex, defineQuery, sameItems, type IndexEntry } from '../../project/query';
import { writtenResources } from '../resource';
import { changesAnything, fluxObjectsIn, fluxPlan, folderDeployedBy, isFluxKustomization } from './flux';
import { filesOf, isKustomizationFile, kustomizationIn, planOf, reachedFrom, type Plan } from './kustomization';

/**
 * One outermost build: `home` for a kustomization as it stands, or `home\nfile\nnumber` as a Flux object changes it.
 * `home` is the kustomization's file, or the Flux object's if the folder has none.
 */
export type DeploymentId = string;

const ANY_FLUX = 'flux';
const NONE: readonly never[] = [];
const deploymentsKey = (home: string) => `deployments of ${home}`;

/** By file, the builds that name it; and by home, what Flux deploys. */
const users = defineIndex<DeploymentId>('users of a file', (db, file) => {
  const plan = isKustomizationFile(file) ? db.get(planOf, file) : undefined;
  if (plan) return usesOf(db, file);
  if (!db.get(writtenResources, file).some(isFluxKustomization)) return NONE;
  return db.get(fluxObjectsIn, file).flatMap((flux, number): IndexEntry<DeploymentId>[] => {
    const folder = folderDeployedBy(db, flux);
    const home = folder === undefined ? undefined : db.get(kustomizationIn, folder);
    const any = { key: ANY_FLUX, item: '' };
    if (folder === undefined || !changesAnything(flux)) return home === undefined ? [any] : [any, { key: deploymentsKey(home), item: home }];
    const id = `${home ?? file}\n${file}\n${number}`;
    return [any, { key: deploymentsKey(home ?? file), item: id }, ...usesOf(db, id)];
  });
});

function usesOf(db: Database, id: DeploymentId): IndexEntry<DeploymentId>[] {
  const plan = db.get(planOfDeployment, id);
  return plan ? filesOf(db, plan).map((key) => ({ key, item: id })) : [];
}

export function homeOf(id: DeploymentId): string {
  return id.split('\n', 1)[0]!;
}

export const planOfDeployment = defineQuery('plan of a deployment', (db, id: DeploymentId): Plan | undefined => {
  const [home = '', file, number] = id.split('\n');
  if (file === undefined) return db.get(planOf, home);
  const flux = db.get(fluxObjectsIn, file)[Number(number)];
  const folder = flux && folderDeployedBy(db, flux);
  return flux && folder !== undefined ? fluxPlan(db, flux, folder) : undefined;
});

/** What messages call it, such as `overlays/prod`. */
export const nameOfDeployment = defineQuery('name of a deployment', (db, id: DeploymentId): string => {
  const [home = '', fluxFile] = id.split('\n');
  const shown = (path: string) => relativePath(rootOf(db, home), path);
  const folder = shown(db.get(planOfDeployment, id)?.folder ?? folderOf(home)) || shown(home);
  return fluxFile === undefined || deploymentsAt(db, home).length === 1 ? folder : `${folder} via ${shown(fluxFile)}`;
});

export function isUsed(db: Database, file: string): boolean {
  return db.lookUp(users, file).length > 0;
}

export function usesFlux(db: Database): boolean {
  return db.lookUp(users, ANY_FLUX).length > 0;
}

/** The builds whose objects are judged on behalf of a file. A base has none, unless Flux also deploys it. */
export function deploymentsAt(db: Database, file: string): readonly DeploymentId[] {
  return isKustomizationFile(file) || db.get(writtenResources, file).some(isFluxKustomization) ? db.get(deployments, file) : NONE;
}

const deployments = defineQuery<string, readonly DeploymentId[]>(
  'deployments at a file',
  (db, file) => {
    const byFlux = [...new Set(db.lookUp(users, deploymentsKey(file)))];
    if (byFlux.length > 0 || !isKustomizationFile(file) || !db.get(planOf, file)) return byFlux;
    const reached = db.get(reachedFrom, file);
    return db.lookUp(users, file).every((user) => reached.has(user)) ? [file] : [];
  },
  sameItems,
);

/** The deployments that a file's text ends up in. */
export function deploymentsUsing(db: Database, file: string): DeploymentId[] {
  const above = new Set([file]);
  for (const each of above) for (const user of db.lookUp(users, each)) above.add(user);
  return [...new Set([...above].flatMap((id) => (id.includes('\n') ? id : isKustomizationFile(id) ? deploymentsAt(db, id) : [])))];
}
