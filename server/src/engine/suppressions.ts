// What keeps a report from becoming a finding: comments, ignored paths and the settings of the file that it lies in.
import type { Database } from '../project/database';
import { fileKind, yamlDocuments } from '../project/documents';
import { indexIsComplete, textOf } from '../project/files';
import { isIgnored, settingsFor } from '../project/settings';
import { invalidConfig } from '../rules/kubeproof/invalid-config';
import { unusedSuppression } from '../rules/kubeproof/unused-suppression';
import { namesRule, unknownRuleMessage } from '../rules/shared/rule-names';
import { unsafeFix, type RuleInfo } from '../rules/rule';
import { literalDialect } from '../text/dialects';
import { replaceSpan } from '../text/edit/edits';
import { placeEdit } from '../text/edit/file-edits';
import { lineStart } from '../text/lines';
import { fileRange, Source } from '../text/source';
import { suppressionComment, suppressionsIn, type SuppressionReach } from '../text/suppression-comments';
import { nodeAt } from '../text/tree';
import { documentCovering } from '../text/yaml/document';
import { NOTHING, type Finding, type Outcome, type PlacedFix, type Report } from './finding';
import { runAs } from './rule-runner';
import { configuredLevel, isEnabled } from './rule-set';

/** Reports every suppression as unused. Which ones are used shows only when all reports in the file meet, in `unsuppressed`. */
export function suppressionsAsUnused(db: Database, file: string, text: string, rules: readonly RuleInfo[]): Outcome {
  const suppressions = suppressionsIn(text);
  if (suppressions.length === 0 || !db.read(indexIsComplete)) return NOTHING;
  const source = new Source(file, text, literalDialect);
  const settings = settingsFor(db, file);
  // A rule that is off, or that needs helm or a cluster, may yet report in another run.
  const alwaysRuns = (rule: RuleInfo) =>
    isEnabled(rule, settings) && !rule.example.needsHelm && Object.keys(rule.example.files).length > 0;
  return runAs(unusedSuppression, db, file, (report) => {
    for (const { rule: name, start, end, removal } of suppressions) {
      const unknown = name === undefined ? undefined : unknownRuleMessage(name, rules);
      const named = name === undefined ? [] : rules.filter(({ id }) => namesRule(name, id));
      if (!unknown && (!named.every(alwaysRuns) || fileKind(db, file) === 'helm-template')) continue;
      const fix = unsafeFix('Remove the suppression', replaceSpan(source.span(removal.start, removal.end), ''));
      report(source.span(start, end), unknown ?? 'This suppresses nothing.', { fix });
    }
  });
}

export function unsuppressed(db: Database, file: string, reports: readonly Report[]): readonly Report[] {
  if (reports.length === 0) return reports;
  if (isIgnored(db, file)) return reports.filter(({ rule }) => rule === invalidConfig.id);
  const settings = settingsFor(db, file);
  const suppressions = suppressionsIn(textOf(db, file) ?? '');
  const used = new Set<number>();
  const kept = reports.filter(({ rule: id, at }) => {
    if (id === unusedSuppression.id) return true;
    const { start } = fileRange(at);
    const covering = suppressions.filter(
      ({ rule, covers }) => covers.start <= start && start <= covers.end && (rule === undefined || namesRule(rule, id)),
    );
    for (const suppression of covering) used.add(suppression.start);
    return covering.length === 0 && configuredLevel({ id }, settings) !== 'off';
  });
  return kept.filter(({ rule, at }) => rule !== unusedSuppression.id || !used.has(at.start));
}

/** The comments that would silence a finding. JSON has none, and a line inside a string cannot take one. */
export function suppressionFixes(db: Database, { file, start, rule }: Finding): PlacedFix[] {
  const text = textOf(db, file);
  if (text === undefined || rule.startsWith('kubeproof/') || /^\s*\{\s*"/.test(text) || /\.(json|ign)$/i.test(file))
    return [];
  const fix = (title: string, reach: SuppressionReach): PlacedFix => {
    const { at, text: comment } = suppressionComment(text, start, rule, reach);
    return {
      title,
      isSafe: false,
      declared: [],
      batch: undefined,
      edits: [placeEdit({ source: new Source(file, text, literalDialect), start: at, end: at, text: comment }, text)],
    };
  };
  const forFile = fix(`Disable ${rule} for this file`, 'file');
  return isInsideScalar(db, file, lineStart(text, start))
    ? [forFile]
    : [fix(`Disable ${rule} for this line`, 'next-line'), forFile];
}

function isInsideScalar(db: Database, file: string, offset: number): boolean {
  const { root, source } =
    (fileKind(db, file) === 'ini' ? undefined : documentCovering(db.get(yamlDocuments, file), offset)) ?? {};
  const node = root && source && nodeAt(root, offset - source.offset);
  return node?.kind === 'scalar' && node.source.offset + node.start < offset;
}
