// The Flux Operator's FluxInstance, whose `sync` stands for the objects that `flux bootstrap` would commit.
import { Resource } from '../../kubernetes/resource';
import { defineQuery } from '../../project/query';
import { derive } from '../../text/derive';
import { isHelmRelease } from '../deployers';
import { BOOTSTRAP_SOURCE } from '../sources/locate';

export function syncOfInstance(resource: Resource) {
  if (resource.kind !== 'FluxInstance' && !isHelmRelease(resource)) return undefined;
  const spec = resource.root.get('spec');
  const sync = isHelmRelease(resource) ? spec?.at('values', 'instance', 'sync') : spec?.get('sync');
  return sync?.get('url') && sync.get('path') ? sync : undefined;
}

/** The Flux Kustomization that the operator makes for an instance, be that written out or in the values of its chart. */
export const kustomizationOfInstance = defineQuery('Kustomization of a FluxInstance', (_db, instance: Resource) => {
  const sync = syncOfInstance(instance)!;
  const { namespace = BOOTSTRAP_SOURCE } = instance;
  const name = sync.get('name') ?? namespace;
  const object = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace },
    spec: { path: sync.get('path'), sourceRef: { kind: sync.get('kind') ?? 'GitRepository', name } },
  };
  return new Resource(derive(object, sync.focus));
});
