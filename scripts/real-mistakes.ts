// Measures the share of real mistakes that `check` finds; docs/real-mistakes.md has the method.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { inParallel } from '../server/src/host/parallel';
import { groupBy } from '../server/src/util/grouping';
import { findingsLater, missingFrom, type ReportedFinding } from './lib/findings';
import { ROOT } from './lib/programs';

const USAGE = 'Usage: npm run real-mistakes -- CLONES [--list FILE]... [--only REGEX] [-- FLAGS OF CHECK]';
const LISTS = ['manifests', 'charts', 'inventories'].map((name) => join(__dirname, 'real-mistakes', `${name}.tsv`));

interface Mistake {
  readonly list: string;
  readonly repository: string;
  /** The commit that mended it. */
  readonly commit: string;
  readonly label: string;
}

const { values, positionals } = parseArgs({
  options: { list: { type: 'string', multiple: true, default: LISTS }, only: { type: 'string', default: '' } },
  allowPositionals: true,
});
const [clones = stop(USAGE), ...flags] = positionals;
const cloneOf = (repository: string) => resolve(clones, repository.replace('/', '+'), 'repo');

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

function mistakesIn(file: string): Mistake[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter((row) => /^[^#]/.test(row) && new RegExp(values.only).test(row))
    .map((row) => {
      const [repository = '', commit = '', , label = ''] = row.split('\t');
      return { list: basename(file, '.tsv'), repository, commit, label };
    });
}

/** A finding stays the same one when lines move, or when it comes to hold in other overlays. */
const identity = ({ rule, file, message }: ReportedFinding) =>
  JSON.stringify([rule, file, message.replace(/ \(In .*\)$/, '').replace(/(?<=line |\.ya?ml:)\d+/g, '')]);

/** Goes through the mistakes of one repository. One is caught if its mend takes an error or warning away. */
async function replay(scratch: string, mistakes: readonly Mistake[], caught: Set<Mistake>): Promise<void> {
  const checkout = mkdtempSync(join(scratch, 'checkout-'));
  // Neither the user's git filters nor the charts in their cache may bear on the result.
  const env = { ...process.env, LC_ALL: 'C', GIT_CONFIG_GLOBAL: '/dev/null', XDG_CACHE_HOME: join(scratch, 'cache') };
  const git = (...args: string[]) => promisify(execFile)('git', args, { cwd: checkout, env });
  const faultsAt = async (revision: string) => {
    await git('restore', '--source', revision, '--staged', '--worktree', '.').catch((error: { stderr: string }) => {
      // A clone may have been made without its largest files.
      if (!/^(error: unable to read sha1 file .*\n)+$/.test(error.stderr)) throw error;
    });
    const findings = await findingsLater(join(scratch, 'dist/kubeproof.js'), checkout, flags, env);
    return findings.filter(({ severity }) => severity === 'error' || severity === 'warning');
  };
  await git('clone', '--quiet', '--shared', '--no-checkout', cloneOf(mistakes[0]!.repository), '.');
  for (const mistake of mistakes) {
    const before = await faultsAt(`${mistake.commit}^`);
    const [gone] = before.length > 0 ? missingFrom(await faultsAt(mistake.commit), before, identity) : [];
    console.log(`${gone ? 'caught' : 'missed'} ${mistake.repository} ${mistake.commit} ${mistake.label}`);
    if (!gone) continue;
    console.log(`  ${gone.file}:${gone.range.start.line} ${gone.rule}: ${gone.message}`);
    caught.add(mistake);
  }
  rmSync(checkout, { recursive: true });
}

function printTable(mistakes: readonly Mistake[], caught: ReadonlySet<Mistake>): void {
  const row = (name: string, some: readonly Mistake[]) => {
    const count = some.filter((mistake) => caught.has(mistake)).length;
    console.log(`| ${name} | ${some.length} | ${count} | ${Math.round((100 * count) / some.length)}% |`);
  };
  console.log('\n| list | mistakes | caught | share |\n| --- | --- | --- | --- |');
  for (const [list, some] of groupBy(mistakes, ({ list }) => list)) row(list, some);
  row('all', mistakes);
}

async function main(): Promise<void> {
  const mistakes = values.list.flatMap(mistakesIn);
  if (mistakes.length === 0) stop('No row is chosen.');
  const byRepository = groupBy(mistakes, ({ repository }) => repository);
  const commands = [...byRepository.keys()]
    .filter((repository) => !existsSync(cloneOf(repository)))
    .map((repository) => `git clone --bare https://github.com/${repository} ${cloneOf(repository)}`);
  if (commands.length > 0) stop(['First run:', ...commands].join('\n'));

  const scratch = mkdtempSync(join(tmpdir(), 'kubeproof-mistakes-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  cpSync(join(ROOT, 'dist'), join(scratch, 'dist'), { recursive: true });
  const caught = new Set<Mistake>();
  const longestFirst = [...byRepository.values()].sort((a, b) => b.length - a.length);
  await inParallel(longestFirst, (some) => replay(scratch, some, caught));
  printTable(mistakes, caught);
}

void main();
