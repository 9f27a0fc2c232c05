// Who uses a file, and from that, which kustomizations are deployed and which are only built on.
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { folderOf, relativePath } from '../../project/paths';
import { defineIndex, defineQuery, sameItems, type IndexEntry } from '../../project/query';
import { writtenResources } from '../../kubernetes/resource';
import { isFluxKustomization, kindsGivenDefaults } from '../flux/syncs';
import { filesOf, isKustomizationFile, kustomizationIn, planOf, reachedFrom, type Plan } from './kustomization';
import { changesAnything, deployersIn, isDeployer, planOfSync, syncsIn, type Sync } from './syncs';

/**
 * One outermost build: `home` for a kustomization as it stands, or `home\nfile\nnumber` as a Flux or Argo CD object changes it.
 * `home` is the kustomization's file, or the Flux object's if the folder has none.
 */
export type DeploymentId = string;

const ANY_FLUX = 'flux';
const GIVEN_DEFAULTS = 'kinds given defaults';
const NONE: readonly never[] = [];
const deploymentsKey = (home: string) => `deployments of ${home}`;
const usedFilesKey = (folder: string) => `used in ${folder}`;

/** By file, the builds that name it. The keys above hold the rest of what kustomizations and their deployers tell. */
const users = defineIndex<string>('users of a file', (db, file) => {
  const plan = isKustomizationFile(file) ? db.get(planOf, file) : undefined;
  if (plan) return [...usesOf(db, file), ...filedUnder(GIVEN_DEFAULTS, kindsGivenDefaults(plan.root, true))];
  if (!db.get(writtenResources, file).some(isDeployer)) return NONE;
  const fluxSpecs = db
    .get(deployersIn, file)
    .filter(isFluxKustomization)
    .map(({ root }) => root.get('spec'));
  return [
    ...filedUnder(ANY_FLUX, fluxSpecs.length > 0 ? [file] : []),
    ...filedUnder(
      GIVEN_DEFAULTS,
      fluxSpecs.flatMap((spec) => kindsGivenDefaults(spec, spec?.get('path')?.string !== undefined)),
    ),
    ...syncsIn(db, file).flatMap((sync, number) => entriesOfSync(db, sync, file, number)),
  ];
});

function entriesOfSync(db: Database, sync: Sync, file: string, number: number): IndexEntry<string>[] {
  const home = db.get(kustomizationIn, sync.folder);
  if (!changesAnything(sync)) return home === undefined ? [] : filedUnder(deploymentsKey(home), [home]);
  const id = `${home ?? file}\n${file}\n${number}`;
  return [...filedUnder(deploymentsKey(home ?? file), [id]), ...usesOf(db, id)];
}

function usesOf(db: Database, id: DeploymentId): IndexEntry<string>[] {
  const plan = db.get(planOfDeployment, id);
  return plan
    ? filesOf(db, plan).flatMap((file) => [
        { key: file, item: id },
        { key: usedFilesKey(folderOf(file)), item: file },
      ])
    : [];
}

function filedUnder(key: string, items: readonly string[]): IndexEntry<string>[] {
  return items.map((item) => ({ key, item }));
}

export function homeOf(id: DeploymentId): string {
  return id.split('\n', 1)[0]!;
}

export const planOfDeployment = defineQuery('plan of a deployment', (db, id: DeploymentId): Plan | undefined => {
  const [home = '', file, number] = id.split('\n');
  if (file === undefined) return db.get(planOf, home);
  const sync = syncsIn(db, file)[Number(number)];
  return sync && planOfSync(db, sync);
});

/** What messages call it, such as `overlays/prod`. */
export const nameOfDeployment = defineQuery('name of a deployment', (db, id: DeploymentId): string => {
  const [home = '', deployer] = id.split('\n');
  const shown = (path: string) => relativePath(rootOf(db, home), path);
  const folder = shown(db.get(planOfDeployment, id)?.folder ?? folderOf(home)) || shown(home);
  return deployer === undefined || deploymentsAt(db, home).length === 1 ? folder : `${folder} via ${shown(deployer)}`;
});

export function isUsed(db: Database, file: string): boolean {
  return db.lookUp(users, file).length > 0;
}

export function usedFilesIn(db: Database, folder: string): readonly string[] {
  return db.lookUp(users, usedFilesKey(folder));
}

/** The kinds that Flux patches in builds that we cannot tell. */
export const kindsWithUnseenDefaults = defineQuery<string, readonly string[]>(
  'kinds with unseen defaults',
  (db) => [...new Set(db.lookUp(users, GIVEN_DEFAULTS))].sort(),
  sameItems,
);

export function usesFlux(db: Database): boolean {
  return db.lookUp(users, ANY_FLUX).length > 0;
}

/** The builds whose objects are judged on behalf of a file. A base has none, unless Flux or Argo CD also deploys it. */
export function deploymentsAt(db: Database, file: string): readonly DeploymentId[] {
  return isKustomizationFile(file) || db.get(writtenResources, file).some(isFluxKustomization)
    ? db.get(deployments, file)
    : NONE;
}

const deployments = defineQuery<string, readonly DeploymentId[]>(
  'deployments at a file',
  (db, file) => {
    const synced = [...new Set(db.lookUp(users, deploymentsKey(file)))];
    if (synced.length > 0 || !isKustomizationFile(file) || !db.get(planOf, file)) return synced;
    const reached = db.get(reachedFrom, file);
    return db.lookUp(users, file).every((user) => reached.has(user)) ? [file] : [];
  },
  sameItems,
);

/** The deployments that a file's text ends up in. */
export function deploymentsUsing(db: Database, file: string): DeploymentId[] {
  const above = new Set([file]);
  for (const each of above) for (const user of db.lookUp(users, each)) above.add(user);
  return [
    ...new Set(
      [...above].flatMap((id) => (id.includes('\n') ? id : isKustomizationFile(id) ? deploymentsAt(db, id) : [])),
    ),
  ];
}
