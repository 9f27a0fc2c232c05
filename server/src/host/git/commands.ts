// Asks the user's git about commits and their contents. Only plumbing that reads the object store is used: it applies no
// filter or textconv and runs no hook. What could still start a program, or reach a remote, is switched off below.
import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { quote } from '../../text/wording';

const OPTIONS = ['--no-pager', '--no-replace-objects', '-c', 'core.fsmonitor=false'];
const ENVIRONMENT = {
  // A partial clone fetches what it lacks. Older gits know only the second switch.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  // Git sets these for its hooks, for a repository that need not be the one that we read.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
};
const DEEPEN = 'run "git fetch --unshallow", or in GitHub Actions set "fetch-depth: 0"';

/** Its message says what to do. */
export class GitError extends Error {}

export interface TreeEntry {
  readonly type: 'file' | 'link' | 'submodule';
  readonly id: string;
}

/** The last commit that HEAD shares with a revision. */
export function mergeBase(repository: string, revision: string): string {
  const isShallow = outputOf(repository, 'rev-parse', '--is-shallow-repository').trim() === 'true';
  if (ask(repository, 'config', '--bool', 'core.sparseCheckout') === 'true')
    throw new GitError('a sparse checkout lacks files, which would look deleted; run "git sparse-checkout disable"');
  const commit = ask(repository, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
  if (!/^[\da-f]+$/.test(commit)) {
    const advice = isShallow
      ? `this clone is shallow: ${DEEPEN}`
      : 'fetch it first; a branch of the remote is named like origin/main';
    throw new GitError(`git knows no commit ${quote(revision)}; ${advice}`);
  }
  const base = ask(repository, 'merge-base', commit, 'HEAD');
  if (base !== '') return base;
  throw new GitError(
    `${quote(revision)} and HEAD share no commit${isShallow ? ` in this shallow clone; ${DEEPEN}` : ''}`,
  );
}

/** What the upstream branch has of the present one; or HEAD, if there is none. */
export function baseOfBranch(repository: string): string | undefined {
  return (
    ask(repository, 'merge-base', '@{upstream}', 'HEAD') ||
    ask(repository, 'rev-parse', '--verify', '--quiet', 'HEAD') ||
    undefined
  );
}

/** By path from the repository's top. */
export function treeOf(repository: string, commit: string): Map<string, TreeEntry> {
  const lines = outputOf(repository, 'ls-tree', '-r', '-z', '--full-tree', commit).split('\0');
  const tree = new Map<string, TreeEntry>();
  for (const line of lines.slice(0, -1)) {
    const tab = line.indexOf('\t');
    const type = line.startsWith('160') ? 'submodule' : line.startsWith('120') ? 'link' : 'file';
    tree.set(line.slice(tab + 1), { type, id: line.slice(line.lastIndexOf(' ', tab) + 1, tab) });
  }
  return tree;
}

export function blobs(repository: string, ids: readonly string[]): Buffer[] {
  if (ids.length === 0) return [];
  const { stdout } = git(repository, ['cat-file', '--batch'], `${ids.join('\n')}\n`);
  let at = 0;
  return ids.map(() => {
    const start = stdout.indexOf('\n', at) + 1;
    const size = start > 0 ? /^\w+ blob (\d+)/.exec(stdout.toString('latin1', at, start))?.[1] : undefined;
    if (size === undefined)
      throw new GitError(
        'this clone lacks files of the earlier commit; clone without --filter, or let "git diff" against it fetch them',
      );
    at = start + Number(size) + 1;
    return stdout.subarray(start, at - 1);
  });
}

function git(repository: string, args: readonly string[], input = '') {
  const run = spawnSync('git', [...OPTIONS, '-C', repository, ...args], {
    // Not in the repository: Windows, and a relative entry of PATH, would look there for the program.
    cwd: dirname(process.execPath),
    env: { ...process.env, ...ENVIRONMENT },
    input,
    maxBuffer: 2 ** 31,
    windowsHide: true,
  });
  const code = (run.error as NodeJS.ErrnoException | undefined)?.code;
  if (code !== undefined && code !== 'EPIPE') throw new GitError(`git cannot be run (${code}); install it`);
  return run;
}

/** Empty if git has no answer. */
function ask(repository: string, ...args: string[]): string {
  return git(repository, args).stdout.toString().trim();
}

function outputOf(repository: string, ...args: string[]): string {
  const { status, stdout, stderr } = git(repository, args);
  if (status !== 0) throw new GitError(`git failed: ${stderr.toString().trim().replace(/\s+/g, ' ')}`);
  return stdout.toString();
}
