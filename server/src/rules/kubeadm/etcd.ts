import { show } from '../../text/wording';
import { kubeadmExample } from '../shared/examples';
import { kubeadmRule } from './configuration';

export const etcd = kubeadmRule({
  id: 'kubeadm/etcd',
  severity: 'error',
  summary: 'The etcd settings of a ClusterConfiguration are incomplete or contradict each other.',
  why: 'kubeadm refuses the file. etcd is either local or external, and a client certificate needs its key, a CA and HTTPS endpoints.',
  prevents: [
    '.Etcd.Local and .Etcd.External are mutually exclusive',
    'either both or none of .Etcd.External.CertFile and .Etcd.External.KeyFile must be set',
  ],
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    etcd:
      external:
        endpoints: [https://etcd.example.com:2379]
        caFile: /etc/etcd/ca.crt
        «certFile»: /etc/etcd/client.crt`),
  check(root, { report }) {
    const [local, external] = [root.at('etcd', 'local'), root.at('etcd', 'external')];
    if (external?.kind !== 'map') return;
    if (local)
      report(external, 'etcd.local and etcd.external are mutually exclusive.', {
        related: [{ at: local.key, message: 'The local etcd' }],
      });

    const fileAt = (name: string) => (external.get(name)?.string === '' ? undefined : external.get(name));
    const [ca, certificate, key] = ['caFile', 'certFile', 'keyFile'].map(fileAt);
    const demand = 'Either both or none of certFile and keyFile must be set';
    if (certificate && !key) report(certificate.key, `${demand}, but keyFile is missing.`);
    if (key && !certificate) report(key.key, `${demand}, but certFile is missing.`);
    if (certificate && key && !ca) report(certificate.key, 'Setting certFile and keyFile requires caFile.');

    const usesTls = Boolean(ca ?? certificate ?? key);
    const endpoints = external.get('endpoints');
    if (!endpoints)
      report(external, 'The external etcd has no "endpoints", so the API server cannot reach it.', {
        severity: 'warning',
      });
    for (const endpoint of endpoints?.items ?? []) {
      const url = endpoint.isNull ? '' : endpoint.string;
      // Go takes the host of `etcd:2379` for a scheme.
      if (url === undefined || (usesTls ? /^https:/i : /^[a-z][a-z\d+.-]*:/i).test(url)) continue;
      const scheme = usesTls ? 'using the HTTPS scheme, since certificates are given' : 'with a scheme';
      report(endpoint, `The etcd endpoint ${show(endpoint)} must be a URL ${scheme}.`);
    }
  },
});
