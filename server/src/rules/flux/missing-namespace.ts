import { isNamespacedKind } from '../../deploy/namespaces';
import { crdsOf } from '../../deploy/schemas/sources';
import { unitsOfCluster } from '../../deploy/units/deployments';
import { parentOf } from '../../deploy/units/ids';
import type { Resource } from '../../kubernetes/resource';
import { configMap, fluxKustomization } from '../deploy/examples';
import { objectsDeployedBy, objectsOf } from '../deploy/units';
import { resourceRule, type ResourceContext } from '../rule';

export const missingNamespace = resourceRule({
  id: 'flux/missing-namespace',
  severity: 'error',
  summary: 'Flux is to apply a namespaced object that has no namespace.',
  why: `Unlike kubectl, Flux has no default namespace, and the whole Kustomization fails. Set \`metadata.namespace\`, \`namespace\` in the kustomization, or \`targetNamespace\`.
If nothing that the root deploys names a namespace, whatever applies the root may hand one down, and this is only a note.`,
  prevents: ['namespace not specified'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization('web', 'path: ./apps/web'),
      'apps/web/settings.yaml': `${configMap('name: web, namespace: default')}---\n${configMap('name: «extra»')}`,
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    const { db, resource, scope, report } = context;
    for (const object of objectsDeployedBy(context)) {
      if (object.root.at('metadata', 'namespace')?.text || !isNamespaced(object, context)) continue;
      const namesAny = unitsOfCluster(db, scope.clusterId!).some(
        (unit) =>
          parentOf(unit) !== undefined &&
          objectsOf(db, unit).some(({ namespace, kind }) => namespace !== undefined || kind === 'Namespace'),
      );
      report(object.location, `${object.label} has no namespace, and Flux has no default (namespace not specified).`, {
        severity: namesAny ? undefined : 'info',
        related: [{ at: resource.location, message: 'The Kustomization that deploys it has no "targetNamespace"' }],
      });
    }
  },
});

function isNamespaced(object: Resource, { db, scope }: ResourceContext): boolean {
  const known = isNamespacedKind(object);
  if (known !== undefined) return known;
  const resources = crdsOf(db, object, scope);
  return resources.length > 0 && resources.every(({ root }) => root.at('spec', 'scope')?.string === 'Namespaced');
}
