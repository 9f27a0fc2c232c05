// Turns the reports that lie in one file into its findings.
import { scopesUsing } from '../deploy/scopes/placements';
import type { Database } from '../project/database';
import { CLUSTER_FOLDER, textOf } from '../project/files';
import { isWithin } from '../project/paths';
import { SEVERITIES } from '../project/settings';
import type { Fix } from '../rules/rule';
import { placeEdit } from '../text/edit/file-edits';
import { groupBy } from '../util/grouping';
import { fileRange } from '../text/source';
import { listed } from '../text/wording';
import { compareText } from '../util/sorted';
import { isErrorOrWarning, type Finding, type PlacedFix, type Report } from './finding';
import { redactAbout } from './secrecy';
import { unsuppressed } from './suppressions';

/** A finding of the first rule gives way to an error or warning of the second in the same place. */
const SUPERSEDED_BY = new Map([
  ['change/undeployed-file', 'kustomize/unlisted-file'],
  ['reference/near-miss', 'change/still-used'],
]);

/** The same fault in several scopes becomes one finding that names them. */
export function mergeReports(db: Database, path: string, reports: readonly Report[]): Finding[] {
  const groups = groupBy(unsuppressed(db, path, reports), ({ at, rule, message }) => {
    const { start, end } = fileRange(at);
    return `${start} ${end} ${rule} ${message}`;
  });
  const findings = [...groups.values()].map((group) => toFinding(db, path, group));
  const isRedundant = ({ rule, start }: Finding) =>
    SUPERSEDED_BY.has(rule) &&
    findings.some(
      (other) => other.rule === SUPERSEDED_BY.get(rule) && other.start === start && isErrorOrWarning(other),
    );
  return findings
    .filter((finding) => !isRedundant(finding))
    .sort(
      (a, b) => a.start - b.start || a.end - b.end || compareText(a.rule, b.rule) || compareText(a.message, b.message),
    );
}

function toFinding(db: Database, path: string, group: Report[]): Finding {
  const [first] = group.sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || compareText(a.scope ?? '', b.scope ?? ''),
  ) as [Report];
  const scopes = [...new Set(group.flatMap(({ scope }) => scope ?? []))].sort();
  const places = [first.at, ...first.related.map(({ at }) => at)];
  const redacted = (text: string) => redactAbout(db, text, places);
  const suitsEveryScope = (fix: Fix) =>
    group.every((report) => report.fixes.some((other) => other.isSafe && sameEdits(fix, other))) &&
    (!first.dependsOnScope ||
      fix.edits.every(({ source }) => scopesUsing(db, source.file).every((scope) => scopes.includes(scope))));
  const place = (fix: Fix): PlacedFix => ({
    title: redacted(fix.title),
    isSafe: fix.isSafe && suitsEveryScope(fix),
    edits: fix.edits.map((edit) => placeEdit(edit, textOf(db, edit.source.file) ?? '')),
    declared: fix.edits,
    batch: fix.batch && redacted(fix.batch) + (isLive(path) ? ' in the cluster' : ''),
  });
  return {
    ...fileRange(first.at),
    file: path,
    rule: first.rule,
    severity: first.severity,
    message:
      redacted(first.message) +
      (scopes.length > 0 ? ` (In ${listed(scopes, 'and', 4)}.)` : '') +
      (first.isUndeployed ? ' (No root deploys this.)' : ''),
    related: first.related.map(({ at, message }) => ({ ...fileRange(at), message: redacted(message) })),
    // A file is mended by an edit and a live object by a command, so neither a fix nor a batch may span both.
    fixes: first.fixes
      .filter(({ edits }) => edits.every(({ source }) => isLive(source.file) === isLive(path)))
      .map(place),
    scopes,
  };
}

function isLive(path: string): boolean {
  return isWithin(CLUSTER_FOLDER, path);
}

function sameEdits(a: Fix, b: Fix): boolean {
  const spelled = ({ edits }: Fix) => JSON.stringify(edits.map((edit) => [fileRange(edit), edit.text]));
  return a === b || spelled(a) === spelled(b);
}
