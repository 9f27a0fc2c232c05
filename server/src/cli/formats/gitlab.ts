// GitLab's Code Quality report.
import { sha256 } from '../../host/digest';
import { fingerprinter } from '../check/fingerprint';
import type { CheckResult } from './result';

const SEVERITIES = { error: 'critical', warning: 'major', info: 'minor', hint: 'info' };

export function formatGitLab(result: CheckResult): string {
  const fingerprintOf = fingerprinter(result.targets.workspace.db);
  const seen = new Map<string, number>();
  const issues = result.findings.map((finding) => {
    const path = result.targets.nameInRepository(finding.file);
    const { start, end } = result.rangeOf(finding);
    // GitLab shows only one of the issues that share a fingerprint.
    const identity = `${path} ${fingerprintOf(finding)}`;
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      description: result.messageWithObject(finding),
      check_name: finding.rule,
      fingerprint: sha256(`${identity} ${seen.get(identity)}`),
      severity: SEVERITIES[finding.severity],
      location: { path, lines: { begin: start.line, end: end.line } },
    };
  });
  return `${JSON.stringify(issues)}\n`;
}
