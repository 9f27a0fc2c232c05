// SARIF 2.1.0.
import type { Finding, PlacedFix } from '../../engine/finding';
import { maskedFileOf } from '../../engine/secrecy';
import { VERSION } from '../../host/program/version';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import type { Database } from '../../project/database';
import { CLUSTER_FOLDER } from '../../project/files';
import { allRules } from '../../rules';
import { rulePage } from '../../rules/shared/rule-pages';
import type { RuleInfo } from '../../rules/rule';
import { maskedText, redact } from '../../text/redactor';
import type { FileRange } from '../../text/source';
import { groupBy } from '../../util/grouping';
import { fingerprinter } from '../check/fingerprint';
import type { CheckResult } from './result';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

export function formatSarif(result: CheckResult): string {
  const rules = allRules.filter(({ id }) => result.findings.some(({ rule }) => rule === id));
  const fingerprintOf = fingerprinter(result.targets.workspace.db);
  const notes = result.notChecked.map(({ reason }) => ({ level: 'note', message: message(`Not checked: ${reason}`) }));
  const run = {
    tool: { driver: { name: 'Kubeproof', version: VERSION, rules: rules.map(descriptor) } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notes }],
    results: result.findings.map((finding) => toResult(finding, fingerprintOf(finding), rules, result)),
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

function toResult(finding: Finding, fingerprint: string, rules: readonly RuleInfo[], result: CheckResult) {
  return {
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: message(result.messageWithObject(finding)),
    locations: [location(finding, result)],
    relatedLocations: finding.related.map((related, id) => ({
      id,
      ...location(related, result),
      message: message(related.message),
    })),
    partialFingerprints: { 'kubeproof/v1': fingerprint },
    fixes: finding.fixes.filter((fix) => mayShow(result.targets.workspace.db, fix)).map((fix) => toFix(fix, result)),
  };
}

function location(range: FileRange, result: CheckResult) {
  const { nameOf, nameInRepository } = result.targets;
  const isLive = identityOf(range.file) !== undefined;
  // GitHub refuses a whole report in which one result has no file, but takes a file that does not exist.
  const path = isLive ? `cluster${range.file.slice(CLUSTER_FOLDER.length)}` : nameInRepository(range.file);
  return {
    physicalLocation: { artifactLocation: artifact(path), region: region(range, result) },
    logicalLocations: isLive
      ? [{ kind: 'resource', name: nameOf(range.file), fullyQualifiedName: result.placeOf(range) }]
      : undefined,
  };
}

/** Whether a fix's text may be printed: it neither touches nor writes a secret. */
function mayShow(db: Database, { edits }: PlacedFix): boolean {
  return edits.every(({ file, start, end, text, basedOn }) => {
    if (identityOf(file)) return false;
    const around = (whole: string) => whole.slice(Math.max(0, start - 1), end + 1);
    const edited = maskedFileOf(db, file);
    return around(edited.masked) === around(basedOn) && redact(maskedText(text, 'variables'), edited) === text;
  });
}

function toFix({ title, isSafe, edits }: PlacedFix, result: CheckResult) {
  return {
    description: message(title),
    properties: { safe: isSafe },
    artifactChanges: [...groupBy(edits, ({ file }) => file)].map(([file, own]) => ({
      artifactLocation: artifact(result.targets.nameInRepository(file)),
      replacements: own.map((edit) => ({ deletedRegion: region(edit, result), insertedContent: { text: edit.text } })),
    })),
  };
}

function artifact(path: string) {
  return { uri: path.split('/').map(encodeURIComponent).join('/') };
}

function region(range: FileRange, result: CheckResult) {
  const { start, end } = result.rangeOf(range);
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

/** In SARIF, `[text](target)` is a link and `{0}` a placeholder. */
function message(text: string) {
  return { text: text.replace(/\](?=\()/g, '\\]').replace(/\{(\d+)\}/g, '{{$1}}') };
}
