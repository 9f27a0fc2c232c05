// Kubeproof connects wherever the real kubectl does. Every server, proxy and redirect target is a mock on loopback.
import assert from 'node:assert/strict';
import { createServer as createPlainServer } from 'node:http';
import { createServer, request } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { program } from '../../scripts/lib/programs';
import { authorizations, pems, withPlugin } from '../host/cluster/logins';
import { ENTRY, folderWith } from '../support/cli';
import { listen, runProgram, startMockCluster, status, TOKEN } from '../support/mock-cluster';

const SECRETS = '/api/v1/secrets';
const NO_CA = { 'certificate-authority-data': undefined };
const BEARER = [`Bearer ${TOKEN}`];
const credential = (more = '') =>
  `console.log(JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status: { token: '${TOKEN}', ${more} } }));`;
const withLogin = (mock, script) => withPlugin(mock, script, { exec: { interactiveMode: 'Never' } });
const portOf = (mock) => Number(new URL(mock.url).port);
const redirect = (location) => ({ code: 307, body: '', headers: { location } });

function tunnel(socket, mock, greeting) {
  const onward = connect(portOf(mock), '127.0.0.1', () => socket.write(greeting));
  for (const end of [socket, onward]) end.on('error', () => {});
  socket.pipe(onward).pipe(socket);
}

/** As `kubectl proxy` does. Gives its host and port. */
async function plainFrontOf(mock) {
  const front = createPlainServer((incoming, response) => {
    const options = { ca: pems()['ca.crt'], headers: incoming.headers };
    request(mock.url + incoming.url, options, (answer) => answer.pipe(response.writeHead(answer.statusCode))).end();
  });
  return `127.0.0.1:${await listen(front)}`;
}

/** Each is given a mock, whose `intercept` it may set, and returns the way to it and the logins that it must see. */
const WAYS = {
  'with the roots of SSL_CERT_FILE': (mock) => ({
    kubeconfig: mock.kubeconfig({ cluster: NO_CA }),
    env: { SSL_CERT_FILE: join(folderWith({ roots: pems()['ca.crt'] }), 'roots') },
  }),
  "with the roots in a folder, as the system's are": (mock) => ({
    kubeconfig: mock.kubeconfig({ cluster: NO_CA }),
    env: { SSL_CERT_DIR: folderWith({ 'company.crt': pems()['ca.crt'] }) },
  }),
  'through a plugin whose child keeps standard error open': (mock) => {
    // The child lasts until the mock goes.
    const child = `require("net").connect(${portOf(mock)}, "127.0.0.1").on("error", () => {}).resume()`;
    const script = `require('child_process').spawn(process.execPath, ['-e', '${child}'], { stdio: ['ignore', 'ignore', 'inherit'] }).unref();`;
    return { kubeconfig: withLogin(mock, script + credential()) };
  },
  'through a plugin that prints YAML': (mock) => ({
    kubeconfig: withLogin(
      mock,
      `console.log('apiVersion: client.authentication.k8s.io/v1\\nkind: ExecCredential\\nstatus:\\n  token: ${TOKEN}')`,
    ),
  }),
  'through a plugin whose token expires midway': (mock) => {
    const script = `const isFirst = !require('fs').existsSync(__dirname + '/ran');
      require('fs').writeFileSync(__dirname + '/ran', '');
      ${credential(`...(isFirst && { token: 'brief', expirationTimestamp: new Date().toISOString() })`)}`;
    mock.intercept = ({ path, headers }) =>
      path === SECRETS && headers.authorization === 'Bearer brief' ? status(401) : undefined;
    return { kubeconfig: withLogin(mock, script) };
  },
  'with an address as tls-server-name': (mock) => ({
    kubeconfig: mock.kubeconfig({
      cluster: { server: `https://localhost:${portOf(mock)}`, 'tls-server-name': '127.0.0.1' },
    }),
  }),
  "through an https proxy that the kubeconfig's CA signed": async (mock) => {
    const proxy = createServer({ cert: pems()['server.crt'], key: pems()['server.key'] });
    proxy.on('connect', (_, socket) => tunnel(socket, mock, 'HTTP/1.1 200 OK\r\n\r\n'));
    // Only the proxy knows where the server is.
    const server = `https://127.0.0.1:${await listen(createTcpServer((socket) => socket.destroy()))}`;
    return {
      kubeconfig: mock.kubeconfig({ cluster: { server, 'proxy-url': `https://127.0.0.1:${await listen(proxy)}` } }),
    };
  },
  'through a SOCKS proxy': async (mock) => {
    const proxy = createTcpServer((socket) =>
      socket.once('data', () => {
        socket.write(Buffer.from([5, 0]));
        socket.once('data', () => tunnel(socket, mock, Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0])));
      }),
    );
    return { kubeconfig: mock.kubeconfig({ cluster: { 'proxy-url': `socks5://127.0.0.1:${await listen(proxy)}` } }) };
  },
  'past a 307 to another path': (mock) => {
    mock.intercept = ({ path, query }) =>
      path.startsWith('/old') ? redirect(`${path.slice(4)}?${new URLSearchParams(query)}`) : undefined;
    return { kubeconfig: mock.kubeconfig({ cluster: { server: `${mock.url}/old` } }) };
  },
  'past a 307 to another server': async (mock) => {
    const front = await startMockCluster({
      intercept: ({ path, query }) => redirect(`${mock.url}${path}?${new URLSearchParams(query)}`),
    });
    return { kubeconfig: front.kubeconfig() };
  },
  'with a token beside a missing tokenFile': (mock) => ({
    kubeconfig: mock.kubeconfig({ user: { token: TOKEN, tokenFile: 'absent' } }),
  }),
  'with a tokenFile, which wins over a token': (mock) => ({
    kubeconfig: mock.kubeconfig({ user: { token: 'older', tokenFile: 'token' } }, { token: TOKEN }),
  }),
  'with a context whose user is absent': async (mock) => ({
    kubeconfig: mock.kubeconfig({
      context: { user: 'gone' },
      cluster: { server: `http://${await plainFrontOf(mock)}` },
    }),
    logins: [undefined],
  }),
  'with a server that has no scheme, by plain HTTP even beside a CA': async (mock) => ({
    kubeconfig: mock.kubeconfig({ cluster: { server: await plainFrontOf(mock) } }),
    logins: [undefined],
  }),
  'after ten answers of 429': (mock) => {
    const counts = {};
    mock.intercept = ({ path, query: { fieldSelector } }) =>
      path === SECRETS && (counts[fieldSelector] = (counts[fieldSelector] ?? 0) + 1) <= 10
        ? status(429, 'slow down', { 'retry-after': '0' })
        : undefined;
    return { kubeconfig: mock.kubeconfig() };
  },
};

describe('the way to a cluster', () => {
  const kubectl = () => [program('kubernetes-1.34', 'kubectl'), 'get', 'secrets', '--all-namespaces'];
  const kubeproofOn = (node) => () => [node(), ENTRY, 'check', '--cluster'];
  const CLIENTS = {
    kubectl,
    Kubeproof: kubeproofOn(() => process.execPath),
    "Kubeproof on the editor's Node": kubeproofOn(() => program('code-server', 'node')),
  };

  for (const [title, prepare] of Object.entries(WAYS)) {
    it(`is found ${title}`, async () => {
      for (const [client, command] of Object.entries(CLIENTS)) {
        const mock = await startMockCluster({ intercept: (asked) => mock.intercept?.(asked) });
        const { kubeconfig, env, logins = BEARER } = await prepare(mock);
        const [file, ...args] = command();
        // A plugin's child would hold a pipe open, so standard error goes to a file.
        const script = '"$@" 2>errors; status=$?; cat errors >&2; exit $status';
        const run = await runProgram(
          'sh',
          folderWith(),
          ['-c', script, 'sh', file, ...args, '--kubeconfig', kubeconfig],
          {
            env,
          },
        );
        assert.equal(run.status, 0, `${client}: ${run.stderr}`);
        assert.doesNotMatch(run.stdout + run.stderr, /not checked|Warning/i, client);
        const requests = mock.requests.filter(({ path }) => path === SECRETS);
        assert.deepEqual(authorizations({ requests }), logins, client);
      }
    });
  }
});
