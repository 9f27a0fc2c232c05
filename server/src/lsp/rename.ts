// Rename, answered by the first assistant that knows the name under the cursor.
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type CancellationToken,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { assistants } from '../assist';
import type { Renaming } from '../assist/assistant';
import { plain } from '../protocol/plain-text';
import type { Feature } from './session';

export const rename: Feature = (session) => {
  const { connection, places, workspace, client } = session;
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
    if (renaming.caveat !== undefined)
      void connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Warning,
        message: plain(renaming.caveat),
      });
    return places.workspaceEdit(edits.map((edit) => ({ ...edit, basedOn: workspace.textOf(edit.file) ?? '' })));
  });
  return {
    renameProvider: client.capabilities.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
};
