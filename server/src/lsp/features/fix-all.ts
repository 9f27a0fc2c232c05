import { fixWorkspace } from '../../engine/fixer';
import { diffLibrary } from '../../libraries';
import type { FixAllResult } from '../../protocol/workspace';
import type { FileEdit } from '../../text/edit/file-edits';
import type { Session } from '../session';

/** All safe fixes of one file, in as many passes as they need. The workspace is left as it was: the editor makes the change. */
export function fixAll(session: Session, file: string): FixAllResult {
  const { workspace, places } = session;
  const { applied, originals } = fixWorkspace(workspace, {
    includeUnsafe: false,
    mayChange: (path) => path === file,
    findings: () => workspace.findingsIn(file),
  });
  const [before, after] = [originals.get(file), workspace.textOf(file)];
  if (before === undefined || after === undefined) return { applied: 0, edit: {} };
  session.restoreText(file);
  return { applied, edit: places.workspaceEdit(changedLines(file, before, after)) };
}

/** Replacing the whole text would move the cursor and lose folds. */
function changedLines(file: string, before: string, after: string): FileEdit[] {
  const edits: FileEdit[] = [];
  let start = 0;
  for (const { value, added, removed } of diffLibrary().diffLines(before, after)) {
    const end = added ? start : start + value.length;
    if (added || removed) {
      // A removal and the addition after it make one replacement.
      const previous = edits.at(-1)?.end === start ? edits.pop() : undefined;
      const text = (previous?.text ?? '') + (added ? value : '');
      edits.push({ file, start: previous?.start ?? start, end, text, basedOn: before });
    }
    start = end;
  }
  return edits;
}
