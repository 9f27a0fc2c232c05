// GitHub Actions' workflow commands, which become annotations.
import { printable } from '../../text/wording';
import type { CheckResult } from './result';
import { closingLines } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

export function formatGitHub(result: CheckResult): string {
  const annotations = result.findings.map((finding) => {
    const { start, end } = result.rangeOf(finding);
    const columns = start.line === end.line ? { col: start.column, endColumn: end.column } : {};
    const place = result.livePlaceOf(finding)
      ? {}
      : { file: result.targets.nameInRepository(finding.file), line: start.line, endLine: end.line, ...columns };
    const properties = { ...place, title: finding.rule };
    const spelled = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%:,]/g)}`);
    return `::${COMMANDS[finding.severity]} ${spelled.join(',')}::${escaped(result.messageWithObject(finding), /%/g)}`;
  });
  return [...annotations, closingLines(result), ''].join('\n');
}

function escaped(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}
