// Work on a cluster repository in a real editor. The tests share one window and one folder, and run in order.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../scripts/lib/programs';
import { FLEET } from '../support/fleet';
import { commit, git, repositoryWith } from '../support/git';
import { release, source } from '../support/gitops';
import { configMap, deployment, service } from '../support/manifests';
import { object, together } from '../support/objects';
import { chartRoutes, startHttp } from './download/servers';
import { startEditor, until } from './support/editor';

const SETTINGS = 'apps/base/settings.yaml';
const FILES = {
  ...FLEET,
  'apps/base/extra.yaml': configMap('extra', 'level: info'),
  'jobs/kustomization.yaml': 'resources:\n  - timer.yaml\n',
  'jobs/timer.yaml': configMap('timer', 'every: hour'),
  'slips/slip.yaml': deployment('slip'),
  'keys/reader.yaml': deployment(
    'reader',
    'env:',
    '  - name: LEVEL',
    '    valueFrom:',
    '      configMapKeyRef: {name: levels, key: level}',
  ),
  'keys/levels.yaml': configMap('levels', 'level: info'),
  'keys/level.yaml': configMap('level', 'level: info'),
  'labels/till.yaml': deployment('till'),
  'labels/front.yaml': service('till'),
  'labels/budget.yaml': object('policy/v1', 'PodDisruptionBudget', 'a', 'spec:\n  selector:\n    matchLabels:\n      '),
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/values.yaml': 'port: 70000\n',
  'chart/templates/port.yaml': service('shop', ['port: {{ .Values.port }}']),
};
const OTHER_BRANCH = {
  'chart/values.yaml': 'port: 80\nprotocol: HTTP\n',
  'chart/templates/port.yaml': null,
  'chart/templates/protocol.yaml': service('shop', ['port: {{ .Values.port }}', 'protocol: {{ .Values.protocol }}']),
};

describe('a cluster repository in the editor', () => {
  let charts, folder, editor;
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
  const showProblems = async (filter) => {
    await editor.runCommand('View: Focus Problems');
    await find('.part.panel input').fill(filter);
  };

  before(async () => {
    charts = await startHttp(chartRoutes({ 'store 1.0.0': undefined }));
    const wanted = 'chart: store, version: 1.0.0,\n  sourceRef: {kind: HelmRepository, name: store}';
    const store = together(
      release('store', `chart: {spec: {${wanted}}},\n  values: {replicaCuont: 2}`),
      source('HelmRepository', 'store', `url: "${charts.url}"`),
    );
    folder = repositoryWith({ ...FILES, 'releases/store.yaml': store });
    git(folder, 'checkout', '-b', 'other');
    git(commit(folder, OTHER_BRANCH), 'checkout', 'main');
    const settings = { 'kubeproof.helm.enabled': true, 'kubeproof.helm.path': program('renderers', 'helm') };
    editor = await startEditor(folder, { settings });
  });
  afterEach(async function () {
    await editor.recordFailure(this.currentTest);
    await press('Escape');
    // A hover under the pointer would take the clicks of the next test.
    await editor.page.mouse.move(200, 20);
  });
  after(async () => {
    await editor?.stop();
    charts?.stop();
  });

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

  describe('the status item', () => {
    it('says what would raise the share that is judged, and has a name', async () => {
      await editor.openFile('releases/store.yaml');
      await find('.statusbar-item', /\d\d% judged/).hover();
      await find('.monaco-hover', 'Download Charts and Remote Bases').waitFor();
      await editor.screenshot('status');
      await find('.statusbar-item', '% judged').click({ button: 'right' });
      await find('.context-view .action-label', "Hide 'Kubeproof'").waitFor();
    });
  });

  describe('findings follow the disk', () => {
    it('when a file is deleted whose tab stays open', async () => {
      await editor.openFile('keys/levels.yaml');
      await editor.openFile('keys/reader.yaml');
      await showProblems('keys');
      await find('.statusbar-item', '100% judged').waitFor();
      assert.equal(await editor.problem('reader.yaml').count(), 0);
      rmSync(join(folder, 'keys/levels.yaml'));
      await editor.problem(/"levels"/).waitFor();
      assert.ok(await find('.tab', 'levels.yaml').isVisible());
      await editor.screenshot('deleted');
    });

    it('when Check Workspace has rendered a chart of which no file is open', async () => {
      await showProblems('chart');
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

  describe('the extension', () => {
    it('offers to download a missing chart, contacts nothing before the answer, and then judges the values', async () => {
      await editor.openFile('releases/store.yaml');
      // The offer's toast may have gone by now; the list keeps it.
      await editor.runCommand('Notifications: Show Notifications');
      const offer = find('.notifications-center .monaco-list-row', 'can check more with 1 chart');
      assert.ok((await offer.innerText()).includes(`Download from ${charts.host}, with`));
      assert.equal(charts.connections, 0);
      await editor.screenshot('download-offer');
      await offer.locator('.monaco-button', { hasText: 'Download' }).click();
      await find('.notification-list-item-message', 'downloaded 1 chart').waitFor();
      await editor.runCommand('Notifications: Clear All Notifications');
      await showProblems('store');
      await editor.problem('replicaCount').waitFor();
      await find('.statusbar-item', '100% judged').waitFor();
      await editor.screenshot('downloaded');
    });

    it('has a page of its own, without pictures, links or build steps', async () => {
      await editor.runCommand('View: Toggle Panel Visibility');
      await editor.runCommand('Extensions: Show Installed Extensions');
      await find('.extension-list-item', 'Kubeproof').click();
      const page = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
      await page.getByText('In a cluster repository').waitFor();
      assert.equal(await page.locator('img, a[href]:not([href="#"])').count(), 0);
      assert.doesNotMatch(await page.locator('body').innerText(), /npm /);
      await editor.screenshot('page');
    });
  });
});
