// Updates the paths that name a file or folder which the user moves or renames.
import {
  RelativePattern,
  Uri,
  workspace,
  WorkspaceEdit,
  type FileRenameEvent,
  type FileWillRenameEvent,
  type GlobPattern,
} from 'vscode';
import { WillRenameFilesRequest } from 'vscode-languageclient/node';
import type { ClientFeature } from './feature';

export const moves: ClientFeature = (context, client) => {
  let hasKustomization: Promise<boolean> | undefined;
  /** The files that the latest move edits, and that had no unsaved changes of the user's. */
  let toSave = new Set<string>();

  // A window without any of our files still never pays for a server.
  const mayBeNamed = async ({ files }: FileWillRenameEvent) => {
    if (!client.needsStart()) return true;
    hasKustomization ??= anyFile('**/{kustomization.yaml,kustomization.yml,Kustomization}');
    if (await hasKustomization) return true;
    const holdYaml = files.map(({ oldUri }) => anyFile(new RelativePattern(oldUri, '**/*.{yaml,yml}')));
    return (await Promise.all(holdYaml)).includes(true);
  };

  const editFor = async (event: FileWillRenameEvent) => {
    toSave = new Set();
    if (!(await mayBeNamed(event))) return new WorkspaceEdit();
    const params = client.code2ProtocolConverter.asWillRenameFilesParams(event);
    const answer = await client.sendRequest(WillRenameFilesRequest.type, params, event.token);
    const edit = await client.protocol2CodeConverter.asWorkspaceEdit(answer ?? {});
    toSave = new Set(edit.entries().map(([uri]) => uri.toString()));
    for (const { uri, isDirty } of workspace.textDocuments) if (isDirty) toSave.delete(uri.toString());
    return edit;
  };

  // The move is on disk at once, so until the edits are saved too, the repository does not build.
  const save = async ({ files }: FileRenameEvent) => {
    if (!workspace.getConfiguration('files').get('refactoring.autoSave')) return;
    const moved = (uri: string) => {
      const move = files.find(({ oldUri }) => `${uri}/`.startsWith(`${oldUri.toString()}/`));
      return move ? move.newUri.toString() + uri.slice(move.oldUri.toString().length) : uri;
    };
    const uris = [...toSave].map(moved);
    toSave = new Set();
    for (const uri of uris) {
      const document = await workspace.openTextDocument(Uri.parse(uri));
      if (document.isDirty) await document.save();
    }
  };

  context.subscriptions.push(
    workspace.onWillRenameFiles((event) => event.waitUntil(editFor(event))),
    workspace.onDidRenameFiles(save),
  );
};

async function anyFile(pattern: GlobPattern): Promise<boolean> {
  return (await workspace.findFiles(pattern, '**/node_modules', 1)).length > 0;
}
