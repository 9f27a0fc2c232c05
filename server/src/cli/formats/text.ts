import type { Finding } from '../../engine/finding';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import { SEVERITIES, type Severity } from '../../project/settings';
import type { FileRange } from '../../text/source';
import { counted, listed, printable, quote } from '../../text/wording';
import { paint, type Colour } from '../output/colour';
import { withoutRunnerCommands } from '../output/print';
import type { CheckResult } from './result';

const COLOURS: Record<Severity, Colour> = { error: 'red', warning: 'yellow', info: 'blue', hint: 'cyan' };
export const NOUNS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note', hint: 'hint' };
const WIDEST_EXCERPT = 110;
const WIDE_CHARACTER =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

export function formatText(result: CheckResult): string {
  return [...result.findings.map((finding) => `${describe(finding, result)}\n`), closingLines(result), ''].join('\n');
}

/** What was checked, found and skipped. */
export function closingLines(result: CheckResult): string {
  const gaps = result.notChecked.map(({ reason, files }) =>
    paint('dim', printable(`Not checked: ${reason} (${listed(files, 'and', 3)})`)),
  );
  return withoutRunnerCommands([...gaps, summaryOf(result, paint)].join('\n'));
}

export function summaryOf(result: CheckResult, painted: typeof paint = (_, text) => text): string {
  const { findings, cluster } = result;
  const { files, objects, inFull, fixesApplied, baselined, old = 0 } = result.counts;
  const live = cluster ? ` and ${counted(cluster.objects, 'object')} of ${printable(quote(cluster.context))}` : '';
  const sentences = [
    `Checked ${counted(files, 'file')}${live}: ${tally(findings, painted)}.`,
    old > 0 && `${old} more from before the change.`,
    baselined > 0 && `${baselined} more in the baseline.`,
    fixesApplied > 0 && `Applied ${counted(fixesApplied, 'fix', 'fixes')}.`,
    whatIsFixable(findings),
    objects > 0 && `Judged ${inFull} of ${counted(objects, 'object')} in full.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function tally(findings: readonly Finding[], painted: typeof paint): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? painted(COLOURS[severity], counted(length, NOUNS[severity])) : [];
  });
  return counts.join(', ') || painted('green', 'no findings');
}

function whatIsFixable(findings: readonly Finding[]): string | undefined {
  const fixesInFiles = findings.map(({ fixes }) =>
    fixes.filter(({ edits }) => !edits.some(({ file }) => identityOf(file))),
  );
  const safe = fixesInFiles.filter((fixes) => fixes.some(({ isSafe }) => isSafe)).length;
  const unsafe = fixesInFiles.filter((fixes) => fixes.length > 0).length - safe;
  const ways = [safe > 0 && `${safe} with --fix`, unsafe > 0 && `${unsafe} with --fix --unsafe-fixes`].filter(Boolean);
  return ways.length > 0 ? `Fixable: ${ways.join(', ')}.` : undefined;
}

function describe(finding: Finding, result: CheckResult): string {
  const { severity, rule, message, related, fixes } = finding;
  const command = result.commandFor(finding);
  const placeOf = (range: FileRange) => printable(result.placeOf(range));
  return [
    `${paint('bold', placeOf(finding))}: ${paint(COLOURS[severity], severity)}: ${printable(message)} ${paint('dim', `[${rule}]`)}`,
    ...(result.livePlaceOf(finding) ? [] : excerpt(finding, result)),
    ...related.map((other) => `  ${paint('dim', 'see')} ${placeOf(other)}: ${printable(other.message)}`),
    ...fixes
      .slice(0, 1)
      .map(({ title, isSafe }) => `  ${paint('green', isSafe ? 'fix' : 'unsafe fix')}: ${printable(title)}`),
    ...(command === undefined ? [] : [`  ${paint('green', 'run')}: ${command}`]),
  ].join('\n');
}

function excerpt(finding: Finding, result: CheckResult): string[] {
  if (finding.end === 0) return [];
  const { start, end } = result.rangeOf(finding);
  const line = result.shownLines(finding.file).line(start.line - 1);
  const from = start.column > WIDEST_EXCERPT - 20 ? start.column - 40 : 0;
  const to = Math.min(line.length, from + WIDEST_EXCERPT);
  const shown = (first: number, last: number) => printable(line.slice(first, Math.min(last, to)).replaceAll('\t', ' '));
  const before = (from > 0 ? '…' : '') + shown(from, start.column - 1);
  const marked = shown(start.column - 1, end.line === start.line ? end.column - 1 : to);
  const gutter = (label: string) => paint('dim', `  ${label.padStart(String(start.line).length)} | `);
  return [
    `${gutter(String(start.line))}${before}${shown(start.column - 1, to)}${to < line.length ? '…' : ''}`,
    `${gutter('')}${' '.repeat(widthOf(before))}${paint(COLOURS[finding.severity], '^'.repeat(Math.max(1, widthOf(marked))))}`,
  ];
}

function widthOf(text: string): number {
  return text
    .replace(WIDE_CHARACTER, '  ')
    .replace(/\p{Mark}/gu, '')
    .replace(/[^]/gu, ' ').length;
}
