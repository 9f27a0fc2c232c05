// GitLab's Code Quality report.
import { nodeCrypto } from '../../pki/crypto';
import type { CheckResult } from './result';

const SEVERITIES = { error: 'critical', warning: 'major', info: 'minor', hint: 'info' };

export function formatGitLab(result: CheckResult): string {
  const seen = new Map<string, number>();
  const issues = result.findings.map((finding) => {
    const path = result.nameInRepository(finding.file);
    const { start, end } = result.rangeOf(finding);
    // GitLab shows only one of the issues that share a fingerprint.
    const identity = `${path} ${result.fingerprintOf(finding)}`;
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      description: result.messageWithObject(finding),
      check_name: finding.rule,
      fingerprint: nodeCrypto()
        .createHash('sha256')
        .update(`${identity} ${seen.get(identity)}`)
        .digest('hex'),
      severity: SEVERITIES[finding.severity],
      location: { path, lines: { begin: start.line, end: end.line } },
    };
  });
  return `${JSON.stringify(issues)}\n`;
}
