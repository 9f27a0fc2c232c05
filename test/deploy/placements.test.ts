import assert from 'node:assert/strict';
import { releaseRenderer } from '../../server/src/deploy/helm/store';
import { earlierDefinition } from '../../server/src/deploy/scopes/duplicates';
import { headerlessDocumentsFrom } from '../../server/src/deploy/scopes/headerless';
import { placementsFrom } from '../../server/src/deploy/scopes/placements';
import { visibleResources } from '../../server/src/deploy/scopes/visible-resources';
import { indexIsComplete } from '../../server/src/project/files';
import { duplicateObject } from '../../server/src/rules/reference/duplicate-object';
import { app, bootstrapped, sync } from '../support/gitops';
import { configMap, object, together, WIDGET_CRD, workload } from '../support/objects';
import { helmRelease, withChart } from '../support/releases';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const broken = (text) => `${text}x: [\n`;
const OVERLAY = { 'kustomization.yaml': 'resources: [a.yaml]\n', 'a.yaml': configMap('a') };
const FLUX = { ...bootstrapped('cluster'), 'cluster/apps.yaml': sync('apps', './apps') };

/** The names of the objects that are judged on behalf of a file. */
const judgedFrom = (db, name) =>
  placementsFrom(db, pathOf(name)).map(
    ({ resource, isFragment }) =>
      `${resource.name}${isFragment ? ' in part' : ''}${resource.isUnreadable ? ' unreadable' : ''}`,
  );

describe('the objects that are judged on behalf of a file', () => {
  it('are the readable ones of a patch that nothing uses', () => {
    const { db } = workspaceOf({ 'a.yaml': together(configMap('a', '$patch: replace'), broken(configMap('b'))) });
    assert.deepEqual(judgedFrom(db, 'a.yaml'), ['a in part']);
  });

  it('count as fragments if they are laid over another, built or not', () => {
    const files = { 'a.yaml': configMap('a', '', 'annotations: {kustomize.toolkit.fluxcd.io/ssa: merge}') };
    assert.deepEqual(judgedFrom(workspaceOf(files).db, 'a.yaml'), ['a in part']);
    assert.deepEqual(judgedFrom(workspaceOf({ ...OVERLAY, ...files }).db, 'kustomization.yaml'), ['a in part']);
  });

  it('include no built one, and show none to other files, until all files are read', () => {
    const { db } = workspaceOf(OVERLAY);
    const counts = [false, true].map((isComplete) => {
      db.set(indexIsComplete, isComplete);
      return [placementsFrom, visibleResources].map((objectsOf) => objectsOf(db, pathOf('kustomization.yaml')).length);
    });
    assert.deepEqual(counts, [
      [0, 0],
      [1, 1],
    ]);
  });
});

describe('the objects that a release prints', () => {
  function rendering(files, output) {
    const { db } = workspaceOf(files);
    withChart()(db);
    db.set(releaseRenderer, () => ({ output }));
    return db;
  }
  const release = helmRelease('debug: true');
  const OUTPUT = together(configMap('printed'), WIDGET_CRD);

  it('are judged without its CRDs, in a cluster or alone', () => {
    const judgedBeside = (files) => judgedFrom(rendering({ ...files, 'apps/a.yaml': release }, OUTPUT), 'apps/a.yaml');
    assert.deepEqual([FLUX, {}].map(judgedBeside), [['printed'], ['shop', 'printed']]);
  });

  it('are judged on behalf of the overlay that builds the release', () =>
    assert.deepEqual(judgedFrom(rendering({ ...OVERLAY, 'a.yaml': release }, OUTPUT), 'kustomization.yaml'), [
      'printed',
      'shop',
    ]));

  it('are unreadable where the output is broken', () =>
    assert.deepEqual(judgedFrom(rendering({ 'a.yaml': release }, broken(configMap('printed'))), 'a.yaml'), [
      'shop',
      'printed unreadable',
    ]));

  it('are fragments where some of its values are out of view, in a cluster too', () => {
    const partial = helmRelease('debug: true', 'valuesFrom: [{kind: Secret, name: elsewhere}]');
    const output = together(OUTPUT, broken(configMap('broken')));
    assert.deepEqual(judgedFrom(rendering({ 'a.yaml': partial }, output), 'a.yaml'), ['shop', 'printed in part']);
    assert.deepEqual(judgedFrom(rendering({ ...FLUX, 'apps/a.yaml': partial }, OUTPUT), 'apps/a.yaml'), [
      'printed in part',
    ]);
  });

  it('answer no loose file, if a cluster deploys the release', () => {
    const db = rendering({ ...FLUX, 'apps/a.yaml': release }, OUTPUT);
    assert.deepEqual(visibleResources(db, pathOf('apps/a.yaml')), []);
  });

  describe('in a cluster', () => {
    function scopeOf(name, others = {}) {
      const files = {
        ...FLUX,
        ...others,
        'apps/a.yaml': release,
        'apps/b.yaml': configMap('shop/written'),
        'apps/c.yaml': release.replace('name: shop', 'name: other').replace('debug: true', 'debug: false'),
      };
      const { db } = workspaceOf(files);
      withChart()(db);
      db.set(releaseRenderer, (request) => ({
        output: JSON.parse(request).values.debug
          ? together(configMap('shop/printed'), workload('shop/web'))
          : configMap('shop/other-printed'),
      }));
      const placements = Object.keys(files).flatMap((file) => placementsFrom(db, pathOf(file)));
      return placements.find(({ resource }) => resource.name === name).scopeIn(db);
    }
    const namesOf = (resources) => resources.map(({ name }) => name);

    it("are neighbours of their folder's manifests, listed or not, but not of another release's objects", () => {
      for (const listing of [{ 'apps/kustomization.yaml': 'resources: [a.yaml, b.yaml, c.yaml]\n' }, {}])
        assert.deepEqual(
          ['written', 'printed'].map((name) => namesOf(scopeOf(name, listing).neighbours('ConfigMap'))),
          [
            ['written', 'printed', 'other-printed'],
            ['printed', 'written'],
          ],
        );
    });

    it('are the companions of each other', () => {
      const scope = scopeOf('written');
      const [printed] = scope.find({ kind: 'ConfigMap', name: 'printed' }).resources;
      assert.deepEqual(namesOf(scope.companions(printed)), ['printed', 'web']);
    });
  });
});

describe('an object that a cluster gets twice', () => {
  /** Each as the later file and the earlier one. */
  function repeatedIn(files) {
    const { db } = workspaceOf(files);
    return Object.keys(files)
      .flatMap((name) => placementsFrom(db, pathOf(name)))
      .flatMap(({ resource, scopeIn }) => {
        const earlier = earlierDefinition(db, resource, scopeIn(db));
        return earlier ? `${nameOf(resource.file)} ${nameOf(earlier.file)}` : [];
      });
  }
  const twice = (first, second) => ({ [first]: configMap('shop/a'), [second]: configMap('shop/a', 'mode: slow') });
  const ARGO = { 'argo/web.yaml': app('web', 'web'), 'web/other.yaml': configMap('other') };

  it('is repeated in a folder that a deployer applies, although its files are named as alternatives', () =>
    assert.deepEqual(repeatedIn({ ...ARGO, ...twice('web/a-dev.yaml', 'web/a-prod.yaml') }), [
      'web/a-prod.yaml web/a-dev.yaml',
    ]));

  it('is repeated beside the deployers of a root, unless its files are named as alternatives', () => {
    assert.deepEqual(repeatedIn({ ...ARGO, ...twice('argo/a.yaml', 'argo/b.yaml') }), ['argo/b.yaml argo/a.yaml']);
    assert.deepEqual(repeatedIn({ ...ARGO, ...twice('argo/a-dev.yaml', 'argo/a-prod.yaml') }), []);
  });
});

describe('the documents without a header that reach kubectl', () => {
  const countIn = (text, files = {}) =>
    headerlessDocumentsFrom(workspaceOf({ 'a.yaml': text, 'b.yaml': configMap('b'), ...files }).db, pathOf('a.yaml'))
      .length;
  const cases = {
    'include a named one with data, beside manifests': ['metadata: {name: a}\ndata: {}\n', 1],
    'leave out one that has no name': ['metadata: {}\ndata: {}\n', 0],
    "leave out one with another tool's apiVersion": ['apiVersion: 1\nmetadata: {name: a}\nspec: {}\n', 0],
    'leave out a template after a manifest': [together(configMap('a'), '{% if a %}\na: b\n{% endif %}\n'), 0],
    "leave out another tool's object after a manifest": [together(configMap('a'), object('1', 'notes', 'a')), 0],
    'include one with only an apiVersion after a manifest': [together(configMap('a'), 'apiVersion: 1\n'), 1],
  };
  for (const [title, [text, count]] of Object.entries(cases)) it(title, () => assert.equal(countIn(text), count));

  it('leave out a patch', () => {
    const listing = { 'kustomization.yaml': 'resources: [b.yaml]\npatches: [{path: a.yaml, target: {name: b}}]\n' };
    assert.equal(countIn('metadata: {name: b}\ndata: {a: b}\n', listing), 0);
  });
});

describe('an object that a folder of loose files has twice', () => {
  const findingsOf = (workspace) => workspace.allFindings().map(({ file, severity }) => `${nameOf(file)} ${severity}`);
  const opened = (files) => workspaceOf(files, { rules: [duplicateObject] });
  const [first, second] = [configMap('a'), configMap('a', 'mode: slow')];

  it('is a choice if a whole word of a name says so, and not if only part of one does', () => {
    const isChoice = (word) =>
      findingsOf(opened({ 'billing.yaml': first, [`search-${word}.yaml`]: second })).length === 0;
    const whole = ['dev', 'development', 'production', 'canary', 'aws', 'ha', 'sample'];
    const part = ['latest', 'devices', 'laws', 'kindle', 'alpha', 'notes', 'resample', 'templates'];
    assert.deepEqual([...whole, ...part].filter(isChoice), whole);
  });

  it('is a choice across files if another object is in both too, however often in the first', () => {
    const other = configMap('other');
    const files = { 'a.yaml': together(other, other, first), 'b.yaml': together(other, second) };
    assert.deepEqual(findingsOf(opened(files)), ['a.yaml hint']);
  });

  it('follows an edit of the earlier one, while another pair stays as it is', () => {
    const other = configMap('other');
    const workspace = opened({ 'a.yaml': first, 'b.yaml': second, 'c.yaml': together(other, other) });
    assert.deepEqual(findingsOf(workspace), ['b.yaml warning', 'c.yaml hint']);
    workspace.setText(pathOf('a.yaml'), second);
    assert.deepEqual(findingsOf(workspace), ['b.yaml hint', 'c.yaml hint']);
  });
});
