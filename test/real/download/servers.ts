// A chart repository, a registry and a git server on loopback, and a user with an empty home who downloads from them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { freePort } from '../../../scripts/lib/ports';
import { dockerRegistry, environmentWith } from '../../../scripts/lib/programs';
import { ENTRY, folderWith } from '../../support/cli';

const running: { stop(): unknown }[] = [];

/** It runs until `stopServers`. */
export async function started(starting) {
  const server = await starting;
  running.push(server);
  return server;
}

export const stopServers = () => running.splice(0).forEach((server) => server.stop());

/** Answers from `routes`, which hold bodies or handlers, and else through `others`. */
export async function startHttp(routes = {}, others = (_request, response) => response.writeHead(404).end()) {
  const served = { routes, requests: [] as string[], connections: 0, host: '', url: '', stop() {} };
  const server = createServer((request, response) => {
    served.requests.push(request.url!);
    const route = routes[request.url!.split('?')[0]!] ?? others;
    if (typeof route === 'function') route(request, response);
    else response.end(route);
  }).on('connection', () => served.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  served.host = `127.0.0.1:${(server.address() as { port: number }).port}`;
  served.url = `http://${served.host}`;
  served.stop = () => server.close().closeAllConnections();
  return served;
}

export function endless(_request, response) {
  const chunk = Buffer.alloc(2 ** 20, 'a');
  const write = () => response.write(chunk);
  response.on('drain', write);
  write();
}

export const brokenOff = (body) => (_request, response) =>
  response.writeHead(200, { 'content-length': body.length + 100 }).write(body, () => response.destroy());

export const behindLogin = (login, body) => (request, response) =>
  request.headers.authorization === `Basic ${btoa(login)}`
    ? response.end(body)
    : response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();

/** git's own server, with the repositories by name. Each is at /team/NAME. */
export function startGit(repositories) {
  return startHttp({}, (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
    const [, name = '', rest] = /^\/team\/(\w+)(?:\.git)?(\/(?:info\/refs|git-upload-pack))$/.exec(pathname) ?? [];
    if (!repositories[name]) return response.writeHead(404).end();
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: repositories[name],
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: `/.git${rest}`,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      GIT_PROTOCOL: request.headers['git-protocol'],
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => {}));
    void backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const end = reply.indexOf('\r\n\r\n');
      response.writeHead(200, { 'content-type': /Content-Type: (.*)/.exec(reply.toString('latin1', 0, end))![1] });
      response.end(reply.subarray(end + 4));
    });
  });
}

export async function startRegistry() {
  const [host, storage] = [`127.0.0.1:${await freePort()}`, folderWith()];
  const settings = { version: '0.1', storage: { filesystem: { rootdirectory: storage } }, http: { addr: host } };
  const configuration = join(folderWith({ 'config.yml': JSON.stringify(settings) }), 'config.yml');
  const child = spawn(dockerRegistry(), ['serve', configuration], { stdio: 'ignore', env: {} });
  while (!(await fetch(`http://${host}/v2/`).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`docker-registry ended with ${child.exitCode}`);
    await pause(50);
  }
  return { host, storage, stop: () => child.kill() };
}

export function newUser() {
  const home = folderWith();
  const env = { PATH: environmentWith('renderers').PATH, HOME: home, XDG_CACHE_HOME: join(home, 'cache') };
  const cache = join(env.XDG_CACHE_HOME, 'kubeproof');
  const start = (cwd, name, args) => {
    const child = spawn(name, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const texts = [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join(''));
    const result = Promise.all([once(child, 'close'), ...texts]).then(([[status], stdout, stderr]) => ({
      status,
      stdout,
      text: `${stderr}${stdout}`,
    }));
    return Object.assign(result, { child });
  };
  const kubeproof = (cwd, ...args) => start(cwd, process.execPath, [ENTRY, ...args]);
  const cachedFiles = () =>
    (existsSync(cache) ? readdirSync(cache, { recursive: true, encoding: 'utf8' }) : [])
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());
  const choices = () =>
    cachedFiles()
      .filter((path) => /\/[\da-f]{64}\.json$/.test(path))
      .map((path) => JSON.parse(readFileSync(path, 'utf8')));
  return {
    home,
    env,
    cache,
    kubeproof,
    cachedFiles,
    run: (name, ...args) => start(home, name, args),
    download: (cwd, ...args) => kubeproof(cwd, 'download', ...args),
    check: async (cwd, ...args) => JSON.parse((await kubeproof(cwd, 'check', '--format=json', ...args)).stdout),
    choices,
    versions: () =>
      choices()
        .map(({ version }): string => version)
        .sort(),
  };
}

export const chartFiles = (name, version, folder = name, more = '') => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: ${version}\n${more}`,
  [`${folder}/values.yaml`]: 'replicaCount: 1\n',
  [`${folder}/templates/map.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: {a: "{{ .Values.replicaCount }}"}\n`,
});

export function archiveOf(name, version, files = {}) {
  return execFileSync('tar', ['czf', '-', name], { cwd: folderWith({ ...chartFiles(name, version), ...files }) });
}

/** The routes of a static repository. `charts` holds each archive, or its handler, by "NAME VERSION". */
export function chartRoutes(charts) {
  const [entries, routes] = [{}, {}];
  for (const [title, body] of Object.entries(charts)) {
    const [name = '', version] = title.split(' ');
    const file = `${name}-${version}.tgz`;
    (entries[name] ??= []).push({ apiVersion: 'v2', name, version, urls: [file] });
    routes[`/${file}`] = body ?? archiveOf(name, version);
  }
  return { ...routes, '/index.yaml': JSON.stringify({ apiVersion: 'v1', entries }) };
}

export const VERSIONS = ['1.0.0', '1.2.0', '1.2.5', '1.10.0', '2.0.0', '2.1.0-rc.1'];
export const shopIn = (versions) => Object.fromEntries(versions.map((version) => [`shop ${version}`, undefined]));
export const serveCharts = (charts) => started(startHttp(chartRoutes(charts)));

const flux = (group, kind, name, spec) =>
  JSON.stringify({ apiVersion: group, kind, metadata: { name, namespace: 'apps' }, spec: { interval: '1h', ...spec } });

/** A HelmRelease and its source. */
export function release(name, kind, source, chart = {}, values = {}) {
  const sourceRef = { kind, name };
  const spec = kind === 'OCIRepository' ? { chartRef: sourceRef } : { chart: { spec: { ...chart, sourceRef } } };
  return {
    [`${name}.yaml`]: `${flux('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { ...spec, values })}\n---\n${flux('source.toolkit.fluxcd.io/v1', kind, name, source)}\n`,
  };
}

export const fromRepository = (name, url, chart, version, values = {}) =>
  release(name, 'HelmRepository', { url }, { chart, version }, values);

export const application = (name, source) => ({
  [`${name}.yaml`]: `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: ${name}}\nspec: ${JSON.stringify({ project: 'default', destination: { name: 'in-cluster', namespace: 'apps' }, source })}\n`,
});
