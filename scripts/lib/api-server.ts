// A real, empty kube-apiserver with its etcd, on loopback.
import { spawn, spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from './ports';
import { program } from './programs';

export const SERVER_RELEASES = ['1.29', '1.30', '1.31', '1.32', '1.33', '1.34'] as const;
export type ServerRelease = (typeof SERVER_RELEASES)[number];

export interface ApiServer {
  readonly url: string;
  /** Scratch space that goes with the server. */
  readonly folder: string;
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  call(method: string, path: string, body?: string, contentType?: string): Promise<{ status: number; text: string }>;
  kubectl(args: string[], input?: string): SpawnSyncReturns<string>;
  stop(): void;
}

const START_TIMEOUT_MS = 240_000;

export async function startApiServer(
  release: ServerRelease = '1.34',
  flags: readonly string[] = [],
): Promise<ApiServer> {
  const folder = mkdtempSync(join(tmpdir(), 'kubeproof-apiserver-'));
  const saved = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const token = randomUUID();
  const signingKey = saved(
    'accounts.key',
    generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
  );
  const [etcd, etcdPeer, port] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
    await freePort(),
  ];
  const log = openSync(join(folder, 'log'), 'a');
  const launch = (name: string, options: Record<string, string | number>, more: readonly string[] = []) => {
    const args = Object.entries(options).map(([flag, value]) => `--${flag}=${value}`);
    return spawn(program(`kubernetes-${release}`, name), [...args, ...more], { stdio: ['ignore', log, log] });
  };
  const processes = [
    launch('etcd', {
      'data-dir': join(folder, 'etcd'),
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': etcdPeer,
      'initial-advertise-peer-urls': etcdPeer,
      'initial-cluster': `default=${etcdPeer}`,
    }),
    launch(
      'kube-apiserver',
      {
        'etcd-servers': etcd,
        'bind-address': '127.0.0.1',
        'advertise-address': '127.0.0.1',
        'secure-port': port,
        'cert-dir': folder,
        'endpoint-reconciler-type': 'none',
        'authorization-mode': 'RBAC',
        'token-auth-file': saved('tokens.csv', `${token},admin,1,system:masters\n`),
        'service-account-key-file': signingKey,
        'service-account-signing-key-file': signingKey,
        'service-account-issuer': 'https://kubernetes.default.svc',
        'service-cluster-ip-range': '10.96.0.0/12',
        'allow-privileged': 'true',
        // No controller makes default accounts here, and no webhook may be dialled.
        'disable-admission-plugins': 'ServiceAccount,ValidatingAdmissionWebhook,MutatingAdmissionWebhook',
      },
      flags,
    ),
  ];

  const url = `https://127.0.0.1:${port}`;
  const servingCertificate = join(folder, 'apiserver.crt');
  const agent = new Agent({ keepAlive: true });
  const kubeconfig = saved(
    'kubeconfig',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': servingCertificate } }],
      users: [{ name: 'admin', user: { token } }],
    }),
  );
  const stop = () => {
    process.off('exit', stop);
    agent.destroy();
    for (const child of processes) child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', stop);
  const server: ApiServer = {
    url,
    folder,
    kubeconfig,
    stop,
    call: (method, path, body, contentType = 'application/json') =>
      new Promise((resolve, reject) => {
        const options = {
          method,
          agent,
          ca: readFileSync(servingCertificate),
          headers: { authorization: `Bearer ${token}`, 'content-type': contentType },
        };
        request(url + path, options, (response) => {
          readAll(response).then((text) => resolve({ status: response.statusCode ?? 0, text }), reject);
        })
          .on('error', reject)
          .end(body);
      }),
    kubectl: (args, input) =>
      spawnSync(
        program('kubernetes-1.34', 'kubectl'),
        ['--kubeconfig', kubeconfig, '--cache-dir', join(folder, 'cache'), ...args],
        { input, encoding: 'utf8', maxBuffer: 2 ** 30 },
      ),
  };

  const answers = (path: string) =>
    server.call('GET', path).then(
      ({ status }) => status === 200,
      () => false,
    );
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (Date.now() < deadline && processes.every((child) => child.exitCode === null)) {
    if ((await answers('/readyz')) && (await answers('/api/v1/namespaces/default'))) return server;
    await sleep(250);
  }
  const lastWords = readFileSync(join(folder, 'log'), 'utf8').slice(-2000);
  stop();
  throw new Error(`kube-apiserver ${release} did not start:\n${lastWords}`);
}
