// Prints what `check --since` finds in each of a repository's last commits: tsx scripts/replay-commits.ts CLONE COMMIT COUNT
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { findingsOf } from './lib/findings';
import { ROOT } from './lib/programs';

const [clone, last, count, ...filters] = process.argv.slice(2);
if (!clone || !last || !count) {
  console.error('Usage: tsx scripts/replay-commits.ts CLONE COMMIT COUNT [FILTERS OF GIT LOG]');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'kubeproof-replay-'));
const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
const [build, checkout] = [join(scratch, 'dist'), join(scratch, 'checkout')];
try {
  cpSync(join(ROOT, 'dist'), build, { recursive: true });
  git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', resolve(clone), checkout);
  const commits = git(
    checkout,
    'log',
    '--first-parent',
    '--format=%h %s',
    `--max-count=${count}`,
    last,
    ...filters,
  ).split('\n');
  let total = 0;
  for (const commit of commits) {
    git(checkout, 'checkout', '--quiet', '--force', commit.split(' ')[0]!);
    const findings = findingsOf(join(build, 'kubeproof.js'), checkout, ['--since', 'HEAD~1']);
    if (findings.length > 0) console.log(commit);
    for (const { file, range, severity, rule, message } of findings)
      console.log(`  ${file}:${range?.start.line} ${severity} ${rule}: ${message}`);
    total += findings.length;
  }
  console.log(`${total} findings in ${commits.length} commits`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
