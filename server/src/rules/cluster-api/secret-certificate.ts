import { secretField } from '../../kubernetes/data/secret-fields';
import { isAmong, namesakeWithOtherKey, type Certificate } from '../../pki/certificate';
import { dayOf } from '../../pki/dates';
import { holdsPublicHalf } from '../../pki/pair';
import { explainFailure, isFailure } from '../../pki/verdict';
import { certificatesIn, pemField, pemIn, type Pem } from '../../pki/value';
import { allowsUsage, maySign, verify } from '../../pki/verify';
import { clock } from '../../project/files';
import type { Node } from '../../text/tree';
import { parseEmbedded } from '../../text/yaml/embedded';
import { resourceRule, type ResourceContext } from '../rule';
import { CLUSTER } from './examples';
import {
  etcdOfCluster,
  findSupplied,
  mayUseKubeadm,
  suppliedSecret,
  type Purpose,
  type SuppliedSecret,
} from './secrets';

const ROLES = { ca: 'the Kubernetes CA', etcd: 'the CA of etcd', proxy: 'the CA of the front proxy' };

export const secretCertificate = resourceRule({
  id: 'cluster-api/secret-certificate',
  severity: 'error',
  summary: 'A Secret that is supplied to a Cluster holds the wrong sort of certificate, or one from the wrong CA.',
  why:
    '`-ca`, `-etcd` and `-proxy` hold CAs, `-sa` holds a key pair, and `-apiserver-etcd-client` holds a client certificate that etcd trusts. ' +
    'Cluster API copies them to the first machine unchecked, where kubeadm or the API server fails.',
  prevents: ['is not a certificate authority', 'certificate signed by unknown authority', 'tls: bad certificate'],
  kinds: ['Secret'],
  example: {
    certificates: {
      ca: { subject: 'CN=kubernetes', ca: true },
      server: { subject: 'CN=kube-apiserver', issuer: 'ca' },
    },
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
    if (!supplied || !mayUseKubeadm(supplied.cluster)) return;
    const field = secretField(context.resource, supplied.purpose === 'kubeconfig' ? 'value' : 'tls.crt');
    const pem = pemIn(field);
    if (!field || !pem) return;
    const { purpose, uncertain } = supplied;
    if (purpose === 'kubeconfig') return checkKubeconfig(field.node, pem.text, supplied, context);
    const [first] = pem.certificates;
    if (purpose === 'sa') return checkAccountKeys(field.node, pem, supplied, context);
    if (!first?.isUnderstood) return;
    if (purpose === 'apiserver-etcd-client') return checkClient(field.node, pem.certificates, supplied, context);
    if (purpose === 'ca') checkApartFromEtcd(field.node, first, supplied, context);
    // Go trusts a pinned certificate, and with an external etcd nothing is signed with this one.
    const isOnlyTrusted = purpose === 'etcd' && etcdOfCluster(supplied.cluster, context) !== 'stacked';
    if (maySign(first) || (isOnlyTrusted && pem.certificates.some(maySign))) return;
    const fault = `its ${first.label}, issued by ${first.issuerLabel}, is not a certificate authority`;
    context.report(field.node.key, `${context.resource.label} is ${ROLES[purpose]}, but ${fault}.`, {
      uncertain: uncertain || isOnlyTrusted,
    });
  },
});

/** The API server takes a certificate for its public key too. */
function checkAccountKeys(
  node: Node,
  pem: Pem,
  { uncertain }: SuppliedSecret,
  { resource, report }: ResourceContext,
): void {
  const own = pemIn(secretField(resource, 'tls.key'));
  // certificate/key-mismatch judges a certificate.
  if (!own || pem.certificates.length > 0 || holdsPublicHalf(pem, own) !== false) return;
  const outcome = 'the API server refuses every service account token (invalid bearer token)';
  report(node.key, `The public key in ${resource.label} does not belong to its tls.key, so ${outcome}.`, { uncertain });
}

function checkClient(
  node: Node,
  chain: readonly Certificate[],
  { clusterName, uncertain }: SuppliedSecret,
  context: ResourceContext,
): void {
  const client = chain[0]!;
  if (!allowsUsage(client, 'clientAuth')) {
    const fault = `${client.label} lacks the usage clientAuth (certificate specifies an incompatible key usage)`;
    context.report(node.key, `The API server is etcd's client, but ${fault}.`, { uncertain });
    return;
  }
  // etcd may trust another CA for its clients than the one that signs its servers.
  checkIssuer(node, chain, 'As a rule etcd trusts only clients of its own CA', clusterName, 'etcd', context);
}

function checkKubeconfig(node: Node, text: string, { clusterName }: SuppliedSecret, context: ResourceContext): void {
  const documents = parseEmbedded(node, text);
  const onlyValueAt = (path: string) => {
    const values = documents.flatMap(({ root }) => root?.select(path) ?? []);
    return values.length === 1 ? certificatesIn(pemField(values[0], 'base64')) : [];
  };
  const chain = onlyValueAt('users[].user.client-certificate-data');
  const [client] = chain;
  if (client)
    checkIssuer(node, chain, 'The API server trusts clients of the Kubernetes CA', clusterName, 'ca', context);
  if (client && client.notAfter < context.db.read(clock)) {
    const fault = `The kubeconfig's client certificate ${client.label} expired on ${dayOf(client.notAfter)}`;
    context.report(node.key, `${fault}, so the controllers cannot reach the cluster (Unauthorized).`, {
      uncertain: true,
    });
  }
  checkTrustsCluster(node, onlyValueAt('clusters[].cluster.certificate-authority-data'), clusterName, context);
}

/** A CA of another name may be that of a proxy in front of the API server, so only a namesake counts. */
function checkTrustsCluster(
  node: Node,
  trusted: readonly Certificate[],
  clusterName: string,
  context: ResourceContext,
): void {
  const [secret, ...others] = findSupplied(context, clusterName, 'ca').resources;
  const [authority] = secret && others.length === 0 ? certificatesIn(secretField(secret, 'tls.crt')) : [];
  if (!secret || !authority || !namesakeWithOtherKey(trusted, authority)) return;
  const fault = `The kubeconfig's CA ${authority.label} has the right name but another key than that of ${secret.label}`;
  context.report(node.key, `${fault} (certificate signed by unknown authority).`, {
    uncertain: true,
    related: [{ at: secret.location, message: 'The CA' }],
  });
}

function checkIssuer(
  node: Node,
  chain: readonly Certificate[],
  demand: string,
  clusterName: string,
  purpose: Purpose,
  context: ResourceContext,
): void {
  const { resources } = findSupplied(context, clusterName, purpose);
  const bundles = resources.map((secret) => certificatesIn(secretField(secret, 'tls.crt')));
  const [failure, ...others] = bundles.map((bundle) => (bundle.length === 0 ? undefined : verify(chain, bundle)));
  if (!failure || !isFailure(failure) || others.some((verdict) => !verdict || !isFailure(verdict))) return;
  context.report(node.key, explainFailure(failure, `${clusterName}-${purpose}`, demand), {
    uncertain: true,
    related: [{ at: resources[0]!.location, message: 'The CA' }],
  });
}

/** One CA for both works, and may be meant if its name does not say that it is etcd's. */
function checkApartFromEtcd(
  node: Node,
  authority: Certificate,
  { clusterName }: SuppliedSecret,
  context: ResourceContext,
): void {
  const [etcd] = findSupplied(context, clusterName, 'etcd').resources;
  if (!etcd || !isAmong(certificatesIn(secretField(etcd, 'tls.crt')), authority)) return;
  context.report(
    node.key,
    `The Kubernetes CA ${authority.label} is also the CA of etcd, so every node's certificate can read and write etcd.`,
    {
      severity: /etcd/i.test(authority.subject) ? 'warning' : 'info',
      related: [{ at: etcd.location, message: 'The CA of etcd' }],
    },
  );
}
