// The command line against a real kube-apiserver, whose audit log shows what it was asked.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentWith, ROOT } from '../../scripts/lib/programs';
import { folderWith, writeFiles } from '../support/cli';
import {
  crd,
  PASSWORD,
  passwordSecret,
  podReading,
  service,
  tlsSecret,
  together,
  webhook,
  WEBHOOK_PKI,
  WEBHOOK_SERVER,
} from '../support/cluster-objects';
import { runKubeproof } from '../support/mock-cluster';
import { base64, pemsOf } from '../support/pki';
import { startAuditedCluster } from './support/audited-cluster';
import { until } from './support/editor';

const BROKEN_API = `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.metrics.example.com }
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: { name: metrics, namespace: shop }`;
const POLICY = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: names }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services] }]
  validations: [{ expression: "object.metadata.name != 'banned'", message: That name is banned. }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: names }
spec: { policyName: names, validationActions: [Deny] }`;
const FAULTS = [
  'error webhook/ca-bundle-mismatch MutatingWebhookConfiguration/policy',
  'error webhook/ca-bundle-mismatch ValidatingWebhookConfiguration/policy',
  'error cluster/missing-service APIService/v1.metrics.example.com',
  'error certificate/expired Secret/legacy',
];
const cart = (spec) =>
  `apiVersion: shop.example.com/v1\nkind: Cart\nmetadata: { name: a, namespace: shop }\nspec: ${spec}\n`;
const summary = ({ findings }) =>
  findings.map(
    ({ severity, rule, resource, file, range }) =>
      `${severity} ${rule} ${resource ? `${resource.kind}/${resource.name}` : `${file}:${range.start.line}`}`,
  );

// The tests tell one story, in order: a healthy cluster, its faults, their mending, and a dry run.
describe('a real cluster', () => {
  let cluster;
  const check = async (files = {}, args = [], { kubeconfig = cluster.kubeconfig, input = '' } = {}) => {
    const run = await runKubeproof(
      folderWith(files),
      ['check', '--format', 'json', '--cluster', '--kubeconfig', kubeconfig, ...args],
      { input },
    );
    assert.equal(run.stderr, '');
    return { status: run.status, stdout: run.stdout, ...JSON.parse(run.stdout) };
  };

  before(async () => {
    cluster = await startAuditedCluster();
    cluster.apply(
      WEBHOOK_SERVER,
      webhook(),
      passwordSecret('database'),
      passwordSecret('unrelated'),
      POLICY,
      crd({ versions: ['v1beta1'] }),
    );
    cluster.waitForKinds();
    cluster.apply(crd({ versions: ['v1beta1', 'v1'] }));
    await until(async () => (await cluster.call('GET', '/apis/shop.example.com/v1')).status === 200, 'the new version');
  });
  after(() => cluster?.stop());

  it('gives no finding while it is healthy, and leaves nothing unchecked', async () => {
    const { status, findings, notChecked } = await check({
      'pod.yaml': podReading('database', 'word'),
      'cart.yaml': cart('{ size: 1 }'),
    });
    assert.deepEqual({ status, findings, notChecked }, { status: 0, findings: [], notChecked: [] });
  });

  it('judges files by its own state and CRDs, also on standard input', async () => {
    const files = {
      'cart.yaml': cart('{ size: large }'),
      'pod.yaml': podReading('databank', 'word'),
      'route.yaml': cart('{}').replace('shop.example.com/v1', 'route.openshift.io/v1'),
    };
    assert.deepEqual(summary(await check(files)), [
      'error custom/invalid-value cart.yaml:4',
      'warning cluster/missing-reference pod.yaml:8',
      'error cluster/unserved-kind route.yaml:1',
    ]);
    assert.deepEqual(summary(await check({}, ['-'], { input: crd() })), [
      'error cluster/dropped-stored-version <stdin>:9',
    ]);
  });

  it('saves its schemas for checks without it', async () => {
    const folder = folderWith({
      'apps/cart.yaml': cart('{ size: large }'),
      'apps/web.yaml': `${service('web')}\n  madeUp: true`,
    });
    const offline = async () =>
      summary(JSON.parse((await runKubeproof(folder, ['check', '--format', 'json', 'apps'])).stdout));
    assert.deepEqual(await offline(), ['warning schema/unknown-field apps/web.yaml:7']);
    const pull = await runKubeproof(folder, ['schemas', 'pull', '--kubeconfig', cluster.kubeconfig]);
    assert.match(
      pull.stdout,
      /^Saved \d\d API versions and 1 CRD of Kubernetes 1\.34\.\d+ in \.kubeproof-schemas\.jsonl\.\n$/,
    );
    const asked = cluster.requests().length;
    assert.deepEqual(await offline(), [
      'error custom/invalid-value apps/cart.yaml:4',
      'error schema/unknown-field apps/web.yaml:7',
    ]);
    assert.equal(cluster.requests().length, asked);
  });

  it('has its faults found past a broken aggregated API, and no secret printed', async () => {
    cluster.apply(
      webhook({ bundle: 'old-ca' }),
      webhook({ bundle: 'old-ca', kind: 'Mutating' }),
      tlsSecret('legacy', 'ended'),
      BROKEN_API,
    );
    await until(
      async () => (await cluster.call('GET', '/apis')).text.includes('metrics.example.com'),
      'the aggregated API',
    );
    const result = await check({ 'pod.yaml': podReading('database', 'word') });
    assert.deepEqual([result.status, summary(result)], [1, FAULTS]);
    assert.deepEqual(
      result.notChecked.map(({ reason }) => reason),
      ['the kinds of metrics.example.com/v1: that API does not answer'],
    );
    for (const secret of [PASSWORD, base64(PASSWORD), base64(pemsOf(WEBHOOK_PKI)['server.key']).slice(60, 100)])
      assert.ok(!result.stdout.includes(secret));
  });

  it('needs no more than the ClusterRole in the manual, and fails for a user who may read nothing', async () => {
    cluster.apply(`\n${/```yaml\n([^`]+)```/.exec(readFileSync(join(ROOT, 'docs/cluster.md'), 'utf8'))[1]}`);
    const kubeconfig = cluster.kubeconfigOfAccount('checker');
    const blind = await runKubeproof(folderWith({ 'pod.yaml': podReading('absent', 'word') }), [
      'check',
      '--cluster',
      `--kubeconfig=${kubeconfig}`,
    ]);
    assert.deepEqual(
      [blind.status, blind.stderr],
      [2, 'kubeproof: context "test" could read nothing of the cluster: forbidden to this user\n'],
    );

    cluster.run(
      'create',
      'clusterrolebinding',
      'checker',
      '--clusterrole=kubeproof',
      '--serviceaccount=default:checker',
    );
    await until(
      () =>
        cluster.kubectl(['auth', 'can-i', 'list', 'secrets', '--as=system:serviceaccount:default:checker']).status ===
        0,
      'the binding',
    );
    const allowed = await check({}, [], { kubeconfig });
    assert.deepEqual([summary(allowed), allowed.notChecked.length], [FAULTS, 1]);
  });

  it('is mended by the command that the finding gives, whatever the context is called', async () => {
    const name = `it's "prod" $(touch ran) \\ ;*`;
    const folder = folderWith();
    const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
    writeFiles(folder, {
      'my config': JSON.stringify({ ...config, 'current-context': name, contexts: [{ ...config.contexts[0], name }] }),
    });
    const [{ kubectlCommand }] = (await check({}, [], { kubeconfig: join(folder, 'my config') })).findings;
    const run = spawnSync('sh', ['-c', kubectlCommand], {
      cwd: folder,
      encoding: 'utf8',
      env: { PATH: environmentWith('kubernetes-1.34').PATH, HOME: folder },
    });
    assert.equal(run.status, 0, run.stderr);
    assert.deepEqual(summary(await check()), FAULTS.slice(2));
    assert.match(cluster.run('get', '--namespace=shop', 'deployment/policy', '--output=json'), /restartedAt/);
  });

  it('has so far only been read, and of its Secrets only those that a rule needed', () => {
    const requests = cluster.requests();
    assert.deepEqual(
      [...new Set(requests.map(({ verb }) => verb))].sort((a, b) => a.localeCompare(b)),
      ['get', 'list'],
    );
    const ofSecrets = requests.filter(({ objectRef }) => objectRef?.resource === 'secrets');
    assert.deepEqual(
      ofSecrets.filter(({ verb, requestURI }) => verb === 'list' && !requestURI.includes('fieldSelector=type')),
      [],
    );
    assert.deepEqual(
      new Set(ofSecrets.flatMap(({ objectRef }) => objectRef.name ?? [])),
      new Set(['database', 'databank', 'absent']),
    );
  });

  it('takes a CRD without its stored version after the commands that the finding gives', async () => {
    const racks = (versions) => crd({ kind: 'Rack', versions });
    cluster.apply(racks(['v1beta1']));
    cluster.waitForKinds();
    cluster.apply(
      `\n${cart('{ size: 1 }').replace('Cart', 'Rack').replace('/v1', '/v1beta1')}`,
      racks(['v1', 'v1beta1']),
    );
    const dropping = async () =>
      (await check({ 'crd.yaml': racks(['v1']) })).findings.filter(
        ({ rule }) => rule === 'cluster/dropped-stored-version',
      );
    assert.notEqual(cluster.kubectl(['apply', '--server-side', '--filename=-'], racks(['v1'])).status, 0);
    const commands = (await dropping())[0].message.match(/(?<=`)kubectl [^`]+/g);
    assert.equal(commands.length, 3);
    for (const command of commands) {
      const env = { PATH: environmentWith('kubernetes-1.34').PATH, HOME: folderWith() };
      const run = spawnSync('sh', ['-c', command], { encoding: 'utf8', env });
      assert.equal(run.status, 0, `${command}: ${run.stderr}`);
    }
    assert.deepEqual(await dropping(), []);
    const applied = cluster.kubectl(['apply', '--server-side', '--force-conflicts', '--filename=-'], racks(['v1']));
    assert.equal(applied.status, 0, applied.stderr);
    cluster.run('get', '--namespace=shop', 'racks.v1.shop.example.com/a');
  });

  it('puts the refusals of a dry run on their lines, and stores nothing', async () => {
    const files = {
      'fine.yaml': service('fine'),
      'banned.yaml': service('banned'),
      'range.yaml': `${service('range')}\n  clusterIP: 192.0.2.9`,
      'typo.yaml': service('typo').replace('targetPort', 'targetPart'),
      'later.yaml': together(
        '\napiVersion: v1\nkind: Namespace\nmetadata: { name: later }',
        service('web').replace('shop', 'later'),
      ),
    };
    const result = await check(files, ['--dry-run']);
    const refusals = { findings: result.findings.filter(({ rule }) => rule === 'cluster/dry-run') };
    assert.deepEqual(summary(refusals), [
      'error cluster/dry-run banned.yaml:3',
      'error cluster/dry-run range.yaml:7',
      'error cluster/dry-run typo.yaml:6',
    ]);
    assert.match(refusals.findings[0].message, /That name is banned/);
    assert.ok(
      result.notChecked.some(({ reason }) => reason === 'dry run: objects in a namespace that does not exist yet'),
    );

    const writes = cluster.requests().filter(({ verb }) => verb !== 'get' && verb !== 'list');
    assert.deepEqual(
      writes.map(({ verb, requestURI }) => `${verb} ${/dryRun=\w+/.exec(requestURI)?.[0]}`),
      Array(6).fill('patch dryRun=All'),
    );
    assert.deepEqual(
      [
        (await cluster.call('GET', '/api/v1/namespaces/shop/services/fine')).status,
        (await cluster.call('GET', '/api/v1/namespaces/later')).status,
      ],
      [404, 404],
    );
  });
});
