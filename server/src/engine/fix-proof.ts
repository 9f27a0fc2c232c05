// Decides which of the fixes that rules propose are offered, and which of those are safe.
import type { Database } from '../project/database';
import { indexIsComplete, textOf } from '../project/files';
import type { Edit } from '../text/edit/edits';
import { overlaps, placeEdit, type FileEdit } from '../text/edit/file-edits';
import { prove, proveKeepingComments } from '../text/edit/proof';
import { append, groupBy } from '../util/grouping';
import { keepsBuilds } from './build-proof';
import type { Finding, PlacedFix } from './finding';
import { protectionOf } from './protected-files';

/** More fixes than this are first tried together, so that the proof does not read a document again for each. */
const PROVEN_SINGLY = 8;

/** A fix that would lose something is dropped. One that changes more than it declares, in any scope, is unsafe. */
export function withProvenFixes(db: Database, findings: readonly Finding[]): Finding[] {
  const proposed = findings.flatMap(({ fixes }) =>
    fixes.flatMap((fix, rank) => (protectedFileOf(db, fix) ? [] : { fix, rank })),
  );
  const proven = new Map<PlacedFix, PlacedFix>();
  const bySource = groupBy(proposed, ({ fix }) => fix.declared[0]?.source);
  // A finding's fixes are alternatives, so only those of equal rank can be applied together.
  for (const group of [...bySource.values()].flatMap((own) => [...groupBy(own, ({ rank }) => rank).values()])) {
    const fixes = group.map(({ fix }) => fix);
    const doubtful = new Set(failing(fixes, (edits) => prove(edits).verdict === 'exact'));
    for (const fix of fixes) {
      const result = doubtful.has(fix) ? provenAlone(db, fix) : fix;
      if (result) proven.set(fix, result);
    }
  }
  const safe = [...proven.values()].filter(({ isSafe }) => isSafe);
  // Until the workspace is read, nothing says which overlays use a file.
  const demoted = new Set(db.read(indexIsComplete) ? failing(safe, (edits) => keepsBuilds(db, edits)) : safe);
  return findings.map((finding) => {
    if (finding.fixes.length === 0) return finding;
    const fixes = finding.fixes
      .flatMap((fix) => proven.get(fix) ?? [])
      .map((fix) => (demoted.has(fix) ? { ...fix, isSafe: false } : fix));
    return { ...finding, fixes, withheld: protectedFileOf(db, finding.fixes[0]!) };
  });
}

function protectedFileOf(db: Database, { edits }: PlacedFix): Finding['withheld'] {
  for (const { file } of edits) {
    const reason = db.get(protectionOf, file);
    if (reason !== undefined) return { file, reason };
  }
  return undefined;
}

/** The fix with these edits in place of its own, unless they would lose something. */
export function provenAlone(db: Database, fix: PlacedFix, given = fix.declared): PlacedFix | undefined {
  const { edits, verdict } = proveKeepingComments(given);
  if (verdict === 'damaging') return undefined;
  const placed = edits.map((edit) => placeEdit(edit, textOf(db, edit.source.file) ?? ''));
  return { ...fix, isSafe: fix.isSafe && verdict === 'exact', edits: placed, declared: edits };
}

function failing(fixes: readonly PlacedFix[], holds: (edits: readonly Edit[]) => boolean): PlacedFix[] {
  if (fixes.length <= PROVEN_SINGLY) return fixes.filter(({ declared }) => !holds(declared));
  if (holds(fixes.flatMap(({ declared }) => declared))) return [];
  return halves(fixes).flatMap((half) => failing(half, holds));
}

/**
 * As many of these proven fixes as also pass the proof when they are applied together, earlier ones first.
 * Two that are right alone may not be, as when both rename a key to the same name.
 */
export function provenTogether(db: Database, fixes: readonly PlacedFix[]): PlacedFix[] {
  const accepted: PlacedFix[] = [];
  const accept = (group: readonly PlacedFix[]): void => {
    const files = new Set(group.flatMap(({ edits }) => edits.map(({ file }) => file)));
    const together = [...accepted.filter(({ edits }) => edits.some(({ file }) => files.has(file))), ...group];
    const edits = together.flatMap(({ declared }) => declared);
    const { verdict } = prove(edits);
    const isSafe = together.every((fix) => fix.isSafe);
    if (isSafe ? verdict === 'exact' && keepsBuilds(db, edits) : verdict !== 'damaging') accepted.push(...group);
    else if (group.length > 1) halves(group).forEach(accept);
  };
  accept(withoutOverlaps(fixes));
  return accepted;
}

function withoutOverlaps(fixes: readonly PlacedFix[]): PlacedFix[] {
  const taken = new Map<string, FileEdit[]>();
  return fixes.filter(({ edits }) => {
    if (edits.some((edit) => taken.get(edit.file)?.some((other) => overlaps(other, edit)))) return false;
    for (const edit of edits) append(taken, edit.file, edit);
    return true;
  });
}

function halves<Item>(items: readonly Item[]): Item[][] {
  const middle = items.length >> 1;
  return [items.slice(0, middle), items.slice(middle)];
}
