import assert from 'node:assert/strict';
import { keepsBuilds } from '../../server/src/engine/build-proof';
import { fixWorkspace } from '../../server/src/engine/fixer';
import { combine, remove, renameKey, replaceValue } from '../../server/src/text/edit/edits';
import { configMap } from '../support/manifests';
import { probe } from '../support/probe';
import { ROOT, workspaceOf } from '../support/workspace';

/** A rule with one finding for each list of edits that `propose` returns, with those edits as a safe fix. */
const proposing = (propose) =>
  probe(({ resource, scope, report }) => {
    for (const [index, edits] of propose(resource.root.get('data'), scope).entries())
      if (edits) report(resource.location, `${index}`, { fix: { title: 'Fix', isSafe: true, edits } });
  });

/** How many fixes were applied, and the text of a.yaml afterwards. */
function fix(files, rule, options = {}) {
  const workspace = workspaceOf(files, { rules: [rule] });
  const { applied } = fixWorkspace(workspace, { includeUnsafe: false, mayChange: () => true, ...options });
  return [applied, workspace.textOf(`${ROOT}/a.yaml`)];
}

describe('fixes that are each safe', () => {
  const setToNew = (data) => data.fields.map((field) => field.text === 'old' && replaceValue(field, 'new'));
  const renamed = (data) => data.fields.map((field) => field.name.length === 1 && renameKey(field, 'same'));
  const labelled = (a) => configMap('a', 'k: v').replace('name: a', `name: a\n  labels: {a: ${a}, b: old}`);
  const relabel = (data) => setToNew(data.parent.get('metadata').get('labels'));
  const selecting = {
    'a.yaml': labelled('old'),
    'kustomization.yaml': `resources: [a.yaml]
patches:
  - target: {labelSelector: "a=new,b=new"}
    patch: '- {op: remove, path: /data}'
`,
  };

  it('are not all applied if together they make a patch apply', () =>
    assert.deepEqual(fix(selecting, proposing(relabel)), [1, labelled('new')]));

  it('are not all applied if together they lose a value', () =>
    assert.deepEqual(fix({ 'a.yaml': configMap('a', 'x: a', 'z: b') }, proposing(renamed)), [
      1,
      configMap('a', 'same: a', 'z: b'),
    ]));

  it('are held against the builds where one of them spans two files', () => {
    const files = { ...selecting, 'b.yaml': configMap('b', 'k: old') };
    const rule = proposing((data, scope) => {
      const labels = data.parent.at('metadata', 'labels');
      if (labels?.get('a').text !== 'old') return [];
      const other = scope.find({ kind: 'ConfigMap', name: 'b' }).resources[0].root.at('data', 'k');
      return [
        combine(replaceValue(labels.get('a'), 'new'), replaceValue(other, 'new')),
        replaceValue(labels.get('b'), 'new'),
      ];
    });
    const listed = { 'kustomization.yaml': selecting['kustomization.yaml'].replace('a.yaml', 'a.yaml, b.yaml') };
    assert.deepEqual(fix({ ...files, ...listed }, rule), [1, labelled('new')]);
  });

  it('go with an unsafe one that changes more than it declares', () => {
    const files = { 'a.yaml': configMap('a', 'k: old', 'j: &x older', 'i: *x') };
    const both = (data) =>
      ['k', 'j'].map((name) => data.get(name).text !== 'new' && replaceValue(data.get(name), 'new'));
    assert.deepEqual(fix(files, proposing(both), { includeUnsafe: true }), [
      2,
      configMap('a', 'k: new', 'j: &x new', 'i: *x'),
    ]);
  });

  it('are applied one at a time where they touch, so that the second is proposed afresh', () => {
    const removeOne = (data) => (data.fields.length === 3 ? data.fields.slice(0, 2).map(remove) : []);
    assert.deepEqual(fix({ 'a.yaml': configMap('a', 'k: v', 'j: v', 'i: v') }, proposing(removeOne)), [
      1,
      configMap('a', 'j: v', 'i: v'),
    ]);
  });

  it('wait if any of their edits touches an edit of an earlier one', () => {
    const pairs = (data) => {
      const [first, second, , fourth, , sixth] = data.fields;
      return sixth ? [combine(remove(first), remove(sixth)), combine(remove(fourth), remove(second))] : [];
    };
    const lines = ['k1', 'k2', 'k3', 'k4', 'k5', 'k6'].map((key) => `${key}: v`);
    assert.deepEqual(fix({ 'a.yaml': configMap('a', ...lines) }, proposing(pairs)), [
      1,
      configMap('a', ...lines.slice(1, 5)),
    ]);
  });

  it('stay safe when there are many', () => {
    const lines = Array.from({ length: 12 }, (_, index) => `k${index}: old`);
    assert.equal(fix({ 'a.yaml': configMap('a', ...lines) }, proposing(setToNew))[0], 12);
  });
});

describe('fixing', () => {
  it('ends after ten passes of a fix that never satisfies its rule', () => {
    const growing = proposing((data) => [replaceValue(data.get('k'), `${data.get('k').text}x`)]);
    assert.deepEqual(fix({ 'a.yaml': configMap('a', 'k: v') }, growing), [10, configMap('a', `k: v${'x'.repeat(10)}`)]);
  });

  it('looks for findings no more once a pass has applied nothing', () => {
    let passes = 0;
    fix(
      { 'a.yaml': configMap('a') },
      proposing(() => []),
      { findings: () => (passes++, []) },
    );
    assert.equal(passes, 1);
  });

  it('leaves out a fix if one of its files may not change', () => {
    const files = { 'a.yaml': configMap('a', 'k: old'), 'b.yaml': configMap('b', 'k: other') };
    const both = proposing((data, scope) => {
      const other = scope.find({ kind: 'ConfigMap', name: 'b' }).resources[0].root.get('data');
      return [
        data.get('k').text === 'old' &&
          combine(replaceValue(data.get('k'), 'new'), replaceValue(other.get('k'), 'new')),
      ];
    });
    assert.equal(fix(files, both)[0], 1);
    assert.equal(fix(files, both, { mayChange: (path) => path.endsWith('a.yaml') })[0], 0);
  });

  it('takes a build to survive no edits that overlap', () => {
    const files = { 'a.yaml': configMap('a', 'k: old'), 'kustomization.yaml': 'resources: [a.yaml]\n' };
    let edits;
    const workspace = workspaceOf(files, {
      rules: [proposing((data) => [(edits = replaceValue(data.get('k'), 'new'))])],
    });
    workspace.checkAll();
    assert.deepEqual(
      [keepsBuilds(workspace.db, edits), keepsBuilds(workspace.db, [...edits, ...edits])],
      [true, false],
    );
  });
});
