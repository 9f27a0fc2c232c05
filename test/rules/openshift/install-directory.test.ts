import assert from 'node:assert/strict';
import { folderWith, kubeproof } from '../../support/cli';
import { familyTester } from '../../support/family-tester';
import { withCertificates } from '../../support/pki';

const test = familyTester('openshift', 'bootstrap.ign');
const signer = (name, fromDay, toDay = 3650) => ({ subject: `OU=openshift,CN=${name}`, ca: true, fromDay, toDay });
const certificates = {
  oldLb: signer('kube-apiserver-lb-signer', -9),
  newLb: signer('kube-apiserver-lb-signer', -1),
  oldRoot: signer('root-ca', -9),
  newRoot: signer('root-ca', -1),
  fresh: signer('kubelet-signer', -0.1, 0.9),
  stale: signer('kubelet-signer', -3, -2),
};

const source = (name) => `data:text/plain;charset=utf-8;base64,<<b64 ${name}.crt>>`;
const file = (path, content) => ({ path, contents: { source: content } });
const ignition = (...files) => JSON.stringify({ ignition: { version: '3.2.0' }, storage: { files } });
const bootstrap = (...names) => ignition(...names.map((name) => file(`/opt/openshift/tls/${name}.crt`, source(name))));
const worker = (name, key) =>
  JSON.stringify({ ignition: { security: { tls: { [key]: [{ source: source(name) }] } } } });
const kubeconfig = (names, key = 'certificate-authority-data') => `
  apiVersion: v1
  kind: Config
  clusters:
    - name: lab
      cluster:
        server: https://api.lab.example.com:6443
        ${key}: <<b64 ${names}>>`;

test('expired-ignition', {
  'is quiet about fresh 24-hour certificates': { text: bootstrap('newLb', 'fresh'), certificates },
  'points at the one that ran out': {
    text: bootstrap('newLb', 'stale').replace(/\/opt[\w/]*stale\.crt/, '«$&»'),
    certificates,
    message: /expired 2 days ago/,
  },
  'is quiet about a file that is cut short': { text: bootstrap('stale').slice(0, -9), certificates },
});

test('mixed-runs', {
  'accepts the outputs of one run': {
    text: bootstrap('newLb', 'newRoot'),
    files: { 'auth/kubeconfig': kubeconfig('newLb.crt'), 'worker.ign': worker('newRoot', 'certificateAuthorities') },
    certificates,
  },
  'says which file is older': {
    text: bootstrap('newLb'),
    files: { 'auth/kubeconfig': kubeconfig('oldLb.crt', '«certificate-authority-data»') },
    certificates,
    message: /kube-apiserver-lb-signer.*This file is the older/,
  },
  'accepts a kubeconfig that trusts both': {
    text: bootstrap('newLb'),
    files: { 'auth/kubeconfig': kubeconfig('oldLb.crt newLb.crt') },
    certificates,
  },
  'finds an old worker.ign': {
    text: bootstrap('newRoot'),
    files: { 'worker.ign': worker('oldRoot', '«certificateAuthorities»') },
    certificates,
  },
  'goes by the hidden state where there is no bootstrap.ign': {
    files: {
      '.openshift_install_state.json': '{"*tls.Signer": {"CertRaw": "<<b64 newLb.crt>>"}}',
      'auth/kubeconfig': kubeconfig('oldLb.crt', '«certificate-authority-data»'),
    },
    certificates,
    message: /than \.openshift_install_state\.json/,
  },
  'keeps directories apart': {
    files: { 'a/bootstrap.ign': bootstrap('newLb'), 'b/auth/kubeconfig': kubeconfig('oldLb.crt') },
    certificates,
  },
});

test('stale-state', {
  'is quiet while the certificates last': {
    files: {
      '.openshift_install_state.json': '{"*tls.Signer": {"CertRaw": "<<b64 fresh.crt>>"}}',
      'install-config.yaml': 'apiVersion: v1\nbaseDomain: example.com',
    },
    certificates,
  },
});

describe('reports on installer files', () => {
  const secret = Buffer.from('{"auths":{"quay.io":{"auth":"aHVudGVyMmh1bnRlcjI="}}}').toString('base64');
  const files = {
    'bootstrap.ign': ignition(
      file('/root/.docker/config.json', `data:;base64,${secret}`),
      file('/opt/openshift/tls/a.crt', source('stale')),
    ),
    'install-config.yaml': `
      apiVersion: v1
      baseDomain: example.com
      pullSecret: {"auths":{"quay.io":{"auth":"aHVudGVyMmh1bnRlcjI="}}}
      proxy:
        httpProxy: user:swordfish@proxy:3128`,
  };

  for (const args of [[], ['--format', 'json'], ['--format', 'sarif'], ['--fix', '--diff', '--unsafe-fixes']]) {
    it(`show no credentials with "${args.join(' ')}"`, () => {
      const { stdout, stderr } = kubeproof(folderWith(withCertificates(files, certificates)), ['check', ...args]);
      assert.match(stdout, /install-config\.yaml/);
      for (const part of ['aHVudGVy', 'swordfish', secret.slice(-24)])
        assert.ok(!(stdout + stderr).includes(part), `${part} in ${stdout}`);
    });
  }
});
