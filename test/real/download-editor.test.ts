// The tests share one window and one folder, and run in order.
import assert from 'node:assert/strict';
import { program } from '../../scripts/lib/programs';
import { repositoryWith } from '../support/git';
import { release, source } from '../support/gitops';
import { together } from '../support/objects';
import { chartRoutes, startHttp } from './download/servers';
import { startEditor } from './support/editor';

describe('a release whose chart is missing, in the editor', () => {
  let charts, editor;
  before(async () => {
    charts = await startHttp(chartRoutes({ 'store 1.0.0': undefined }));
    const wanted = 'chart: store, version: 1.0.0,\n  sourceRef: {kind: HelmRepository, name: store}';
    const store = together(
      release('store', `chart: {spec: {${wanted}}},\n  values: {replicaCuont: 2}`),
      source('HelmRepository', 'store', `url: "${charts.url}"`),
    );
    const settings = { 'kubeproof.helm.enabled': true, 'kubeproof.helm.path': program('renderers', 'helm') };
    editor = await startEditor(repositoryWith({ 'releases/store.yaml': store }), { settings });
  });
  afterEach(async function () {
    await editor.recordFailure(this.currentTest);
    await editor.page.keyboard.press('Escape');
    // A hover under the pointer would take the clicks of the next test.
    await editor.page.mouse.move(200, 20);
  });
  after(async () => {
    await editor?.stop();
    charts?.stop();
  });

  it('has a named status item, which says what would raise the share that is judged', async () => {
    await editor.openFile('releases/store.yaml');
    await editor.find('.statusbar-item', /\d\d% judged/).hover();
    await editor.find('.monaco-hover', 'Download Charts and Remote Bases').waitFor();
    await editor.screenshot('status');
    await editor.find('.statusbar-item', '% judged').click({ button: 'right' });
    await editor.find('.context-view .action-label', "Hide 'Kubeproof'").waitFor();
  });

  it('is offered for download; nothing is contacted before the answer, and then its values are judged', async () => {
    await editor.openFile('releases/store.yaml');
    // The offer's toast may have gone by now; the list keeps it.
    await editor.runCommand('Notifications: Show Notifications');
    const offer = editor.find('.notifications-center .monaco-list-row', 'can check more with 1 chart');
    assert.ok((await offer.innerText()).includes(`Download from ${charts.host}, with`));
    assert.equal(charts.connections, 0);
    await editor.screenshot('download-offer');
    await offer.locator('.monaco-button', { hasText: 'Download' }).click();
    await editor.find('.notification-list-item-message', 'downloaded 1 chart').waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.showProblems('store');
    await editor.problem('replicaCount').waitFor();
    await editor.find('.statusbar-item', '100% judged').waitFor();
    await editor.screenshot('downloaded');
  });
});
