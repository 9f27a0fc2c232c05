import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, writeFiles } from '../support/cli';
import { crd, together, webhook, WEBHOOK_PKI, WEBHOOK_SERVER } from '../support/cluster-objects';
import { objectsIn, runKubeproof, startMockCluster, status } from '../support/mock-cluster';
import { withCertificates } from '../support/pki';

const OBJECT = 'ValidatingWebhookConfiguration policy';
const PLACE = `${OBJECT}, webhooks[0].clientConfig.caBundle`;
const SCHEMAS = '.kubeproof-schemas.jsonl';

async function clusterWith(documents, intercept?) {
  const mock = await startMockCluster({ objects: objectsIn(together(...documents), WEBHOOK_PKI), intercept });
  return { mock, flags: ['--kubeconfig', mock.kubeconfig()] };
}

describe('kubeproof check --cluster', () => {
  const broken = () => clusterWith([WEBHOOK_SERVER, webhook({ bundle: 'old-ca' })]);

  it('names a live object, and never a file, in every format', async () => {
    const { flags } = await broken();
    const as = async (format) => {
      const run = await runKubeproof(folderWith(), ['check', '--cluster', ...flags, '--format', format]);
      assert.deepEqual([run.status, run.stdout.includes('cluster>')], [1, false], format);
      return run.stdout;
    };
    const text = await as('text');
    assert.ok(text.startsWith(`${PLACE}: error: The CA "policy-ca" in caBundle has the right name`));
    assert.match(text, /After mending it, restart Deployment "shop\/policy"/);
    assert.match(text, /\n {2}run: kubectl .* patch .*\n\nChecked 0 files and \d objects of "mock": 1 error\.\n$/);
    const [{ resource, field, file, range, related }] = JSON.parse(await as('json')).findings;
    assert.deepEqual(
      { resource, field, file, range },
      {
        resource: {
          apiVersion: 'admissionregistration.k8s.io/v1',
          kind: 'ValidatingWebhookConfiguration',
          name: 'policy',
        },
        field: 'webhooks[0].clientConfig.caBundle',
        file: undefined,
        range: undefined,
      },
    );
    assert.deepEqual(related[0].resource, { apiVersion: 'v1', kind: 'Secret', namespace: 'shop', name: 'policy-tls' });
    assert.ok((await as('github')).startsWith(`::error title=webhook/ca-bundle-mismatch::${PLACE}: The CA`));
    assert.ok(JSON.parse(await as('gitlab'))[0].description.startsWith(PLACE));
    assert.ok(
      (await as('junit')).includes(`<testcase classname="${OBJECT}" name="webhook/ca-bundle-mismatch at webhooks[0]`),
    );
    const [result] = JSON.parse(await as('sarif')).runs[0].results;
    const [{ logicalLocations, physicalLocation }] = result.locations;
    assert.deepEqual(
      [logicalLocations, result.fixes],
      [[{ kind: 'resource', name: OBJECT, fullyQualifiedName: PLACE }], []],
    );
    assert.ok(physicalLocation.region.startLine > 0);
    assert.deepEqual(
      [physicalLocation, result.relatedLocations[0].physicalLocation].map((each) => each.artifactLocation.uri),
      [
        'cluster/_/admissionregistration.k8s.io_v1/ValidatingWebhookConfiguration/policy.yaml',
        'cluster/shop/v1/Secret/policy-tls.yaml',
      ],
    );
  });

  it('fixes the file with the live CA, and not the cluster', async () => {
    const { flags, mock } = await broken();
    const folder = folderWith(withCertificates({ 'a.yaml': webhook({ bundle: 'old-ca' }) }, WEBHOOK_PKI));
    const { stdout } = await runKubeproof(folder, ['check', '--cluster', ...flags, '--fix', '--unsafe-fixes']);
    assert.match(stdout, /: 1 error\. Applied 1 fix\./);
    assert.equal(readFileSync(join(folder, 'a.yaml'), 'utf8'), withCertificates({ text: webhook() }, WEBHOOK_PKI).text);
    assert.deepEqual(
      mock.requests.filter(({ method }) => method !== 'GET'),
      [],
    );
  });

  it('keeps live findings in a baseline, also through an update without the cluster', async () => {
    const { flags } = await broken();
    const folder = folderWith();
    const baseline = ['check', '--baseline', 'known.json'];
    await runKubeproof(folder, [...baseline, '--update-baseline', '--cluster', ...flags]);
    await runKubeproof(folder, [...baseline, '--update-baseline']);
    assert.match(
      (await runKubeproof(folder, [...baseline, '--cluster', ...flags])).stdout,
      /no findings\. 1 more in the baseline/,
    );
  });

  it('connects to nothing without the flag', async () => {
    const { flags, mock } = await broken();
    assert.equal(
      (await runKubeproof(folderWith({ 'a.yaml': crd() }), ['check'], { env: { KUBECONFIG: flags[1] } })).status,
      0,
    );
    assert.deepEqual(mock.requests, []);
  });

  for (const [args, message] of [
    [['check', '--dry-run'], '--dry-run needs --cluster'],
    [['check', '--cluster', '--namespace', '../x'], '--namespace takes the name of a namespace, not "../x"'],
    [['check', '--cluster', '--timeout', 'soon'], '--timeout takes a number of seconds, not "soon"'],
    [['schemas', 'push'], 'use "kubeproof schemas pull [FOLDER]"'],
    [['schemas', 'pull', 'absent'], 'absent: no such folder'],
  ] as const) {
    it(`says: ${message}`, async () =>
      assert.deepEqual(await runKubeproof(folderWith(), args), {
        status: 2,
        stdout: '',
        stderr: `kubeproof: ${message}\n`,
      }));
  }
});

describe('kubeproof schemas pull', () => {
  const name = (type) => ({ $ref: `#/components/schemas/io.k8s.api.core.v1.${type}` });
  const schemas = {
    'io.k8s.api.core.v1.ConfigMap': {
      type: 'object',
      'x-kubernetes-group-version-kind': [{ group: '', version: 'v1', kind: 'ConfigMap' }],
      properties: {
        apiVersion: { type: 'string' },
        kind: { type: 'string' },
        metadata: { type: 'object' },
        future: name('Future'),
      },
    },
    'io.k8s.api.core.v1.Future': { type: 'object', properties: { year: { type: 'integer' } } },
  };
  const publishing = ({ path }) =>
    ({
      '/openapi/v3': { body: { paths: { 'api/v1': {} } } },
      '/openapi/v3/api/v1': { body: { components: { schemas } } },
    })[path];
  const files = { 'apps/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\nfuture: { year: soon }\n' };
  const check = async (folder, ...args) =>
    JSON.parse((await runKubeproof(folder, ['check', '--format', 'json', ...args])).stdout);
  const rulesOf = async (...args) => (await check(...args)).findings.map(({ rule }) => rule);

  it("makes the cluster's own types count offline, as they do online, unless another release is named", async () => {
    const { flags } = await clusterWith([crd()], publishing);
    const folder = folderWith(files);
    assert.deepEqual(
      [await rulesOf(folder), await rulesOf(folder, '--cluster', ...flags)],
      [['schema/unknown-field'], ['schema/wrong-type']],
    );
    assert.match(
      (await runKubeproof(folder, ['schemas', 'pull', ...flags])).stdout,
      /Saved 1 API version and 1 CRD of Kubernetes 1.34.3/,
    );
    assert.deepEqual(
      [await rulesOf(folder), await rulesOf(folder, '--kubernetes-version', '1.30')],
      [['schema/wrong-type'], ['schema/unknown-field']],
    );
    assert.doesNotMatch(readFileSync(join(folder, SCHEMAS), 'utf8'), /How many fit/);
  });

  it('keeps the old file when the CRDs may not be read', async () => {
    const { flags } = await clusterWith([], ({ path }) =>
      path.endsWith('/customresourcedefinitions') ? status(403) : undefined,
    );
    const folder = folderWith({ [SCHEMAS]: 'old' });
    assert.deepEqual(await runKubeproof(folder, ['schemas', 'pull', ...flags]), {
      status: 2,
      stdout: '',
      stderr: 'kubeproof: the CRDs cannot be listed: forbidden to this user\n',
    });
    assert.equal(readFileSync(join(folder, SCHEMAS), 'utf8'), 'old');
  });

  it('has a file of another format, or one that is cut short, said to be unused', async () => {
    const folder = folderWith(files);
    for (const [text, reason] of [
      ['{"version":2}\n', /it has format version 2, and this release reads version 1/],
      ['{"version":1,"entries":1}\n["types v1",{"ki', /it is damaged/],
    ] as const) {
      writeFiles(folder, { [SCHEMAS]: text });
      const { findings, notChecked } = await check(folder);
      assert.deepEqual(
        findings.map(({ rule }) => rule),
        ['schema/unknown-field'],
      );
      assert.match(notChecked[0].reason, reason);
    }
  });
});
