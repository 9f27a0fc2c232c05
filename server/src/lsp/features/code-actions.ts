import { CodeActionKind, CodeActionTriggerKind, type CodeAction } from 'vscode-languageserver/node';
import type { Cursor } from '../../assist/assistant';
import type { Finding } from '../../engine/finding';
import { provenTogether } from '../../engine/fix-proof';
import { suppressionFixes } from '../../engine/suppressions';
import { FIX_ALL, LIST_FIXABLE, type DocumentParams, type FixableFile } from '../../protocol/workspace';
import { groupBy } from '../../util/grouping';
import { pickBundleActions } from './certificates';
import { toDiagnostic } from '../diagnostics';
import { fixAll } from './fix-all';
import type { Feature, Session } from '../session';
import { isOnDisk, pathOfUri } from '../uris';

const FIX_ALL_KIND = `${CodeActionKind.SourceFixAll}.kubeproof`;

export const codeActions: Feature = (session) => {
  const { connection, places } = session;
  connection.onCodeAction(async ({ textDocument, range, context }, cancellation) => {
    const isAskedFor = (kind: string) => context.only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`));
    // No fix counts as safe until the overlays that use its file are known.
    if (isAskedFor(FIX_ALL_KIND)) await session.whenIndexed(cancellation);
    const from = places.cursor({ textDocument, position: range.start });
    const to = places.cursor({ textDocument, position: range.end });
    // Other editors have no Fix All command, so there it stands in the menu that the user opens.
    const isMenuElsewhere = !session.options.isKubeproofClient && context.triggerKind === CodeActionTriggerKind.Invoked;
    return [
      ...((isAskedFor(CodeActionKind.QuickFix) ?? true) ? actionsBetween(session, from, to) : []),
      ...((isAskedFor(FIX_ALL_KIND) ?? isMenuElsewhere) ? fixAllActions(session, from.file) : []),
    ];
  });
  connection.onRequest(FIX_ALL, async ({ uri = '' }: DocumentParams, cancellation) => {
    await session.whenIndexed(cancellation);
    return fixAll(session, pathOfUri(uri));
  });
  connection.onRequest(LIST_FIXABLE, async (_: unknown, cancellation): Promise<FixableFile[]> => {
    await session.whenIdle(cancellation);
    const fixable = session.workspace
      .allFindings()
      .filter(({ file, fixes }) => isOnDisk(file) && fixes.some(({ isSafe }) => isSafe));
    return [...groupBy(fixable, ({ file }) => file)].map(([file, own]) => ({
      uri: places.uri(file),
      fixes: own.length,
    }));
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND] } };
};

function actionsBetween(session: Session, from: Cursor, to: Cursor): CodeAction[] {
  const findings = session.workspace.findingsIn(
    from.file,
    ({ start, end }) => start <= to.offset && from.offset <= end,
  );
  return [
    ...findings.flatMap((finding) => quickFixes(session, finding)),
    ...batchFixes(session, findings),
    ...pickBundleActions(session, from),
    ...suppressions(session, findings),
  ];
}

function fixAllActions(session: Session, file: string): CodeAction[] {
  const { applied, edit } = fixAll(session, file);
  return applied > 0 ? [{ title: 'Apply all safe Kubeproof fixes', kind: FIX_ALL_KIND, edit }] : [];
}

function suppressions({ workspace, places }: Session, findings: readonly Finding[]): CodeAction[] {
  const byRule = groupBy(findings, ({ rule }) => rule);
  const fixes = [...byRule.values()].flatMap(([first]) => suppressionFixes(workspace.db, first!));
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
    const batch = everywhere.flatMap(({ fixes }) => fixes.find((fix) => fix.batch === title) ?? []);
    const together = provenTogether(workspace.db, batch);
    if (together.length < 2) return [];
    return { title, kind: CodeActionKind.QuickFix, edit: places.workspaceEdit(together.flatMap(({ edits }) => edits)) };
  });
}
