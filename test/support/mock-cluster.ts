// An API server in this process, on loopback, for the answers that a real one cannot be made to give.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { parseAllDocuments } from 'yaml';
import { checkCluster, Kubeconfig } from '../../server/src/host/cluster';
import { builtInKinds } from '../../server/src/schema/pack';
import { ENTRY, folderWith } from './cli';
import { base64, pemsOf, withCertificates } from './pki';
import { dedent, workspaceOf } from './workspace';

export const TOKEN = 'token-of-the-mock-cluster';
export const SERVER_CERTIFICATES = {
  ca: { subject: 'CN=cluster-ca', ca: true },
  server: {
    subject: 'CN=kube-apiserver',
    issuer: 'ca',
    san: ['127.0.0.1', 'kubernetes.default'],
    usages: ['serverAuth'],
  },
  client: { subject: 'CN=admin', issuer: 'ca', usages: ['clientAuth'] },
};

const running = new Set<() => void>();
afterEach(() => running.forEach((stop) => stop()));

/** The objects in some YAML, with certificates filled in. */
export function objectsIn(yaml, certificates = {}) {
  return parseAllDocuments(withCertificates({ yaml }, certificates).yaml)
    .map((document) => document.toJSON())
    .filter(Boolean);
}

export const status = (code, message = 'refused', headers = {}) => ({
  code,
  headers,
  body: { kind: 'Status', code, message },
});

/**
 * It ends with the test. `intercept(request)` may return `{ code, body, headers }`, or a promise that never settles;
 * `tls` overrides the server's certificate; `pageSize` is the most that a list returns at once.
 */
export async function startMockCluster({ objects = [], intercept, tls, pageSize = Infinity, version = '1.34.3' } = {}) {
  const pems = pemsOf(SERVER_CERTIFICATES);
  const requests = [];
  const clientCertificates = [];
  const server = createServer(
    { cert: pems['server.crt'], key: pems['server.key'], requestCert: true, rejectUnauthorized: false, ...tls },
    (incoming, response) => {
      void readAll(incoming).then(async (body) => {
        const { pathname: path, searchParams } = new URL(incoming.url, 'https://127.0.0.1');
        const request = {
          method: incoming.method,
          path,
          query: Object.fromEntries(searchParams),
          headers: incoming.headers,
          body,
          at: Date.now(),
          socket: incoming.socket,
        };
        requests.push(request);
        const answer = (await intercept?.(request)) ?? answerTo(request, objects, { pageSize, version });
        response
          .writeHead(answer.code ?? 200, answer.headers)
          .end(
            typeof answer.body === 'string' || Buffer.isBuffer(answer.body) ? answer.body : JSON.stringify(answer.body),
          );
      });
    },
  );
  server.on(
    'secureConnection',
    (socket) =>
      socket.getPeerX509Certificate() && clientCertificates.push(socket.getPeerCertificate().subject?.CN ?? 'some'),
  );
  const url = `https://127.0.0.1:${await listen(server)}`;
  const config = ({ cluster = {}, user = { token: TOKEN }, context = {} } = {}) => ({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'mock',
    contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock', ...context } }],
    clusters: [
      { name: 'mock', cluster: { server: url, 'certificate-authority-data': base64(pems['ca.crt']), ...cluster } },
    ],
    users: [{ name: 'mock', user }],
  });
  /** Writes a kubeconfig, with `files` beside it, and gives its path. */
  const kubeconfig = (parts = {}, files = {}) =>
    join(folderWith({ kubeconfig: JSON.stringify(config(parts), undefined, 2), ...files }), 'kubeconfig');
  return { url, requests, clientCertificates, config, kubeconfig, paths: () => requests.map(({ path }) => path) };
}

/** Gives the port. The server ends with the test. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    running.delete(stop);
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  running.add(stop);
  return server.address().port;
}

/** Checks files in memory against a mock cluster, in this process. */
export async function checkAgainst(
  mock,
  files = {},
  { kubeconfig: path = mock.kubeconfig(), settings, ...options } = {},
) {
  const workspace = workspaceOf(files, { settings });
  const kubeconfig = Kubeconfig.load(path);
  await checkCluster(workspace, {
    kubeconfig,
    context: kubeconfig.context(),
    namespaces: [],
    checkAll: () => workspace.checkAll(),
    ...options,
  });
  const findings = workspace.allFindings();
  const textAt = ({ file, start, end }) => workspace.textOf(file).slice(start, end);
  return {
    workspace,
    findings: findings.map((finding) => ({ ...finding, text: textAt(finding) })),
    notChecked: [...workspace.notChecked().keys()],
  };
}

/** Runs the built command line without blocking this process, and with no kubeconfig or proxy but those that the test gives. */
export function runKubeproof(cwd, args, options = {}) {
  return runProgram(process.execPath, cwd, [ENTRY, ...args], options);
}

export async function runProgram(file, cwd, args, { env = {}, input = '' } = {}) {
  const home = folderWith();
  const child = spawn(file, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...env },
  });
  child.stdin.on('error', () => {}).end(dedent(input));
  const [stdout, stderr, [code]] = await Promise.all([
    readAll(child.stdout),
    readAll(child.stderr),
    once(child, 'close'),
  ]);
  return { status: code, stdout, stderr };
}

function answerTo({ method, path, query }, objects, { pageSize, version }) {
  const kinds = kindsOf(objects);
  if (path === '/version') return { body: { gitVersion: `v${version}` } };
  if (path === '/api') return { body: { versions: ['v1'] } };
  const apiVersions = [...new Set(kinds.map(({ apiVersion }) => apiVersion))];
  if (path === '/apis')
    return {
      body: {
        groups: apiVersions.filter((name) => name !== 'v1').map((groupVersion) => ({ versions: [{ groupVersion }] })),
      },
    };
  const [, apiVersion, namespace, plural, name] =
    /^\/(?:api|apis)\/(v1|[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/([^/]+))?$/.exec(path) ?? [];
  const inVersion = kinds.filter((served) => served.apiVersion === apiVersion);
  if (inVersion.length > 0 && !plural)
    return {
      body: {
        resources: inVersion.map((served) => ({
          name: served.plural,
          kind: served.kind,
          namespaced: served.namespaced,
        })),
      },
    };
  const served = inVersion.find((each) => each.plural === plural);
  if (!served) return status(404, 'the server could not find the requested resource');
  if (method === 'PATCH') return { body: {} };

  const terms = (selector = '') =>
    selector
      .split(',')
      .filter(Boolean)
      .map((term) => term.split('='));
  const items = [...objects, { kind: 'Namespace', metadata: { name: 'default' } }].filter(
    (object) =>
      object.kind === served.kind &&
      (namespace ?? object.metadata.namespace) === object.metadata.namespace &&
      terms(query.fieldSelector).every(
        ([field, value]) => field.split('.').reduce((part, key) => part?.[key], object) === value,
      ) &&
      terms(query.labelSelector).every(([label, value]) => object.metadata.labels?.[label] === value),
  );
  if (name) {
    const found = items.find(({ metadata }) => metadata.name === decodeURIComponent(name));
    return found ? { body: found } : status(404, 'not found');
  }
  const from = Number(query.continue ?? 0);
  const to = from + Math.min(pageSize, Number(query.limit ?? Infinity));
  const metadata = to < items.length ? { continue: String(to) } : {};
  return { body: { apiVersion, kind: `${served.kind}List`, metadata, items: items.slice(from, to) } };
}

function kindsOf(objects) {
  const custom = objects
    .filter(({ kind }) => kind === 'CustomResourceDefinition')
    .flatMap(({ spec }) =>
      spec.versions
        .filter(({ served }) => served)
        .map(({ name }) => ({
          apiVersion: `${spec.group}/${name}`,
          ...spec.names,
          namespaced: spec.scope === 'Namespaced',
        })),
    );
  return [...builtInKinds().filter(({ servedIn }) => servedIn.includes('1.34')), ...custom];
}
