import { secretField } from '../../kubernetes/data/secret-fields';
import { certificatesOf } from '../../kubernetes/tls/certificate-places';
import { isAmong, namesakeWithOtherKey, type Certificate } from '../../pki/certificate';
import { dayOf } from '../../pki/dates';
import { holdsPublicHalf } from '../../pki/pair';
import { explainFailure } from '../../pki/verdict';
import { certificatesIn, pemField, pemIn, type Pem } from '../../pki/value';
import { allowsUsage, failureAgainst, maySign } from '../../pki/verify';
import { clock } from '../../project/files';
import type { Node } from '../../text/tree';
import { parseEmbedded } from '../../text/yaml/embedded';
import { CLUSTER } from './examples';
import {
  findSupplied,
  hasStackedEtcd,
  mayUseKubeadm,
  suppliedSecretRule,
  type Purpose,
  type SecretContext,
} from './secrets';

const ROLES = { ca: 'the Kubernetes CA', etcd: 'the CA of etcd', proxy: 'the CA of the front proxy' };

export const secretCertificate = suppliedSecretRule({
  id: 'cluster-api/secret-certificate',
  severity: 'error',
  summary: 'A Secret that is supplied to a Cluster holds the wrong sort of certificate, or one from the wrong CA.',
  why:
    '`-ca`, `-etcd` and `-proxy` hold CAs, `-sa` holds a key pair, and `-apiserver-etcd-client` holds a client certificate that etcd trusts. ' +
    'Cluster API copies them to the first machine unchecked, where kubeadm or the API server fails.',
  prevents: ['is not a certificate authority', 'certificate signed by unknown authority', 'tls: bad certificate'],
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
    const { resource, purpose, cluster, uncertain, report } = context;
    const field = secretField(resource, purpose === 'kubeconfig' ? 'value' : 'tls.crt');
    const pem = pemIn(field);
    if (!field || !pem || !mayUseKubeadm(cluster)) return;
    const { node } = field;
    if (purpose === 'kubeconfig') return checkKubeconfig(node, pem.text, context);
    if (purpose === 'sa') return checkAccountKeys(node, pem, context);
    const [first] = pem.certificates;
    if (!first?.isUnderstood) return;
    if (purpose === 'apiserver-etcd-client') return checkEtcdClient(node, pem.certificates, context);
    if (purpose === 'ca') checkApartFromEtcd(node, first, context);
    // Go trusts a pinned certificate, and with an external etcd nothing is signed with this one.
    const isOnlyTrusted = purpose === 'etcd' && !hasStackedEtcd(context);
    if (maySign(first) || (isOnlyTrusted && pem.certificates.some(maySign))) return;
    const fault = `its ${first.label}, issued by ${first.issuerLabel}, is not a certificate authority`;
    report(node.key, `${resource.label} is ${ROLES[purpose]}, but ${fault}.`, {
      uncertain: uncertain || isOnlyTrusted,
    });
  },
});

/** The API server takes a certificate for its public key too. */
function checkAccountKeys(node: Node, pem: Pem, { resource, uncertain, report }: SecretContext): void {
  const own = pemIn(secretField(resource, 'tls.key'));
  // certificate/key-mismatch judges a certificate.
  if (!own || pem.certificates.length > 0 || holdsPublicHalf(pem, own) !== false) return;
  const outcome = 'the API server refuses every service account token (invalid bearer token)';
  report(node.key, `The public key in ${resource.label} does not belong to its tls.key, so ${outcome}.`, { uncertain });
}

function checkEtcdClient(node: Node, chain: readonly Certificate[], context: SecretContext): void {
  const client = chain[0]!;
  // etcd may trust another CA for its clients than the one that signs its servers.
  if (allowsUsage(client, 'clientAuth'))
    return checkIssuer(node, chain, 'etcd', 'As a rule etcd trusts only clients of its own CA', context);
  const fault = `${client.label} lacks the usage clientAuth (certificate specifies an incompatible key usage)`;
  context.report(node.key, `The API server is etcd's client, but ${fault}.`, { uncertain: context.uncertain });
}

function checkKubeconfig(node: Node, text: string, context: SecretContext): void {
  const { db, report } = context;
  const documents = parseEmbedded(node, text);
  const onlyValueAt = (path: string) => {
    const values = documents.flatMap(({ root }) => root?.select(path) ?? []);
    return values.length === 1 ? certificatesIn(pemField(values[0], 'base64')) : [];
  };
  const chain = onlyValueAt('users[].user.client-certificate-data');
  const [client] = chain;
  if (client) checkIssuer(node, chain, 'ca', 'The API server trusts clients of the Kubernetes CA', context);
  if (client && client.notAfter < db.read(clock)) {
    const fault = `The kubeconfig's client certificate ${client.label} expired on ${dayOf(client.notAfter)}`;
    report(node.key, `${fault}, so the controllers cannot reach the cluster (Unauthorized).`, { uncertain: true });
  }
  checkTrustsCluster(node, onlyValueAt('clusters[].cluster.certificate-authority-data'), context);
}

/** A CA of another name may be that of a proxy in front of the API server, so only a namesake counts. */
function checkTrustsCluster(node: Node, trusted: readonly Certificate[], context: SecretContext): void {
  const [secret, other] = findSupplied(context, 'ca').resources;
  const [authority] = certificatesOf(secret);
  if (!secret || other || !authority || !namesakeWithOtherKey(trusted, authority)) return;
  const fault = `The kubeconfig's CA ${authority.label} has the right name but another key than that of ${secret.label}`;
  context.report(node.key, `${fault} (certificate signed by unknown authority).`, {
    uncertain: true,
    related: [{ at: secret.location, message: 'The CA' }],
  });
}

function checkIssuer(node: Node, chain: readonly Certificate[], ca: Purpose, demand: string, context: SecretContext) {
  const { resources } = findSupplied(context, ca);
  const failures = resources.map((secret) => failureAgainst(chain, certificatesOf(secret)));
  if (!failures[0] || failures.includes(undefined)) return;
  context.report(node.key, explainFailure(failures[0], `${context.clusterName}-${ca}`, demand), {
    uncertain: true,
    related: [{ at: resources[0]!.location, message: 'The CA' }],
  });
}

/** One CA for both works, and may be meant if its name does not say that it is etcd's. */
function checkApartFromEtcd(node: Node, authority: Certificate, context: SecretContext): void {
  const [etcd] = findSupplied(context, 'etcd').resources;
  if (!etcd || !isAmong(certificatesOf(etcd), authority)) return;
  const fault = `The Kubernetes CA ${authority.label} is also the CA of etcd`;
  context.report(node.key, `${fault}, so every node's certificate can read and write etcd.`, {
    severity: /etcd/i.test(authority.subject) ? 'warning' : 'info',
    related: [{ at: etcd.location, message: 'The CA of etcd' }],
  });
}
