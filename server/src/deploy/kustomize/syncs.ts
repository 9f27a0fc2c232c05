// What Flux and Argo CD objects ask for: a folder, built with changes of their own.
import type { Database } from '../../project/database';
import { folderEntries } from '../../project/files';
import { joinPath, relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { derive, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { argoSyncs, isArgoApplication } from '../argo/syncs';
import { fluxSyncs, isFluxKustomization } from '../flux/syncs';
import { kustomizationIn, planOf, type Plan } from './kustomization';
import { itemsAt } from './trees';

const DEEPEST_FOLDER = 20;

export interface Sync {
  /** A folder of this workspace. The object names its repository by URL, which proves nothing, so the path decides. */
  readonly folder: string;
  /** Where the path and the changes are written. */
  readonly source: Node;
  /** Fields of a kustomization. A list is appended to the folder's own; any other value takes the place of its namesake. */
  readonly changes: Readonly<Record<string, Node | readonly unknown[] | undefined>>;
  /** It also makes changes that we cannot follow. */
  readonly isRough: boolean;
  /** The folder may be that of another repository or revision. */
  readonly isPresumed: boolean;
}

export function isDeployer(resource: Resource): boolean {
  return isFluxKustomization(resource) || isArgoApplication(resource);
}

export const deployersIn = defineQuery<string, readonly Resource[]>(
  'Flux and Argo CD objects',
  (db, file) => db.get(writtenResources, file).filter(isDeployer),
  sameItems,
);

export function syncsIn(db: Database, file: string): Sync[] {
  return db
    .get(deployersIn, file)
    .flatMap((deployer) => (isFluxKustomization(deployer) ? fluxSyncs(db, deployer) : argoSyncs(db, deployer)));
}

export function changesAnything({ changes, isRough }: Sync): boolean {
  return (
    isRough ||
    Object.values(changes).some((change) => (Array.isArray(change) ? change.length > 0 : change !== undefined))
  );
}

/** The folder's kustomization as the controller edits it. Where there is none, Flux writes one that lists all below the folder. */
export function planOfSync(db: Database, sync: Sync): Plan | undefined {
  const { folder, source, changes } = sync;
  const file = db.get(kustomizationIn, folder);
  const plan = file === undefined ? listingPlan(db, sync) : db.get(planOf, file);
  if (!plan) return undefined;
  let { root } = plan;
  for (const [name, change] of Object.entries(changes)) {
    const value = Array.isArray(change) ? [...itemsAt(root, name), ...change] : change;
    if (value) root = withField(root, name, derive(value, source.focus));
  }
  return { ...plan, root, isRough: plan.isRough || sync.isRough, isPresumed: sync.isPresumed };
}

function listingPlan(db: Database, { folder, source }: Sync): Plan {
  const resources = manifestsBelow(db, folder, 0).map((path) => relativePath(folder, path));
  return { folder, file: source.source.file, root: derive({ resources }, source.get('path')!), isRough: false };
}

function manifestsBelow(db: Database, folder: string, depth: number): string[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
    const path = joinPath(folder, name);
    if (!isFolder) return /\.ya?ml$/.test(name) && db.get(writtenResources, path).length > 0 ? path : [];
    if (name.startsWith('.') || name === 'node_modules' || depth >= DEEPEST_FOLDER) return [];
    return db.get(kustomizationIn, path) === undefined ? manifestsBelow(db, path, depth + 1) : path;
  });
}
