import assert from 'node:assert/strict';
import { createServer as createHttpServer } from 'node:http';
import { checkAgainst, listen, startMockCluster, status, TOKEN } from '../../support/mock-cluster';
import { base64 } from '../../support/pki';
import { authorizations, clientCertificate, pems, withPlugin } from './logins';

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

  it('are renewed once when the server refuses what a plugin gave', async () => {
    const mock = await startMockCluster({
      intercept: ({ headers, path }) =>
        headers.authorization === 'Bearer x' && path.endsWith('/secrets') ? status(401) : undefined,
    });
    const script = `const fs = require('fs');
      fs.appendFileSync(__dirname + '/runs', 'x');
      console.log(JSON.stringify({ status: { token: fs.readFileSync(__dirname + '/runs', 'utf8') } }));`;
    const { notChecked } = await checkAgainst(mock, {}, { kubeconfig: withPlugin(mock, script) });
    assert.deepEqual([notChecked, authorizations(mock)], [[], ['Bearer x', 'Bearer xx']]);
  });

  it('follow no redirect to a server that the kubeconfig cannot verify', async () => {
    const other = await startMockCluster();
    const mock = await startMockCluster({
      intercept: ({ path }) => ({ code: 307, body: '', headers: { location: other.url + path } }),
    });
    const cluster = { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true };
    await assert.rejects(
      checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ cluster }) }),
      /no credential was sent/,
    );
    assert.deepEqual(other.requests, []);
  });

  it('are said to be missing when the context names a user that is', async () => {
    const mock = await startMockCluster({ intercept: () => status(401) });
    await assert.rejects(
      checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ context: { user: 'gone' } }) }),
      /names the user "gone", which the kubeconfig does not have$/,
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
