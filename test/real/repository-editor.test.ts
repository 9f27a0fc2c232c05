// Work on a cluster repository in a real editor.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../scripts/lib/programs';
import { folderWith } from '../support/cli';
import { FLEET } from '../support/fleet';
import { configMap, deployment, service } from '../support/manifests';
import { startEditor, until } from './support/editor';

describe('a cluster repository in the editor', () => {
  const SETTINGS = 'apps/base/settings.yaml';
  const folder = folderWith({
    ...FLEET,
    'apps/base/extra.yaml': configMap('extra', 'level: info'),
    'loose/slip.yaml': deployment('slip').replace('image: ', 'image:'),
    'loose/fixable.yaml': deployment('fixable', 'imagePullPolicy: always'),
    'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'chart/values.yaml': 'port: 70000\n',
    'chart/templates/port.yaml': service('shop', ['port: {{ .Values.port }}']),
  });
  let editor;
  const find = (selector, hasText) => editor.page.locator(selector, { hasText }).first();
  const row = (text) => find('.part.sidebar .monaco-list-row', text);
  const problem = (text) => find('.markers-panel .monaco-list-row', text);
  const press = (key) => editor.page.keyboard.press(key);
  const textOf = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  const saved = (name, part) =>
    until(
      async () => textOf(name).includes(part) || (await editor.runCommand('File: Save All Files'), false),
      `${part} in ${name}`,
    );
  const inBothThemes = async (name) => {
    for (const [colorScheme, style] of [
      ['dark', 'vs-dark'],
      ['light', 'vs'],
    ]) {
      await editor.page.emulateMedia({ colorScheme });
      await editor.page.locator(`.monaco-workbench.${style}`).waitFor();
      await editor.screenshot(`${name}-${colorScheme}`);
    }
  };
  const renameAt = async (name, line, column, newName) => {
    await editor.openFile(name);
    await editor.goTo(line, column);
    await press('F2');
    await editor.page.locator('.rename-box input:focus').fill(newName);
    await press('Enter');
  };

  before(async () => {
    const settings = {
      'kubeproof.helm.enabled': true,
      'kubeproof.helm.path': program('renderers', 'helm'),
      'window.autoDetectColorScheme': true,
    };
    editor = await startEditor(folder, { settings });
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await editor.screenshot(`failed-${this.currentTest.title.slice(0, 20)}`);
    await press('Escape');
  });
  after(() => editor?.stop());

  it('applies Fix All where no file is open, as in the walkthrough', async () => {
    await editor.runCommand('Kubeproof: Fix All');
    await editor.pick('fixable.yaml');
    await saved('loose/fixable.yaml', 'Always');
  });

  it('lists clusters, units and objects, and leads to the source', async () => {
    await editor.page.locator('.activitybar [aria-label^="Kubeproof"]').first().click();
    for (const name of [/prod.*1 error/, /flux-system.*1 error/, /apps.*1 error/])
      await row(name).locator('.monaco-tl-twistie').click();
    await row(/web.*1 error/).click();
    await editor.page.locator('.editor-instance .monaco-editor[data-uri$="base/web.yaml"]').waitFor();
    await find('.statusbar-item', 'Kubeproof: 100% judged').waitFor();
  });

  it("shows a file as deployed while it is typed in, and a variable's values", async () => {
    await editor.openFile(SETTINGS);
    await editor.runCommand('Kubeproof: Show as Deployed');
    await editor.pick('clusters/staging');
    await find('.view-line', 'www.test.example').waitFor();
    await editor.goTo(6, 12);
    await editor.page.keyboard.type('2');
    await find('.view-line', 'www2.test.example').waitFor();
    await editor.goTo(6, 18);
    await editor.runCommand('Show or Focus Hover');
    await find('.monaco-hover', /shop\.example[^]*test\.example/).waitFor();
    await inBothThemes('deployed');
    await editor.runCommand('View: Close Editors in Other Groups');
  });

  it('renames a variable and an object across clusters', async () => {
    await renameAt(SETTINGS, 6, 18, 'ZONE');
    await saved('clusters/staging/apps.yaml', 'ZONE');
    await renameAt(SETTINGS, 4, 11, 'options');
    await saved('apps/base/web.yaml', 'name: options');
  });

  it('follows a path, and renames its file', async () => {
    await renameAt('apps/prod/kustomization.yaml', 4, 13, 'size.yaml');
    await saved('apps/prod/kustomization.yaml', 'path: size.yaml');
    await until(() => textOf('apps/prod/size.yaml') !== '', 'the renamed file');
    await editor.goTo(2, 9);
    await press('F12');
    await editor.page.locator('.editor-instance .monaco-editor[data-uri$="base/kustomization.yaml"]').waitFor();
  });

  it('lists an unlisted file', async () => {
    await editor.openFile('apps/base/extra.yaml');
    await editor.squiggle('warning');
    await editor.nextProblem();
    await editor.quickFix('Add it to "resources"');
    await saved('apps/base/kustomization.yaml', '- extra.yaml');
  });

  it('renders every chart for Check Workspace, and follows a renamed template', async () => {
    await editor.runCommand('Kubeproof: Check Workspace');
    await editor.page.locator('.part.panel input').first().fill('chart');
    await problem('port.yaml').waitFor();
    renameSync(join(folder, 'chart/templates/port.yaml'), join(folder, 'chart/templates/moved.yaml'));
    await problem('moved.yaml').waitFor();
    await problem('port.yaml').waitFor({ state: 'detached' });
  });

  it('marks the line of values.yaml that a finding comes from', async () => {
    await editor.openFile('chart/values.yaml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /70000/);
  });

  it('names and mends a missing space', async () => {
    await editor.openFile('loose/slip.yaml');
    await editor.squiggle();
    assert.match(await editor.nextProblem(), /^A space is missing/);
    await find('.statusbar-item', '0% judged').hover();
    await find('.monaco-hover', 'Mend the syntax').waitFor();
    await inBothThemes('slip');
    await editor.page.mouse.move(600, 300);
    await editor.quickFix('Add a space');
    await saved('loose/slip.yaml', 'image: ');
  });

  it('has a page of its own, without pictures', async () => {
    await editor.runCommand('Extensions: Show Installed Extensions');
    await find('.extension-list-item', 'Kubeproof').click();
    const page = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await page.getByText('In a cluster repository').waitFor();
    assert.equal(await page.locator('img').count(), 0);
    await inBothThemes('page');
  });
});
