// When the user moves or renames files, updates the paths that name them.
import { changesForMoves } from '../../assist/deploy/named-paths';
import { protectionOf } from '../../engine/protected-files';
import type { Feature } from '../session';
import { pathOfUri } from '../uris';

export const moves: Feature = (session) => {
  const { connection, places, workspace } = session;
  connection.workspace.onWillRenameFiles(async ({ files }, cancellation) => {
    await session.whenIndexed(cancellation);
    const wanted = files.map(({ oldUri, newUri }) => ({ from: pathOfUri(oldUri), to: pathOfUri(newUri) }));
    const edits = changesForMoves(workspace.db, wanted).filter(({ file }) => !workspace.db.get(protectionOf, file));
    return edits.length > 0 ? places.workspaceEdit(edits) : null;
  });
  // Our own client asks by itself, since a move may come before the server has started.
  if (session.options.isKubeproofClient) return;
  return { workspace: { fileOperations: { willRename: { filters: [{ scheme: 'file', pattern: { glob: '**' } }] } } } };
};
