import type { CertificatePlace } from '../../kubernetes/tls/certificate-places';
import {
  authorityOf,
  clientsOf,
  clustersOf,
  pkiBeside,
  type KubeconfigSetting,
  type NodePki,
} from '../../kubernetes/tls/kubeconfigs';
import { roleAt } from '../../kubernetes/tls/pem-files';
import { haveSameKey, pemOf } from '../../pki/certificate';
import { certificatesIn, replacePem } from '../../pki/value';
import { explainFailure, type Failure } from '../../pki/verdict';
import { failureAgainst } from '../../pki/verify';
import { nameOf } from '../certificate/places';
import { documentRule, unsafeFix, type DocumentContext } from '../rule';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

export const staleCa = documentRule({
  id: 'kubeconfig/stale-ca',
  severity: 'warning',
  summary: 'A kubeconfig was only half updated when its CA was replaced.',
  why:
    'Its client certificate comes from a CA with the name of the one that it trusts but another key; or, on a node, ' +
    "it does not fit the CA in the PKI folder beside it. There the fix takes the node's CA. " +
    'A client certificate is made anew with `kubeadm certs renew admin.conf`.',
  prevents: ['certificate signed by unknown authority', 'You must be logged in to the server (Unauthorized)'],
  fixes: 'unsafe',
  roles: ['kubeconfig'],
  example: {
    certificates: { 'old-ca': { subject: 'CN=kubernetes', ca: true }, ...kubeconfigCertificates() },
    files: { kubeconfig: kubeconfigExample({}).replace('<<b64 ca.crt>>', '«<<b64 old-ca.crt>>»') },
  },
  check(context) {
    const { db, document, file } = context;
    const pki = pkiBeside(db, file);
    for (const { cluster, users } of document.root ? clustersOf(document.root) : []) {
      const trusted = authorityOf(db, cluster);
      const clients = clientsOf(db, users);
      if (pki) checkAgainstNode(context, pki, trusted, clients);
      else if (trusted) checkAgainstClients(context, trusted, clients);
    }
  },
});

function checkAgainstClients(
  { report }: DocumentContext,
  trusted: KubeconfigSetting,
  clients: readonly KubeconfigSetting[],
): void {
  for (const client of clients) {
    // A CA of another name may well sign the clients.
    const fault = faultOf(client.place, trusted.place);
    if (fault?.kind !== 'other-key') continue;
    const older = fault.signer.notBefore <= fault.certificate.notBefore ? 'The CA is probably' : 'The client is';
    const cause = `The CA ${fault.signer.label} has the right name but another key than the one that signed the client ${fault.certificate.label}`;
    const guess = `${older} the one from before a rotation ("certificate signed by unknown authority")`;
    report(trusted.at, `${cause}. ${guess}.`, { related: [{ at: client.at.key, message: 'The client certificate' }] });
  }
}

function checkAgainstNode(
  { db, report }: DocumentContext,
  pki: NodePki,
  trusted: KubeconfigSetting | undefined,
  clients: readonly KubeconfigSetting[],
): void {
  const { serverCa, clientCa, server } = pki;
  const own = certificatesIn(serverCa);
  // If the server's own certificate is the stale one, pki/wrong-issuer says so.
  const served = server && !faultOf(server, serverCa) ? server : serverCa;
  const hasItsKey = certificatesIn(trusted?.place).some((each) => own[0] && haveSameKey(own[0], each));
  const failure = trusted && (served === server || !hasItsKey) && faultOf(served, trusted.place);
  if (trusted && failure) {
    const isData = trusted.at === trusted.place.node;
    const edits = isData && own.length > 0 ? replacePem(trusted.place, pemOf(own)) : undefined;
    report(trusted.at, explainFailure(failure, 'this kubeconfig', `It does not trust the node's ${nameOf(served)}`), {
      related: [{ at: serverCa.node.key, message: "The node's CA" }],
      fix: unsafeFix(`Replace it with ${nameOf(serverCa)}`, edits),
    });
  }
  // pki/wrong-issuer judges a file that has a role in a PKI folder.
  for (const client of clients.filter(({ place }) => !roleAt(db, place.node.source.file))) {
    const fault = clientCa && faultOf(client.place, clientCa);
    if (!fault) continue;
    report(client.at, explainFailure(fault, `the node's ${nameOf(clientCa)}`, 'The API server refuses this client'), {
      related: [{ at: clientCa.node.key, message: "The node's CA" }],
    });
  }
}

function faultOf(chain: CertificatePlace, bundle: CertificatePlace): Failure | undefined {
  return failureAgainst(certificatesIn(chain), certificatesIn(bundle));
}
