// When an object may lack a required field and still be right.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { folderOf, joinPath } from '../../project/paths';
import { defineIndex } from '../../project/query';
import { kubernetesDocuments } from '../classify';
import type { Resource } from '../resource';

/** It is applied on top of a stored object, as a patch is: by its annotations, or as OpenShift makes the object itself. */
export function mayAmendStoredObject(resource: Resource): boolean {
  const { group = '', name = '', namespace = '' } = resource;
  return (
    /ServerSideApply=true/.test(resource.annotation('argocd.argoproj.io/sync-options')?.text ?? '') ||
    /^merge$/i.test(resource.annotation('kustomize.toolkit.fluxcd.io/ssa')?.text ?? '') ||
    (group.endsWith('.openshift.io') && /^(cluster|default|version)$/.test(name)) ||
    (namespace.startsWith('openshift-') && group !== 'operators.coreos.com')
  );
}

/** The repository gives this field to all objects of the kind, so one that is not deployed yet will get it too. */
export function isPatchedIn(db: Database, { kind = '' }: Resource, field: string): boolean {
  return db.lookUp(patchesByKind, kind).some((text) => text.includes(field));
}

const patchesByKind = defineIndex('patches for every object of a kind', (db, path) =>
  kubernetesDocuments(db, path)
    .flatMap(({ root }) => (root ? [...root.select('patches[]'), ...root.select('spec.patches[]')] : []))
    .flatMap((patch) => {
      const [kind, file] = [patch.at('target', 'kind')?.string, patch.get('path')?.string];
      if (kind === undefined || patch.at('target', 'name')) return [];
      return { key: kind, item: (file ? textOf(db, joinPath(folderOf(path), file)) : patch.get('patch')?.text) ?? '' };
    }),
);
