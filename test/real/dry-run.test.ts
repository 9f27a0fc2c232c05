// A dry run refuses an edit to an applied object exactly when the real apply of that object's manager does.
import assert from 'node:assert/strict';
import { startApiServer } from '../../scripts/lib/api-server';
import { folderWith } from '../support/cli';
import { crd } from '../support/cluster-objects';
import { runKubeproof } from '../support/mock-cluster';

const workload = (kind, container, pod = '', spec = '') => `apiVersion: apps/v1
kind: ${kind}
metadata: { name: NAME }
spec: { selector: { matchLabels: { app: a } }, ${spec} template: { metadata: { labels: { app: a } }, spec: { ${pod} containers: [{ name: a, image: a:1, ${container} }] } } }`;
const deployment = (...parts) => workload('Deployment', ...parts);
const object = (apiVersion, kind, rest) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: NAME }\n${rest}`;
const service = (ports, more = '') => object('v1', 'Service', `spec: { ${more} ports: [${ports}] }`);
const budget = (limit) => object('policy/v1', 'PodDisruptionBudget', `spec: { ${limit}: 1, selector: {} }`);
const job = (image, policy = 'Never') =>
  object(
    'batch/v1',
    'Job',
    `spec: { template: { spec: { restartPolicy: ${policy}, containers: [{ name: a, image: ${image} }] } } }`,
  );
const dns = (port) => service(`{ name: tcp, port: ${port} }, { name: udp, port: ${port}, protocol: UDP }`);
const PASSWORD = 'correct-horse-battery';

/** Before and after. */
const SOUND = {
  'service-port': [service('{ name: web, port: 80 }'), service('{ name: web, port: 8080 }')],
  'container-port': [80, 8080].map((port) => deployment(`ports: [{ name: web, containerPort: ${port} }]`)),
  'probe-type': ['httpGet', 'tcpSocket'].map((type) => deployment(`livenessProbe: { ${type}: { port: 80 } }`)),
  'volume-type': ['emptyDir: {}', 'configMap: { name: a }'].map((type) =>
    deployment('', `volumes: [{ name: v, ${type} }],`),
  ),
  'value-from': ['value: a', 'valueFrom: { fieldRef: { fieldPath: metadata.name } }'].map((value) =>
    deployment(`env: [{ name: A, ${value} }]`),
  ),
  'max-unavailable': [budget('minAvailable'), budget('maxUnavailable')],
  'two-protocols': [dns(53), dns(5353)],
  'node-port-dropped': [service('{ port: 80 }', 'type: NodePort,'), service('{ port: 80 }')],
  'secret-key': ['a', 'b'].map((key) => object('v1', 'Secret', `stringData: { ${key}: ${PASSWORD} }`)),
  'custom-field': ['{ size: 1 }', '{ size: 2 }'].map((spec) => object('shop.example.com/v1', 'Cart', `spec: ${spec}`)),
};
const REFUSED = {
  'job-image': [job('a:1'), job('a:2')],
  'port-range': [service('{ port: 80 }'), service('{ port: 80000 }')],
  'unknown-field': [service('{ port: 80 }'), service('{ port: 80, targetPart: 80 }')],
  'secret-typo': ['', 'typ: a'].map((more) => object('v1', 'Secret', `stringData: { a: ${PASSWORD} }\n${more}`)),
  'secret-type': ['', 'immutable: "no"'].map((more) =>
    object('v1', 'Secret', `stringData: { a: ${PASSWORD} }\n${more}`),
  ),
  'custom-type': ['1', 'large'].map((size) => object('shop.example.com/v1', 'Cart', `spec: { size: ${size} }`)),
  'custom-typo': ['size', 'seize'].map((name) => object('shop.example.com/v1', 'Cart', `spec: { ${name}: 1 }`)),
};
/** The server defaults what these leave behind, and only some ways to apply remove it. */
const DEPENDS = {
  recreate: [deployment(''), deployment('', '', 'strategy: { type: Recreate },')],
  'on-delete': [workload('StatefulSet', ''), workload('StatefulSet', '', '', 'updateStrategy: { type: OnDelete },')],
};
const EDITS = { ...SOUND, ...REFUSED, ...DEPENDS };

describe('a dry run of an edit', () => {
  let cluster;
  const succeed = (args, input?) => {
    const { status, stderr } = cluster.kubectl(args, input);
    assert.equal(status, 0, stderr);
  };
  const filesOf = (edits, version) =>
    Object.fromEntries(
      Object.entries(edits).map(([name, texts]) => [`${name}.yaml`, texts[version].replace('NAME', name)]),
    );
  const store = (namespace, command, edits) => {
    succeed(['create', 'namespace', namespace]);
    succeed([...command, '--namespace', namespace, '--filename', folderWith(filesOf(edits, 0))]);
  };
  const check = async (namespace, files) => {
    const flags = ['--cluster', '--dry-run', '--kubeconfig', cluster.kubeconfig, '--namespace', namespace];
    const { stdout, stderr } = await runKubeproof(folderWith(files), ['check', '--format', 'json', ...flags]);
    assert.equal(stderr, '');
    assert.ok(!stdout.includes(PASSWORD) && !stdout.includes(btoa(PASSWORD)));
    const { findings, notChecked } = JSON.parse(stdout);
    assert.deepEqual(
      notChecked.filter(({ reason }) => reason.startsWith('dry run')),
      [],
    );
    return findings.filter(({ severity }) => severity === 'error');
  };
  const refusedIn = (findings) =>
    [...new Set<string>(findings.filter(({ rule }) => rule === 'cluster/dry-run').map(({ file }) => file))].sort();

  before(async () => {
    cluster = await startApiServer();
    succeed(['apply', '--filename=-'], crd());
    succeed(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
  });
  after(() => cluster?.stop());

  for (const [namespace, command] of Object.entries({
    'client-side': ['apply'],
    'server-side': ['apply', '--server-side'],
    flux: ['apply', '--server-side', '--field-manager=kustomize-controller'],
  })) {
    it(`agrees with kubectl ${command.join(' ')}`, async () => {
      store(namespace, command, EDITS);
      succeed(['scale', '--namespace', namespace, 'deployment', '--all', '--replicas=2']);
      succeed(['rollout', 'restart', '--namespace', namespace, 'deployment']);
      const files = filesOf(EDITS, 1);
      const findings = await check(namespace, files);
      const { stdout } = cluster.kubectl([...command, '-n', namespace, '--output=name', '-f', folderWith(files)]);
      const refused = Object.keys(EDITS).filter((name) => !stdout.includes(`/${name}\n`));
      assert.deepEqual(
        refused.filter((name) => !(name in DEPENDS)),
        Object.keys(REFUSED),
      );
      assert.deepEqual(refusedIn(findings), refused.map((name) => `${name}.yaml`).sort());
      const { message, range } = findings.find(
        ({ rule, file }) => rule === 'cluster/dry-run' && file === 'secret-typo.yaml',
      );
      assert.match(message, /^Refused in a dry run: typ: (unknown field|field not declared in schema)$/);
      assert.equal(range.start.line, 5);
    });
  }

  it('drops what a manager without a last-applied annotation wrote, as Helm 3 does', async () => {
    store('helm', ['create', '--field-manager=helm'], EDITS);
    const findings = await check('helm', filesOf({ ...SOUND, ...REFUSED }, 1));
    assert.deepEqual(refusedIn(findings), Object.keys(filesOf(REFUSED, 1)).sort());
  });

  it("judges an object as a new one under Flux's force", async () => {
    const marked = (mark) => (text) => text.replace('name: NAME', `name: NAME, ${mark}`);
    const annotated = marked('annotations: { kustomize.toolkit.fluxcd.io/force: enabled }');
    const ownedBy = (name) =>
      marked(`labels: { kustomize.toolkit.fluxcd.io/name: ${name}, kustomize.toolkit.fluxcd.io/namespace: forced }`);
    const edits = {
      annotated: [job('a:1'), annotated(job('a:2'))],
      owned: [ownedBy('jobs')(job('a:1')), job('a:2')],
      headless: [ownedBy('jobs')(service('{ port: 80 }')), service('{ port: 80 }', 'clusterIP: None,')],
      invalid: [ownedBy('jobs')(job('a:1')), job('a:2', 'Always')],
      unforced: [ownedBy('apps')(job('a:1')), job('a:2')],
    };
    store('forced', ['apply', '--server-side', '--field-manager=kustomize-controller'], edits);
    const kustomization = (name, force) =>
      `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: { name: ${name}, namespace: forced }\nspec: { force: ${force} }`;
    succeed(['apply', '--filename=-'], FLUX_CRD);
    succeed(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
    succeed(['apply', '--filename=-'], `${kustomization('jobs', true)}\n---\n${kustomization('apps', false)}`);
    const findings = await check('forced', filesOf(edits, 1));
    assert.deepEqual(
      findings
        .filter(({ rule }) => rule.startsWith('cluster/'))
        .map(({ rule, file }) => `${file} ${rule}`)
        .sort(),
      ['invalid.yaml cluster/dry-run', 'unforced.yaml cluster/dry-run', 'unforced.yaml cluster/immutable-field'],
    );

    const repository = (force) => ({
      'clusters/lab/apps.yaml': kustomization(
        'apps',
        `${force}, path: ./apps, prune: true, interval: 1h, sourceRef: { kind: GitRepository, name: flux-system }`,
      ),
      'apps/unforced.yaml': filesOf(edits, 1)['unforced.yaml'],
    });
    assert.deepEqual(refusedIn(await check('forced', repository(false))), ['apps/unforced.yaml']);
    assert.deepEqual(await check('forced', repository(true)), []);
  });
});

const FLUX_CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: kustomizations.kustomize.toolkit.fluxcd.io }
spec:
  group: kustomize.toolkit.fluxcd.io
  scope: Namespaced
  names: { kind: Kustomization, plural: kustomizations }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } } }`;
