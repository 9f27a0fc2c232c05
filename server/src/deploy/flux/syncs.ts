// Flux's Kustomization objects.
import type { Database } from '../../project/database';
import { builtInKindsNamed } from '../../schema/pack';
import type { Node } from '../../text/tree';
import type { Resource } from '../../kubernetes/resource';
import { inlineDocuments } from '../kustomize/patches';
import { componentsOf, folderAt } from '../kustomize/sync-paths';
import type { Sync } from '../kustomize/syncs';
import { itemsAt, textAt } from '../kustomize/trees';

export function isFluxKustomization({ kind, group }: Resource): boolean {
  return kind === 'Kustomization' && group === 'kustomize.toolkit.fluxcd.io';
}

/** None if its folder is not in this workspace. */
export function fluxSyncs(db: Database, { root, isUnreadable }: Resource): Sync[] {
  const spec = root.get('spec');
  const folder = folderAt(db, spec?.get('path'), textAt(spec, 'sourceRef', 'name') === 'flux-system');
  if (!spec || folder === undefined) return [];
  const changes = {
    namespace: spec.get('targetNamespace'),
    namePrefix: spec.get('namePrefix'),
    nameSuffix: spec.get('nameSuffix'),
    patches: itemsAt(spec, 'patches'),
    components: componentsOf(db, spec, folder),
    images: itemsAt(spec, 'images'),
    labels: spec.select('commonMetadata.labels').map((pairs) => ({ pairs })),
  };
  const isRough =
    isUnreadable ||
    spec.get('patchesStrategicMerge') !== undefined ||
    ['patches', 'components'].some((name) => spec.get(name)?.isUnknown);
  return [{ folder, source: spec, changes, isRough, isPresumed: false }];
}

/**
 * The custom kinds that get defaults from patches whose builds we cannot tell: those that one level hands to the Flux objects
 * below it, and those of a Flux object that is itself a patch or has a variable for its path.
 * `holder` is a kustomization, or the `spec` of a Flux object.
 */
export function kindsGivenDefaults(holder: Node | undefined, isPlaced: boolean): string[] {
  const patches = itemsAt(holder, 'patches');
  const handedDown = patches
    .filter((entry) => textAt(entry, 'target', 'kind') === 'Kustomization')
    .flatMap(patchesWithin);
  const kinds = [...(isPlaced ? [] : patches), ...handedDown].map((entry) => textAt(entry, 'target', 'kind'));
  return kinds.filter((kind) => kind !== '' && builtInKindsNamed(kind).length === 0);
}

function patchesWithin(entry: Node): Node[] {
  const text = entry.get('patch');
  const documents = text?.text.includes('patches') ? inlineDocuments(text) : undefined;
  const paths = ['spec.patches[]', '[].value', '[].value[]'];
  return (documents ?? []).flatMap(({ root }) => paths.flatMap((path) => root?.select(path) ?? []));
}
