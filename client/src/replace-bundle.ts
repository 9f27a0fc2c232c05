import { commands, Uri, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  LARGEST_PEM_FILE,
  REPLACE_BUNDLE,
  REPLACE_BUNDLE_COMMAND,
  type ReplaceBundleParams,
  type ReplaceBundleResult,
} from '../../server/src/protocol/certificates';
import type { ClientFeature } from './feature';

const ANYWAY = 'Replace Anyway';
const MESSAGE_MS = 10_000;

export const replaceBundleCommand: ClientFeature = (context, client) => {
  context.subscriptions.push(commands.registerCommand(REPLACE_BUNDLE_COMMAND, () => replaceBundle(client)));
};

async function replaceBundle(client: LanguageClient): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return void window.showInformationMessage('Open the manifest whose caBundle is to be replaced.');
  const { document, selection } = editor;
  const { version } = document;
  const defaultUri = document.isUntitled ? undefined : Uri.joinPath(document.uri, '..');
  const [file] = (await window.showOpenDialog({ title: 'The certificates for caBundle', defaultUri })) ?? [];
  if (!file) return;
  if ((await workspace.fs.stat(file)).size > LARGEST_PEM_FILE)
    return void window.showErrorMessage('That file is larger than 1 MiB, too large for a caBundle.');

  const contents = Buffer.from(await workspace.fs.readFile(file)).toString('base64');
  const params: ReplaceBundleParams = {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
    contents,
  };
  const result = await client.sendRequest<ReplaceBundleResult>(REPLACE_BUNDLE, params);
  if ('refusal' in result) return void window.showErrorMessage(result.refusal);
  // A modal dialog and the status bar show a certificate's names as text, where a notification would make links of them.
  if (result.objection && (await window.showWarningMessage(result.objection, { modal: true }, ANYWAY)) !== ANYWAY)
    return;
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(result.edit);
  if (document.version !== version)
    return void window.showWarningMessage('The manifest changed meanwhile, so caBundle was not replaced.');
  if (await workspace.applyEdit(edit)) window.setStatusBarMessage(result.summary, MESSAGE_MS);
}
