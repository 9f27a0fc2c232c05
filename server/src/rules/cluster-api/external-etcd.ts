import type { Resource } from '../../kubernetes/resource';
import type { Match } from '../../kubernetes/scope';
import { secretField } from '../../kubernetes/secret-fields';
import { isSignedBy } from '../../pki/signature';
import { certificatesIn } from '../../pki/value';
import { listed, quote } from '../../text/wording';
import type { ResourceContext } from '../rule';
import { CLUSTER } from './examples';
import { clusterApiRule, etcdOf, GROUP, kubeadmSpecOf } from './objects';
import { findSupplied, type Purpose } from './secrets';

const NEEDED: readonly Purpose[] = ['etcd', 'apiserver-etcd-client'];
const OPTIONAL: readonly Purpose[] = ['ca', 'proxy', 'sa'];

export const externalEtcd = clusterApiRule({
  id: 'cluster-api/external-etcd',
  severity: 'error',
  summary: 'A control plane with an external etcd lacks the Secrets `<cluster>-etcd` and `<cluster>-apiserver-etcd-client`.',
  why: 'Cluster API generates every other Secret, but these two must exist beforehand in the Cluster\'s namespace. etcd\'s CA belongs in `-etcd`, '
    + 'with no key; stored as `-ca`, it becomes the CA of Kubernetes itself. When the files hold none of a cluster\'s Secrets, this is only a note.',
  prevents: ['external certificate not found'],
  needsIndex: true,
  kinds: ['KubeadmControlPlane'],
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
  check(context) {
    const { resource, scope, report } = context;
    const cluster = etcdOf(resource) === 'external' ? clusterOf(context) : undefined;
    // An etcd provider makes both Secrets itself.
    if (cluster?.name === undefined || cluster.root.at('spec', 'managedExternalEtcdRef')) return;
    const { name } = cluster;
    const exists = ({ isUnknown, resources }: Match) => isUnknown || resources.length > 0;
    const missing = NEEDED.filter((purpose) => !exists(findSupplied(context, name, purpose)));
    if (missing.length === 0) return;

    const names = missing.map((purpose) => `${name}-${purpose}`);
    const strays = names.flatMap((other) => {
      const { resources, isDistant } = scope.find({ kind: 'Secret', group: '', name: other });
      return isDistant ? [] : resources;
    });
    const misfiled = missing.includes('etcd') ? misfiledAuthority(name, context) : undefined;
    const isCertain = missing.every((purpose) => findSupplied(context, name, purpose).isAbsent);
    const keepsSecretsInView = isCertain || strays.length > 0 || [...NEEDED, ...OPTIONAL].some((purpose) => exists(findSupplied(context, name, purpose)));
    const absence = `${names.length === 1 ? 'that Secret is' : 'these Secrets are'} not ${isCertain ? 'in the cluster' : 'in view'}`;
    const notes = [
      `With an external etcd, ${listed(names.map(quote))} must exist before the first machine is made (external certificate not found), but ${absence}.`,
      ...strays.map((stray) => `${stray.label} is in another namespace than the Cluster.`),
      ...(misfiled ? [`The CA of etcd seems to be stored as ${quote(`${name}-ca`)}, which makes it the Kubernetes CA; `
        + `rename that Secret to ${quote(`${name}-etcd`)}.`] : []),
    ];
    report(kubeadmSpecOf(resource)!.at('clusterConfiguration', 'etcd', 'external')!, notes.join(' '), {
      severity: isCertain && scope.isLive ? 'error' : keepsSecretsInView ? 'warning' : 'info',
      related: [...strays, ...(misfiled ? [misfiled] : [])].map((secret) => ({ at: secret.location, message: secret.label })),
    });
  },
});

function clusterOf({ resource, scope }: ResourceContext): Resource | undefined {
  const controls = ({ root, group, namespace = resource.namespace }: Resource) =>
    group === GROUP && namespace === (resource.namespace ?? namespace) && root.at('spec', 'controlPlaneRef', 'name')?.string === resource.name;
  return resource.name === undefined ? undefined : scope.ofKind('Cluster', controls).resources[0];
}

/** `<cluster>-ca`, if its name or the client certificate that it signed shows it to be etcd's. */
function misfiledAuthority(clusterName: string, context: ResourceContext): Resource | undefined {
  const firstCertificate = (secret: Resource | undefined) => secret && certificatesIn(secretField(secret, 'tls.crt'))[0];
  const [secret] = findSupplied(context, clusterName, 'ca').resources;
  const [authority, client] = [firstCertificate(secret), firstCertificate(findSupplied(context, clusterName, 'apiserver-etcd-client').resources[0])];
  return authority && (/etcd/i.test(authority.subject) || (client && isSignedBy(client, authority))) ? secret : undefined;
}
