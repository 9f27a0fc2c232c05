// Applies fixes in memory. Those that overlap, or fail the proof together, wait for a later pass.
import { sameItems } from '../project/query';
import { commentingOut } from '../text/edit/comments';
import { applyEdits } from '../text/edit/file-edits';
import { groupBy } from '../util/grouping';
import type { Finding, PlacedFix } from './finding';
import { provenAlone, provenTogether } from './fix-proof';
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
  /** The files whose fixes are withheld, with the reason. */
  readonly protectedFiles: ReadonlyMap<string, string>;
}

export function fixWorkspace(
  workspace: Workspace,
  { includeUnsafe, mayChange, findings = () => workspace.allFindings() }: FixOptions,
): FixResult {
  const originals = new Map<string, string>();
  const protectedFiles = new Map<string, string>();
  const isAllowed = (fix: PlacedFix) => (fix.isSafe || includeUnsafe) && fix.edits.every(({ file }) => mayChange(file));
  let applied = 0;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const found = findings();
    for (const { withheld } of found) if (withheld) protectedFiles.set(withheld.file, withheld.reason);
    const chosen = found.flatMap(({ fixes }) => fixes.find(isAllowed) ?? []);
    const together = provenTogether(
      workspace.db,
      chosen.flatMap((fix) => unattended(workspace, fix) ?? []),
    );
    if (together.length === 0) break;
    applied += together.length;
    for (const [path, own] of groupBy(
      together.flatMap(({ edits }) => edits),
      ({ file }) => file,
    )) {
      const text = workspace.textOf(path) ?? '';
      if (!originals.has(path)) originals.set(path, text);
      workspace.setText(path, applyEdits(text, own));
    }
  }
  return { applied, originals, protectedFiles };
}

/** Nobody looks at a fix before it is applied here, so a value that it would lose stays as a comment. */
function unattended({ db }: Workspace, fix: PlacedFix): PlacedFix | undefined {
  const edits = commentingOut(fix.declared, !fix.isSafe);
  return sameItems(edits, fix.declared) ? fix : provenAlone(db, fix, edits);
}
