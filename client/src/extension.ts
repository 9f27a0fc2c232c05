import { commands, Uri, window, workspace, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind, type Location } from 'vscode-languageclient/node';
import type { EditorSettings, InitializationOptions } from '../../server/src/protocol/settings';
import { documentSelector } from './documents';

/** Registers one part of the extension. The server starts after all of them. */
export type ClientFeature = (context: ExtensionContext, client: LanguageClient) => void;

const revealCommand: ClientFeature = (context, client) => {
  const reveal = ({ uri, range }: Location) => window.showTextDocument(Uri.parse(uri), { selection: client.protocol2CodeConverter.asRange(range) });
  context.subscriptions.push(commands.registerCommand('kubeproof.reveal', reveal));
};

const FEATURES: readonly ClientFeature[] = [
  revealCommand,
];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = { module: context.asAbsolutePath('dist/kubeproof.js'), args: ['lsp'], transport: TransportKind.stdio };
  const initializationOptions = (): InitializationOptions => ({
    settings: workspace.getConfiguration().get<EditorSettings>('kubeproof'),
    isTrusted: workspace.isTrusted,
    isKubeproofClient: true,
  });
  const started = new LanguageClient('kubeproof', 'Kubeproof', server, { documentSelector, initializationOptions });
  client = started;
  context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => started.restart()));
  for (const feature of FEATURES) feature(context, started);
  await started.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
