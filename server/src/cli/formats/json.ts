import type { FileRange } from '../../text/source';
import type { CheckResult } from './result';

export function formatJson(result: CheckResult): string {
  const place = (range: FileRange) =>
    result.livePlaceOf(range) ?? { file: result.targets.nameOf(range.file), range: result.rangeOf(range) };
  const findings = result.findings.map((finding) => ({
    rule: finding.rule,
    severity: finding.severity,
    message: finding.message,
    ...place(finding),
    related: finding.related.map((related) => ({ message: related.message, ...place(related) })),
    fixes: finding.fixes.map(({ title, isSafe }) => ({ title, safe: isSafe })),
    kubectlCommand: result.commandFor(finding),
    scopes: finding.scopes,
  }));
  const { files, objects, inFull: objectsJudgedInFull, fixesApplied, baselined, old: beforeChange } = result.counts;
  const summary = {
    files,
    objects,
    objectsJudgedInFull,
    fixesApplied,
    baselined,
    beforeChange,
    cluster: result.cluster,
  };
  return `${JSON.stringify({ findings, notChecked: result.notChecked, summary })}\n`;
}
