// Flux's Kustomization objects, which build a folder with changes of their own.
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot } from '../../project/files';
import { joinPath, relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { derive, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { writtenResources, type Resource } from '../resource';
import { kustomizationIn, locate, planOf, type Plan } from './kustomization';
import { itemsAt, textAt } from './trees';

const OVERRIDES = [['targetNamespace', 'namespace'], ['namePrefix', 'namePrefix'], ['nameSuffix', 'nameSuffix']] as const;
const ADDITIONS = ['patches', 'components', 'images', 'patchesStrategicMerge'];
const DEEPEST_FOLDER = 20;

export const fluxObjectsIn = defineQuery<string, readonly Resource[]>(
  'Flux Kustomizations',
  (db, file) => db.get(writtenResources, file).filter(isFluxKustomization),
  sameItems,
);

export function isFluxKustomization({ kind, group }: Resource): boolean {
  return kind === 'Kustomization' && group === 'kustomize.toolkit.fluxcd.io';
}

/** The folder that it deploys, if that is in this workspace. Its source names a repository by URL, which proves nothing. */
export function folderDeployedBy(db: Database, { root, file }: Resource): string | undefined {
  const path = root.at('spec', 'path')?.string?.replace(/^\.?\/+|^\.$/, '');
  const isOwnSource = textAt(root, 'spec', 'sourceRef', 'name') === 'flux-system';
  if (path === undefined || path.includes('..') || (path === '' && !isOwnSource)) return undefined;
  const outermostFirst = foldersUpToRoot(db, file).reverse();
  const tops = path.includes('/') ? outermostFirst : outermostFirst.slice(0, 1);
  return tops.map((top) => joinPath(top, path || '.')).find((folder) => db.get(folderEntries, folder));
}

export function changesAnything({ root }: Resource): boolean {
  return [...OVERRIDES.map(([field]) => field), ...ADDITIONS, 'commonMetadata'].some((field) => root.at('spec', field));
}

/** Flux edits the folder's kustomization, or writes one that lists all below the folder. */
export function fluxPlan(db: Database, flux: Resource, folder: string): Plan | undefined {
  const spec = flux.root.get('spec')!;
  const file = db.get(kustomizationIn, folder);
  const listing = () => derive({ resources: manifestsBelow(db, folder, 0).map((path) => relativePath(folder, path)) }, spec.get('path')!);
  const plan = file === undefined ? { folder, file: flux.file, root: listing(), isRough: false } : db.get(planOf, file);
  if (!plan) return undefined;
  let { root } = plan;
  const append = (name: string, items: readonly unknown[]) => (root = withField(root, name, derive([...itemsAt(root, name), ...items], spec.focus)));
  const isLeftOut = (entry: Node) => spec.get('ignoreMissingComponents')?.boolean === true && locate(db, folder, entry).is === 'missing';
  for (const [field, name] of OVERRIDES) if (spec.get(field)) root = withField(root, name, spec.get(field)!);
  for (const name of ADDITIONS) append(name, itemsAt(spec, name).filter((item) => name === 'components' ? !isLeftOut(item) : name !== 'patchesStrategicMerge'));
  append('labels', spec.select('commonMetadata.labels').map((pairs) => ({ pairs })));
  const isRough = plan.isRough || flux.isUnreadable || spec.get('patchesStrategicMerge') !== undefined || ADDITIONS.some((name) => spec.get(name)?.isUnknown);
  return { ...plan, root, isRough };
}

function manifestsBelow(db: Database, folder: string, depth: number): string[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
    const path = joinPath(folder, name);
    if (!isFolder) return /\.ya?ml$/.test(name) && db.get(writtenResources, path).length > 0 ? path : [];
    if (name.startsWith('.') || name === 'node_modules' || depth >= DEEPEST_FOLDER) return [];
    return db.get(kustomizationIn, path) === undefined ? manifestsBelow(db, path, depth + 1) : path;
  });
}
