import assert from 'node:assert/strict';
import { documentsFrom, placementsFrom, scopesUsing } from '../../server/src/deploy/scopes/placements';
import { definitionKey } from '../../server/src/kubernetes/scope/keys';
import { isOnlyPossible, MAX_NEIGHBOURS } from '../../server/src/kubernetes/scope/scope';
import { app, bootstrapped, sync } from '../support/gitops';
import { configMap, object, pod, together, WIDGET_CRD } from '../support/objects';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

/** The first scope in which the object named `asker` is judged. */
function scopeOf(files) {
  const { db } = workspaceOf(files);
  const placements = Object.keys(files).flatMap((name) => placementsFrom(db, `${ROOT}/${name}`));
  return placements.find(({ resource }) => resource.name === 'asker').scopeIn(db);
}

const namesOf = (resources) => resources.map(({ name }) => name);
const overlay = (folder, ...documents) => ({
  [`${folder}/kustomization.yaml`]: 'resources: [all.yaml]\n',
  [`${folder}/all.yaml`]: together(...documents),
});
const cluster = (...folders) => ({
  ...bootstrapped('cluster'),
  'cluster/syncs.yaml': together(...folders.map((folder) => sync(folder, `./${folder}`))),
});

function answer(scope, name, namespace?) {
  const { is, distance, isDistant } = scope.find({ kind: 'ConfigMap', name, namespace });
  return is === 'found' ? `${distance}${isDistant ? ' distant' : ''}` : is;
}

describe('the scope of an overlay that no cluster deploys', () => {
  const files = {
    ...overlay('web', pod('asker'), configMap('shop/own')),
    'web/unlisted.yaml': configMap('beside'),
    ...overlay('db', configMap('shop/other')),
  };

  it('answers from its own objects, and with doubt from what else the workspace has', () => {
    const scope = scopeOf(files);
    assert.deepEqual(
      ['own', 'beside', 'other', 'none'].map((name) => answer(scope, name)),
      ['0', '3 distant', '3 distant', 'unseen'],
    );
    assert.deepEqual([answer(scope, 'own', 'edge'), answer(scope, 'other', 'edge')], ['unseen', 'unseen']);
  });

  it('takes no answer from a kustomization that only builds on its files', () => {
    const scope = scopeOf({
      ...overlay('web', pod('asker'), configMap('shop/a')),
      'other/kustomization.yaml': 'resources: [../web/all.yaml]\nnamespace: other\n',
    });
    assert.equal(answer(scope, 'a', 'other'), 'unseen');
  });

  it('takes no answer from another overlay of the same base', () => {
    const scope = scopeOf({
      ...overlay('base', pod('asker'), configMap('shop/a')),
      'one/kustomization.yaml': 'resources: [../base]\nnamespace: one\n',
      'two/kustomization.yaml': 'resources: [../base]\nnamespace: two\n',
    });
    assert.deepEqual([answer(scope, 'a', 'one'), answer(scope, 'a', 'two')], ['0', 'unseen']);
  });

  it('follows an edit that takes in a file of another overlay', () => {
    const workspace = workspaceOf({
      ...overlay('web', pod('asker')),
      'shared/a.yaml': configMap('a'),
      'kustomization.yaml': 'resources: [shared/a.yaml]\nnamespace: other\n',
    });
    const answers = ['all.yaml', 'all.yaml, ../shared/a.yaml'].map((listed) => {
      workspace.setText(`${ROOT}/web/kustomization.yaml`, `resources: [${listed}]\nnamespace: web\n`);
      const [{ scopeIn }] = placementsFrom(workspace.db, `${ROOT}/web/kustomization.yaml`);
      return answer(scopeIn(workspace.db), 'a', 'other');
    });
    assert.deepEqual(answers, ['3 distant', 'unseen']);
  });

  it('proves nothing absent', () =>
    assert.equal(scopeOf(files).provesAbsence({ kind: 'ConfigMap', name: 'none' }), false));

  it('knows nothing to be missing if a part of it is remote', () => {
    const remote = 'resources: [all.yaml, "https://git.example/base.yaml"]\n';
    assert.equal(answer(scopeOf({ ...files, 'web/kustomization.yaml': remote }), 'none'), 'unknown');
  });

  it('takes an object that only a remote part could make for no more than possible', () => {
    const remote = 'resources: [all.yaml, "https://git.example/base.yaml"]\n';
    const scope = scopeOf({ ...files, 'web/kustomization.yaml': remote });
    assert.equal(isOnlyPossible(scope.find({ kind: 'ConfigMap', name: 'none' })), true);
  });

  it('has its own objects for neighbours and companions', () => {
    const scope = scopeOf(files);
    assert.deepEqual(
      [scope.neighbours('ConfigMap'), scope.neighbours('ConfigMap', 'around'), scope.companions()].map(namesOf),
      [['own'], [], ['asker', 'own']],
    );
  });

  it('gives an object from elsewhere the companions that it has there', () => {
    const scope = scopeOf(files);
    const companionsOf = (name) => namesOf(scope.companions(scope.find({ kind: 'ConfigMap', name }).resources[0]));
    assert.deepEqual(['own', 'other'].map(companionsOf), [['asker', 'own'], ['other']]);
  });

  it('has no neighbours where there are too many', () => {
    const counts = [MAX_NEIGHBOURS, MAX_NEIGHBOURS + 1].map((length) => {
      const maps = Array.from({ length }, (_, index) => configMap(`c${index}`));
      return scopeOf(overlay('web', pod('asker'), ...maps)).neighbours('ConfigMap').length;
    });
    assert.deepEqual(counts, [MAX_NEIGHBOURS, 0]);
  });

  it('is named among the scopes that use a file', () =>
    assert.deepEqual(scopesUsing(workspaceOf(files).db, `${ROOT}/web/all.yaml`), ['web']));
});

describe('the scope of what a cluster deploys', () => {
  const files = {
    ...cluster('web', 'db'),
    'web/a.yaml': pod('shop/asker'),
    'web/b.yaml': configMap('shop/own'),
    'db/a.yaml': configMap('shop/other'),
    'spare/a.yaml': together(configMap('shop/undeployed'), WIDGET_CRD),
  };

  it('answers from the files of its folder, then from the cluster, and from nothing else', () => {
    const scope = scopeOf(files);
    assert.deepEqual(
      [...['own', 'other', 'undeployed'].map((name) => answer(scope, name)), answer(scope, 'other', 'edge')],
      ['0', '1', 'unseen', 'unseen'],
    );
  });

  it('puts the plain files of a folder that Argo CD applies beside each other, and not those of a folder below', () => {
    const scope = scopeOf({
      'argo/root.yaml': together(app('root', 'argo'), app('web', 'web', { source: 'directory: {recurse: true}' })),
      'web/a.yaml': pod('shop/asker'),
      'web/b.yaml': configMap('shop/own'),
      'web/more/a.yaml': configMap('shop/below'),
    });
    assert.deepEqual(
      [answer(scope, 'own'), answer(scope, 'below'), namesOf(scope.companions())],
      ['0', '1', ['asker', 'own']],
    );
  });

  it('keeps the plain files of a folder apart where they go to different namespaces', () => {
    const only = (file, namespace) =>
      app(file, 'web', {
        source: `directory: {include: ${file}.yaml}`,
        to: `name: in-cluster, namespace: ${namespace}`,
      });
    const scope = scopeOf({
      'argo/root.yaml': together(app('root', 'argo'), only('a', 'shop'), only('b', 'shop'), only('c', 'edge')),
      'web/a.yaml': pod('asker'),
      'web/b.yaml': configMap('own'),
      'web/c.yaml': configMap('apart'),
    });
    assert.deepEqual(namesOf(scope.companions()), ['asker', 'own']);
  });

  it('keeps an overlay apart from a plain file of its folder that it does not list', () => {
    const scope = scopeOf({
      'argo/root.yaml': together(
        app('root', 'argo'),
        app('web', 'web'),
        app('extra', 'web', { source: 'directory: {include: extra.yaml}' }),
      ),
      ...overlay('web', pod('asker')),
      'web/extra.yaml': configMap('apart'),
    });
    assert.deepEqual([namesOf(scope.companions()), answer(scope, 'apart')], [['asker'], '1']);
  });

  it('proves an object absent below a root that may not be the outermost only if it has others of the kind', () => {
    const isAbsentAmong = (others) =>
      scopeOf({
        'cluster/web.yaml': sync('web', './web'),
        'web/a.yaml': together(pod('shop/asker'), ...others),
      }).provesAbsence({ kind: 'ConfigMap', name: 'none', namespace: 'shop' });
    assert.deepEqual([[], [configMap('shop/other')]].map(isAbsentAmong), [false, true]);
  });

  it('finds a CRD that the cluster does not deploy', () =>
    assert.deepEqual(namesOf(scopeOf(files).nearest(definitionKey('example.com'), () => true).resources), [
      'widgets.example.com',
    ]));

  it('has the rest of the cluster around it', () => {
    const scope = scopeOf(files);
    assert.deepEqual([scope.neighbours('ConfigMap'), scope.neighbours('ConfigMap', 'around')].map(namesOf), [
      ['own'],
      ['other'],
    ]);
  });

  it('proves an object absent even if the cluster has none of its kind', () => {
    const alone = { ...cluster('web'), 'web/a.yaml': object('v1', 'ServiceAccount', 'shop/asker') };
    assert.equal(scopeOf(alone).provesAbsence({ kind: 'ConfigMap', name: 'none' }), true);
  });
});

describe('the documents that are checked on behalf of an overlay', () => {
  it('are, for a folder that Flux builds without a kustomization, the files of that folder', () => {
    const { db } = workspaceOf({ ...cluster('web'), 'web/a.yaml': configMap('a') });
    const files = documentsFrom(db, `${ROOT}/cluster/syncs.yaml`).map(({ source }) => nameOf(source.file));
    assert.deepEqual(files, ['cluster/syncs.yaml', 'web/a.yaml']);
  });

  it('are its own, and those of the bases and resource files that it lists', () => {
    const { db } = workspaceOf({
      ...overlay('base', configMap('a')),
      'web/kustomization.yaml': 'resources: [../base]\npatches: [{path: patch.yaml}]\n',
      'web/patch.yaml': configMap('a'),
    });
    assert.deepEqual(
      documentsFrom(db, `${ROOT}/web/kustomization.yaml`).map(({ source }) => nameOf(source.file)),
      ['web/kustomization.yaml', 'base/kustomization.yaml', 'base/all.yaml'],
    );
  });
});
