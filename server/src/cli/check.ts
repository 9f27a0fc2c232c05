import type { Finding } from '../engine/finding';
import { fixWorkspace } from '../engine/fixer';
import { rewriteFile } from '../host/atomic-write';
import { isWithin } from '../project/paths';
import { messageOf } from '../text/wording';
import { UsageError, type Arguments, type Command } from './command';
import { FORMATS } from './formats';
import { CheckResult } from './result';
import { nowFrom, SETTINGS_FLAGS, settingsFrom } from './settings-flags';
import { openTargets, type Targets } from './targets';

const FORMAT_NAMES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

export const checkCommand: Command = {
  name: 'check',
  operands: '[PATH... | -]',
  summary: 'Check files and folders (by default the current one), or standard input.',
  flags: {
    format: { value: 'NAME', help: FORMAT_NAMES.join(', ') },
    fix: { help: 'Apply the safe fixes, within the paths given' },
    'unsafe-fixes': { help: 'With --fix, apply guesses too' },
    ...SETTINGS_FLAGS,
  },
  run: check,
};

function check(args: Arguments): number {
  const format = FORMATS[args.choice('format', FORMAT_NAMES) ?? 'text'];
  if (args.has('unsafe-fixes') && !args.has('fix')) throw new UsageError('--unsafe-fixes needs --fix');
  if (args.has('fix') && args.operands.includes('-')) throw new UsageError('--fix cannot change standard input');
  const operands = args.operands.length > 0 ? args.operands : ['.'];
  const targets = openTargets(operands, { settings: settingsFrom(args), now: nowFrom(args), isSingleRun: !args.has('fix') });
  const fixed = args.has('fix') ? fix(targets, operands, args.has('unsafe-fixes')) : 0;
  const findings = findingsOf(targets);
  process.stdout.write(format(new CheckResult(targets, findings, fixed)));
  return findings.some(({ severity }) => severity === 'error') ? 1 : 0;
}

function findingsOf({ workspace, includes }: Targets): Finding[] {
  return workspace.allFindings(includes);
}

function fix(targets: Targets, operands: readonly string[], includeUnsafe: boolean): number {
  const { workspace, disk, includes, nameOf } = targets;
  const bounds = operands.flatMap((operand) => disk.resolve(operand) ?? []);
  const mayChange = (path: string) => includes(path) && bounds.some((bound) => isWithin(bound, disk.resolve(path) ?? ''));
  const { applied, originals } = fixWorkspace(workspace, { includeUnsafe, mayChange, findings: () => findingsOf(targets) });
  for (const [path, original] of originals) {
    try {
      rewriteFile(disk.resolve(path) ?? path, original, workspace.textOf(path) ?? original);
    } catch (error) {
      throw new UsageError(`${nameOf(path)} was not fixed: ${messageOf(error)}`);
    }
  }
  return applied;
}
