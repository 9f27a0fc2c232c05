import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { proxyFor } from '../../../server/src/host/cluster/connection/proxy';
import { folderWith } from '../../support/cli';
import { checkAgainst, listen, runKubeproof, startMockCluster, TOKEN } from '../../support/mock-cluster';
import { base64, makeCertificates } from '../../support/pki';
import { authorizations, clientCertificate, withPlugin } from './logins';

describe('the way to the server', () => {
  it('may lead through proxy-url, to a name that tls-server-name stands in for', async () => {
    const mock = await startMockCluster();
    const asked = new Set();
    const proxy = createHttpServer().on('connect', (request, socket) => {
      asked.add(request.url);
      const onward = connect(Number(new URL(mock.url).port), '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      for (const end of [socket, onward]) end.on('error', () => {});
      socket.pipe(onward).pipe(socket);
    });
    const { port } = new URL(mock.url);
    const cluster = {
      server: `https://localhost:${port}`,
      'tls-server-name': 'kubernetes.default',
      'proxy-url': `http://127.0.0.1:${await listen(proxy)}`,
    };
    assert.deepEqual((await checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ cluster }) })).findings, []);
    assert.deepEqual([[...asked], authorizations(mock)], [[`localhost:${port}`], [`Bearer ${TOKEN}`]]);
  });

  it('may end at a proxy that never answers, which does not keep the process alive', async () => {
    const mock = await startMockCluster();
    const kubeconfig = mock.kubeconfig({
      cluster: { 'proxy-url': `http://127.0.0.1:${await listen(createHttpServer().on('connect', () => {}))}` },
    });
    const run = await runKubeproof(folderWith(), [
      'check',
      '--cluster',
      '--kubeconfig',
      kubeconfig,
      '--timeout',
      '0.5',
    ]);
    assert.equal(run.status, 2);
    assert.match(run.stderr, /^kubeproof: cannot reach \S+ .*\n$/);
  });

  it('follows HTTPS_PROXY and NO_PROXY', () => {
    const proxyTo = (server, noProxy) =>
      proxyFor(
        { server: new URL(server), cluster: { get: () => undefined } },
        { HTTPS_PROXY: 'proxy.example:3128', no_proxy: noProxy },
      );
    assert.equal(proxyTo('https://api.shop.example', 'other.example,hop.example'), 'http://proxy.example:3128');
    assert.equal(proxyTo('https://192.0.2.1', '198.51.100.0/24'), 'http://proxy.example:3128');
    for (const [server, noProxy] of [
      ['api.shop.example', 'shop.example'],
      ['api.shop.example:6443', 'x, .example:6443'],
      ['192.0.2.1', '192.0.2.0/24'],
      ['127.0.0.1', ''],
      ['a.example', '*'],
    ]) {
      assert.equal(proxyTo(`https://${server}`, noProxy), undefined, server);
    }
  });
});

describe('a failed handshake', () => {
  const leaf = (issuer, more = {}) => ({ subject: 'CN=kube-apiserver', issuer, san: ['127.0.0.1'], ...more });
  const made = makeCertificates({
    first: { subject: 'CN=kube-apiserver-lb-signer', ca: true, fromDay: -30, key: 'rsa' },
    second: { subject: 'CN=kube-apiserver-lb-signer', ca: true, fromDay: -2, key: 'rsa' },
    other: { subject: 'CN=kube-apiserver-localhost-signer', ca: true },
    middle: { subject: 'CN=intermediate', ca: true, issuer: 'other' },
    ofFirst: leaf('first', { fromDay: -30 }),
    ofSecond: leaf('second', { fromDay: -2 }),
    ofMiddle: leaf('middle'),
    expired: leaf('first', { toDay: -1 }),
    misnamed: leaf('first', { san: ['api.shop.example'] }),
  });
  const pem = (names) =>
    names
      .split(' ')
      .map((name) => made[`${name}.crt`])
      .join('');
  const start = (chain) => startMockCluster({ tls: { cert: pem(chain), key: made[`${chain.split(' ')[0]}.key`] } });

  for (const [title, chain, bundle, message] of [
    [
      'the kubeconfig is of an earlier install',
      'ofSecond second',
      'other first',
      /right name but another key.*crypto\/rsa: verification error.*The kubeconfig is from another install, and is the older one/,
    ],
    ['the server is of an earlier install', 'ofFirst first', 'other second', /the server is the older one/],
    ['the server sends no CA', 'ofSecond', 'first', /is probably the older one/],
    [
      'the CA is unknown',
      'ofFirst',
      'other',
      /signed by "kube-apiserver-lb-signer", which is neither in the kubeconfig/,
    ],
    ['the certificate has expired', 'expired', 'first', /"kube-apiserver" expired on/],
    ['the name is wrong', 'misnamed', 'first', /its SANs are "api.shop.example", not "127.0.0.1".*tls-server-name/],
  ] as const) {
    it(`is a finding on the CA line when ${title}, and no credential is sent`, async () => {
      const mock = await start(chain);
      const data = base64(pem(bundle));
      const kubeconfig = mock.kubeconfig({
        cluster: { 'certificate-authority-data': data },
        user: { token: TOKEN, ...clientCertificate() },
      });
      const { findings } = await checkAgainst(mock, {}, { kubeconfig });
      assert.deepEqual(
        findings.map(({ rule, file, text }) => [rule, file, text]),
        [['cluster/handshake', kubeconfig, `"${data}"`]],
      );
      assert.match(findings[0].message, message);
      assert.deepEqual([mock.requests, mock.clientCertificates], [[], []]);
    });
  }

  it('lies on the server when the kubeconfig names no CA, and no plugin is run', async () => {
    const mock = await start('ofFirst');
    const kubeconfig = withPlugin(mock, 'require("fs").writeFileSync(__dirname + "/ran", "")', {
      cluster: { 'certificate-authority-data': undefined },
    });
    const { findings } = await checkAgainst(mock, {}, { kubeconfig });
    assert.deepEqual(
      findings.map(({ text }) => text),
      [`"${mock.url}"`],
    );
    assert.match(findings[0].message, /names no CA/);
    assert.ok(!existsSync(join(dirname(kubeconfig), 'ran')));
  });

  for (const [title, cluster] of [
    ['the bundle holds only the intermediate', { 'certificate-authority-data': base64(pem('middle')) }],
    ["the bundle holds only the server's own certificate", { 'certificate-authority-data': base64(pem('ofMiddle')) }],
    [
      'the kubeconfig skips verification',
      { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true },
    ],
  ] as const) {
    it(`does not happen when ${title}`, async () => {
      const mock = await start('ofMiddle middle');
      assert.deepEqual((await checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ cluster }) })).findings, []);
      assert.ok(mock.requests.length > 0);
    });
  }

  it('gives exit status 1 whatever the environment says, and prints no credential', async () => {
    const mock = await start('ofSecond second');
    const config = JSON.stringify(mock.config({ cluster: { 'certificate-authority-data': base64(pem('first')) } }));
    const kubeconfig = join(folderWith({ config }), 'config');
    const { status: code, stdout } = await runKubeproof(
      folderWith(),
      ['check', '--cluster', '--kubeconfig', kubeconfig],
      { env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } },
    );
    assert.equal(code, 1);
    assert.match(stdout, /config:1:\d+: error: The handshake failed/);
    assert.deepEqual([stdout.includes(TOKEN), mock.requests], [false, []]);
  });
});
