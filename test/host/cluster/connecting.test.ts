import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { Kubeconfig } from '../../../server/src/host/cluster';
import { proxyFor } from '../../../server/src/host/cluster/proxy';
import { folderWith } from '../../support/cli';
import {
  checkAgainst,
  listen,
  runKubeproof,
  SERVER_CERTIFICATES,
  startMockCluster,
  status,
  TOKEN,
} from '../../support/mock-cluster';
import { base64, makeCertificates, pemsOf } from '../../support/pki';

const pems = () => pemsOf(SERVER_CERTIFICATES);
const clientCertificate = () => ({
  'client-certificate-data': base64(pems()['client.crt']),
  'client-key-data': base64(pems()['client.key']),
});
const authorizations = (mock) => [...new Set(mock.requests.map(({ headers }) => headers.authorization))];

/** A kubeconfig whose user runs a script that lies beside it. */
function withPlugin(mock, script, { cluster, exec } = {}) {
  const user = {
    exec: {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: './login',
      args: ['one argument'],
      env: [{ name: 'REALM', value: 'shop' }],
      ...exec,
    },
  };
  const kubeconfig = mock.kubeconfig({ user, cluster }, { login: `#!${process.execPath}\n${script}` });
  chmodSync(join(dirname(kubeconfig), 'login'), 0o755);
  return kubeconfig;
}

describe('credentials', () => {
  const logsIn = async (parts, files) => {
    const mock = await startMockCluster();
    assert.deepEqual((await checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig(parts, files) })).findings, []);
    return mock;
  };

  it("may be a token, a token file beside the kubeconfig, a password or a provider's token", async () => {
    assert.deepEqual(authorizations(await logsIn()), [`Bearer ${TOKEN}`]);
    assert.deepEqual(
      authorizations(await logsIn({ user: { tokenFile: 'auth/token' } }, { 'auth/token': 'from-a-file\n' })),
      ['Bearer from-a-file'],
    );
    assert.deepEqual(authorizations(await logsIn({ user: { username: 'a', password: 'b' } })), [
      `Basic ${base64('a:b')}`,
    ]);
    assert.deepEqual(
      authorizations(
        await logsIn({ user: { 'auth-provider': { name: 'oidc', config: { 'id-token': 'from-oidc' } } } }),
      ),
      ['Bearer from-oidc'],
    );
  });

  it('may be a client certificate, inline or in files', async () => {
    assert.ok((await logsIn({ user: clientCertificate() })).clientCertificates.length > 0);
    const parts = {
      user: { 'client-certificate': 'c.crt', 'client-key': 'c.key' },
      cluster: { 'certificate-authority-data': undefined, 'certificate-authority': 'ca.crt' },
    };
    const mock = await logsIn(parts, {
      'c.crt': pems()['client.crt'],
      'c.key': pems()['client.key'],
      'ca.crt': pems()['ca.crt'],
    });
    assert.ok(mock.clientCertificates.length > 0);
  });

  it('may impersonate', async () => {
    const { headers } = (await logsIn({ user: { token: TOKEN, as: 'auditor', 'as-groups': ['a', 'b'] } })).requests[0];
    assert.deepEqual([headers['impersonate-user'], headers['impersonate-group']], ['auditor', 'a, b']);
  });

  it('may come from a plugin, which is told about the cluster', async () => {
    const mock = await startMockCluster();
    const script = `const { spec } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
      console.error('Logging in');
      console.log(JSON.stringify({ status: { token: [process.argv[2], process.env.REALM, spec.interactive, spec.cluster.server].join() } }));`;
    const said = [];
    await checkAgainst(
      mock,
      {},
      {
        kubeconfig: withPlugin(mock, script, { exec: { provideClusterInfo: true } }),
        onPluginMessage: (text) => said.push(text),
      },
    );
    assert.deepEqual([authorizations(mock), said], [[`Bearer one argument,shop,false,${mock.url}`], ['Logging in\n']]);
  });

  for (const [title, script, exec, message] of [
    [
      'fails',
      'console.error("error: your session has ended"); process.exit(1)',
      {},
      /plugin ".*login" failed: error: your session has ended$/,
    ],
    ['prints a bare token', 'console.log("s3cr3t-token")', {}, /login" printed no ExecCredential$/],
    [
      'is missing',
      '',
      { command: './absent', installHint: 'Install it\nfirst.' },
      /is not installed: Install it first\.$/,
    ],
  ] as const) {
    it(`give one line when the plugin ${title}`, async () => {
      const mock = await startMockCluster();
      await assert.rejects(checkAgainst(mock, {}, { kubeconfig: withPlugin(mock, script, { exec }) }), { message });
    });
  }

  it('are not waited for once the user gives up', async () => {
    const mock = await startMockCluster();
    const stop = new AbortController();
    const kubeconfig = withPlugin(mock, 'console.error("Open your browser"); setTimeout(() => {}, 600_000)');
    await assert.rejects(
      checkAgainst(mock, {}, { kubeconfig, signal: stop.signal, onPluginMessage: () => stop.abort() }),
      { name: 'AbortError' },
    );
  });

  it('never travel without TLS', async () => {
    const seen = [];
    const port = await listen(
      createHttpServer(
        (request, response) => (seen.push(request.headers.authorization), response.writeHead(404).end()),
      ),
    );
    const mock = await startMockCluster();
    await assert.rejects(
      checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ cluster: { server: `http://127.0.0.1:${port}` } }) }),
      /did not answer as a Kubernetes API server does/,
    );
    assert.deepEqual([...new Set(seen)], [undefined]);
  });
});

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
    assert.match(stdout, /config:1:\d+: error: The handshake with/);
    assert.deepEqual([stdout.includes(TOKEN), mock.requests], [false, []]);
  });
});

describe('the kubeconfig', () => {
  it('is merged from KUBECONFIG, where the first file that has a name wins and a missing one is skipped', async () => {
    const mock = await startMockCluster();
    const { users, ...rest } = mock.config();
    const folder = folderWith({
      a: JSON.stringify({ users }),
      b: JSON.stringify({ ...rest, users: [{ name: 'mock', user: { token: 'shadowed' } }] }),
    });
    const env = { KUBECONFIG: ['absent', 'a', 'b'].map((name) => join(folder, name)).join(delimiter) };
    assert.equal((await runKubeproof(folderWith(), ['check', '--cluster'], { env })).status, 0);
    assert.deepEqual(authorizations(mock), [`Bearer ${TOKEN}`]);
  });

  it('is otherwise ~/.kube/config, and never one that lies in the workspace', async () => {
    const mock = await startMockCluster();
    const config = readFileSync(mock.kubeconfig(), 'utf8');
    const without = await runKubeproof(folderWith({ kubeconfig: config, '.kube/config': config }), [
      'check',
      '--cluster',
    ]);
    assert.match(without.stderr, /^kubeproof: there is no kubeconfig at \S+\/\.kube\/config\n$/);
    assert.deepEqual([without.status, mock.requests], [2, []]);
    assert.equal(
      (
        await runKubeproof(folderWith(), ['check', '--cluster'], {
          env: { HOME: folderWith({ '.kube/config': config }) },
        })
      ).status,
      0,
    );
  });

  it('gives one line and exit status 2 when the login has expired', async () => {
    const mock = await startMockCluster({ intercept: () => status(401, 'Unauthorized') });
    const run = await runKubeproof(folderWith(), ['check', '--cluster', '--kubeconfig', mock.kubeconfig()]);
    assert.deepEqual(run, {
      status: 2,
      stdout: '',
      stderr: `kubeproof: ${mock.url} refused the login of context "mock" (401 Unauthorized): it may have expired, so log in again\n`,
    });
  });

  for (const [text, message] of [
    ['users:\n- user: {token: s3cr3t\n  a: [', /is not valid YAML at line \d$/],
    ['kind: Pod', /is not a kubeconfig$/],
    ['', /has no current context, so name one; it has none$/],
    ['current-context: a\ncontexts: [{name: b}]', /has no context "a"; it has "b"$/],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]',
      /names the cluster "c", which the kubeconfig does not have$/,
    ],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]\nclusters: [{name: c, cluster: {}}]',
      /has no server$/,
    ],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: "file:///x"}}]',
      /is no http or https address$/,
    ],
  ] as const) {
    it(`is refused with ${message.source}`, () => {
      assert.throws(() => Kubeconfig.load(join(folderWith({ config: text }), 'config')).context(), { message });
    });
  }
});
