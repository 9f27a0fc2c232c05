import assert from 'node:assert/strict';
import { runAs } from '../../server/src/engine/rule-runner';
import { Workspace } from '../../server/src/engine/workspace';
import { NO_CLUSTER } from '../../server/src/kubernetes/cluster/snapshot';
import { CLUSTER_FOLDER } from '../../server/src/project/files';
import { documentRule, fileRule } from '../../server/src/rules/rule';
import { literalDialect } from '../../server/src/text/dialects';
import { Source } from '../../server/src/text/source';
import { configMap, object, together } from '../support/objects';
import { probe } from '../support/probe';
import { nameOf, memoryReader, ROOT, workspaceOf } from '../support/workspace';

const INFO = { id: 'test/probe', severity: 'error', summary: '', why: '', example: { files: {} } } as const;
const fail = () => assert.fail('boom');
const toldBy = (workspace) =>
  workspace.allFindings().map(({ file, rule, message }) => `${nameOf(file)} ${rule}: ${message}`);

describe('the check of a file', () => {
  function checking(read, rules?) {
    const reader = { ...memoryReader(new Map([[`${ROOT}/a.yaml`, '']])), read };
    const workspace = new Workspace({ reader, roots: [ROOT], now: 0, rules });
    workspace.add(`${ROOT}/a.yaml`);
    return workspace;
  }

  it('says why it cannot be read', () =>
    assert.deepEqual(toldBy(checking(() => ({ reason: 'it is too large' }))), [
      'a.yaml kubeproof/unreadable: This was not checked: it is too large.',
    ]));

  it('says nothing of one that is gone', () => assert.deepEqual(toldBy(checking(() => undefined)), []));

  it('says that it failed, if that happens outside any rule', () => {
    const throwing = Object.defineProperty(probe(fail), 'kinds', { get: fail });
    const failed = checking(() => configMap('a'), [throwing]);
    assert.deepEqual(toldBy(failed), ['a.yaml kubeproof/rule-failed: This file could not be checked: boom']);
    assert.deepEqual([...failed.notChecked().keys()], ['files on which Kubeproof failed']);
  });

  it('runs no rule on one that is ignored', () => {
    const names: string[] = [];
    const files = { '.kubeproof.yaml': 'ignore: [b.yaml]\n', 'a.yaml': configMap('a'), 'b.yaml': configMap('b') };
    workspaceOf(files, { rules: [probe(({ resource }) => names.push(resource.name))] }).checkAll();
    assert.deepEqual(names, ['a']);
  });

  it('lists what each of its objects left not checked', () => {
    const rules = [probe(({ resource, notChecked }) => notChecked(`part of ${resource.name}`))];
    const workspace = workspaceOf({ 'a.yaml': together(configMap('a'), configMap('b')) }, { rules });
    workspace.checkAll();
    assert.deepEqual([...workspace.notChecked().keys()], ['part of a', 'part of b']);
  });

  it('judges a document that several overlays list once for all of them', () => {
    let runs = 0;
    const rules = [documentRule({ ...INFO, roles: ['manifest'], check: () => runs++ })];
    const overlay = 'resources: [../base]\n';
    const files = {
      'base/a.yaml': configMap('a'),
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      ...Object.fromEntries(['one', 'two', 'three'].map((name) => [`${name}/kustomization.yaml`, overlay])),
    };
    workspaceOf(files, { rules, isSingleRun: true }).checkAll();
    assert.ok(runs <= 2, `${runs} runs: one for its own file and one for the overlays would do`);
  });
});

describe('a rule that fails', () => {
  const text = `# note\n${configMap('a')}`;
  const placesOf = (rule, written = text) =>
    workspaceOf({ 'a.yaml': written }, { rules: [rule] })
      .allFindings()
      .map(({ rule: id, start, end }) => [id, start, written.slice(start, end)]);

  it('on a file is reported at the top', () =>
    assert.deepEqual(placesOf(fileRule({ ...INFO, fileKinds: ['data'], check: fail })), [
      ['kubeproof/rule-failed', 0, ''],
    ]));

  it('on a file is named', () => {
    const rules = [fileRule({ ...INFO, fileKinds: ['data'], check: fail })];
    assert.match(toldBy(workspaceOf({ 'a.yaml': text }, { rules })).join(), /test\/probe failed here/);
  });

  it("of the engine's own is reported at the top", () => {
    const { reports } = runAs(INFO, workspaceOf({}).db, `${ROOT}/a.yaml`, fail);
    assert.deepEqual(
      reports.map(({ rule, at }) => [rule, at.start]),
      [['kubeproof/rule-failed', 0]],
    );
  });

  it('on a document is reported at its first key', () =>
    assert.deepEqual(placesOf(documentRule({ ...INFO, check: fail })), [['kubeproof/rule-failed', 7, 'apiVersion']]));

  it('on a document that gave no tree is reported at its start', () =>
    assert.deepEqual(placesOf(documentRule({ ...INFO, roles: ['other'], check: fail }), `${text}---\n# note\n`), [
      ['kubeproof/rule-failed', text.length, ''],
    ]));
});

describe('an object', () => {
  function inFull(files, check = () => {}) {
    const workspace = workspaceOf(files, { rules: [probe(check)] });
    workspace.checkAll();
    const counts = workspace.objectCounts(workspace.files);
    return `${counts.inFull} of ${counts.objects}`;
  }

  it('counts as judged in full only if it is whole, has a schema, and no rule passed over part of it', () =>
    assert.deepEqual(
      [
        inFull({ 'a.yaml': configMap('a') }),
        inFull({ 'a.yaml': configMap('a', '$patch: replace') }),
        inFull({ 'a.yaml': object('example.com/v1', 'Widget', 'a') }),
        inFull({ 'a.yaml': configMap('a') }, ({ notChecked }) => notChecked('its data')),
      ],
      ['1 of 1', '0 of 1', '0 of 1', '0 of 1'],
    ));
});

it('the check of a cluster that gave no objects tells why, and what was not checked', () => {
  const [path, text] = ['/home/me/.kube/config', 'server: https://localhost\n'];
  const failedHandshake = { at: new Source(path, text, literalDialect).span(0, 6), message: 'It is not trusted.' };
  const workspace = workspaceOf({});
  workspace.setCluster({ ...NO_CLUSTER, failedHandshake, notChecked: ['all objects'] });
  assert.deepEqual(
    workspace.allFindings().map(({ file, message }) => [file, message]),
    [[path, 'It is not trusted.']],
  );
  assert.deepEqual([...workspace.notChecked().keys()], ['all objects']);
  assert.equal(workspace.textOf(`${CLUSTER_FOLDER}/missing`), undefined);
});
