import { findingsSince } from '../../engine/earlier-workspace';
import type { Finding } from '../../engine/finding';
import { SEVERITIES, type Severity } from '../../project/settings';
import { counted } from '../../text/wording';
import { newFindings, updateBaseline } from '../check/baseline';
import { READING_FLAGS, withClusterOf } from '../flags/cluster';
import { UsageError, type Arguments, type Command } from '../command';
import { fixInMemory, writeFixes } from '../check/fix';
import { diffOfFixes } from '../formats/fix-diff';
import { FORMATS } from '../formats';
import { closingLines } from '../formats/text';
import { HELM_FLAGS, renderCharts } from '../workspace/charts';
import { print } from '../output/print';
import { withProgress } from '../output/progress';
import { CheckResult } from '../formats/result';
import { nowFrom, SETTINGS_FLAGS, settingsFrom } from '../flags/settings';
import { openEarlier } from '../workspace/since';
import { withSummary } from '../workspace/summary';
import { notCheckedIn, openTargets, orCurrentFolder, refuseEmptyTargets, type Targets } from '../workspace/targets';

const FORMAT_NAMES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];
/** These go into a file, which would leave the job's log empty. */
const REPORT_FILES: typeof FORMAT_NAMES = ['sarif', 'gitlab', 'junit', 'markdown'];
const THRESHOLDS = [...SEVERITIES, 'never'] as const;

const WITHOUT_SUMMARY = ['no-cache', 'fix', 'since', 'helm', 'cluster'];

const CLUSTER_FLAGS = {
  ...READING_FLAGS,
  'dry-run': { help: 'Also submit the files by server-side dry run, which calls admission webhooks' },
};

export const checkCommand: Command = {
  name: 'check',
  operands: '[PATH... | -]',
  summary: 'Check files and folders (by default the current one), or standard input.',
  flags: {
    format: { value: 'NAME', help: FORMAT_NAMES.join(', ') },
    'fail-on': { value: 'LEVEL', help: `The least severity that gives exit status 1: ${THRESHOLDS.join(', ')}` },
    'fail-on-not-checked': { help: 'Also give exit status 1 if anything is listed as not checked' },
    fix: { help: 'Apply the safe fixes, within the paths given' },
    'unsafe-fixes': { help: 'With --fix, apply guesses too' },
    diff: { help: 'With --fix, show the changes and write nothing' },
    since: { value: 'REV', help: 'Judge the change since this git revision, and report only what is new' },
    baseline: { value: 'FILE', help: 'Report only the findings that this file does not list' },
    'update-baseline': { help: 'With --baseline, first record the present findings in it' },
    'no-cache': { help: 'Neither use nor keep the summary and bytecode that speed up later runs' },
    ...SETTINGS_FLAGS,
    ...HELM_FLAGS,
    cluster: { help: 'Also check a live cluster, and the files against it; it is only read' },
    ...CLUSTER_FLAGS,
  },
  run: check,
};

async function check(args: Arguments): Promise<number> {
  const format = args.choice('format', FORMAT_NAMES) ?? 'text';
  const threshold = args.choice('fail-on', THRESHOLDS) ?? 'error';
  refuseConflicts(args);
  const targets = open(args);
  const { workspace, includes, streams, folders } = targets;
  const since = args.value('since');
  const earlier = since === undefined ? undefined : openEarlier(targets, since);
  if (args.has('helm')) await renderCharts(targets, args);
  await consultCluster(args, targets);
  withProgress(workspace.files.size, (onProgress) => workspace.checkAll(onProgress));

  const baseline = args.value('baseline');
  let old: number | undefined;
  const currentFindings = () =>
    workspace.allFindings(includes, (all) => {
      if (!earlier) return all;
      const fresh = findingsSince(earlier, workspace, all);
      old = all.length - fresh.length;
      return fresh;
    });
  // A cluster is enough to check, wherever the command runs.
  refuseEmptyTargets(targets, args.has('cluster') ? streams : [...streams, ...folders], earlier);
  const statusOf = (findings: readonly Finding[]) =>
    reaches(threshold, findings) || (args.has('fail-on-not-checked') && notCheckedIn(targets).length > 0) ? 1 : 0;
  const beyondBaseline = (findings: Finding[]) =>
    baseline === undefined ? findings : newFindings(baseline, targets, findings);
  const fix = () => fixInMemory(targets, args.has('unsafe-fixes'), currentFindings);

  if (args.has('diff')) {
    const status = statusOf(beyondBaseline(currentFindings()));
    const fixes = fix();
    await print(diffOfFixes(targets, fixes));
    process.stderr.write(
      `Would apply ${counted(fixes.applied, 'fix', 'fixes')} to ${counted(fixes.originals.size, 'file')}.\n`,
    );
    return status;
  }
  const fixes = args.has('fix') ? fix() : undefined;
  if (fixes) writeFixes(targets, fixes);
  if (fixes?.applied) await consultCluster(args, targets);

  const found = currentFindings();
  if (baseline !== undefined && args.has('update-baseline')) updateBaseline(baseline, targets, found);
  const findings = beyondBaseline(found);
  const counts = { fixesApplied: fixes?.applied ?? 0, baselined: found.length - findings.length, old };
  const result = new CheckResult(targets, findings, counts);
  await print(FORMATS[format](result));
  if (REPORT_FILES.includes(format)) process.stderr.write(`${closingLines(result)}\n`);
  return statusOf(findings);
}

function open(args: Arguments): Targets {
  const options = { settings: settingsFrom(args), now: nowFrom(args) };
  const isSingleRun = !args.has('fix') && !args.has('cluster');
  const targets = openTargets(orCurrentFolder(args.operands), { ...options, isSingleRun });
  if (WITHOUT_SUMMARY.some((flag) => args.has(flag))) return targets;
  return withSummary(targets, () => openTargets(targets.operands, options));
}

async function consultCluster(args: Arguments, { workspace, includes }: Targets): Promise<void> {
  if (!args.has('cluster')) return;
  const dryRun = args.has('dry-run') ? includes : undefined;
  await withClusterOf(args, (host, options) =>
    host.checkCluster(workspace, { ...options, dryRun, checkAll: () => workspace.checkAll() }),
  );
}

function refuseConflicts(args: Arguments): void {
  if (args.has('fix') && args.has('dry-run') && !args.has('cluster'))
    throw new UsageError('--dry-run needs --cluster; to preview fixes, use --fix --diff');
  args.refuseWithout('fix', ['unsafe-fixes', 'diff']);
  args.refuseWithout('baseline', ['update-baseline']);
  args.refuseWithout('helm', Object.keys(HELM_FLAGS));
  args.refuseWithout('cluster', Object.keys(CLUSTER_FLAGS));
  if (args.has('fix') && args.operands.includes('-')) throw new UsageError('--fix cannot change standard input');
  if (args.has('since') && args.has('update-baseline'))
    throw new UsageError('--update-baseline records all findings, so it does not go with --since');
  if (args.has('diff') && (args.has('update-baseline') || (args.value('format') ?? 'text') !== 'text')) {
    throw new UsageError('--diff only prints a diff, so it goes with neither --format nor --update-baseline');
  }
}

function reaches(threshold: Severity | 'never', findings: readonly Finding[]): boolean {
  return (
    threshold !== 'never' &&
    findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold))
  );
}
