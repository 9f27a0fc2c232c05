import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { environmentWith, ROOT } from '../../scripts/lib/programs';
import { folderWith } from '../support/cli';
import { commit, git, repositoryWith } from '../support/git';
import { startHttp } from './download/servers';
import { configMap, freshCheckout, recipe, USER_ENV } from './support/installing';

const ACTION_TEXT = readFileSync(join(ROOT, 'action.yml'), 'utf8');
const ACTION = parse(ACTION_TEXT);
const mapValues = (object = {}, map) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, map(v)]));

/** Stands in for GitHub's runner, with the few expressions that the action uses. `cache` has a folder for each key. */
async function runSteps(steps, { actionPath, workspace, inputs = {}, base = 'main', cache = new Map() }) {
  const home = folderWith({ summary: '' });
  const context = {
    github: { action_path: actionPath },
    inputs: { ...mapValues(ACTION.inputs, (input) => input.default), ...inputs },
    steps: {},
  };
  const valueOf = (path) => path.split('.').reduce((value, key) => value?.[key], context) ?? '';
  const expand = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => valueOf(path));
  const holds = (condition) => {
    const [, path, text] = /^(\S+) != '(.*)'$/.exec(condition)!;
    return valueOf(path) !== text;
  };
  const actions = {
    'actions/cache/restore@v4'({ path, key, 'restore-keys': prefix }) {
      const found = cache.has(key) ? key : [...cache.keys()].findLast((other) => other.startsWith(prefix));
      for (const folder of found ? path.split('\n') : []) copy(join(cache.get(found), basename(folder)), folder);
      return { 'cache-hit': String(found === key) };
    },
    'actions/cache/save@v4'({ path, key }) {
      assert.ok(!cache.has(key), 'a key is saved only once');
      cache.set(key, folderWith());
      for (const folder of path.split('\n')) copy(folder, join(cache.get(key), basename(folder)));
    },
  };
  let [log, status] = ['', 0];
  for (const step of steps) {
    if (status !== 0 || !(step.if?.split(' && ').every(holds) ?? true)) continue;
    if (step.uses) {
      context.steps[step.id] = { outputs: actions[step.uses](mapValues(step.with, expand)) };
      continue;
    }
    const output = join(folderWith({ output: '' }), 'output');
    const env = {
      ...USER_ENV,
      XDG_CACHE_HOME: home,
      GITHUB_WORKSPACE: workspace,
      GITHUB_BASE_REF: base,
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: join(home, 'summary'),
      ...mapValues(step.env, expand),
    };
    const args = ['-eo', 'pipefail', '-c', `exec 2>&1\n${expand(step.run)}`];
    await new Promise<void>((resolve) =>
      execFile(step.shell, args, { cwd: expand(step['working-directory']), env }, (error, stdout) => {
        [log, status] = [log + stdout, Number(error?.code ?? 0)];
        resolve();
      }),
    );
    const outputs = [...readFileSync(output, 'utf8').matchAll(/^(\w+)<<(\S+)\n(.*?)\n\2$/gms)];
    context.steps[step.id] = { outputs: Object.fromEntries(outputs.map(([, name, , value]) => [name, value])) };
  }
  const obeyed = log.replace(/^::stop-commands::(\S+)\n.*?^::\1::\n/gms, '');
  const annotated = [...obeyed.matchAll(/^::error file=([^,]+)/gm)].map(([, file]) => file);
  return { status, log, obeyed, annotated, summary: readFileSync(join(home, 'summary'), 'utf8') };
}

function copy(from, to) {
  if (existsSync(from)) cpSync(from, to, { recursive: true });
}

/** As actions/checkout leaves it. Its base has a fault already. */
function pullRequestWith(files, base = 'main') {
  const repository = repositoryWith({ 'old.yaml': configMap('old', 'datum') });
  git(repository, 'update-ref', `refs/remotes/origin/${base}`, 'HEAD');
  return commit(repository, files);
}

describe('the GitHub action', () => {
  /** In this checkout, which is built already. */
  const runAction = (workspace, options = {}) =>
    runSteps(ACTION.runs.steps.slice(1), { actionPath: ROOT, workspace, ...options });

  it('passes actionlint, as the docs use it and step by step', () => {
    // actionlint reads the steps of workflows only.
    const inputs = mapValues(ACTION.inputs, (input) => ({ ...input, type: 'string' }));
    const steps = { on: { workflow_call: { inputs } }, jobs: { a: { 'runs-on': 'ubuntu-latest', ...ACTION.runs } } };
    delete steps.jobs.a.using;
    const repository = repositoryWith({
      'action.yml': Buffer.from(ACTION_TEXT),
      '.github/workflows/steps.yml': stringify(steps),
      '.github/workflows/docs.yml': recipe('GitHub Actions').replace('OWNER/kubeproof@COMMIT', './'),
    });
    const options = { cwd: repository, env: environmentWith('hooks'), encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync('actionlint', [], options);
    assert.equal(status, 0, stdout + stderr);
  });

  it('builds itself, annotates only what a pull request brings, and writes a summary', async () => {
    const workspace = pullRequestWith({ 'new.yaml': configMap('new', 'datum') });
    const run = await runSteps(ACTION.runs.steps, { actionPath: freshCheckout(), workspace });
    assert.equal(run.status, 1, run.log);
    assert.doesNotMatch(run.log, /\bwarn\b/);
    assert.deepEqual(run.annotated, ['new.yaml']);
    assert.match(run.summary, /`new\.yaml:4:1` \(`schema\/unknown-field`\).*ConfigMap new/s);
    assert.equal(git(workspace, 'status', '--porcelain'), '');
  });

  it('passes a sound change, and reports everything on a push or when asked', async () => {
    const workspace = pullRequestWith({ 'new.yaml': configMap('new', 'data') });
    assert.equal((await runAction(workspace)).status, 0);
    assert.deepEqual((await runAction(workspace, { base: '' })).annotated, ['old.yaml']);
    const all = await runAction(workspace, { inputs: { since: 'none', flags: '--fail-on=never\n' } });
    assert.deepEqual([all.status, all.annotated], [0, ['old.yaml']]);
  });

  it('says what to do about a shallow clone and a wrong input', async () => {
    const workspace = folderWith();
    git(workspace, 'clone', '--depth=1', `file://${pullRequestWith({})}`, '.');
    const shallow = await runAction(workspace, { base: 'release' });
    assert.deepEqual([shallow.status, /fetch-depth: 0/.test(shallow.log)], [2, true]);
    const wrong = await runAction(workspace, { inputs: { download: 'no' } });
    assert.deepEqual([wrong.status, /^::error::.*true or false/m.test(wrong.obeyed)], [2, true]);
  });

  it('keeps downloads for the next run, also if the check fails, and outlives one that fails', async () => {
    const server = await startHttp({ '/base.yaml': configMap('remote', 'data') });
    try {
      const overlay = (name) => ({ 'app/kustomization.yaml': `resources: ["${server.url}/${name}"]\n` });
      const workspace = pullRequestWith({ ...overlay('base.yaml'), 'new.yaml': configMap('new', 'datum') });
      assert.match((await runAction(workspace, { inputs: { download: 'false' } })).summary, /Not checked/);
      assert.deepEqual(server.requests, []);
      const cache = new Map();
      const first = await runAction(workspace, { cache });
      assert.deepEqual([first.status, server.requests, cache.size], [1, ['/base.yaml'], 1]);
      delete server.routes['/base.yaml'];
      const second = await runAction(workspace, { cache });
      assert.match(second.obeyed, /^::warning title=Kubeproof::A download failed/m);
      assert.doesNotMatch(first.summary + second.summary, /Not checked/);
    } finally {
      server.stop();
    }
  });

  it('takes inputs, branches and file names as text', async () => {
    assert.deepEqual(
      ACTION.runs.steps.filter(({ run }) => run?.includes('$')),
      [],
    );
    const [folder, base] = ['--my $(touch made) "apps"', 'a`touch${IFS}made`'];
    const workspace = pullRequestWith({ [`${folder}/a.yaml`]: configMap('a', 'datum') }, base);
    const paths = `${folder}\n##[error]gone.yaml`;
    const run = await runAction(workspace, { base, inputs: { paths } });
    assert.deepEqual(run.annotated, [`${folder}/a.yaml`]);
    assert.deepEqual([run.log.includes('##['), run.obeyed.includes('##[')], [true, false]);
    assert.ok(![workspace, ROOT].some((place) => readdirSync(place).includes('made')));
  });
});
