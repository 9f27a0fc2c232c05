// A node's folder as the real kubeadm writes it is clean, and each fault that is planted in it is found.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../scripts/lib/programs';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { base64 } from '../support/pki';

/** With its version and address given, and every folder a temporary one, kubeadm stays offline and out of /etc. */
function kubeadm(folder, phase, { address = '192.0.2.10' } = {}) {
  const config = `
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: InitConfiguration
    localAPIEndpoint: { advertiseAddress: ${address} }
    nodeRegistration: { name: cp1, criSocket: "unix://${folder}/absent.sock" }
    ---
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: ClusterConfiguration
    kubernetesVersion: v1.34.3
    encryptionAlgorithm: ECDSA-P256
    certificatesDir: ${folder}/pki`;
  const flags = ['--config', join(folderWith({ config }), 'config')];
  if (phase === 'kubeconfig') flags.push('--kubeconfig-dir', folder);
  const run = spawnSync(program('kubernetes-1.34', 'kubeadm'), ['init', 'phase', phase, 'all', ...flags], {
    encoding: 'utf8',
  });
  assert.equal(run.status, 0, run.stderr);
}

function nodeFolder(options = {}) {
  const folder = join(folderWith(), 'kubernetes');
  for (const phase of ['certs', 'kubeconfig']) kubeadm(folder, phase, options);
  return folder;
}

const LEAVES = [
  'apiserver',
  'apiserver-etcd-client',
  'apiserver-kubelet-client',
  'etcd/healthcheck-client',
  'etcd/peer',
  'etcd/server',
  'front-proxy-client',
];
const KUBECONFIGS = ['admin', 'controller-manager', 'kubelet', 'scheduler', 'super-admin'];
const summary = ({ findings }) => findings.map(({ file, rule }) => `${file} ${rule}`).sort((a, b) => (a < b ? -1 : 1));

describe('the PKI that kubeadm writes', () => {
  let own;
  let other;
  before(() => {
    own = nodeFolder();
    other = nodeFolder({ address: '192.0.2.99' });
  });
  /** A copy in which each file that `changes` names is replaced by another, by path. */
  const planted = (changes) => {
    const folder = folderWith();
    cpSync(own, folder, { recursive: true });
    for (const [name, source] of Object.entries<string>(changes)) cpSync(source, join(folder, name));
    return folder;
  };
  const pair = (name, folder, source = name) => ({
    [`pki/${name}.crt`]: `${folder}/pki/${source}.crt`,
    [`pki/${name}.key`]: `${folder}/pki/${source}.key`,
  });

  it('is clean, and checked in full', () => {
    const { status, findings, notChecked } = checkJson(own);
    assert.deepEqual({ status, findings, notChecked }, { status: 0, findings: [], notChecked: [] });
  });

  it('has every leaf expired after a year, and no CA', () => {
    const later = new Date(Date.now() + 400 * 86_400_000).toISOString();
    assert.deepEqual(
      summary(checkJson(own, ['--now', later])),
      [
        ...KUBECONFIGS.map((name) => `${name}.conf kubeconfig/expiry`),
        ...LEAVES.map((name) => `pki/${name}.crt pki/expiry`),
      ].sort(),
    );
  });

  it("has each leaf of another cluster's found", () => {
    const folder = planted(Object.assign({}, ...LEAVES.map((name) => pair(name, other))));
    assert.deepEqual(
      summary(checkJson(folder)).filter((line) => line.startsWith('pki/')),
      LEAVES.map((name) => `pki/${name}.crt pki/wrong-issuer`).sort(),
    );
  });

  it("has each key of another cluster's found", () => {
    const names = [...LEAVES, 'ca', 'etcd/ca', 'front-proxy-ca', 'sa'];
    const folder = planted(Object.fromEntries(names.map((name) => [`pki/${name}.key`, `${other}/pki/${name}.key`])));
    assert.deepEqual(
      summary(checkJson(folder)),
      names.map((name) => `pki/${name}.${name === 'sa' ? 'pub' : 'crt'} pki/key-mismatch`).sort(),
    );
  });

  for (const [title, changes, expected] of [
    [
      'a client from the wrong CA',
      () => pair('front-proxy-client', own, 'apiserver-kubelet-client'),
      ['pki/front-proxy-client.crt pki/wrong-issuer'],
    ],
    [
      'a client in the place of a peer',
      () => pair('etcd/peer', own, 'etcd/healthcheck-client'),
      ['pki/etcd/peer.crt pki/wrong-role'],
    ],
    [
      'a server in the place of a client',
      () => pair('apiserver-kubelet-client', own, 'apiserver'),
      ['pki/apiserver-kubelet-client.crt pki/wrong-role'],
    ],
    [
      'an empty file',
      () => ({ 'pki/etcd/server.crt': join(folderWith({ empty: '' }), 'empty') }),
      ['pki/etcd/server.crt pki/unreadable'],
    ],
    [
      "another component's kubeconfig",
      () => ({ 'scheduler.conf': `${own}/controller-manager.conf` }),
      ['scheduler.conf kubeconfig/wrong-name'],
    ],
    [
      "another cluster's kubeconfig",
      () => ({ 'admin.conf': `${other}/admin.conf` }),
      ['admin.conf kubeconfig/stale-ca', 'admin.conf kubeconfig/stale-ca', 'admin.conf kubeconfig/wrong-name'],
    ],
  ] as const)
    it(`has ${title} found`, () => assert.deepEqual(summary(checkJson(planted(changes()))), expected));

  it("has a kubeconfig's old CA replaced by the node's", () => {
    const folder = planted({});
    const [path, text] = [join(folder, 'admin.conf'), readFileSync(`${own}/admin.conf`, 'utf8')];
    writeFileSync(path, text.replace(/(?<=authority-data: ).*/, base64(readFileSync(`${other}/pki/ca.crt`))));
    assert.equal(kubeproof(folder, ['check', '--fix', '--unsafe-fixes']).status, 0);
    assert.equal(readFileSync(path, 'utf8'), text);
  });
});
