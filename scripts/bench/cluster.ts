// `check --cluster` beside `kubectl get -A -o json` of the same kinds, on a real API server.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startApiServer, type ApiServer } from '../lib/api-server';
import { makeCertificates, makeKeys } from '../lib/certificates';
import { program } from '../lib/programs';
import { KUBEPROOF, median, REPORT_PEAK_MEMORY } from './workloads';

const SECRETS = 5000;
const CRDS = 200;
const NAMESPACES = 50;
const ROUNDS = 3;
const KINDS =
  'secrets,customresourcedefinitions,apiservices,validatingwebhookconfigurations,mutatingwebhookconfigurations';

export async function benchCluster(scratch: string): Promise<void> {
  // Every TLS Secret must be judged and no other is read, so their share decides the time.
  for (const tlsShare of [0.2, 1]) {
    const server = await startApiServer();
    try {
      await fill(server, tlsShare);
      const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, () => ({
        ours: timeCheck(server, scratch),
        peer: timeKubectl(server, scratch),
      }));
      const [ours, peer] = [median(rounds.map((round) => round.ours.ms)), median(rounds.map((round) => round.peer))];
      const peak = Math.max(...rounds.map((round) => round.ours.megabytes));
      console.log(`${SECRETS} Secrets (${SECRETS * tlsShare} TLS) and ${CRDS} CRDs`);
      console.log(
        `  Kubeproof ${ours.toFixed(0)} ms, at most ${peak.toFixed(0)} MB; kubectl ${peer.toFixed(0)} ms; ratio ${(ours / peer).toFixed(2)}`,
      );
    } finally {
      server.stop();
    }
  }
}

function timeCheck({ kubeconfig }: ApiServer, cwd: string): { ms: number; megabytes: number } {
  writeFileSync(join(cwd, 'peak.cjs'), REPORT_PEAK_MEMORY);
  const began = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--require', './peak.cjs', KUBEPROOF, 'check', '--cluster', '--kubeconfig', kubeconfig],
    { cwd, encoding: 'utf8' },
  );
  const ms = performance.now() - began;
  if (!stdout.includes('certificate/expired') || !stdout.includes(': 1 error.'))
    throw new Error(`Kubeproof did not find just the planted fault: ${stdout}${stderr}`);
  return { ms, megabytes: (Number(stderr) * 1024) / 1e6 };
}

function timeKubectl({ kubeconfig, folder }: ApiServer, scratch: string): number {
  const output = openSync(join(scratch, 'kubectl.out'), 'w');
  const began = performance.now();
  const args = ['--kubeconfig', kubeconfig, '--cache-dir', join(folder, 'cache'), 'get', KINDS, '-A', '-o', 'json'];
  const { status, stderr } = spawnSync(program('kubernetes-1.34', 'kubectl'), args, {
    stdio: ['ignore', output, 'pipe'],
    encoding: 'utf8',
  });
  closeSync(output);
  if (status !== 0) throw new Error(`kubectl failed: ${stderr}`);
  return performance.now() - began;
}

async function fill(server: ApiServer, tlsShare: number): Promise<void> {
  const createAll = async (count: number, make: (index: number) => [path: string, object: object]) => {
    let next = 0;
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        while (next < count) {
          const [path, object] = make(next++);
          const { status, text } = await server.call('POST', path, JSON.stringify(object));
          if (status !== 201) throw new Error(`The API server refused an object: ${text}`);
        }
      }),
    );
  };
  const [authority, key] = [makeKeys('rsa'), makeKeys('rsa')];
  const tlsSecret = (index: number) => {
    const host = `host-${index}.example.com`;
    const leaf = { subject: `CN=${host}`, issuer: 'ca', san: [host], key, toDay: index === 0 ? -1 : 300 };
    const pems = makeCertificates({ ca: { subject: 'CN=ca', ca: true, key: authority }, leaf });
    return { type: 'kubernetes.io/tls', stringData: { 'tls.crt': pems['leaf.crt'], 'tls.key': pems['leaf.key'] } };
  };
  await createAll(NAMESPACES, (index) => ['/api/v1/namespaces', { metadata: { name: `team-${index}` } }]);
  await createAll(SECRETS, (index) => [
    `/api/v1/namespaces/team-${index % NAMESPACES}/secrets`,
    {
      metadata: { name: `secret-${index}` },
      ...(index < SECRETS * tlsShare ? tlsSecret(index) : { stringData: { settings: `value-${index} `.repeat(200) } }),
    },
  ]);
  await createAll(CRDS, (index) => ['/apis/apiextensions.k8s.io/v1/customresourcedefinitions', definition(index)]);
  server.kubectl([
    'wait',
    '--for=condition=Established',
    `crd/${definition(CRDS - 1).metadata.name}`,
    '--timeout=300s',
  ]);
}

/** About 50 KB, as an operator's CRD is. */
function definition(index: number) {
  const fields = (count: number, schema: (field: number) => object) => ({
    type: 'object',
    properties: Object.fromEntries(Array.from({ length: count }, (_, field) => [`field${field}`, schema(field)])),
  });
  const spec = fields(15, () =>
    fields(20, (field) => ({
      type: 'string',
      description: `Says what field ${field} of kind ${index} is for. `.repeat(3),
    })),
  );
  const [group, plural] = [`group${index % 20}.example.com`, `things${index}`];
  const version = {
    name: 'v1',
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
  };
  return {
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind: `Thing${index}`, plural }, versions: [version] },
  };
}
