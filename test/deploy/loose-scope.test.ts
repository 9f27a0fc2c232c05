import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LooseScope } from '../../server/src/deploy/scopes/loose-scope';
import {
  chartMaking,
  configMap,
  ingress,
  object,
  pod,
  reading,
  secret,
  service,
  together,
  workload,
} from '../support/objects';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

/** The files that answer for `app`, seen from one file, and how. */
function answer(files, from, reference = {}) {
  const { db } = workspaceOf({ [from]: pod('asker'), ...files });
  const { resources, is, isDistant } = new LooseScope(db, `${ROOT}/${from}`).find({
    kind: 'ConfigMap',
    name: 'app',
    ...reference,
  });
  return is === 'unknown'
    ? 'unknown'
    : `${resources.map(({ file }) => nameOf(file)).join(' ')}${isDistant ? ' (distant)' : ''}`;
}

describe('the scope of a loose file', () => {
  const app = configMap('app');

  it('takes the nearest candidates: file, folder, below it, then outwards', () => {
    const places = ['a/b/x.yaml', 'a/b/y.yaml', 'a/b/c/y.yaml', 'a/d/y.yaml', 'e/y.yaml'];
    const definedIn = (names) => Object.fromEntries(names.map((name) => [name, app]));
    const answers = places.map((_, index) => answer(definedIn(places.slice(index)), 'a/b/x.yaml'));
    assert.deepEqual(answers, [
      'a/b/x.yaml',
      'a/b/y.yaml',
      'a/b/c/y.yaml',
      'a/d/y.yaml (distant)',
      'e/y.yaml (distant)',
    ]);
  });

  it('answers alike among many namesakes', () => {
    const many = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`far/${i}/y.yaml`, app]));
    assert.equal(answer({ ...many, 'a/y.yaml': app }, 'a/x.yaml'), 'a/y.yaml');
    assert.equal(answer({ ...many, 'a/b/y.yaml': app }, 'a/c/x.yaml'), 'a/b/y.yaml (distant)');
  });

  it('gives up, as unknown, among too many distant namesakes', () => {
    const inNamespaces = (count) =>
      Object.fromEntries(Array.from({ length: count }, (_, i) => [`far${i}/y.yaml`, configMap(`space${i}/app`)]));
    assert.deepEqual(
      [400, 401].map((count) => answer(inNamespaces(count), 'a/x.yaml', { namespace: 'space7' })),
      ['far7/y.yaml (distant)', 'unknown'],
    );
  });

  it('gives up among too many distant namesakes whose files come before its own', () => {
    const many = together(...Array.from({ length: 401 }, (_, i) => configMap(`space${i}/app`)));
    assert.equal(answer({ '0/y.yaml': many }, 'a/x.yaml', { namespace: 'space7' }), 'unknown');
  });

  it('does not count the namesakes of its own folder among the distant ones', () => {
    const many = together(...Array.from({ length: 401 }, (_, i) => configMap(`space${i}/app`)));
    const files = { 'a/y.yaml': many, 'b/z.yaml': configMap('shop/app') };
    assert.equal(answer(files, 'a/x.yaml', { namespace: 'shop' }), 'b/z.yaml (distant)');
  });

  it('reaches all of the file system where its top is the root', () => {
    const workspace = workspaceOf({ 'x.yaml': pod('asker') }, { roots: ['/'] });
    for (const path of ['/a.yaml', '/z.yaml']) {
      workspace.setText(path, app);
      workspace.add(path);
    }
    const { resources } = new LooseScope(workspace.db, `${ROOT}/x.yaml`).find({ kind: 'ConfigMap', name: 'app' });
    assert.equal(resources.length, 2);
  });

  it('does not take folders for environments because both have objects without a name', () => {
    const nameless = configMap('a').replace('name', 'generateName');
    const files = { 'a/y.yaml': nameless, 'b/y.yaml': together(nameless, app) };
    assert.equal(answer(files, 'a/x.yaml'), 'b/y.yaml (distant)');
  });

  it('takes folders for environments by an object of the whole cluster, whatever namespace it is given', () => {
    const fast = (namespace) => object('storage.k8s.io/v1', 'StorageClass', `${namespace}/fast`);
    assert.equal(answer({ 'prod/y.yaml': fast('prod'), 'dev/z.yaml': together(fast('dev'), app) }, 'prod/x.yaml'), '');
  });

  it('keeps all that tie', () => {
    assert.equal(answer({ 'dev/y.yaml': app, 'prod/y.yaml': app }, 'x.yaml'), 'dev/y.yaml prod/y.yaml');
  });

  it('never lets dev answer for prod, but lets other siblings', () => {
    const dev = { 'dev/deep/y.yaml': together(app, pod('asker')) };
    assert.equal(answer(dev, 'prod/deep/x.yaml'), '');
    assert.equal(answer({ ...dev, 'shared/y.yaml': app }, 'prod/deep/x.yaml'), 'shared/y.yaml (distant)');
  });

  it('takes an omitted namespace for any, also to tell environments', () => {
    assert.equal(answer({ 'y.yaml': app }, 'x.yaml', { namespace: 'shop' }), 'y.yaml');
    assert.equal(answer({ 'y.yaml': configMap('shop/app') }, 'x.yaml'), 'y.yaml');
    assert.equal(answer({ 'y.yaml': configMap('edge/app') }, 'x.yaml', { namespace: 'shop' }), '');
    assert.equal(answer({ 'dev/y.yaml': together(app, pod('dev/asker')) }, 'prod/x.yaml'), '');
  });

  it('takes namesakes in other namespaces for one object only where their files are named alike', () => {
    const prod = { 'prod/x.yaml': pod('prod/asker') };
    assert.equal(answer({ ...prod, 'dev/x.yaml': together(app, pod('dev/asker')) }, 'prod/x.yaml'), '');
    assert.equal(
      answer({ ...prod, 'tools/y.yaml': together(app, pod('tools/asker')) }, 'prod/x.yaml'),
      'tools/y.yaml (distant)',
    );
  });

  it('takes folders for environments if any of their namesakes share a namespace', () => {
    const prod = { 'prod/x.yaml': together(pod('one/asker'), pod('shop/asker')) };
    const dev = { 'dev/y.yaml': together(app, pod('two/asker'), pod('shop/asker')) };
    assert.equal(answer({ ...prod, ...dev }, 'prod/x.yaml'), '');
  });

  it('lets a file of the parent folder answer, although it has a namesake of the asking object', () =>
    assert.equal(answer({ 'y.yaml': together(app, pod('asker')) }, 'prod/x.yaml'), 'y.yaml (distant)'));

  const farSecret = { 'b/y.yaml': secret('app') };
  const standIns = {
    'an encrypted Secret': `${secret('app')}sops: {version: 3.9.4}\n`,
    'a Certificate': object('cert-manager.io/v1', 'Certificate', 'c', 'spec: {secretName: app}'),
    'a SealedSecret': object('bitnami.com/v1alpha1', 'SealedSecret', 'app'),
    'an Ingress that asks cert-manager': object(
      'networking.k8s.io/v1',
      'Ingress',
      'i',
      'spec: {tls: [{secretName: app}]}',
      'annotations: {cert-manager.io/issuer: ca}',
    ),
    'a name behind a placeholder': secret('a${REST}'),
    'a broken document': `${secret('app')}data: [\n`,
  };
  for (const [title, text] of Object.entries(standIns)) {
    it(`ends the search at ${title}`, () =>
      assert.equal(answer({ ...farSecret, 'a/y.yaml': text }, 'a/x.yaml', { kind: 'Secret' }), 'unknown'));
  }

  it('prefers a known name to an unknown one that is no nearer', () => {
    assert.equal(answer({ 'y.yaml': app, 'z.yaml': configMap('${NAME}') }, 'x.yaml'), 'y.yaml');
  });

  it('lets a chart vouch only for its neighbourhood', () => {
    assert.equal(answer(chartMaking('ConfigMap', 'a/chart'), 'a/extra/x.yaml'), 'unknown');
    assert.equal(answer(chartMaking('ConfigMap', 'charts/c'), 'a/extra/x.yaml'), '');
  });

  it('lets a far chart vouch where a still further object answers, or a placeholder stands beside it', () => {
    const chart = chartMaking('ConfigMap', 'top/charts/c');
    for (const other of [{ 'y.yaml': app }, { 'top/charts/y.yaml': configMap('${NAME}') }])
      assert.equal(answer({ ...chart, ...other }, 'top/a/extra/x.yaml'), 'unknown');
  });

  it('gives after any edits what a fresh run gives', () => {
    const texts = [
      configMap('app'),
      configMap('app', 'port: "1"'),
      configMap('apps'),
      configMap('${NAME}'),
      pod('web', { container: reading('app', 'port') }),
      workload('web', { container: 'ports: [{name: http, containerPort: 1}]' }),
      workload('web', { labels: 'app: webs' }),
      service('web', { selector: 'app: web', ports: '{port: 81, targetPort: httx}' }),
      ingress('i', 'web'),
      ingress('i', 'wbe'),
    ];
    const names = ['x.yaml', 'a/x.yaml', 'a/y.yaml', 'b/x.yaml', 'b/c/x.yaml'];
    const edit = fc.tuple(fc.constantFrom(...names), fc.array(fc.constantFrom(...texts), { maxLength: 3 }));
    const summary = (workspace) =>
      workspace.allFindings().map(({ file, start, message }) => `${file} ${start} ${message}`);
    fc.assert(
      fc.property(fc.array(edit, { minLength: 4, maxLength: 10 }), (edits) => {
        const files = Object.fromEntries(names.map((name) => [name, '']));
        const workspace = workspaceOf(files);
        for (const [name, documents] of edits) {
          workspace.setText(`${ROOT}/${name}`, (files[name] = together(...documents)));
          assert.deepEqual(summary(workspace), summary(workspaceOf(files)));
        }
      }),
      { seed: 4, numRuns: 60 },
    );
  });
});
