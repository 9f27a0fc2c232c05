// Finding one's way in, and editing, a cluster repository in a real editor. The tests share one window and one folder, and run in order.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FLEET } from '../support/fleet';
import { repositoryWith } from '../support/git';
import { configMap, deployment, service } from '../support/manifests';
import { object } from '../support/objects';
import { startEditor, until } from './support/editor';

const SETTINGS = 'apps/base/settings.yaml';
const FILES = {
  ...FLEET,
  'apps/base/extra.yaml': configMap('extra', 'level: info'),
  'jobs/kustomization.yaml': 'resources:\n  - timer.yaml\n',
  'jobs/timer.yaml': configMap('timer', 'every: hour'),
  'slips/slip.yaml': deployment('slip'),
  'labels/till.yaml': deployment('till'),
  'labels/front.yaml': service('till'),
  'labels/budget.yaml': object('policy/v1', 'PodDisruptionBudget', 'a', 'spec:\n  selector:\n    matchLabels:\n      '),
};

describe('a cluster repository in the editor', () => {
  let folder, editor;
  const find = (selector, hasText?) => editor.find(selector, hasText);
  const row = (text) => find('.part.sidebar .monaco-list-row', text);
  const shown = (name) => find(`.editor-instance .monaco-editor[data-uri$="${name}"]`).waitFor();
  const press = (key) => editor.page.keyboard.press(key);
  const type = (text) => editor.page.keyboard.type(text);
  const textOf = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  const written = (name, part) => until(() => textOf(name).includes(part), `${part} in ${name}`);
  const saved = (name, part) =>
    until(
      async () => textOf(name).includes(part) || (await editor.runCommand('File: Save All Files'), false),
      `${part} in ${name}`,
    );
  const openAt = async (name, line, column) => {
    await editor.openFile(name);
    await editor.goTo(line, column);
  };
  const renameTo = async (newName) => {
    await press('F2');
    await find('.rename-box input:focus').fill(newName);
    await press('Enter');
  };
  const referencesIn = async (...names) => {
    await press('Shift+F12');
    for (const name of names) await find('.peekview-widget .ref-tree .monaco-list-row', name).waitFor();
  };

  before(async () => {
    folder = repositoryWith(FILES);
    editor = await startEditor(folder);
  });
  afterEach(async function () {
    await editor.recordFailure(this.currentTest);
    await press('Escape');
    // A hover under the pointer would take the clicks of the next test.
    await editor.page.mouse.move(200, 20);
  });
  after(() => editor?.stop());

  describe('the Explorer', () => {
    const renameRow = async (name, newName) => {
      await row(name).click({ button: 'right' });
      await until(async () => {
        await find('.context-view .action-label', 'Rename...')
          .click({ timeout: 2000 })
          .catch(() => {});
        return find('.explorer-item input').isVisible();
      }, 'the box for the name');
      await find('.explorer-item input').fill(newName);
      await press('Enter');
      await find('.monaco-dialog-box', 'wants to make refactoring changes').waitFor();
      await find('.monaco-dialog-box .monaco-button', 'OK').click();
    };

    it('updates and saves the kustomization of a renamed file, before any file was open', async () => {
      // The extension is activated a moment after the window has started.
      await editor.runCommand('Developer: Show Running Extensions');
      await find('.runtime-extensions-editor .monaco-list-row', 'Kubeproof').waitFor();
      await row('jobs').click();
      await renameRow('timer.yaml', 'clock.yaml');
      await written('jobs/kustomization.yaml', '- clock.yaml');
      assert.match(textOf('jobs/clock.yaml'), /name: timer/);
      await editor.openFile('jobs/kustomization.yaml');
      await editor.screenshot('move');
    });

    it('updates the Flux path of a renamed folder', async () => {
      await row('apps').click();
      await renameRow('staging', 'preview');
      await written('clusters/staging/apps.yaml', 'path: ./apps/preview');
    });
  });

  describe('what is deployed', () => {
    it('is listed by cluster, unit and object, and leads to the source', async () => {
      await find('.activitybar [aria-label^="Kubeproof"]').click();
      // VS Code drops a click that comes while it redraws the tree.
      await until(async () => {
        const closed = find('.monaco-list-row[aria-expanded="false"]', /(prod|flux-system|apps).*1 error/);
        await closed
          .locator('.monaco-tl-twistie')
          .click({ timeout: 2000 })
          .catch(() => {});
        return row(/web.*1 error/).isVisible();
      }, 'the rows to open');
      await row(/web.*1 error/).click();
      await shown('base/web.yaml');
      await find('.statusbar-item', 'Kubeproof: 100% judged').waitFor();
      await editor.screenshot('deployments');
    });

    it("is shown beside a file while it is typed in, and a variable's values on hover", async () => {
      await editor.openFile(SETTINGS);
      await editor.runCommand('Kubeproof: Show as Deployed');
      await editor.pick('clusters/staging');
      await find('.view-line', 'www.test.example').waitFor();
      await editor.goTo(6, 12);
      await type('2');
      await find('.view-line', 'www2.test.example').waitFor();
      await editor.goTo(6, 18);
      await editor.runCommand('Show or Focus Hover');
      await find('.monaco-hover', /shop\.example[^]*test\.example/).waitFor();
      await editor.screenshot('deployed');
      await find('.view-line', 'www2.test.example').click();
      await type('x');
      await find('.monaco-editor-overlaymessage', 'read-only').waitFor();
      await editor.runCommand('View: Close All Editors in Group');
    });
  });

  describe('definition, references, completion and rename', () => {
    it('work on a variable, across clusters', async () => {
      await openAt(SETTINGS, 7, 1);
      await editor.suggest('  mail: ${DOM', 'DOMAIN');
      await press('Enter');
      await editor.goTo(6, 18);
      await press('F12');
      await find('.peekview-widget .ref-tree .monaco-list-row', /apps\.yaml.*staging/).waitFor();
      await press('Escape');
      await referencesIn('settings.yaml', /apps\.yaml.*prod/);
      await editor.screenshot('variable-references');
      await press('Escape');
      await renameTo('ZONE');
      await saved('clusters/staging/apps.yaml', 'ZONE');
      await saved(SETTINGS, 'mail: ${ZONE}');
    });

    it('work on the name of an object', async () => {
      await openAt('apps/base/web.yaml', 19, 44);
      await editor.suggest('', 'settings');
      await press('Escape');
      await press('F12');
      await shown(SETTINGS);
      // With one reference, the editor goes straight to it.
      await press('Shift+F12');
      await shown('base/web.yaml');
      await renameTo('options');
      await saved('apps/base/web.yaml', 'name: options');
      await saved('apps/preview/kustomization.yaml', 'name: options');
    });

    it('work on a selector', async () => {
      await openAt('labels/budget.yaml', 8, 7);
      await editor.suggest('ap', 'app');
      await press('Enter');
      await editor.suggestion('till').waitFor();
      await editor.screenshot('selector-completion');
      await press('Enter');
      await press('F12');
      await shown('labels/till.yaml');
      await referencesIn('budget.yaml', 'front.yaml');
      await editor.screenshot('references');
      await press('Escape');
      await renameTo('checkout');
      for (const name of ['budget', 'front', 'till']) await saved(`labels/${name}.yaml`, 'app: checkout');
      assert.doesNotMatch(textOf('labels/till.yaml'), /app: till/);
    });

    it("work on a kustomization's path", async () => {
      await openAt('apps/prod/kustomization.yaml', 4, 13);
      await renameTo('size.yaml');
      await saved('apps/prod/kustomization.yaml', 'path: size.yaml');
      await written('apps/prod/size.yaml', 'replicas');
      await editor.goTo(2, 9);
      await referencesIn(/kustomization\.yaml.*preview/);
      await press('Escape');
      await press('F12');
      await shown('base/kustomization.yaml');
    });

    it('work on a Flux path', async () => {
      const column = textOf('clusters/prod/apps.yaml').split('\n')[5].indexOf('./apps/prod') + './apps/pro'.length;
      await openAt('clusters/prod/apps.yaml', 6, column + 1);
      await editor.suggest('', './apps/prod');
      await editor.screenshot('path-completion');
      await press('Escape');
      await renameTo('live');
      await saved('clusters/prod/apps.yaml', 'path: ./apps/live');
      await written('apps/live/size.yaml', 'replicas');
      await until(async () => {
        await press('F12');
        return find('.editor-instance .monaco-editor[data-uri$="live/kustomization.yaml"]').isVisible();
      }, 'the kustomization in the renamed folder');
    });
  });

  describe('a quick fix', () => {
    it('lists an unlisted file', async () => {
      await editor.openFile('apps/base/extra.yaml');
      await editor.squiggle('warning');
      await editor.nextProblem();
      await editor.showQuickFix('Add it to "resources"');
      await editor.screenshot('unlisted');
      await press('Enter');
      await saved('apps/base/kustomization.yaml', '- extra.yaml');
      await row(/extra.*ConfigMap/).waitFor();
    });

    for (const [slip, line, column, keys, cause, fix] of [
      ['a missing space', 17, 17, ['Delete'], /^A space is missing/, 'Add a space'],
      ['an open quote', 16, 17, ['"'], /^This quote is not closed/, 'Close the quote'],
      ['an unindented label', 13, 1, ['Delete', 'Delete', 'Delete'], /too little/, 'Indent'],
    ] as const)
      it(`mends ${slip}, which is named on its line`, async () => {
        await openAt('slips/slip.yaml', line, column);
        for (const key of keys) await press(key);
        await editor.squiggle();
        await editor.goTo(1);
        assert.match(await editor.nextProblem(), cause);
        await find('.statusbar-item', `Ln ${line},`).waitFor();
        await editor.showQuickFix(fix);
        await editor.screenshot(slip.replaceAll(' ', '-'));
        await press('Enter');
        await editor.squiggle('error', 'detached');
      });
  });
});
