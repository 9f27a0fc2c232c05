import assert from 'node:assert/strict';
import { configMap, deployment } from '../../support/manifests';
import { findingsOf } from '../../support/rule-tester';

const web = deployment('web');
const POOL = 'kind: Pool\nmetadata:\n  name: a\nspec: {}\n';
const LISTING = { 'kustomization.yaml': 'resources: [a.yaml]\n' };
const KUBECONFIG = 'clusters:\n- name: a\n  cluster:\n    server: https://a\n    certificate-authority-data: "%"\n';
const vault = (value) =>
  web.replace('  name: web\n', `  name: web\n  annotations:\n    db: ${value}\n`).replace('  image', ' image');

describe('a document whose header is wrong or missing', () => {
  const cases: Record<string, [files: object, ...findings: string[]]> = {
    'a version without its number': [{ 'a.yaml': web.replace('apps/v1', 'apps/v1beta') }, 'error schema/unknown-kind'],
    'a dot for the slash': [{ 'a.yaml': web.replace('apps/v1', 'apps.v1') }, 'error schema/unknown-kind'],
    'a group alone': [{ 'a.yaml': `apiVersion: build.example.com\n${POOL}` }, 'error schema/unknown-kind'],
    capitals: [
      { 'a.yaml': web.replace('apiV', 'APIV').replace('kind', 'Kind') },
      'error schema/missing-kind',
      'error schema/missing-kind',
    ],
    'capitals in a custom resource': [
      { 'a.yaml': `ApiVersion: build.example.com/v1\n${POOL}` },
      'error schema/missing-kind',
    ],
    'a custom resource without its kind': [
      { 'a.yaml': POOL.replace('kind: Pool', 'apiVersion: build.example.com/v1') },
      'error schema/missing-kind',
    ],
    'text before a manifest': [{ 'a.yaml': `Pulled the chart\n---\n${web}` }, 'error schema/missing-header'],
    'a custom resource after a manifest': [{ 'a.yaml': `${web}---\n${POOL}` }, 'error schema/missing-header'],
    'a broken document after a manifest': [{ 'a.yaml': `${web}---\na: b: c\n` }, 'error yaml/syntax'],
    'a file beside manifests': [{ 'a.yaml': POOL, 'b.yaml': web }, 'warning schema/missing-header'],
    'a listed file': [{ ...LISTING, 'a.yaml': POOL }, 'error schema/missing-header'],
    'a listed file that is broken': [{ ...LISTING, 'a.yaml': 'foo: [\n' }, 'error yaml/syntax'],
    'a listed file with a stray separator': [
      { ...LISTING, 'a.yaml': `${web}---\ndata: {a: b}\n` },
      'error kustomize/invalid-entry',
    ],
    'a template in a block': [
      { 'a.yaml': vault('|\n      {{- with secret "db" }}\n      {{ end }}') },
      'error yaml/syntax',
    ],
    'a template in quotes': [{ 'a.yaml': vault('"{{ if .A }}a{{ end }}"') }, 'error yaml/syntax'],
    'a kubeconfig without one': [{ kubeconfig: KUBECONFIG }, 'error kubeconfig/certificate-data'],
    'a kubeconfig below a banner': [{ kubeconfig: `Welcome to node1\n${KUBECONFIG}` }, 'error yaml/syntax'],
    'a kubeconfig with no-break spaces': [
      { kubeconfig: `apiVersion: v1\nkind: Config\n${KUBECONFIG}`.replaceAll(': ', ':\u00a0') },
      'error yaml/syntax',
    ],
    "another tool's file beside manifests": [
      { 'a.yaml': 'name: build\njobs: [\n', 'b.yaml': 'metadata:\n  name: a\n', 'c.yaml': web },
    ],
    'a file without a name beside manifests': [{ 'a.yaml': 'spec: {}\n', 'b.yaml': web }],
    'a patch without a header': [
      {
        'kustomization.yaml': 'resources: [b.yaml]\npatches: [{path: a.yaml, target: {kind: Deployment}}]\n',
        'a.yaml': 'kind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n',
        'b.yaml': web,
      },
    ],
    'a broken document of SOPS': [{ 'a.yaml': `${web}---\nsops: {version: 3.9.0}\na: b: c\n` }, 'error yaml/syntax'],
    'an object-like file among no manifests': [{ 'a.yaml': POOL }],
    'an empty mapping': [{ 'a.yaml': `${web}---\n{}\n` }],
    'what SOPS adds': [{ 'a.yaml': `${web}---\nsops: {version: 3.9.0}\n` }],
    'a key that is a placeholder': [{ 'a.yaml': `${web}---\n\${HEADER}: a\nspec: {}\n` }],
    'empty documents': [{ 'a.yaml': `---\n# nothing\n---\n${configMap('a')}---\n` }],
    'template logic around lines': [{ 'a.yaml': vault('|\n      a\n    {{- if .B }}\n    b: c\n    {{- end }}') }],
  };
  for (const [title, [files, ...expected]] of Object.entries(cases))
    it(title, () =>
      assert.deepEqual(
        findingsOf(files).map(({ severity, rule }) => `${severity} ${rule}`),
        expected,
      ),
    );
});

describe('an unknown field with no release set', () => {
  const severityIn = (text, settings?) => findingsOf({ 'a.yaml': text }, { settings }).map(({ severity }) => severity);

  it('is an error in a type that has stopped growing', () => {
    assert.deepEqual(severityIn(`${configMap('a')}colours: {}\n`), ['error']);
  });

  it('is a warning in a type that still grows, and a note for a release that is not known', () => {
    assert.deepEqual(severityIn(web.replace('      containers', '      colours: {}\n      containers')), ['warning']);
    assert.deepEqual(severityIn(`${configMap('a')}colours: {}\n`, { kubernetesVersion: '1.99' }), ['info']);
  });
});

it('a Role of a removed version may have a colon in its name', () => {
  const role = 'apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: backup:reader\n';
  assert.deepEqual(
    findingsOf({ 'a.yaml': role }).map(({ rule }) => rule),
    ['version/removed-api'],
  );
});
