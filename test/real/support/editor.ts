// A real VS Code (code-server in Chromium, on loopback) with the packaged extension installed.
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium as browserType } from 'playwright-core';
import { freePort } from '../../../scripts/lib/ports';
import { chromium, environmentWith, program, ROOT } from '../../../scripts/lib/programs';
import { folderWith } from '../../support/cli';

const START_MS = 300_000;
const STEP_MS = Number(process.env.EDITOR_STEP_MS ?? 120_000);
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.enablePreview': false,
  'window.autoDetectColorScheme': true,
  'workbench.preferredDarkColorTheme': 'Dark Modern',
  'workbench.preferredLightColorTheme': 'Light Modern',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.wordBasedSuggestions': 'off',
  'files.autoSave': 'off',
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
};
const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const THEME_CLASSES = { light: 'vs', dark: 'vs-dark' };

let packaged;

/** Packages what is in dist/, once for all tests. */
function packagedExtension() {
  if (!packaged) {
    packaged = join(folderWith(), 'kubeproof.vsix');
    execFileSync('npm', ['run', '--silent', 'package', '--', '--out', packaged], { cwd: ROOT, stdio: 'pipe' });
  }
  return packaged;
}

/** `target` is a folder or a .code-workspace file; without one the window is empty. HOME is a fresh folder. */
export async function startEditor(target, { settings = {}, env = {}, restricted = false } = {}) {
  const home = folderWith({
    'data/User/settings.json': JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
    // The window is a remote one, which takes settings of the scope "machine" only from here.
    'data/Machine/settings.json': JSON.stringify(settings),
  });
  const environment = {
    ...environmentWith('code-server'),
    HOME: home,
    KUBECONFIG: '',
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    XDG_CACHE_HOME: home,
    EXTENSIONS_GALLERY: '{}',
    ...env,
  };
  const launcher = program('code-server', 'code-server');
  const common = [
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    join(home, 'extensions'),
    '--disable-telemetry',
    '--disable-update-check',
  ];
  execFileSync(launcher, [...common, '--install-extension', packagedExtension()], { env: environment, stdio: 'pipe' });

  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    address,
    '--disable-proxy',
    ...(restricted ? [] : ['--disable-workspace-trust']),
  ];
  const server = spawn(launcher, [...common, ...flags], { env: environment, stdio: 'ignore', detached: true });
  const endServer = () => {
    process.off('exit', endServer);
    if (server.exitCode === null) process.kill(-Number(server.pid), 'SIGKILL');
  };
  process.on('exit', endServer);
  await until(
    () =>
      fetch(`http://${address}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    'code-server to start',
  );

  const browser = await browserType.launch({ executablePath: chromium(), args: BROWSER_FLAGS });
  const context = await browser.newContext({
    viewport: { width: 1280, height: 760 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const page = await context.newPage();
  page.setDefaultTimeout(STEP_MS);
  const query =
    target === undefined
      ? 'ew=true'
      : `${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`;
  await page.goto(`http://${address}/?${query}`);
  await page.locator('.monaco-workbench .statusbar').waitFor();
  if (restricted) await page.locator('.monaco-dialog-box .monaco-button:has-text("No, I")').click();
  // This item is among the last things that a starting window sets up. Before that, it loses keys and finds no files.
  await page.locator('[id="status.problems"]').waitFor({ timeout: START_MS });

  /** Types into the quick input, which F1 opens, until the wanted row has the focus. */
  const quickOpen = async (typed, row) => {
    await until(async () => {
      await page.keyboard.press('F1');
      try {
        await page.locator('.quick-input-box input').fill(typed, { timeout: 5000 });
        await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: row }).waitFor({ timeout: 10_000 });
        return true;
      } catch {
        await page.keyboard.press('Escape');
        return false;
      }
    }, `"${row}" in the quick input`);
    await page.keyboard.press('Enter');
  };
  const find = (selector, hasText?) => page.locator(selector, { hasText }).first();
  let schemes: (keyof typeof THEME_CLASSES)[] = ['light', 'dark'];
  const editor = {
    page,
    find,
    problem: (text) => find('.markers-panel .monaco-list-row', text),
    async showProblems(filter) {
      await editor.runCommand('View: Focus Problems');
      await find('.part.panel input').fill(filter);
    },
    suggestion: (text) => find('.suggest-widget.visible .monaco-list-row', text),
    /** Asks until the server has the answer. The suggestion then has the focus. */
    async suggest(typed, label) {
      await page.keyboard.type(typed);
      await until(async () => {
        await page.keyboard.press('Escape');
        await page.keyboard.press('Control+Space');
        return appears(find('.suggest-widget.visible .monaco-list-row.focused', label));
      }, `the suggestion ${label}`);
    },
    /** `name` is a path within the folder, or an absolute one. */
    async openFile(name) {
      await quickOpen(name, name.split('/').at(-1));
      await page.locator(`.editor-instance .monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
    },
    runCommand: (title) => quickOpen(`>${title}`, title),
    goTo: (line, column = 1) => quickOpen(`:${line}:${column}`, `line ${line}`),
    /** Chooses from a list that a command has opened. */
    async pick(text) {
      await page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
    },
    squiggle: (severity = 'error', state = 'attached') =>
      page.locator(`.editor-instance .squiggly-${severity}`).first().waitFor({ state }),
    /** Moves to the next problem with F8, and gives its message. */
    async nextProblem() {
      await page.keyboard.press('F8');
      return page.locator('.marker-widget .message').first().innerText();
    },
    /** Opens the quick fixes at the cursor and moves to one, by keyboard. Enter then applies it. */
    async showQuickFix(title) {
      const wanted = page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
      await until(async () => {
        await page.keyboard.press('Control+.');
        return (await appears(wanted)) || page.keyboard.press('Escape').then(() => false);
      }, `the quick fix "${title}"`);
      while (!(await wanted.evaluate((row) => row.classList.contains('focused'))))
        await page.keyboard.press('ArrowDown');
    },
    async quickFix(title) {
      await editor.showQuickFix(title);
      await page.keyboard.press('Enter');
    },
    /** Saves it in both themes, in .tools/screenshots. With UPDATE_SCREENSHOTS set, those for the docs go to docs/images too. */
    async screenshot(name, { forDocs = false } = {}) {
      for (const colorScheme of schemes) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`.monaco-workbench.${THEME_CLASSES[colorScheme]}`).waitFor();
        const path = join(ROOT, '.tools/screenshots', `${name}-${colorScheme}.png`);
        await page.screenshot({ path, animations: 'disabled' });
        if (forDocs && colorScheme === 'dark' && process.env.UPDATE_SCREENSHOTS)
          copyFileSync(path, join(ROOT, 'docs/images', `${name}.png`));
      }
      // The next one starts with the theme that is showing.
      schemes = schemes.toReversed();
    },
    /** For `afterEach`. */
    async recordFailure({ state, title }) {
      if (state === 'failed') await editor.screenshot(`failed-${title.replace(/\W+/g, '-').slice(0, 40)}`);
    },
    async stop() {
      await browser.close();
      endServer();
    },
  };
  return editor;
}

const appears = (locator) =>
  locator.waitFor({ timeout: 10_000 }).then(
    () => true,
    () => false,
  );

export async function until(holds, what) {
  const deadline = Date.now() + STEP_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(250);
  }
}
