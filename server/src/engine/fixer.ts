// Applies fixes in memory. Overlapping ones wait for a later pass.
import { applyEdits, overlaps, type FileEdit } from '../text/edit/file-edits';
import { append } from '../util/grouping';
import type { Finding, PlacedFix } from './finding';
import type { Workspace } from './workspace';

const MAX_PASSES = 10;

export interface FixOptions {
  readonly includeUnsafe: boolean;
  readonly mayChange: (path: string) => boolean;
  /** The findings to fix; all, if left out. */
  readonly findings?: () => readonly Finding[];
}

export interface FixResult {
  readonly applied: number;
  /** The files that changed, with their text before the first pass. */
  readonly originals: ReadonlyMap<string, string>;
}

export function fixWorkspace(
  workspace: Workspace,
  { includeUnsafe, mayChange, findings = () => workspace.allFindings() }: FixOptions,
): FixResult {
  const originals = new Map<string, string>();
  const isAllowed = (fix: PlacedFix) => (fix.isSafe || includeUnsafe) && fix.edits.every(({ file }) => mayChange(file));
  let applied = 0;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { edits, count } = compatibleEdits(findings().flatMap(({ fixes }) => fixes.find(isAllowed) ?? []));
    if (count === 0) break;
    applied += count;
    for (const [path, own] of edits) {
      const text = workspace.textOf(path) ?? '';
      if (!originals.has(path)) originals.set(path, text);
      workspace.setText(path, applyEdits(text, own));
    }
  }
  return { applied, originals };
}

/** The edits, by file, of as many fixes as can be applied together. */
export function compatibleEdits(fixes: readonly PlacedFix[]): { edits: Map<string, FileEdit[]>; count: number } {
  const edits = new Map<string, FileEdit[]>();
  let count = 0;
  for (const fix of fixes) {
    if (fix.edits.some((edit) => edits.get(edit.file)?.some((taken) => overlaps(taken, edit)))) continue;
    count++;
    for (const edit of fix.edits) append(edits, edit.file, edit);
  }
  return { edits, count };
}
