// Installs Kubeproof in each way that the docs give, outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { program, ROOT } from '../../scripts/lib/programs';
import { checkJson, folderWith } from '../support/cli';
import { change, commit, git, repositoryWith } from '../support/git';
import { configMap, freshCheckout, recipe, USER_ENV } from './support/installing';

function run(cwd, [command, ...args], env = {}) {
  const options = { cwd, env: { ...USER_ENV, ...env }, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(command, args, options);
  return { status, stdout, output: stdout + stderr };
}

function assertQuiet({ status, output }, expected = 0) {
  assert.equal(status, expected, output);
  assert.doesNotMatch(output, /\bwarn\b/i);
}

function assertWorks(command, packageFolder) {
  const folder = folderWith();
  cpSync(join(ROOT, 'examples'), folder, { recursive: true });
  const { status, stdout } = run(folder, [command, 'check', '--format', 'json']);
  assert.equal(status, 1);
  assert.deepEqual(JSON.parse(stdout).findings, checkJson(folder).findings);
  assert.match(readFileSync(join(packageFolder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8'), /^yaml \d/m);
  assert.ok(existsSync(join(packageFolder, 'LICENSE')));
}

describe('outside the checkout, kubeproof', () => {
  let checkout, url, pinned;
  before(() => {
    checkout = freshCheckout();
    url = pathToFileURL(checkout).href;
    pinned = (text) => text.replaceAll('URL', url).replaceAll('COMMIT', git(checkout, 'rev-parse', 'HEAD'));
  });

  it('is built, packed and installed with no warning, and the clone stays as it was', () => {
    const folder = folderWith({ 'package.json': '{"private": true}' });
    assertQuiet(run(checkout, ['npm', 'ci']));
    assertQuiet(run(checkout, ['npm', 'pack', '--pack-destination', folder]));
    assert.equal(git(checkout, 'status', '--porcelain'), '');
    const tarball = `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
    assertQuiet(run(folder, ['npm', 'install', '--global', '--prefix', folderWith(), tarball]));
    assertQuiet(run(folder, ['npm', 'install', tarball]));
    assertWorks(join(folder, 'node_modules/.bin/kubeproof'), join(folder, 'node_modules/kubeproof'));
  });

  it('installs from git into a project, with no warning once its build is allowed', () => {
    const folder = folderWith({ 'package.json': JSON.stringify({ allowScripts: { [`git+${url}`]: true } }) });
    assertQuiet(run(folder, ['npm', 'install', '--save-dev', `git+${url}`]));
    assertWorks(join(folder, 'node_modules/.bin/kubeproof'), join(folder, 'node_modules/kubeproof'));
  });

  it('installs with no warning in the GitLab job, which reports what a merge request brings', () => {
    const { script, artifacts } = parse(pinned(recipe('GitLab'))).kubeproof;
    const repository = repositoryWith({ 'old.yaml': configMap('old', 'datum') });
    const prefix = folderWith();
    const env = {
      CI_MERGE_REQUEST_DIFF_BASE_SHA: git(repository, 'rev-parse', 'HEAD'),
      npm_config_prefix: prefix,
      PATH: join(prefix, 'bin') + delimiter + USER_ENV.PATH,
    };
    commit(repository, { 'new.yaml': configMap('new', 'datum') });
    assertQuiet(run(repository, ['sh', '-ec', script.join('\n')], env), 1);
    const report = JSON.parse(readFileSync(join(repository, artifacts.reports.codequality), 'utf8'));
    assert.deepEqual(
      report.map(({ location }) => location.path),
      ['new.yaml'],
    );
    assertWorks(join(prefix, 'bin/kubeproof'), join(prefix, 'lib/node_modules/kubeproof'));
  });

  it('stops a faulty commit through pre-commit, and lets the mended one pass', () => {
    const repository = repositoryWith({ '.pre-commit-config.yaml': pinned(recipe('pre-commit')) });
    const env = { PRE_COMMIT_HOME: folderWith() };
    const hook = (files) => {
      git(change(repository, files), 'add', '--all');
      return run(repository, [program('hooks', 'pre-commit'), 'run'], env);
    };
    const refused = hook({ 'my app.yaml': configMap('app', 'datum') });
    assert.equal(refused.status, 1, refused.output);
    assert.match(refused.output, /my app\.yaml:4:1: error: .*\[schema\/unknown-field\]/);
    const passed = hook({ 'my app.yaml': configMap('app', 'data') });
    assert.match(passed.output, /^kubeproof\.+Passed$/m);
  });
});
