import assert from 'node:assert/strict';
import { nodeCertificates, nodeExample } from '../../server/src/rules/pki/examples';
import { checkJson, folderWith } from '../support/cli';
import { withCertificates } from '../support/pki';

const leaf = (issuer, usages, more = {}) => ({ subject: 'CN=leaf', issuer, usages, ...more });
const CERTIFICATES = {
  ...nodeCertificates(),
  second: { subject: 'CN=second-ca', ca: true },
  retired: { subject: 'CN=kubernetes', ca: true, toDay: -9 },
  client: leaf('second', ['clientAuth']),
  peer: leaf('ca', ['serverAuth', 'clientAuth'], { san: ['192.0.2.10'] }),
  ended: leaf('ca', ['serverAuth', 'clientAuth'], { toDay: -1 }),
};
/** Files that are given as `NAME.crt` and its like hold that PEM. */
const check = (files, args = []) => {
  const texts = Object.entries<string>(files).map(([name, text]) => [
    name,
    /^[\w. -]+\.(crt|key|pub)$/.test(text) ? `<<pem ${text}>>\n` : text.replace(/[«»]/g, ''),
  ]);
  return checkJson(folderWith(withCertificates(Object.fromEntries(texts), CERTIFICATES)), args);
};
const found = (files, args = []) =>
  check(files, args).findings.map(({ file, severity, rule }) => `${file} ${severity} ${rule}`);
const kubeconfig = (user) => `
  clusters: [{ name: a, cluster: { server: "https://192.0.2.10" } }]
  contexts: [{ name: a, context: { cluster: a, user: a } }]
  current-context: a
  users: [{ name: a, user: { ${user} } }]`;
const staticPod = (...flags) => `
  apiVersion: v1
  kind: Pod
  metadata: { name: a }
  spec:
    containers:
      - { name: a, image: "a:1", args: ${JSON.stringify(flags)}, volumeMounts: [{ name: v, mountPath: /certs }] }
    volumes: [{ name: v, hostPath: { path: /srv/tls } }]`;

describe('certificate files', () => {
  it('are known in the folders of k3s and RKE2', () => {
    const files = {
      'server/tls/server-ca.crt': 'ca.crt',
      'server/tls/client-ca.crt': 'second.crt',
      'server/tls/serving-kube-apiserver.crt': 'apiserver.crt ca.crt',
      'server/tls/client-admin.crt': 'client.crt second.crt',
      'server/tls/client-scheduler.crt': 'peer.crt',
      'server/tls/kube-scheduler/kube-scheduler.crt': 'ended.crt',
      'server/tls/etcd/peer-ca.crt': 'old-ca.crt',
      'server/tls/etcd/peer-server-client.crt': 'peer.crt',
      'agent/server-ca.crt': 'ca.crt',
      'agent/serving-kubelet.crt': 'ended.crt',
    };
    assert.deepEqual(found(files), [
      'agent/serving-kubelet.crt error pki/expiry',
      'server/tls/client-scheduler.crt warning pki/wrong-issuer',
      'server/tls/etcd/peer-server-client.crt error pki/wrong-issuer',
      'server/tls/kube-scheduler/kube-scheduler.crt error pki/expiry',
    ]);
  });

  it('are known in the folders of Kubespray and its etcd, where a retired CA may stay in a bundle', () => {
    const files = {
      'kubernetes/ssl/ca.crt': 'retired.crt ca.crt',
      'kubernetes/ssl/ca.key': 'ca.key',
      'kubernetes/ssl/apiserver-kubelet-client.crt': 'ended.crt',
      'ssl/etcd/ssl/ca.pem': 'ca.crt',
      'ssl/etcd/ssl/member-a.pem': 'peer.crt',
      'ssl/etcd/ssl/member-a-key.pem': 'ca.key',
      'ssl/etcd/ssl/node-a.pem': 'apiserver.crt',
    };
    assert.deepEqual(found(files), [
      'kubernetes/ssl/apiserver-kubelet-client.crt error pki/expiry',
      'ssl/etcd/ssl/member-a.pem error pki/key-mismatch',
      'ssl/etcd/ssl/node-a.pem error pki/wrong-role',
    ]);
  });

  it('are left alone elsewhere, and in fixtures and backups, until they are named', () => {
    const files = {
      ...nodeExample(),
      'certs/web.crt': 'ended.crt',
      'testdata/pki/ca.crt': 'ca.crt',
      'testdata/pki/apiserver-kubelet-client.crt': 'ended.crt',
      'kubernetes/pki.bak/ca.crt': 'ca.crt',
      'kubernetes/pki.bak/apiserver.crt': 'ended.crt',
      chain: 'ended.crt',
    };
    assert.deepEqual(found(files), []);
    assert.deepEqual(found(files, ['certs/web.crt', 'chain', 'testdata/pki']), [
      'certs/web.crt error pki/expiry',
      'chain error pki/expiry',
      'testdata/pki/apiserver-kubelet-client.crt error pki/expiry',
    ]);
  });

  it("are judged where a static pod's flags name them, through its volumes", () => {
    const pod = staticPod(
      ...'--peer-cert-file /certs/a.crt --initial-advertise-peer-urls=https://192.0.2.11:2380'.split(' '),
      '--proxy-client-cert-file=/certs/a.crt',
      '--requestheader-allowed-names=front-proxy-client',
      '--service-account-key-file=/certs/b.pub',
      '--service-account-signing-key-file=/certs/b.key',
      '--oidc-ca-file=/certs/c.crt',
      '--client-ca-file=/in/the/image.crt',
    );
    const files = {
      'srv/tls/a.crt': 'peer.crt',
      'srv/tls/b.pub': 'ca.pub',
      'srv/tls/b.key': 'peer.key',
      'srv/tls/c.crt': 'retired.crt',
    };
    const messages = check({ ...files, 'etc/manifests/a.yaml': pod }).findings.map(({ message }) => message);
    const wanted = [
      /^a.crt is not valid for "192.0.2.11"/,
      /not among --requestheader-allowed-names/,
      /^b.pub is not the public key of b.key/,
      /in c.crt expired/,
    ];
    assert.equal(messages.length, wanted.length, messages.join('\n'));
    for (const [index, pattern] of wanted.entries()) assert.match(messages[index], pattern);
  });

  it('are judged where a kubeconfig of any name names them, and listed as not checked when out of view', () => {
    const { findings, notChecked } = check({
      'a/proxy.conf': kubeconfig('client-certificate: both.pem, client-key: both.pem'),
      'a/both.pem': 'ended.crt ended.key',
      'b/config': kubeconfig('client-certificate: absent.pem, client-key: absent.pem'),
      'nginx.conf': 'server: {',
    });
    assert.deepEqual(
      findings.map(({ file, rule }) => [file, rule]),
      [['a/proxy.conf', 'pki/expiry']],
    );
    assert.deepEqual(
      notChecked.map(({ files }) => files),
      [['b/config']],
    );
  });

  it('never show a key', () => {
    const result = check({ 'both.pem': 'peer.key ended.crt' }, ['both.pem']);
    assert.deepEqual(
      result.findings.map(({ rule }) => rule).sort((a, b) => a.localeCompare(b)),
      ['pki/expiry', 'pki/key-mismatch'],
    );
    assert.doesNotMatch(JSON.stringify(result), /[A-Za-z\d+/]{60}/);
  });
});
