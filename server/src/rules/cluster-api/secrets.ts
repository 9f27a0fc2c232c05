// The Secrets that Cluster API finds by name alone, in the Cluster's namespace.
import type { Resource } from '../../kubernetes/resource';
import type { Match } from '../../kubernetes/scope/scope';
import { resourceRule, type ResourceContext, type ResourceRule, type RuleInfo } from '../rule';
import { clusterLabelOf, controlPlanesOf, etcdOf, findCluster, GROUP, plainConfigsOf } from './objects';

export const PURPOSES = ['ca', 'etcd', 'apiserver-etcd-client', 'proxy', 'sa', 'kubeconfig'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** Where to look for a cluster's Secrets: beside the judged object. */
export interface ClusterContext extends Pick<ResourceContext, 'resource' | 'scope' | 'report'> {
  readonly clusterName: string;
}

/** The judged object is one of them. */
export interface SecretContext extends ClusterContext, Pick<ResourceContext, 'db'> {
  readonly purpose: Purpose;
  /** Undefined when only the Secret's own label or type says that it belongs to a cluster. */
  readonly cluster: Resource | undefined;
  /** Something out of view could excuse a fault. */
  readonly uncertain: boolean;
}

const SUPPLIED_NAME = new RegExp(`^(.+)-(${PURPOSES.join('|')})$`);

export function suppliedSecretRule(rule: RuleInfo & { check(context: SecretContext): void }): ResourceRule {
  return resourceRule({
    ...rule,
    kinds: ['Secret'],
    check(context) {
      const supplied = context.once(suppliedSecret);
      if (supplied) rule.check(supplied);
    },
  });
}

function suppliedSecret(context: ResourceContext): SecretContext | undefined {
  const { db, resource, scope, report } = context;
  const [, clusterName, purpose] = (SUPPLIED_NAME.exec(resource.name ?? '') ?? []) as [string?, string?, Purpose?];
  if (!clusterName || !purpose || resource.group !== '' || resource.isEncrypted) return undefined;
  const { resources, isDistant } = findCluster(scope, clusterName, resource.namespace);
  const [cluster] = resources;
  const label = clusterLabelOf(resource);
  // `shop-etcd-ca` with the label `shop` is no Secret of a cluster `shop-etcd`.
  if (!cluster && label !== undefined && clusterName.startsWith(`${label}-`)) return undefined;
  // Far off, only a namespace in common ties an unmarked Secret to a Cluster.
  const isTied = cluster && (!isDistant || (cluster.namespace !== undefined && resource.namespace !== undefined));
  if (!isTied && label !== clusterName && resource.root.get('type')?.string !== `${GROUP}/secret`) return undefined;
  return { db, resource, scope, report, clusterName, purpose, cluster, uncertain: !cluster || isDistant };
}

export function findSupplied(context: ClusterContext, purpose: Purpose, namespace = context.resource.namespace): Match {
  return context.scope.find({ kind: 'Secret', group: '', name: `${context.clusterName}-${purpose}`, namespace });
}

/** Other control plane providers have contracts of their own for all but the kubeconfig. */
export function mayUseKubeadm(cluster: Resource | undefined): boolean {
  return (cluster?.root.at('spec', 'controlPlaneRef', 'kind')?.text ?? 'KubeadmControlPlane') === 'KubeadmControlPlane';
}

export function hasStackedEtcd({ cluster, scope }: SecretContext): boolean {
  const configurations = cluster ? [...controlPlanesOf(cluster, scope), ...plainConfigsOf(cluster, scope)] : [];
  return configurations.length > 0 && configurations.every((each) => etcdOf(each) === 'stacked');
}
