import type { CertificatePlace } from '../../kubernetes/tls/certificate-places';
import {
  clientsOf,
  clustersOf,
  componentNameOf,
  pkiBeside,
  type KubeconfigSetting,
} from '../../kubernetes/tls/kubeconfigs';
import { coversHost, hostOfAddress } from '../../pki/hostnames';
import { certificatesIn } from '../../pki/value';
import { explainWrongName } from '../../pki/verdict';
import type { Severity } from '../../project/settings-model';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { nameOf } from '../certificate/places';
import { documentRule, type ReportFn } from '../rule';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

export const wrongName = documentRule({
  id: 'kubeconfig/wrong-name',
  severity: 'warning',
  summary:
    "A node's kubeconfig logs in under another name than its component's, or names a server that the node's certificate lacks.",
  why:
    'The built-in roles are bound to `system:kube-scheduler`, `system:kube-controller-manager` and `system:node:NAME`. ' +
    'A new `controlPlaneEndpoint` needs a new `apiserver.crt`, and `kubeadm certs renew` copies the old names.',
  prevents: ['is forbidden: User', 'certificate is valid for'],
  roles: ['kubeconfig'],
  example: {
    certificates: kubeconfigCertificates(),
    files: {
      'kubernetes/scheduler.conf': kubeconfigExample({ certificate: '«<<b64 admin.crt>>»' }),
      'kubernetes/pki/ca.crt': '<<pem ca.crt>>',
    },
  },
  check({ db, document: { root }, file, report }) {
    const wanted = componentNameOf(file);
    const pki = pkiBeside(db, file);
    for (const { cluster, users } of root && (wanted || pki) ? clustersOf(root) : []) {
      if (pki?.server) checkServer(cluster, pki.server, report);
      // Away from a node's PKI, only the file's name says whose it is.
      if (wanted)
        for (const client of clientsOf(db, users)) checkClient(client, wanted, pki ? 'warning' : 'info', report);
    }
  },
});

function checkServer(cluster: Node, server: CertificatePlace, report: ReportFn): void {
  const [served] = certificatesIn(server);
  const [name, address] = [cluster.get('tls-server-name'), cluster.get('server')];
  const host = name ? name.string : hostOfAddress(address?.string ?? '');
  if (!served || !host || coversHost(served, host) || cluster.get('insecure-skip-tls-verify')?.boolean) return;
  report((name ?? address)!, explainWrongName(`The node's ${nameOf(server)}`, served, host), {
    related: [{ at: server.node.key, message: "The API server's certificate" }],
  });
}

function checkClient({ at, place }: KubeconfigSetting, wanted: string, severity: Severity, report: ReportFn): void {
  const [leaf] = certificatesIn(place);
  if (!leaf?.isUnderstood || leaf.subject.includes('O=system:masters')) return;
  const isNode = wanted.endsWith('*');
  const fits = isNode
    ? leaf.commonName?.startsWith(wanted.slice(0, -1)) && leaf.subject.includes('O=system:nodes')
    : leaf.commonName === wanted;
  const needed = isNode ? '"O=system:nodes, CN=system:node:NAME"' : quote(wanted);
  const message = `This client is ${quote(leaf.subject)}, but the component has its rights as ${needed} ("is forbidden: User").`;
  if (!fits) report(at, message, { severity });
}
