// "Check Cluster". Nothing connects but for a request, and the kubeconfig comes only from that request or the environment.
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import { maskedTextOf } from '../../engine/secrecy';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import { clusterSnapshot } from '../../kubernetes/cluster/questions';
import { NO_CLUSTER } from '../../kubernetes/cluster/snapshot';
import { remoteTexts, workspaceRoots } from '../../project/files';
import { isWithin } from '../../project/paths';
import {
  CHECK_CLUSTER,
  CLEAR_CLUSTER,
  CLUSTER_PROGRESS,
  LIST_CONTEXTS,
  LIVE_OBJECT_TEXT,
} from '../../protocol/cluster';
import type {
  CheckClusterParams,
  ClusterProgress,
  ClusterReport,
  ContextInfo,
  KubeconfigParams,
} from '../../protocol/cluster';
import { messageOf, printable } from '../../text/wording';
import { clusterReport } from './cluster-report';
import type { Feature, Session } from '../session';
import { pathOfUri } from '../uris';

export const clusterCheck: Feature = (session) => {
  const { connection, workspace } = session;
  const checks = new ClusterChecks(session);
  connection.onRequest(LIST_CONTEXTS, (params: KubeconfigParams) => withPlainFailure(() => checks.contexts(params)));
  connection.onRequest(CHECK_CLUSTER, (params: CheckClusterParams, token: CancellationToken) =>
    withPlainFailure(() => checks.check(params, token)),
  );
  connection.onRequest(CLEAR_CLUSTER, () => checks.clear());
  connection.onRequest(LIVE_OBJECT_TEXT, ({ uri }: { uri: string }) => {
    const path = pathOfUri(uri);
    return (identityOf(path) && maskedTextOf(workspace.db, path)) || null;
  });
};

class ClusterChecks {
  private running: { readonly stop: AbortController; readonly ended: Promise<unknown> } | undefined;

  constructor(private readonly session: Session) {}

  contexts({ kubeconfig: file }: KubeconfigParams): ContextInfo[] {
    const { Kubeconfig, addressOf, consentFor } = this.host();
    const kubeconfig = Kubeconfig.load(file);
    return kubeconfig.contextNames.map((name) => {
      const isCurrent = name === kubeconfig.currentContext;
      try {
        const context = kubeconfig.context(name);
        const consent = consentFor(kubeconfig, context, this.isInWorkspace);
        return { name, isCurrent, server: addressOf(context.server), namespace: context.namespace, consent };
      } catch (error) {
        return { name, isCurrent, problem: messageOf(error) };
      }
    });
  }

  async check(params: CheckClusterParams, token: CancellationToken): Promise<ClusterReport> {
    const { session } = this;
    const { Kubeconfig, ClusterError, checkCluster, consentFor } = this.host();
    const kubeconfig = Kubeconfig.load(params.kubeconfig);
    const context = kubeconfig.context(params.context);
    const consent = consentFor(kubeconfig, context, this.isInWorkspace);
    if (consent && consent.token !== params.consentToken)
      throw new ClusterError('this kubeconfig needs your consent, or has changed since you gave it');

    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    if (token.isCancellationRequested) stop.abort();
    const tell = (progress: ClusterProgress) => void session.connection.sendNotification(CLUSTER_PROGRESS, progress);
    const ended = this.stopRunning().then(async () => {
      const { db } = session.workspace;
      const [lastSnapshot, lastTexts] = [db.read(clusterSnapshot), db.read(remoteTexts)];
      await checkCluster(session.workspace, {
        kubeconfig,
        context,
        namespaces: params.namespaces,
        signal: stop.signal,
        dryRun: params.isDryRun ? () => true : undefined,
        checkAll: () => session.whenIdle(token),
        onProgress: (message) => tell({ message }),
        onPluginMessage: (message) => tell({ message, isFromPlugin: true }),
      }).catch((error: unknown) => {
        // The last whole result is worth more than a part of a new one.
        session.workspace.setCluster(lastSnapshot);
        db.set(remoteTexts, lastTexts);
        throw error;
      });
      await session.whenIdle();
      return clusterReport(session, context.name, params.shell);
    });
    this.running = { stop, ended };
    try {
      return await ended;
    } catch (error) {
      throw stop.signal.aborted ? new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled') : error;
    } finally {
      session.refresh();
    }
  }

  async clear(): Promise<null> {
    await this.stopRunning();
    this.session.workspace.setCluster(NO_CLUSTER);
    await this.session.whenIdle();
    return null;
  }

  private async stopRunning(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.stop.abort();
    await running?.ended.catch(() => {});
  }

  private host(): typeof import('../../host/cluster') {
    if (this.session.options.isTrusted !== true)
      throw new Error('no cluster is contacted in Restricted Mode; trust the workspace first');
    return require('../../host/cluster') as typeof import('../../host/cluster');
  }

  /** Also through a link, in either direction. */
  private readonly isInWorkspace = (path: string): boolean =>
    this.session.disk.resolve(path) !== undefined ||
    this.session.workspace.db.read(workspaceRoots).some((root) => isWithin(root, path));
}

async function withPlainFailure<Result>(run: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    throw error instanceof ResponseError
      ? error
      : new ResponseError(LSPErrorCodes.RequestFailed, printable(messageOf(error)));
  }
}
