// The Secrets that Cluster API finds by name alone, in the Cluster's namespace.
import type { Resource } from '../../kubernetes/resource';
import type { Match } from '../../kubernetes/scope/scope';
import type { ResourceContext } from '../rule';
import { CLUSTER_NAME_LABEL, controlPlanesOf, etcdOf, GROUP, plainConfigsOf } from './objects';

export const PURPOSES = ['ca', 'etcd', 'apiserver-etcd-client', 'proxy', 'sa', 'kubeconfig'] as const;
export type Purpose = (typeof PURPOSES)[number];

export interface SuppliedSecret {
  readonly clusterName: string;
  readonly purpose: Purpose;
  /** Undefined when only the Secret's own label or type says that it belongs to a cluster. */
  readonly cluster: Resource | undefined;
  /** Something out of view could excuse a fault. */
  readonly uncertain: boolean;
}

const SUPPLIED_NAME = /^(.+)-(ca|etcd|apiserver-etcd-client|proxy|sa|kubeconfig)$/;

/** What the judged Secret is to a cluster, if anything. */
export function suppliedSecret({ resource, scope }: ResourceContext): SuppliedSecret | undefined {
  const [, clusterName, purpose] = (SUPPLIED_NAME.exec(resource.name ?? '') ?? []) as [string?, string?, Purpose?];
  if (!clusterName || !purpose || resource.group !== '' || resource.isEncrypted) return undefined;
  const {
    resources: [cluster],
    isDistant,
  } = scope.find({ kind: 'Cluster', group: GROUP, name: clusterName, namespace: resource.namespace });
  const label = resource.root.at('metadata', 'labels', CLUSTER_NAME_LABEL)?.string;
  const claimsIt = label === clusterName;
  // `shop-etcd-ca` with the label `shop` is no Secret of a cluster `shop-etcd`.
  if (!cluster && label !== undefined && clusterName.startsWith(`${label}-`)) return undefined;
  // Far off, only a namespace in common ties an unmarked Secret to a Cluster.
  const isTied =
    cluster !== undefined && (!isDistant || (cluster.namespace !== undefined && resource.namespace !== undefined));
  if (!isTied && !claimsIt && resource.root.get('type')?.string !== `${GROUP}/secret`) return undefined;
  return { clusterName, purpose, cluster, uncertain: !cluster || isDistant };
}

export function findSupplied({ resource, scope }: ResourceContext, clusterName: string, purpose: Purpose): Match {
  return scope.find({ kind: 'Secret', group: '', name: `${clusterName}-${purpose}`, namespace: resource.namespace });
}

/** Other control plane providers have contracts of their own for all but the kubeconfig. */
export function mayUseKubeadm(cluster: Resource | undefined): boolean {
  return (cluster?.root.at('spec', 'controlPlaneRef', 'kind')?.text ?? 'KubeadmControlPlane') === 'KubeadmControlPlane';
}

export function etcdOfCluster(cluster: Resource | undefined, { scope }: ResourceContext): ReturnType<typeof etcdOf> {
  const kinds = new Set(cluster && [...controlPlanesOf(cluster, scope), ...plainConfigsOf(cluster, scope)].map(etcdOf));
  return kinds.size === 1 ? [...kinds][0] : undefined;
}
