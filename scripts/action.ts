// The steps of action.yml.
import { spawnSync, type StdioOptions } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../server/src/host/cache/folder';
import { ROOT } from './lib/programs';

const { env } = process;
const lines = (text = '') => text.split('\n').flatMap((line) => line.trim() || []);
const paths = lines(env.INPUT_PATHS);

function kubeproof(args: readonly string[], stdio: StdioOptions = 'inherit') {
  const { status, stdout } = spawnSync(process.execPath, [join(ROOT, 'dist/kubeproof.js'), ...args], {
    cwd: env.GITHUB_WORKSPACE,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio,
  });
  return { status: status ?? 2, stdout };
}

/** The runner obeys commands in the log, and what is printed here holds names from the repository. */
function withoutCommands<T>(print: () => T): T {
  const token = randomUUID();
  console.log(`::stop-commands::${token}`);
  const result = print();
  console.log(`::${token}::`);
  return result;
}

/** Names the cache after what is wanted. Each month starts a new one, so that charts no longer in use drop out. */
function list(): number {
  if (env.INPUT_DOWNLOAD !== 'true') {
    console.log('::error::The input "download" must be true or false.');
    return 2;
  }
  const { status, stdout } = withoutCommands(() =>
    kubeproof(['download', '--list', '--', ...paths], ['ignore', 'pipe', 'inherit']),
  );
  if (!/^(chart|base) /m.test(stdout)) return status;
  const prefix = `kubeproof-${new Date().toISOString().slice(0, 7)}-`;
  const outputs = {
    prefix,
    key: prefix + createHash('sha256').update(stdout).digest('hex'),
    folders: ['charts', 'bases'].map((name) => join(cacheFolder(), name)).join('\n'),
  };
  const end = randomUUID();
  for (const [name, value] of Object.entries(outputs))
    appendFileSync(env.GITHUB_OUTPUT!, `${name}<<${end}\n${value}\n${end}\n`);
  return 0;
}

function download(): number {
  const { status } = withoutCommands(() => kubeproof(['download', '--', ...paths]));
  if (status !== 1) return status;
  console.log('::warning title=Kubeproof::A download failed. What needs it is listed as not checked.');
  return 0;
}

function check(): number {
  const base = env.GITHUB_BASE_REF && `refs/remotes/origin/${env.GITHUB_BASE_REF}`;
  const since = env.INPUT_SINCE === 'none' ? '' : env.INPUT_SINCE || base;
  const flags = lines(env.INPUT_FLAGS);
  const args = (format: string) => [...flags, ...(since ? [`--since=${since}`] : []), `--format=${format}`, '--'];
  const { status, stdout } = withoutCommands(() =>
    kubeproof(['check', ...args('github'), ...paths], ['ignore', 'pipe', 'inherit']),
  );
  process.stdout.write(stdout);
  if (status > 1) return status;
  const summarise = (...command: string[]) =>
    appendFileSync(env.GITHUB_STEP_SUMMARY!, `${kubeproof([...command, ...paths], 'pipe').stdout}\n`);
  summarise('check', ...args('markdown'));
  if (since)
    summarise('diff', ...flags.filter((flag) => /^--helm($|-.*=)/.test(flag)), '--format=markdown', '--', since);
  return status;
}

process.exitCode = { list, download, check }[process.argv[2] as 'list' | 'download' | 'check']();
