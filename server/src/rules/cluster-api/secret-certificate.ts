import { secretField } from '../../kubernetes/secret-fields';
import type { Certificate } from '../../pki/certificate';
import { describeFailure, isFailure } from '../../pki/verdict';
import { certificatesIn, pemIn, type Pem } from '../../pki/value';
import { allowsUsage, maySign, verify } from '../../pki/verify';
import type { Node } from '../../text/tree';
import { resourceRule, type ResourceContext } from '../rule';
import { CLUSTER } from './examples';
import { etcdOfCluster, findSupplied, mayUseKubeadm, suppliedSecret, type SuppliedSecret } from './secrets';

const ROLES = { ca: 'the Kubernetes CA', etcd: 'the CA of etcd', proxy: 'the CA of the front proxy' };

export const secretCertificate = resourceRule({
  id: 'cluster-api/secret-certificate',
  severity: 'error',
  summary: 'A Secret that is supplied to a Cluster holds the wrong sort of certificate, or one from the wrong CA.',
  why: '`-ca`, `-etcd` and `-proxy` hold CAs, `-sa` holds a key pair, and `-apiserver-etcd-client` holds a client certificate that etcd trusts. '
    + 'Cluster API copies them to the first machine unchecked, where kubeadm or the API server fails.',
  prevents: ['is not a certificate authority', 'certificate signed by unknown authority', 'tls: bad certificate'],
  needsIndex: true,
  kinds: ['Secret'],
  example: {
    certificates: { ca: { subject: 'CN=kubernetes', ca: true }, server: { subject: 'CN=kube-apiserver', issuer: 'ca' } },
    files: {
      'cluster.yaml': CLUSTER,
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-ca
          labels:
            cluster.x-k8s.io/cluster-name: shop
        data:
          «tls.crt»: <<b64 server.crt>>
          tls.key: \${CA_KEY}`,
    },
  },
  check(context) {
    const supplied = context.once(suppliedSecret);
    if (!supplied || supplied.purpose === 'kubeconfig' || !mayUseKubeadm(supplied.cluster)) return;
    const field = secretField(context.resource, 'tls.crt');
    const pem = pemIn(field);
    if (!field || !pem) return;
    const { purpose, uncertain } = supplied;
    const [first] = pem.certificates;
    if (purpose === 'sa') return checkAccountKeys(field.node, pem, supplied, context);
    if (!first?.isUnderstood) return;
    if (purpose === 'apiserver-etcd-client') return checkClient(field.node, pem.certificates, supplied, context);
    // Go trusts a pinned certificate, and with an external etcd nothing is signed with this one.
    const isOnlyTrusted = purpose === 'etcd' && etcdOfCluster(supplied.cluster, context) !== 'stacked';
    if (maySign(first) || (isOnlyTrusted && pem.certificates.some(maySign))) return;
    context.report(field.node.key, `${context.resource.label} is ${ROLES[purpose]}, but its ${first.label}, issued by ${first.issuerLabel}, is not a certificate authority.`, {
      uncertain: uncertain || isOnlyTrusted,
    });
  },
});

/** The API server takes a certificate for its public key too. */
function checkAccountKeys(node: Node, pem: Pem, { uncertain }: SuppliedSecret, { resource, report }: ResourceContext): void {
  const own = pemIn(secretField(resource, 'tls.key'))?.key;
  const publicKeys = pem.blocks.filter(({ label }) => label === 'PUBLIC KEY');
  if (!own || publicKeys.length === 0 || publicKeys.length < pem.blocks.length) return;
  const wanted = own.export({ type: 'spki', format: 'der' });
  if (publicKeys.some(({ bytes }) => bytes.equals(wanted))) return;
  report(node.key, `The public key in ${resource.label} does not belong to its tls.key, so the API server refuses every service account token (invalid bearer token).`, { uncertain });
}

function checkClient(node: Node, chain: readonly Certificate[], { clusterName, uncertain }: SuppliedSecret, context: ResourceContext): void {
  const client = chain[0]!;
  if (!allowsUsage(client, 'clientAuth')) {
    context.report(node.key, `The API server is etcd's client, but ${client.label} lacks the usage clientAuth (certificate specifies an incompatible key usage).`, { uncertain });
    return;
  }
  const { resources } = findSupplied(context, clusterName, 'etcd');
  const bundles = resources.map((secret) => certificatesIn(secretField(secret, 'tls.crt')));
  const [failure, ...others] = bundles.map((bundle) => (bundle.length === 0 ? undefined : verify(chain, bundle)));
  if (!failure || !isFailure(failure) || others.some((verdict) => !verdict || !isFailure(verdict))) return;
  // etcd may trust another CA for its clients than the one that signs its servers.
  context.report(node.key, `As a rule etcd trusts only clients of its own CA, but ${describeFailure(failure, `${clusterName}-etcd`)}.`, {
    uncertain: true,
    related: [{ at: resources[0]!.location, message: 'The CA of etcd' }],
  });
}
