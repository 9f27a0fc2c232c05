import { commands, env, EventEmitter, languages, ProgressLocation, window, workspace, type Uri } from 'vscode';
import { HoverRequest, State } from 'vscode-languageclient/node';
import {
  CHECK_CLUSTER,
  CLEAR_CLUSTER,
  CLUSTER_PROGRESS,
  CLUSTER_SCHEME,
  LIVE_OBJECT_TEXT,
} from '../../../server/src/protocol/cluster';
import type { CheckClusterParams, ClusterProgress, ClusterReport } from '../../../server/src/protocol/cluster';
import { plain } from '../../../server/src/protocol/plain-text';
import { chooseCluster, type ClusterChoice } from './choice';
import { ClusterTree, Row } from './view';
import type { ClientFeature } from '../feature';

const VIEW = 'kubeproof.cluster';
const GONE = '# This object is not part of the latest cluster check.\n';

export const clusterCommands: ClientFeature = (context, client) => {
  const tree = new ClusterTree();
  const view = window.createTreeView(VIEW, { treeDataProvider: tree });
  const textChanges = new EventEmitter<Uri>();
  let shown: { choice: ClusterChoice; report: ClusterReport; time: Date; failure?: string } | undefined;
  let showProgress: ((progress: ClusterProgress) => void) | undefined;

  const show = async (result: typeof shown) => {
    shown = result;
    const report = result?.report;
    tree.show(report, result?.failure);
    view.description = result?.failure && `old, from ${result.time.toLocaleTimeString()}`;
    view.message =
      report &&
      `${report.context}${report.version ? ` · Kubernetes ${report.version}` : ''} · ${report.objectsRead} objects read`;
    for (const { uri } of workspace.textDocuments) if (uri.scheme === CLUSTER_SCHEME) textChanges.fire(uri);
    await commands.executeCommand('setContext', 'kubeproof.hasClusterReport', result !== undefined);
  };

  const check = (choice: ClusterChoice) =>
    window.withProgress(
      { location: ProgressLocation.Notification, title: 'Kubeproof', cancellable: true },
      async (progress, token) => {
        showProgress = ({ message, isFromPlugin }) => {
          if (isFromPlugin) void window.showInformationMessage(plain(`Login: ${message}`));
          else progress.report({ message: plain(message) });
        };
        const params: CheckClusterParams = {
          ...choice,
          shell: /pwsh|powershell|cmd\.exe/i.test(env.shell) ? 'powershell' : 'posix',
        };
        try {
          const report = await client.sendRequest<ClusterReport>(CHECK_CLUSTER, params, token);
          await show({ choice, report, time: new Date() });
          await commands.executeCommand(`${VIEW}.focus`);
        } catch (error) {
          const failure = token.isCancellationRequested ? 'it was cancelled' : (error as Error).message;
          if (shown) await show({ ...shown, failure });
          if (!token.isCancellationRequested) throw error;
        }
      },
    );

  const clear = async () => {
    if (client.isRunning()) await client.sendRequest(CLEAR_CLUSTER);
    await show(undefined);
  };

  let isBusy = false;
  const run = async (choose: () => Promise<ClusterChoice | undefined>) => {
    if (!workspace.isTrusted)
      return void window.showWarningMessage(
        'Kubeproof contacts no cluster in Restricted Mode. Trust the workspace first.',
      );
    if (isBusy) return void window.showInformationMessage('A cluster is being checked already.');
    try {
      const choice = await choose();
      isBusy = choice !== undefined;
      if (choice) await check(choice);
    } catch (error) {
      void window.showErrorMessage(plain(`The cluster was not checked: ${(error as Error).message}.`));
    } finally {
      isBusy = false;
    }
  };

  const copyCommand = async (row: unknown) => {
    const fixes = (shown?.report.objects ?? []).flatMap(({ name, findings }) =>
      findings.flatMap(({ fix }) => (fix ? [{ ...fix, label: plain(fix.title), description: plain(name) }] : [])),
    );
    if (fixes.length === 0) return void window.showInformationMessage('No finding in the cluster has a fix.');
    const distinct = fixes.filter((fix) => fix === fixes.find(({ command }) => command === fix.command));
    const fix = row instanceof Row ? row.fix : await window.showQuickPick(distinct, { title: 'Copy kubectl Command' });
    if (!fix) return;
    await env.clipboard.writeText(fix.command);
    void window.showInformationMessage(plain(`Copied the kubectl command, for you to review and run: ${fix.title}.`));
  };

  context.subscriptions.push(
    view,
    client.onNotification(CLUSTER_PROGRESS, (progress: ClusterProgress) => showProgress?.(progress)),
    client.onDidChangeState(({ newState }) => newState === State.Stopped && shown && show(undefined)),
    workspace.registerTextDocumentContentProvider(CLUSTER_SCHEME, {
      onDidChange: textChanges.event,
      provideTextDocumentContent: async (uri) =>
        (shown && (await client.sendRequest<string | null>(LIVE_OBJECT_TEXT, { uri: uri.toString() }))) ?? GONE,
    }),
    // The server holds these documents itself, so the language client, which would send it their masked text, passes them by.
    languages.registerHoverProvider(
      { scheme: CLUSTER_SCHEME },
      {
        async provideHover(document, position, token) {
          const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
          return client.protocol2CodeConverter.asHover(await client.sendRequest(HoverRequest.type, params, token));
        },
      },
    ),
    commands.registerCommand('kubeproof.checkCluster', () => run(() => chooseCluster(client, false))),
    commands.registerCommand('kubeproof.dryRun', () => run(() => chooseCluster(client, true))),
    // A dry run is never repeated unasked.
    commands.registerCommand('kubeproof.recheckCluster', () =>
      run(async () => (shown ? { ...shown.choice, isDryRun: false } : chooseCluster(client, false))),
    ),
    commands.registerCommand('kubeproof.clearCluster', clear),
    commands.registerCommand('kubeproof.copyKubectlCommand', copyCommand),
  );
};
