import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import type { Finding } from '../engine/finding';
import { compatibleEdits } from '../engine/fixer';
import { toDiagnostic } from './diagnostics';
import type { Feature } from './server';
import type { Session } from './session';

export const codeActions: Feature = (session) => {
  session.connection.onCodeAction(({ textDocument, range }) => {
    const [from, to] = [range.start, range.end].map((position) => session.places.cursor({ textDocument, position }));
    const findings = session.workspace.findingsIn(from!.file).filter(({ start, end }) => start <= to!.offset && from!.offset <= end);
    return [...findings.flatMap((finding) => quickFixes(session, finding)), ...batchFixes(session, findings)];
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
};

function quickFixes(session: Session, finding: Finding): CodeAction[] {
  const diagnostics = [toDiagnostic(session, finding)];
  return finding.fixes.map(({ title, edits }, index) => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    isPreferred: index === 0,
    edit: session.places.workspaceEdit(edits),
  }));
}

/** For each batch that these findings' fixes belong to, one action that applies it across files. */
function batchFixes({ workspace, places }: Session, findings: readonly Finding[]): CodeAction[] {
  const titles = new Set(findings.flatMap(({ fixes }) => fixes.flatMap(({ batch }) => batch ?? [])));
  const everywhere = titles.size > 0 ? workspace.allFindings() : [];
  return [...titles].flatMap((title) => {
    const { edits, count } = compatibleEdits(everywhere.flatMap(({ fixes }) => fixes.find(({ batch }) => batch === title) ?? []));
    return count > 1 ? [{ title, kind: CodeActionKind.QuickFix, edit: places.workspaceEdit([...edits.values()].flat()) }] : [];
  });
}
