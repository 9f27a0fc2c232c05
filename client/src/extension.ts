import { EventEmitter, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { EditorSettings, InitializationOptions } from '../../server/src/protocol/settings';
import { STATUS_CHANGED } from '../../server/src/protocol/workspace';
import { clusterCommands } from './cluster/commands';
import { deploymentsView } from './deployments-view';
import { documentSelector, needsServer } from './documents';
import type { ClientFeature } from './feature';
import { kubespray } from './kubespray';
import { moves } from './moves';
import { replaceBundleCommand } from './replace-bundle';
import { showDeployed } from './show-deployed';
import { statusBar } from './status-bar';
import { workspaceCommands } from './workspace-commands';

const FEATURES: readonly ClientFeature[] = [
  workspaceCommands,
  replaceBundleCommand,
  statusBar,
  kubespray,
  clusterCommands,
  deploymentsView,
  showDeployed,
  moves,
];

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  const server = { module: context.asAbsolutePath('dist/kubeproof.js'), args: ['lsp'], transport: TransportKind.stdio };
  const initializationOptions = (): InitializationOptions => ({
    settings: workspace.getConfiguration().get<EditorSettings>('kubeproof'),
    isTrusted: workspace.isTrusted,
    isKubeproofClient: true,
  });
  const started = new LanguageClient('kubeproof', 'Kubeproof', server, { documentSelector, initializationOptions });
  client = started;
  const idle = new EventEmitter<void>();
  for (const feature of FEATURES) feature(context, started, idle.event);

  // A window that never shows one of our files never pays for a server.
  const startFor = (document: TextDocument) => {
    if (started.needsStart() && needsServer(document)) void started.start();
  };
  context.subscriptions.push(
    started.onNotification(STATUS_CHANGED, () => idle.fire()),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidGrantWorkspaceTrust(() => started.needsStop() && started.restart()),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
