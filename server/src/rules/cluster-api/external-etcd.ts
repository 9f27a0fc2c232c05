import type { Resource } from '../../kubernetes/resource';
import { isMissing, mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import { certificatesOf } from '../../kubernetes/tls/certificate-places';
import { isSignedBy } from '../../pki/signature';
import { listed, quote } from '../../text/wording';
import { CLUSTER } from './examples';
import { clusterApiRule, clusterLabelOf, clusterNameOfConfig, etcdOf, GROUP, kubeadmSpecOf } from './objects';
import { findSupplied, type ClusterContext, type Purpose } from './secrets';

const NEEDED: readonly Purpose[] = ['etcd', 'apiserver-etcd-client'];
const OPTIONAL: readonly Purpose[] = ['ca', 'proxy', 'sa'];

export const externalEtcd = clusterApiRule({
  id: 'cluster-api/external-etcd',
  severity: 'error',
  summary:
    'A control plane with an external etcd lacks the Secrets `<cluster>-etcd` and `<cluster>-apiserver-etcd-client`.',
  why:
    "Cluster API generates every other Secret, but these two must exist beforehand in the Cluster's namespace. etcd's CA belongs in `-etcd`, " +
    "with no key; stored as `-ca`, it becomes the CA of Kubernetes itself. When the files hold none of a cluster's Secrets, this is only a note.",
  prevents: ['external certificate not found'],
  kinds: ['KubeadmControlPlane', 'KubeadmConfig'],
  example: {
    certificates: { etcd: { subject: 'CN=etcd-ca', ca: true } },
    files: {
      'cluster.yaml': CLUSTER,
      'control-plane.yaml': `
        apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlane
        metadata:
          name: shop
        spec:
          version: v1.34.0
          kubeadmConfigSpec:
            clusterConfiguration:
              etcd:
                «external»:
                  endpoints: [https://etcd.example.com:2379]
        ---
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-ca
          labels:
            cluster.x-k8s.io/cluster-name: shop
        data:
          tls.crt: <<b64 etcd.crt>>
          tls.key: \${ETCD_CA_KEY}`,
    },
  },
  check({ resource, scope, report }) {
    const clusterName = etcdOf(resource) === 'external' ? clusterNameOf(resource, scope) : undefined;
    if (clusterName === undefined) return;
    const context = { resource, scope, report, clusterName };
    const missing = NEEDED.filter((purpose) => isMissing(findSupplied(context, purpose)));
    if (missing.length > 0) reportMissing(missing, context);
  },
});

function reportMissing(missing: readonly Purpose[], context: ClusterContext): void {
  const { resource, scope, report, clusterName } = context;
  const names = missing.map((purpose) => `${clusterName}-${purpose}`);
  const inAnyNamespace = names.map((name) => scope.find({ kind: 'Secret', group: '', name }));
  const misplaced = inAnyNamespace.filter(({ isDistant }) => !isDistant).flatMap(({ resources }) => resources);
  const misnamed = misnamedSecrets(context);
  const misfiled = missing.includes('etcd') ? misfiledAuthority(context) : undefined;
  const isCertain = missing.every((purpose) => findSupplied(context, purpose).is === 'absent');
  const suspects = [...misplaced, ...misnamed, ...(misfiled ? [misfiled] : [])];
  const keepsSecretsInView =
    isCertain ||
    suspects.length > 0 ||
    [...NEEDED, ...OPTIONAL].some((purpose) => !isMissing(findSupplied(context, purpose)));

  const absence = `${names.length === 1 ? 'is' : 'are'} not ${isCertain ? 'in the cluster' : 'in view'}`;
  const notes = [
    `An external etcd needs the ${names.length === 1 ? 'Secret' : 'Secrets'} ${listed(names.map(quote))}, which ${absence} (external certificate not found).`,
    ...misplaced.map(({ label }) => `${label} is in another namespace than the Cluster.`),
    ...misnamed.map(({ label }) => `${label} is not found under its name.`),
  ];
  if (misfiled) {
    const [stored, meant] = [quote(`${clusterName}-ca`), quote(`${clusterName}-etcd`)];
    notes.push(
      `The CA of etcd seems to be stored as ${stored}, which makes it the Kubernetes CA; rename that Secret to ${meant}.`,
    );
  }
  report(kubeadmSpecOf(resource)!.at('clusterConfiguration', 'etcd', 'external')!, notes.join(' '), {
    severity: keepsSecretsInView ? 'error' : 'info',
    uncertain: !(isCertain && scope.isLive),
    related: suspects.map((secret) => ({ at: secret.location, message: secret.label })),
  });
}

/** Undefined also where an etcd provider makes both Secrets itself. */
function clusterNameOf(resource: Resource, scope: Scope): string | undefined {
  if (resource.kind === 'KubeadmConfig') {
    // A control plane provider makes one for each machine, and is judged itself.
    const isOwned = resource.root.at('metadata', 'labels', `${GROUP}/control-plane-name`) !== undefined;
    return isOwned ? undefined : clusterNameOfConfig(resource, scope);
  }
  const cluster = clusterOfControlPlane(resource, scope);
  if (!cluster) return clusterLabelOf(resource);
  return cluster.root.at('spec', 'managedExternalEtcdRef') ? undefined : cluster.name;
}

function clusterOfControlPlane(resource: Resource, scope: Scope): Resource | undefined {
  const refersToIt = ({ root }: Resource) => root.at('spec', 'controlPlaneRef', 'name')?.string === resource.name;
  const controls = (cluster: Resource) =>
    cluster.group === GROUP && mayShareNamespace(cluster, resource.namespace) && refersToIt(cluster);
  return resource.name === undefined ? undefined : scope.ofKind('Cluster', controls).resources[0];
}

/** Secrets that seem to be for this cluster's etcd, under names that nothing looks up. */
function misnamedSecrets({ resource, scope, clusterName }: ClusterContext): Resource[] {
  const isForEtcd = (secret: Resource) =>
    secret.name?.includes('etcd') &&
    (secret.name.startsWith(`${clusterName}-`) || clusterLabelOf(secret) === clusterName);
  const isLookedUp = ({ name = '' }: Resource) =>
    name.endsWith('-apiserver-etcd-client') || name === `${clusterName}-etcd`;
  return scope
    .neighbours('Secret')
    .filter((secret) => mayShareNamespace(secret, resource.namespace) && isForEtcd(secret) && !isLookedUp(secret));
}

/** `<cluster>-ca`, if its name or the client certificate that it signed shows it to be etcd's. */
function misfiledAuthority(context: ClusterContext): Resource | undefined {
  const [secret] = findSupplied(context, 'ca').resources;
  const [authority] = certificatesOf(secret);
  const [client] = certificatesOf(findSupplied(context, 'apiserver-etcd-client').resources[0]);
  const isEtcds = authority && (/etcd/i.test(authority.subject) || (client && isSignedBy(client, authority)));
  return isEtcds ? secret : undefined;
}
