// The tests share one window and one folder, and run in order.
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../scripts/lib/programs';
import { commit, git, repositoryWith } from '../support/git';
import { configMap, deployment, service } from '../support/manifests';
import { startEditor } from './support/editor';

const FILES = {
  'keys/reader.yaml': deployment(
    'reader',
    'env:',
    '  - name: LEVEL',
    '    valueFrom:',
    '      configMapKeyRef: {name: levels, key: level}',
  ),
  'keys/levels.yaml': configMap('levels', 'level: info'),
  'keys/level.yaml': configMap('level', 'level: info'),
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/values.yaml': 'port: 70000\n',
  'chart/templates/port.yaml': service('shop', ['port: {{ .Values.port }}']),
};
const OTHER_BRANCH = {
  'chart/values.yaml': 'port: 80\nprotocol: HTTP\n',
  'chart/templates/port.yaml': null,
  'chart/templates/protocol.yaml': service('shop', ['port: {{ .Values.port }}', 'protocol: {{ .Values.protocol }}']),
};

describe('findings in the editor follow the disk', () => {
  let folder, editor;
  before(async () => {
    folder = repositoryWith(FILES);
    git(folder, 'checkout', '-b', 'other');
    git(commit(folder, OTHER_BRANCH), 'checkout', 'main');
    const settings = { 'kubeproof.helm.enabled': true, 'kubeproof.helm.path': program('renderers', 'helm') };
    editor = await startEditor(folder, { settings });
  });
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(() => editor?.stop());

  it('when a file is deleted whose tab stays open', async () => {
    await editor.openFile('keys/levels.yaml');
    await editor.openFile('keys/reader.yaml');
    await editor.showProblems('keys');
    await editor.find('.statusbar-item', '100% judged').waitFor();
    assert.equal(await editor.problem('reader.yaml').count(), 0);
    rmSync(join(folder, 'keys/levels.yaml'));
    await editor.problem(/"levels"/).waitFor();
    assert.ok(await editor.find('.tab', 'levels.yaml').isVisible());
    await editor.screenshot('deleted');
  });

  it('when Check Workspace has rendered a chart of which no file is open', async () => {
    await editor.showProblems('chart');
    assert.equal(await editor.problem('port.yaml').count(), 0);
    await editor.runCommand('Kubeproof: Check Workspace');
    await editor.problem('70000').waitFor();
    await editor.screenshot('chart-rendered');
  });

  it('when another branch is checked out', async () => {
    git(folder, 'checkout', 'other');
    await editor.problem('"HTTP"').waitFor();
    await editor.problem('70000').waitFor({ state: 'detached' });
    await editor.screenshot('checkout');
    git(folder, 'checkout', 'main');
    await editor.problem('70000').waitFor();
    await editor.problem('"HTTP"').waitFor({ state: 'detached' });
  });

  it('when a template is renamed', async () => {
    renameSync(join(folder, 'chart/templates/port.yaml'), join(folder, 'chart/templates/moved.yaml'));
    await editor.problem('moved.yaml').waitFor();
    await editor.problem('port.yaml').waitFor({ state: 'detached' });
  });

  it('to the line of values.yaml that they come from', async () => {
    await editor.openFile('chart/values.yaml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /70000/);
    await editor.screenshot('values');
  });
});
