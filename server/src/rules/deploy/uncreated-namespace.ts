import { deploysFiles, isApplication, isHelmRelease } from '../../deploy/deployers';
import { isNamespacedKind } from '../../deploy/namespaces';
import { membersOfCluster } from '../../deploy/scopes/build-scope';
import { deployerOf } from '../../deploy/units/builds';
import { clusterIn, deploymentsOfUnit, isTentative, unitsOfCluster } from '../../deploy/units/deployments';
import type { ClusterId } from '../../deploy/units/ids';
import { showsAllNamespaces } from '../../deploy/units/unknowns';
import type { Resource } from '../../kubernetes/resource';
import { kindKey } from '../../kubernetes/scope/keys';
import { isMissing } from '../../kubernetes/scope/scope';
import { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { didYouMean, quote } from '../../text/wording';
import { isTypoOf } from '../reference/likeness';
import { resourceRule } from '../rule';
import { configMap, fluxKustomization } from './examples';
import { objectsOf, unitsOf } from './units';

/** Those of Kubernetes, of distributions and of the deployers themselves. */
const ALWAYS_THERE = /^(default|kube-.*|openshift(-.*)?|flux-system|argocd|(gke|gmp|cattle|calico|tigera)-.*)$/;

export const uncreatedNamespace = resourceRule({
  id: 'deploy/uncreated-namespace',
  severity: 'warning',
  summary: 'Objects are deployed to a namespace that nothing creates.',
  why: `Flux creates no namespace, and Argo CD only its destination, with \`CreateNamespace=true\`. Add a Namespace to this unit or to one that comes before it.
It is reported where the root creates its other namespaces, and either nothing out of view could create this one, only one unit goes there, or the name narrowly misses another.`,
  prevents: ['namespaces "…" not found'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization('web', 'path: ./apps/web', 'targetNamespace: «web»'),
      'cluster/namespace.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n',
      'apps/web/settings.yaml': configMap('name: web'),
    },
  },
  kinds: ['Kustomization', 'Application', 'ApplicationSet'],
  when: ({ resource }) => deploysFiles(resource),
  check(context) {
    const { db, scope, resource, report } = context;
    const cluster = scope.clusterId;
    if (cluster === undefined) return;
    for (const unit of unitsOf(context)) {
      const created = db.get(createdNamespaces, cluster);
      if (created.length === 0 || isTentative(db, unit)) continue;
      if (deploymentsOfUnit(db, unit).some((id) => clusterIn(id) !== cluster)) continue;
      const deployer = db.get(deployerOf, unit)!;
      for (const [name, at] of namespacesUsedBy(deployer, objectsOf(db, unit))) {
        if (ALWAYS_THERE.test(name) || name === resource.namespace || created.includes(name)) continue;
        if (!isMissing(scope.find({ kind: 'Namespace', name }))) continue;
        const meant = created.find((other) => isTypoOf(name, other));
        const isOwn =
          at.source === deployer.root.source &&
          db.get(targetNamespaces, cluster).filter((other) => other === name).length === 1;
        const isProven = scope.provesAbsence({ kind: 'Namespace', name }) || (isOwn && showsAllNamespaces(db, cluster));
        if (meant === undefined && !isProven) continue;
        const remedy = isApplication(deployer) ? ' Add a Namespace, or the sync option "CreateNamespace=true".' : '';
        const advice = didYouMean(meant) || remedy;
        report(at, `Nothing creates the namespace ${quote(name)} (namespaces not found).${advice}`);
      }
    }
  },
});

/** Each with the first place that names it. */
function namespacesUsedBy(deployer: Resource, objects: readonly Resource[]): Map<string, Node> {
  const destination = deployer.root.at('spec', 'destination', 'namespace');
  const used = new Map<string, Node>();
  for (const object of objects) {
    const { namespace, root } = object;
    if (namespace === undefined || used.has(namespace) || !isNamespacedKind(object)) continue;
    used.set(namespace, destination?.string === namespace ? destination : root.at('metadata', 'namespace')!);
  }
  return used;
}

/** Once for each unit. One that several units go to has evidently been made by hand. */
const targetNamespaces = defineQuery<ClusterId, readonly string[]>(
  'target namespaces of a cluster',
  (db, cluster) =>
    deployersOf(db, cluster).flatMap(
      ({ root }) => (root.at('spec', 'targetNamespace') ?? root.at('spec', 'destination', 'namespace'))?.text ?? [],
    ),
  sameItems,
);

const createdNamespaces = defineQuery<ClusterId, readonly string[]>(
  'namespaces that a cluster gets',
  (db, cluster) => {
    const objects = ['Namespace', 'Project'].flatMap((kind) => membersOfCluster(db, cluster, kindKey(kind)));
    const names = [...objects.map(({ name }) => name), ...deployersOf(db, cluster).map(namespaceCreatedBy)];
    return [...new Set(names)].filter((name) => name !== undefined);
  },
  sameItems,
);

const deployersOf = (db: Database, cluster: ClusterId) =>
  unitsOfCluster(db, cluster).flatMap((unit) => db.get(deployerOf, unit) ?? []);

function namespaceCreatedBy(deployer: Resource): string | undefined {
  const spec = deployer.root.get('spec');
  if (isHelmRelease(deployer))
    return spec?.at('install', 'createNamespace')?.boolean ? spec.get('targetNamespace')?.string : undefined;
  const creates = spec?.select('syncPolicy.syncOptions[]').some(({ text }) => /^CreateNamespace\w*=true$/i.test(text));
  return creates ? spec?.at('destination', 'namespace')?.string : undefined;
}
