// Rename, answered by the first assistant that knows the name under the cursor.
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  type CancellationToken,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { assistants } from '../../assist';
import type { Renaming, TextChange } from '../../assist/assistant';
import { downloadHolding } from '../../deploy/kustomize/remote-bases';
import type { Diagnosis } from '../../engine/finding';
import { protectionOf } from '../../engine/protected-files';
import { baseName } from '../../project/paths';
import { plain } from '../../protocol/plain-text';
import { applyEdits } from '../../text/edit/file-edits';
import { groupBy } from '../../util/grouping';
import type { Feature, Session } from '../session';

export const rename: Feature = (session) => {
  const { connection, places, client } = session;
  const refuse = (reason: string) => new ResponseError(LSPErrorCodes.RequestFailed, plain(reason));
  const renamingAt = async (
    params: TextDocumentPositionParams,
    cancellation: CancellationToken,
  ): Promise<Renaming | undefined> => {
    // Every place must be known.
    await session.whenIdle(cancellation);
    const renaming = assistants.map((assistant) => assistant.rename?.(places.cursor(params))).find(Boolean);
    if (renaming?.refusal !== undefined) throw refuse(renaming.refusal);
    return renaming;
  };

  connection.onPrepareRename(async (params, cancellation) => {
    const renaming = await renamingAt(params, cancellation);
    return renaming ? places.range(renaming.at) : null;
  });
  connection.onRenameRequest(async (params, cancellation) => {
    const renaming = await renamingAt(params, cancellation);
    if (!renaming) return null;
    const edits = renaming.to(params.newName);
    if ('refusal' in edits) throw refuse(edits.refusal);
    const move = renaming.moveTo?.(params.newName);
    if (move && !client.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('rename'))
      throw refuse('This editor cannot rename files for a language server.');
    const objection = renaming.isRechecked || move ? objectionTo(session, edits, !move) : undefined;
    if (objection !== undefined) throw refuse(objection);
    if (renaming.caveat !== undefined) session.showMessage(MessageType.Warning, renaming.caveat);
    const edit = places.workspaceEdit(edits);
    if (move)
      edit.documentChanges!.push({ kind: 'rename', oldUri: places.uri(move.from), newUri: places.uri(move.to) });
    return edit;
  });
  return {
    renameProvider: client.capabilities.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
};

/** The workspace is left as it was. */
function objectionTo(session: Session, edits: readonly TextChange[], isRechecked: boolean): string | undefined {
  const { workspace } = session;
  const byFile = groupBy(edits, ({ file }) => file);
  for (const file of byFile.keys()) {
    const reason = downloadHolding(workspace.db, file) ? 'it is downloaded' : workspace.db.get(protectionOf, file);
    if (reason !== undefined) return `${baseName(file)} would have to change, but ${reason}.`;
  }
  if (!isRechecked) return undefined;
  // What applying the change will do, such as to replace the object, is for the user to weigh afterwards.
  const counts = ({ severity, rule }: Diagnosis) =>
    (severity === 'error' || severity === 'warning') && !rule.startsWith('change/');
  const faults = () => groupBy(workspace.allDiagnoses().filter(counts), ({ rule, file }) => `${rule} ${file}`);
  const before = faults();
  try {
    for (const [file, own] of byFile) {
      const basedOn = workspace.textOf(file) ?? '';
      const versioned = own.map((edit) => ({ ...edit, basedOn }));
      workspace.setText(file, applyEdits(basedOn, versioned));
    }
    const grown = [...faults()].find(([key, all]) => all.length > (before.get(key)?.length ?? 0));
    const fresh = grown?.[1][0];
    return fresh && `That would bring a finding in ${baseName(fresh.file)}: ${fresh.message}`;
  } finally {
    for (const file of byFile.keys()) session.restoreText(file);
    session.refresh();
  }
}
