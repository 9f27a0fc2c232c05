import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import type { Finding } from '../engine/finding';
import { compatibleEdits } from '../engine/fixer';
import { suppressionFixes } from '../engine/suppressions';
import { FIX_ALL, type DocumentParams } from '../protocol/workspace';
import { pickBundleActions } from './certificates';
import { toDiagnostic } from './diagnostics';
import { fixAll } from './fix-all';
import type { Feature } from './server';
import type { Session } from './session';
import { pathOfUri } from './uris';

const FIX_ALL_KIND = `${CodeActionKind.SourceFixAll}.kubeproof`;

export const codeActions: Feature = (session) => {
  const { connection, places, workspace } = session;
  connection.onCodeAction(({ textDocument, range, context }) => {
    const [from, to] = [places.cursor({ textDocument, position: range.start }), places.cursor({ textDocument, position: range.end })];
    if (context.only?.some((kind) => `${FIX_ALL_KIND}.`.startsWith(`${kind}.`))) {
      const { applied, edit } = fixAll(session, from.file);
      return applied > 0 ? [{ title: 'Apply all safe Kubeproof fixes', kind: FIX_ALL_KIND, edit }] : [];
    }
    const findings = workspace.findingsIn(from.file).filter(({ start, end }) => start <= to.offset && from.offset <= end);
    return [...findings.flatMap((finding) => quickFixes(session, finding)), ...batchFixes(session, findings), ...pickBundleActions(session, from), ...suppressions(session, findings)];
  });
  connection.onRequest(FIX_ALL, ({ uri = '' }: DocumentParams) => fixAll(session, pathOfUri(uri)));
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND] } };
};

function suppressions({ workspace, places }: Session, findings: readonly Finding[]): CodeAction[] {
  const firstOfEachRule = findings.filter((finding, index) => findings.findIndex(({ rule }) => rule === finding.rule) === index);
  const fixes = firstOfEachRule.flatMap((finding) => suppressionFixes(workspace.db, finding));
  return fixes.map(({ title, edits }) => ({ title, kind: CodeActionKind.QuickFix, edit: places.workspaceEdit(edits) }));
}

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
