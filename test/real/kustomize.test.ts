import assert from 'node:assert/strict';
import { parseAllDocuments } from 'yaml';
import { folderWith } from '../support/cli';
import { BASE, DEPLOYMENT, mergePatch, prod, REFUSED, withJsonPatch } from '../support/kustomize-samples';
import { pod, together } from '../support/objects';
import { randomOverlay } from '../support/overlays';
import { findingsOf } from '../support/rule-tester';
import { ourBuild, realBuild } from './support/kustomize';

const SEEDS = Number(process.env.KUSTOMIZE_SEEDS ?? 250);
const builtIn = (kind, fields) =>
  `apiVersion: builtin\nkind: ${kind}\nmetadata: {name: step, namespace: moved}\n${fields}\n`;
const configMap = (rest) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n${rest}\n`;
const binding = (kind) => `apiVersion: rbac.authorization.k8s.io/v1
kind: ${kind}
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {kind: ServiceAccount, name: default}
  - {kind: ServiceAccount, name: default, namespace: edge}
  - {kind: ServiceAccount, name: robot}
  - {kind: ServiceAccount, name: robot, namespace: edge}
  - {kind: User, name: default}
  - {kind: Group, name: staff}
`;

const FIXTURES = {
  'scalars of YAML 1.1 and 1.2': prod('bases: [a.yaml]', {
    'prod/a.yaml': configMap('data: {a: yes, b: off, c: 0644, d: 1e3, e: True}').replace(
      '}',
      ', annotations: {a: 1.10, b: true}}',
    ),
  }),
  'anchors, Lists and local configuration': prod('bases: [a.yaml]\ncommonLabels: {a: b}', {
    'prod/a.yaml': `
      apiVersion: v1
      kind: List
      items:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: &labels {x: z}}, data: *labels}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: b, annotations: {config.kubernetes.io/local-config: "true"}}}`,
  }),
  'cluster-scoped kinds that are newer than its schemas': prod('bases: [a.yaml]\nnamespace: shop', {
    'prod/a.yaml': together(
      'apiVersion: networking.k8s.io/v1\nkind: ServiceCIDR\nmetadata: {name: a}\n',
      'apiVersion: networking.k8s.io/v1\nkind: IngressClass\nmetadata: {name: a}\n',
    ),
  }),
  'the deprecated fields': prod(
    `
    patchesStrategicMerge:
      - a.yaml
      - "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: true}}"
    patchesJson6902: [{target: {kind: Deployment, name: web}, path: b.json}]
    imageTags: [{name: shop, newTag: v2}]`,
    {
      'prod/a.yaml': mergePatch('{replicas: 2}'),
      'prod/b.json': '[{"op": "add", "path": "/spec/minReadySeconds", "value": 5}]',
    },
  ),
  'a patch that may rename': prod(
    'patches: [{path: a.yaml, target: {kind: Deployment}, options: {allowNameChange: true}}]',
    { 'prod/a.yaml': mergePatch('{}', 'other') },
  ),
  'a negative index and a replaced field that is missing': withJsonPatch(
    '{op: remove, path: /spec/template/spec/containers/-1}\n      - {op: replace, path: /spec/paused, value: yes}',
  ),
  'configurations for a custom kind': prod(
    'bases: [a.yaml]\nconfigurations: [b.yaml]\nnamePrefix: p-\nnamespace: shop\ncommonLabels: {a: b}',
    {
      'prod/a.yaml': 'apiVersion: example.test/v1\nkind: Widget\nmetadata: {name: one}\nspec: {target: web}\n',
      'prod/b.yaml': `
      nameReference: [{kind: Deployment, fieldSpecs: [{kind: Widget, path: spec/target}]}]
      namespace: [{kind: Widget, path: spec/where, create: true}]
      commonLabels: [{kind: Widget, path: spec/selector, create: true}]`,
    },
  ),
  'built-in plugins': prod('generators: [a.yaml]\ntransformers: [b.yaml]', {
    'prod/a.yaml': builtIn('ConfigMapGenerator', 'literals: [a=b]'),
    'prod/b.yaml': [
      builtIn('PatchTransformer', 'path: c.yaml'),
      builtIn('LabelTransformer', 'labels: {a: b}\nfieldSpecs: [{path: metadata/labels, create: true}]'),
      builtIn('NamespaceTransformer', 'unsetOnly: true\nfieldSpecs: [{path: metadata/namespace, create: true}]'),
      builtIn('PrefixSuffixTransformer', 'prefix: p-\nfieldSpecs: [{path: metadata/name}]'),
      builtIn('ImageTagTransformer', 'imageTag: {name: shop, newTag: v2}'),
    ].join('---\n'),
    'prod/c.yaml': mergePatch('{replicas: 2}'),
  }),
  ...Object.fromEntries(
    ['defaultOnly', 'allServiceAccounts', 'none'].flatMap((mode) =>
      [false, true].map((unsetOnly) => [
        `setRoleBindingSubjects: ${mode} with unsetOnly: ${unsetOnly}`,
        prod('bases: [a.yaml]\ntransformers: [b.yaml]', {
          'prod/a.yaml': together(binding('RoleBinding'), binding('ClusterRoleBinding')),
          'prod/b.yaml': builtIn('NamespaceTransformer', `setRoleBindingSubjects: ${mode}\nunsetOnly: ${unsetOnly}`),
        }),
      ]),
    ),
  ),
  'generator options and merging into a written object': prod(
    `
    bases: [a.yaml]
    generatorOptions: {disableNameSuffixHash: true, immutable: true, labels: {a: b}}
    configMapGenerator: [{name: settings, behavior: merge, literals: ["b='2'"]}]
    secretGenerator: [{name: tls, type: kubernetes.io/tls, files: [tls.crt=a.yaml]}]`,
    { 'prod/a.yaml': configMap('data: {a: "1"}') },
  ),
  'replacements from a file, with parts and whole mappings': prod('replacements: [{path: a.yaml}]', {
    'prod/a.yaml': `
      - source: {kind: Deployment, fieldPath: 'spec.template.spec.containers.[name=web].image', options: {delimiter: ':', index: 1}}
        targets: [{select: {name: web}, fieldPaths: [spec.replicas, 'spec.template.spec.containers.0.env.[name=TAG].value'], options: {create: true}}]
      - source: {kind: Deployment, fieldPath: spec.selector.matchLabels}
        targets: [{select: {kind: Deployment}, fieldPaths: [metadata.labels], options: {create: true}}]`,
  }),
  'a number patched over a quoted value': {
    ...BASE,
    ...prod('patches: [{path: a.yaml}]', {
      'base/web.yaml': `${DEPLOYMENT}  replicas: "1"\n`,
      'prod/a.yaml': mergePatch('{replicas: 2}'),
    }),
  },
  'ports that differ in protocol': prod('patches: [{path: a.yaml}]', {
    'base/web.yaml': `${DEPLOYMENT}          ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]\n`,
    'prod/a.yaml': mergePatch(
      '{template: {spec: {containers: [{name: web, ports: [{containerPort: 53, protocol: UDP, name: dns}]}]}}}',
    ),
  }),
};

/** Whether kustomize built it. */
function compare(files, top, label) {
  const root = folderWith(files);
  const [real, ours] = [realBuild(`${root}/${top}`), ourBuild(root, `${root}/${top}`)];
  const errors = ours.errors.map(({ message }) => message);
  assert.equal(errors.length > 0, real.error !== undefined, `${label}: ${real.error ?? errors.join()}`);
  if (real.objects) assert.deepEqual(ours.objects, real.objects, label);
  return real.objects !== undefined;
}

describe('the real kustomize', () => {
  for (const [title, files] of Object.entries(FIXTURES))
    it(`builds what we build of ${title}`, () => assert.ok(compare(files, 'prod', undefined)));

  for (const [title, [, phrase, marked]] of Object.entries(REFUSED)) {
    it(`refuses ${title}`, () => {
      const root = folderWith(
        Object.fromEntries(
          Object.entries<string>(marked as object).map(([name, text]) => [name, text.replace(/[«»]/g, '')]),
        ),
      );
      const { error = '' } = realBuild(`${root}/prod`);
      assert.ok(error.includes(phrase as string), error);
    });
  }

  it('hashes a generated name, but not the references that we say it leaves behind', () => {
    const files = prod('bases: [a.yaml]\nconfigMapGenerator: [{name: settings, literals: [a=b]}]', {
      'prod/a.yaml': together(
        ...['near', 'shop/far'].map((name) => pod(name, { container: 'envFrom: [{configMapRef: {name: settings}}]' })),
      ),
    });
    const { printed = '' } = realBuild(`${folderWith(files)}/prod`);
    const left = parseAllDocuments(printed)
      .map((document) => document.toJS())
      .filter(({ spec }) => spec?.containers?.[0].envFrom[0].configMapRef.name === 'settings');
    assert.deepEqual(
      left.map(({ metadata }) => metadata.name),
      ['far'],
    );
    assert.deepEqual(
      findingsOf(files).map(({ rule }) => rule),
      ['kustomize/hashed-name'],
    );
  });

  it('builds or refuses generated overlays as we do', () => {
    let built = 0;
    for (let seed = 0; seed < SEEDS; seed++) if (compare(randomOverlay(seed), 'top', `seed ${seed}`)) built++;
    console.log(`      ${built} of ${SEEDS} built alike, and both refuse the rest`);
    assert.ok(built > SEEDS / 2 && built < SEEDS);
  });
});
