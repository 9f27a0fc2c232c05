import { commands, ProgressLocation, Uri, window, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import type { LanguageClient, Location } from 'vscode-languageclient/node';
import {
  CHECK_WORKSPACE,
  DOWNLOAD,
  FIX_ALL,
  GET_STATUS,
  LIST_FIXABLE,
  type FixableFile,
  type FixAllResult,
  type Status,
  type WorkspaceSummary,
} from '../../server/src/protocol/workspace';
import { plain } from '../../server/src/protocol/plain-text';
import type { ClientFeature } from './feature';
import { storeRelease } from './release-setting';

const MESSAGE_MS = 5000;

export const workspaceCommands: ClientFeature = (context, client) => {
  const handlers = {
    checkWorkspace: () => checkWorkspace(client),
    download: () => client.sendRequest(DOWNLOAD, {}),
    fixAll: () => fixAll(client),
    selectKubernetesVersion: () => selectKubernetesVersion(client),
    explainRule: (rule?: string) => explainRule(context, rule),
    showOutput: () => client.outputChannel.show(),
    reveal: ({ uri, range }: Location) =>
      window.showTextDocument(Uri.parse(uri), { selection: client.protocol2CodeConverter.asRange(range) }),
  };
  for (const [name, handler] of Object.entries(handlers))
    context.subscriptions.push(commands.registerCommand(`kubeproof.${name}`, handler));
};

async function checkWorkspace(client: LanguageClient): Promise<void> {
  const progress = {
    location: ProgressLocation.Notification,
    title: 'Kubeproof is checking the workspace',
    cancellable: true,
  };
  const summary = await window.withProgress(progress, (_, cancellation) =>
    client.sendRequest<WorkspaceSummary>(CHECK_WORKSPACE, {}, cancellation).catch((error: unknown) => {
      if (!cancellation.isCancellationRequested) throw error;
    }),
  );
  if (!summary) return;
  if (summary.errors + summary.warnings > 0) await commands.executeCommand('workbench.actions.view.problems');
  void window.showInformationMessage(
    `Errors: ${summary.errors}, warnings: ${summary.warnings}. Files checked: ${summary.files}.`,
  );
}

async function fixAll(client: LanguageClient): Promise<void> {
  const document = window.activeTextEditor?.document ?? (await openFixableFile(client));
  if (!document) return;
  const { version } = document;
  const { applied, edit } = await client.sendRequest<FixAllResult>(FIX_ALL, {
    uri: client.code2ProtocolConverter.asUri(document.uri),
  });
  const changes = await client.protocol2CodeConverter.asWorkspaceEdit(edit);
  if (document.version !== version)
    return void window.showWarningMessage('The file changed meanwhile, so nothing was fixed.');
  if (applied > 0) await workspace.applyEdit(changes);
  window.setStatusBarMessage(
    applied > 0 ? `Kubeproof: safe fixes applied: ${applied}` : 'Kubeproof: no safe fix for this file',
    MESSAGE_MS,
  );
}

/** For a command that starts where no file is active, such as in the walkthrough. */
async function openFixableFile(client: LanguageClient): Promise<TextDocument | undefined> {
  const files = await client.sendRequest<FixableFile[]>(LIST_FIXABLE, {});
  if (files.length === 0) return void window.showInformationMessage('No finding in the workspace has a safe fix.');
  const items = files.map(({ uri, fixes }) => ({
    uri: Uri.parse(uri),
    label: plain(workspace.asRelativePath(Uri.parse(uri))),
    description: `safe fixes: ${fixes}`,
  }));
  const picked = await window.showQuickPick(items, { title: 'The file to fix' });
  return picked && (await window.showTextDocument(picked.uri)).document;
}

async function selectKubernetesVersion(client: LanguageClient): Promise<void> {
  const { kubernetes } = await client.sendRequest<Status>(GET_STATUS, {});
  const choices = [
    ...kubernetes.known.toReversed().map((version) => ({ label: version, version })),
    { label: 'Automatic', description: 'from .kubeproof.yaml, else the newest', version: undefined },
  ];
  const picked = await window.showQuickPick(choices, { title: 'The Kubernetes release that manifests are judged for' });
  if (picked) await storeRelease('kubernetesVersion', picked.version);
}

async function explainRule({ extensionUri }: ExtensionContext, given: string | undefined): Promise<void> {
  const pages = Uri.joinPath(extensionUri, 'dist', 'rules');
  const namesIn = async (folder: Uri) => (await workspace.fs.readDirectory(folder)).map(([name]) => name);
  const idsOf = async (family: string) =>
    (await namesIn(Uri.joinPath(pages, family))).map((page) => `${family}/${page.replace(/\.md$/, '')}`);
  const ids = (await Promise.all((await namesIn(pages)).map(idsOf))).flat().sort();
  const rule =
    given !== undefined && ids.includes(given) ? given : await window.showQuickPick(ids, { title: 'Explain a rule' });
  if (rule) await commands.executeCommand('markdown.showPreviewToSide', Uri.joinPath(pages, `${rule}.md`));
}
