// "Check Cluster" in a real editor, against a real API server.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentWith } from '../../scripts/lib/programs';
import { folderWith } from '../support/cli';
import { podReading, service, tlsSecret, webhook, WEBHOOK_PKI, WEBHOOK_SERVER } from '../support/cluster-objects';
import { base64, pemsOf } from '../support/pki';
import { startAuditedCluster } from './support/audited-cluster';
import { startEditor, until } from './support/editor';

describe('Check Cluster in the editor', () => {
  let cluster;
  let editor;
  let kubeconfig;
  const row = (text) => editor.page.locator('.part.sidebar .monaco-list-row', { hasText: text }).first();
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const chooseContext = async () => {
    await editor.pick('shop-prod');
    await editor.page.locator('.quick-input-message', { hasText: 'Namespaces to read' }).waitFor();
    await editor.page.keyboard.press('Enter');
  };

  before(async () => {
    cluster = await startAuditedCluster();
    cluster.apply(
      WEBHOOK_SERVER,
      webhook({ bundle: 'old-ca' }),
      tlsSecret('storefront-tls', 'ending'),
      tlsSecret('legacy-tls', 'ended'),
    );
    const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
    // The cluster's own files go when it stops.
    const { server, 'certificate-authority': authority } = config.clusters[0].cluster;
    config.clusters[0].cluster = { server, 'certificate-authority-data': readFileSync(authority, 'base64') };
    const folder = folderWith({
      'shop/pod.yaml': podReading('database', 'word'),
      'shop/service.yaml': `${service('web')}\n  clusterIP: 192.0.2.9`,
      'shop/auth/kubeconfig': JSON.stringify({
        ...config,
        'current-context': 'shop-prod',
        contexts: [{ ...config.contexts[0], name: 'shop-prod' }],
      }),
    });
    kubeconfig = join(folder, 'shop/auth/kubeconfig');
    editor = await startEditor(join(folder, 'shop'), {
      env: { KUBECONFIG: kubeconfig },
      settings: { 'breadcrumbs.enabled': false },
    });
  });
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(async () => {
    await editor?.stop();
    cluster?.stop();
  });

  it('asks for consent before it connects, and then fills the view', async () => {
    await editor.runCommand('Kubeproof: Check Cluster');
    await chooseContext();
    assert.match(await dialog().innerText(), new RegExp(`inside the workspace[^]*Server: ${cluster.url}`));
    assert.deepEqual(cluster.requests(), []);
    await dialog().locator('.monaco-button', { hasText: 'Connect' }).click();
    await row('Findings').waitFor();
    await editor.screenshot('cluster-rows');
    for (const text of [
      'The CA "policy-ca" in caBundle',
      'Expired · legacy.example.com',
      '9 days · shop.example.com',
      '1 in workspace files',
    ])
      await row(text).waitFor();
  });

  it('says what is wrong in rows that fit its default width', async () => {
    const rows = await editor.page.locator('.part.sidebar .monaco-list-row').evaluateAll((all) =>
      all.map((each) => ({
        text: each.querySelector('.label-name').textContent,
        isCut: each.querySelector('.label-name').getBoundingClientRect().right > each.getBoundingClientRect().right,
      })),
    );
    const readable = rows.map(({ text, isCut }) => (isCut ? '…' : text)).join(' ');
    assert.match(readable, /The CA "policy-ca" in caBundle has the right name but another key/);
    assert.match(readable, /Expired · legacy\.example\.com/);
  });

  it('opens a Secret read-only, with its key masked and its certificate readable', async () => {
    await row('Expired · legacy.example.com').click();
    await editor.squiggle();
    const lines = editor.page.locator('.editor-instance .view-lines');
    await editor.page.keyboard.type('x');
    await editor.page.locator('.monaco-editor-overlaymessage', { hasText: 'read-only' }).waitFor();
    assert.match(await lines.innerText(), /tls\.crt:\s"LS0tLS1CRUdJTiBDRVJU/);
    assert.match(await lines.innerText(), /tls\.key:\s\*{20}/);
    assert.ok(!(await lines.innerText()).includes(base64(pemsOf(WEBHOOK_PKI)['ended.key']).slice(0, 20)));
    await editor.runCommand('Show or Focus Hover');
    await editor.find('.editor-instance .monaco-hover', 'Subject: CN=legacy.example.com').waitFor();
    await editor.screenshot('cluster-secret');
    await editor.page.keyboard.press('Escape');
  });

  it('shows the squiggle in the live object, says what must restart, and copies a command that mends it', async () => {
    const sidebar = await editor.page.locator('.part.sidebar').boundingBox();
    await editor.page.mouse.move(sidebar.x + sidebar.width, 400);
    await editor.page.mouse.down();
    await editor.page.mouse.move(560, 400, { steps: 4 });
    await editor.page.mouse.up();
    await row('The CA "policy-ca" in caBundle').click();
    await editor.page
      .locator('.editor-instance .monaco-editor[data-uri$="policy.yaml"] .squiggly-error')
      .first()
      .waitFor({ state: 'attached' });
    await editor.goTo(16, 18);
    await editor.runCommand('Show or Focus Hover');
    await editor
      .find('.editor-instance .monaco-hover', /right name but another key[^]*restart Deployment "shop\/policy"/)
      .waitFor();
    await editor.screenshot('cluster-view', { forDocs: true });
    await editor.page.keyboard.press('Escape');

    await row('The CA "policy-ca" in caBundle').hover();
    await row('The CA "policy-ca" in caBundle').locator('[aria-label^="Copy kubectl Command"]').click();
    await editor.page.locator('.notification-list-item-message', { hasText: 'Copied the kubectl command' }).waitFor();
    const command = await editor.page.evaluate('navigator.clipboard.readText()');
    const run = spawnSync('sh', ['-c', command], {
      encoding: 'utf8',
      env: { PATH: environmentWith('kubernetes-1.34').PATH, HOME: folderWith(), KUBECONFIG: kubeconfig },
    });
    assert.equal(run.status, 0, run.stderr);
    await editor.page.locator('.part.sidebar').hover();
    await editor.page.getByRole('button', { name: 'Check Again' }).click();
    await until(
      async () => (await row('The CA "policy-ca" in caBundle').count()) === 0 && (await row('Expired').count()) === 1,
      'the finding to go',
    );
    await editor.squiggle('error', 'detached');
    assert.deepEqual(
      cluster.requests().filter(({ verb }) => verb !== 'get' && verb !== 'list'),
      [],
    );
  });

  it('submits a dry run only by its own command, and shows findings in files until they are cleared', async () => {
    await editor.runCommand('Kubeproof: Dry-Run Against Cluster');
    await chooseContext();
    await dialog().locator('.monaco-button', { hasText: 'Submit' }).click();
    await row('2 in workspace files').click();
    const problem = (text) => editor.page.locator('.markers-panel .monaco-list-row', { hasText: text });
    for (const text of ['Refused in a dry run', 'Neither the cluster nor these files']) await problem(text).waitFor();
    await editor.runCommand('Kubeproof: Clear Cluster Findings');
    for (const text of ['Refused in a dry run', 'Neither the cluster nor these files'])
      await problem(text).waitFor({ state: 'detached' });
  });

  it('keeps the last result, marked as old, when the cluster is down', async () => {
    await editor.runCommand('Kubeproof: Check Cluster');
    await chooseContext();
    await dialog().locator('.monaco-button', { hasText: 'Connect' }).click();
    await row('Findings').waitFor();
    cluster.stop();
    cluster = undefined;
    await row('Findings').hover();
    await editor.page.getByRole('button', { name: 'Check Again' }).click();
    await row('Old result').waitFor();
    await row('cannot reach').waitFor();
    await row('Findings').waitFor();
    await editor.screenshot('cluster-down');
  });
});
