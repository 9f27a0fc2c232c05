import { clustersOf, componentNameOf, pkiBeside, settingOf } from '../../kubernetes/tls/kubeconfigs';
import { coversHost, hostOfAddress } from '../../pki/hostnames';
import { certificatesIn } from '../../pki/value';
import { describeWrongName } from '../../pki/verdict';
import { quote } from '../../text/wording';
import { nameOf } from '../certificate/places';
import { documentRule } from '../rule';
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
    const server = pki?.server;
    const [served] = certificatesIn(server);
    for (const { cluster, users } of root && (wanted || served) ? clustersOf(root) : []) {
      const [name, address] = [cluster.get('tls-server-name'), cluster.get('server')];
      const host = name ? name.string : hostOfAddress(address?.string ?? '');
      if (server && served && host && !coversHost(served, host) && !cluster.get('insecure-skip-tls-verify')?.boolean) {
        report(
          (name ?? address)!,
          `The node's ${nameOf(server)} is not valid for ${quote(host)}: ${describeWrongName(served, host)}.`,
          {
            related: [{ at: server.node.key, message: "The API server's certificate" }],
          },
        );
      }
      for (const client of users.flatMap((user) => settingOf(db, user, 'client-certificate') ?? [])) {
        const [leaf] = certificatesIn(client.place);
        if (!wanted || !leaf?.isUnderstood || leaf.subject.includes('O=system:masters')) continue;
        const isNode = wanted.endsWith('*');
        const fits = isNode
          ? leaf.commonName?.startsWith(wanted.slice(0, -1)) && leaf.subject.includes('O=system:nodes')
          : leaf.commonName === wanted;
        const needed = isNode ? '"O=system:nodes, CN=system:node:NAME"' : quote(wanted);
        const message = `This client is ${quote(leaf.subject)}, but the component has its rights as ${needed} ("is forbidden: User").`;
        // Away from a node's PKI, only the file's name says whose it is.
        if (!fits) report(client.at, message, { severity: pki ? 'warning' : 'info' });
      }
    }
  },
});
