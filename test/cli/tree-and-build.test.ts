import assert from 'node:assert/strict';
import { parseAllDocuments } from 'yaml';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { bootstrapped, release, sync } from '../support/gitops';
import { configMap, object, together } from '../support/objects';

const folder = folderWith({
  ...bootstrapped('clusters/a'),
  ...bootstrapped('clusters/b'),
  'clusters/a/web.yaml': sync('web', './apps/web', 'targetNamespace: shop, postBuild: {substitute: {MODE: slow}}'),
  'apps/web/a.yaml': together(
    configMap('web', 'mode: "${MODE}", flag: "no"'),
    object('v1', 'Secret', 'login', 'stringData: {user: hunter2-secret}'),
    release('web', 'chartRef: {kind: GitRepository, name: flux-system, namespace: flux-system}'),
  ),
  'old/a.yaml': configMap('old', 'a: 1'),
});

describe('kubeproof tree', () => {
  it('shows roots, units and what is unknown', () => {
    const { status, stdout } = kubeproof(folder, ['tree']);
    assert.equal(status, 0);
    assert.deepEqual(stdout.replace(/a\.yaml:\d+/, 'a.yaml').split('\n'), [
      'clusters/a  (root)',
      '└─ Kustomization flux-system/flux-system  (clusters/a, 3 objects)',
      '   └─ Kustomization flux-system/web  (apps/web, 3 objects)',
      '      └─ HelmRelease shop/web  unknown: the objects of a Helm chart (apps/web/a.yaml)',
      'clusters/b  (root)',
      '└─ Kustomization flux-system/flux-system  (clusters/b, 2 objects)',
      '',
    ]);
  });
  it('shows those of one folder as JSON', () => {
    const { roots } = JSON.parse(kubeproof(folder, ['tree', '--format', 'json', 'clusters/b']).stdout);
    assert.deepEqual(
      roots.map(({ name, type, units }) => [name, type, units.length]),
      [['clusters/b', 'root', 1]],
    );
  });
  it('fails where nothing is deployed', () =>
    assert.equal(kubeproof(folderWith({ 'a.yaml': configMap('a') }), ['tree']).status, 2));
});

describe('kubeproof build', () => {
  const objectsOf = (...args) =>
    parseAllDocuments(kubeproof(folder, ['build', ...args]).stdout, { version: '1.1' }).map((each) => each.toJS());
  it('prints a unit as it is deployed, without its secrets', () => {
    const [settings, login] = objectsOf('web');
    assert.deepEqual(
      [settings.metadata.namespace, settings.data, login.stringData],
      ['shop', { mode: 'slow', flag: 'no' }, { user: '[redacted]' }],
    );
  });
  it('prints all of a root', () =>
    assert.deepEqual([objectsOf('clusters/a').length, objectsOf('./clusters/b/', 'flux-system').length], [6, 2]));
  it('gives status 1 where Kustomize would fail, also in a base', () => {
    const statusWith = (resources) => {
      const files = { 'prod/kustomization.yaml': 'resources: [../base]\n', 'base/a.yaml': configMap('a') };
      const overlay = folderWith({ ...files, 'base/kustomization.yaml': `resources: [${resources}]\n` });
      return kubeproof(overlay, ['build', 'prod']).status;
    };
    assert.deepEqual(['a.yaml', 'a.yaml, gone.yaml', 'a.yaml, a.yaml'].map(statusWith), [0, 1, 1]);
  });
  it('asks which one is meant', () => {
    for (const [args, message] of [
      [[], /name one of the roots: clusters\/a or clusters\/b/],
      [['flux-system'], /names several units/],
      [['wep'], /did you mean "web"/],
    ] as const) {
      const { status, stderr } = kubeproof(folder, ['build', ...args]);
      assert.match(stderr, message);
      assert.equal(status, 2);
    }
  });
});

describe('a file that no root deploys', () => {
  it('fails the check only if it is named', () =>
    assert.deepEqual(
      [[], ['old'], ['old/a.yaml']].map((args) => checkJson(folder, args).status),
      [0, 1, 1],
    ));
});
