// For a comment on a pull request, or a job's summary.
import type { Finding } from '../../engine/finding';
import { SEVERITIES } from '../../project/settings';
import { counted, listed } from '../../text/wording';
import { codeBlock, codeSpan, prose, withinCommentLimit } from './markdown-text';
import type { CheckResult } from './result';
import { NOUNS, summaryOf } from './text';

const WIDEST_EXCERPT = 200;

export function formatMarkdown(result: CheckResult): string {
  const findings = result.findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const gaps = result.notChecked.map(
    ({ reason, files }) => `- Not checked: ${prose(reason)} (${listed(files.map(codeSpan), 'and', 3)})`,
  );
  return withinCommentLimit(
    `### Kubeproof\n\n${prose(summaryOf(result))}`,
    [...findings.map((finding) => describe(finding, result)), ...(gaps.length > 0 ? [gaps.join('\n')] : [])],
    (count) => `${counted(count, 'more entry', 'more entries')} did not fit here.`,
  );
}

function describe(finding: Finding, result: CheckResult): string {
  const { severity, rule, message, related, fixes } = finding;
  const hasLine = !result.livePlaceOf(finding) && finding.end > 0;
  const { start } = result.rangeOf(finding);
  const line = hasLine
    ? result
        .shownLines(finding.file)
        .line(start.line - 1)
        .trim()
    : '';
  const notes = [
    ...related.map((other) => `- See ${codeSpan(result.placeOf(other))}: ${prose(other.message)}`),
    ...fixes.slice(0, 1).map(({ title, isSafe }) => `- ${isSafe ? 'Fix' : 'Unsafe fix'}: ${prose(title)}`),
  ];
  return [
    `**${NOUNS[severity]}** at ${codeSpan(result.placeOf(finding))} (${codeSpan(rule)})`,
    prose(message),
    line && codeBlock([line.length > WIDEST_EXCERPT ? `${line.slice(0, WIDEST_EXCERPT)}…` : line]),
    notes.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
