// SARIF 2.1.0.
import type { Finding, PlacedFix } from '../../engine/finding';
import { VERSION } from '../../host/program/version';
import { CLUSTER_FOLDER } from '../../project/files';
import { allRules } from '../../rules';
import { rulePage } from '../../rules/shared/rule-pages';
import type { RuleInfo } from '../../rules/rule';
import type { FileRange } from '../../text/source';
import type { CheckResult } from './result';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

export function formatSarif(result: CheckResult): string {
  const rules = allRules.filter(({ id }) => result.findings.some(({ rule }) => rule === id));
  const run = {
    tool: { driver: { name: 'Kubeproof', version: VERSION, rules: rules.map(descriptor) } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: result.notChecked.map(({ reason }) => ({
          level: 'note',
          message: message(`Not checked: ${reason}`),
        })),
      },
    ],
    results: result.findings.map((finding) => toResult(finding, rules, result)),
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] })}\n`;
}

function descriptor(rule: RuleInfo) {
  return {
    id: rule.id,
    shortDescription: { text: rule.summary },
    help: { text: rule.why, markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  };
}

function toResult(finding: Finding, rules: readonly RuleInfo[], result: CheckResult) {
  const location = (range: FileRange) =>
    result.livePlaceOf(range)
      ? {
          // GitHub refuses a whole report in which one result has no file, but takes a file that does not exist.
          physicalLocation: {
            artifactLocation: { uri: uriOf(`cluster${range.file.slice(CLUSTER_FOLDER.length)}`) },
            region: region(range, result),
          },
          logicalLocations: [
            { kind: 'resource', name: result.nameOf(range.file), fullyQualifiedName: result.placeOf(range) },
          ],
        }
      : { physicalLocation: { artifactLocation: artifact(range.file, result), region: region(range, result) } };
  return {
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: message(result.messageWithObject(finding)),
    locations: [location(finding)],
    relatedLocations: finding.related.map((related, id) => ({
      id,
      ...location(related),
      message: message(related.message),
    })),
    partialFingerprints: { 'kubeproof/v1': result.fingerprintOf(finding) },
    fixes: finding.fixes.filter((fix) => result.mayShow(fix)).map((fix) => toFix(fix, result)),
  };
}

function toFix({ title, isSafe, edits }: PlacedFix, result: CheckResult) {
  return {
    description: message(title),
    properties: { safe: isSafe },
    artifactChanges: [...new Set(edits.map(({ file }) => file))].map((file) => ({
      artifactLocation: artifact(file, result),
      replacements: edits
        .filter((edit) => edit.file === file)
        .map((edit) => ({ deletedRegion: region(edit, result), insertedContent: { text: edit.text } })),
    })),
  };
}

function artifact(file: string, result: CheckResult) {
  return { uri: uriOf(result.nameInRepository(file)) };
}

function uriOf(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

function region(range: FileRange, result: CheckResult) {
  const { start, end } = result.rangeOf(range);
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

/** In SARIF, `[text](target)` is a link and `{0}` a placeholder. */
function message(text: string) {
  return { text: text.replace(/\](?=\()/g, '\\]').replace(/\{(\d+)\}/g, '{{$1}}') };
}
