import assert from 'node:assert/strict';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/programs';
import { checkJson, folderWith } from '../support/cli';
import { configMap, deployment, service } from '../support/manifests';
import { startEditor, until } from './support/editor';

const faulty = configMap('settings', 'debug: yes');

describe('the packaged extension on the examples', () => {
  let editor;
  let folder;
  before(async () => {
    folder = join(folderWith(), 'examples');
    cpSync(join(ROOT, 'examples'), folder, { recursive: true });
    editor = await startEditor(folder);
  });
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(() => editor?.stop());

  it('leads with the cause of a caBundle finding in the Problems panel', async () => {
    await editor.openFile('webhook/validating.yaml');
    await editor.showProblems('ca-bundle-mismatch');
    assert.match(await editor.problem('caBundle').innerText(), /^[^]{0,80}another key/);
    await editor.screenshot('ca-bundle-problem');
    await editor.find('.part.panel input').fill('');
    await editor.runCommand('View: Toggle Panel Visibility');
  });

  it('underlines a manifest and a group_vars file, and mends every caBundle by keyboard', async () => {
    await editor.openFile('manifests/newsletter.yaml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /Did you mean "replicas"/);

    await editor.openFile('k8s-cluster.yml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /kubeadm_patches/);

    await editor.openFile('webhook/validating.yaml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /another key/);
    await editor.showQuickFix('Replace caBundle with');
    await editor.screenshot('ca-bundle-fix', { forDocs: true });
    await editor.page.keyboard.press('Enter');
    await editor.squiggle('error', 'detached');

    await editor.page.keyboard.press('Control+z');
    await editor.squiggle();
    await editor.nextProblem();
    await editor.quickFix('Replace every caBundle');
    await editor.squiggle('error', 'detached');
    await editor.runCommand('File: Save All');
    await until(() => checkJson(folder, ['webhook']).status === 0, 'both webhook files to be saved');
  });

  it('checks the whole workspace on command', async () => {
    await editor.runCommand('Kubeproof: Check Workspace');
    const summary = await editor.page
      .locator('.notification-list-item-message', { hasText: 'Files checked' })
      .innerText();
    const errors = checkJson(folder).findings.filter(({ severity }) => severity === 'error');
    assert.match(summary, new RegExp(`^Errors: ${errors.length},`));
    await editor.screenshot('problems');
  });

  it('has a page of its own, without pictures, links or build steps', async () => {
    await editor.runCommand('View: Toggle Panel Visibility');
    await editor.runCommand('Extensions: Show Installed Extensions');
    await editor.find('.extension-list-item', 'Kubeproof').click();
    const page = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await page.getByText('In a cluster repository').waitFor();
    assert.equal(await page.locator('img, a[href]:not([href="#"])').count(), 0);
    assert.doesNotMatch(await page.locator('body').innerText(), /npm /);
    await editor.screenshot('page');
  });
});

describe('editing in a multi-root workspace', () => {
  let editor;
  let page;
  let folder;
  // A window that is still starting saves without asking any extension for fixes, so saving is repeated. Each save is
  // waited for, as a second one would cancel it.
  const save = (name, expected) =>
    until(async () => {
      const path = join(folder, name);
      const before = statSync(path).mtimeMs;
      await page.keyboard.press('Control+s');
      await until(() => statSync(path).mtimeMs > before && statSync(path).size > 0, `${name} to be written`);
      return readFileSync(path, 'utf8') === expected;
    }, `${name} to be saved as expected`);
  before(async () => {
    folder = folderWith({
      'both.code-workspace': JSON.stringify({ folders: [{ path: 'shop' }, { path: 'config' }] }),
      'shop/web.yaml': deployment(
        'web',
        'envFrom:',
        '  - configMapRef:',
        '      name: options',
        'args: ["--site=${SITE}"]',
      ),
      'shop/.kubeproof.yaml': '',
      'shop/options.yaml': configMap('options', 'level: info'),
      'shop/service.yaml': service('web'),
      'config/tour.yaml': faulty.replace('settings', 'tour'),
      'config/on-save.yaml': faulty,
      'config/on-command.yaml': faulty.replace('settings', 'more'),
      'config/accepted.yaml': faulty.replace('settings', 'accepted'),
    });
    const settings = {
      'editor.codeActionsOnSave': { 'source.fixAll.kubeproof': 'explicit' },
    };
    editor = await startEditor(join(folder, 'both.code-workspace'), { settings });
    ({ page } = editor);
  });
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(() => editor?.stop());

  it('applies Fix All from the walkthrough, before any file is open', async () => {
    await editor.runCommand('Welcome: Open Walkthrough');
    await editor.pick('Get started with Kubeproof');
    await editor.find('.getting-started-step', 'Fix what it finds').click();
    await editor.find('.getting-started-step.expanded .monaco-button', 'Fix All').click();
    await editor.find('.quick-input-list .monaco-list-row', /tour\.yaml.*safe fixes: 1/).waitFor();
    await editor.screenshot('walkthrough');
    await editor.pick('tour.yaml');
    await editor.find('.editor-instance .view-line', '"yes"').waitFor();
  });

  it('completes a half-typed field, and offers its values next', async () => {
    await editor.openFile('service.yaml');
    await page.locator('.statusbar-item', { hasText: '(assumed)' }).waitFor();
    await editor.goTo(10);
    await editor.suggest('  sessionAff', /^sessionAffinity(?!Config)/);
    await editor.suggestion('sessionAffinityConfig').waitFor();
    await page.keyboard.press('Enter');
    await editor.suggestion('ClientIP').waitFor();
    await editor.screenshot('completion');
    await page.keyboard.press('Escape');
    await editor.runCommand('File: Revert File');
  });

  it('does the same in an empty .kubeproof.yaml', async () => {
    await editor.openFile('.kubeproof.yaml');
    await editor.suggest('kubern', 'kubernetesVersion');
    await page.keyboard.press('Enter');
    await editor.suggestion(/^1\.\d+/).waitFor();
    await editor.screenshot('completion-config');
    await page.keyboard.press('Escape');
    await editor.runCommand('File: Revert File');
  });

  it('describes a field on hover, and goes to a definition', async () => {
    await editor.openFile('web.yaml');
    await editor.goTo(6, 5);
    await editor.runCommand('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: 'desired pods' }).waitFor();
    await editor.screenshot('hover');
    await editor.goTo(23, 25);
    await page.keyboard.press('F12');
    await page.locator('.tab.active', { hasText: 'options.yaml' }).waitFor();
  });

  it('fixes all on save and on command', async () => {
    await editor.openFile('on-save.yaml');
    await editor.squiggle();
    await save('config/on-save.yaml', faulty.replace('yes', '"yes"'));
    await editor.openFile('on-command.yaml');
    await editor.squiggle();
    await editor.runCommand('Kubeproof: Fix All');
    await editor.squiggle('error', 'detached');
  });

  it('opens a rule’s page from its code, and suppresses the finding', async () => {
    await editor.openFile('accepted.yaml');
    await editor.squiggle();
    await editor.nextProblem();
    await page.locator('.marker-widget a.code-link').click();
    await page.locator('.tab', { hasText: 'Preview wrong-type.md' }).waitFor();
    await editor.runCommand('View: Focus First Editor Group');
    await editor.quickFix('Disable schema/wrong-type for this line');
    await editor.squiggle('error', 'detached');
    await save(
      'config/accepted.yaml',
      configMap('accepted', '# kubeproof-disable-next-line schema/wrong-type', 'debug: yes'),
    );
    await editor.screenshot('suppression');
  });

  it('lets the user choose the release', async () => {
    await editor.runCommand('Kubeproof: Select Kubernetes Version');
    await editor.pick('1.31');
    await page.locator('.statusbar-item', { hasText: /Kubernetes 1\.31\s*$/ }).waitFor();
  });
});

describe('the packaged extension elsewhere', () => {
  let editor;
  afterEach(() => editor?.stop());

  it('lints in Restricted Mode, also files that have no YAML language id', async () => {
    const files = {
      'a.yaml': faulty,
      'inventory/hosts': '[web]\nnode1\n[all:children]\nwbe\n',
      'inventory/group_vars/web': 'greeting: {{ name }}\n',
    };
    editor = await startEditor(folderWith(files), { restricted: true });
    for (const name of Object.keys(files).reverse()) {
      await editor.openFile(name);
      await editor.page
        .locator('.editor-instance :is(.squiggly-error, .squiggly-warning)')
        .first()
        .waitFor({ state: 'attached' });
      assert.match(await editor.nextProblem(), /kubeproof/);
    }
  });

  it('lints a lone file in a window with no folder', async () => {
    editor = await startEditor(undefined);
    await editor.openFile(join(folderWith({ 'lone.yaml': faulty }), 'lone.yaml'));
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /yes is a boolean/);
  });
});
