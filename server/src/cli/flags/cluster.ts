// The options that choose a cluster, shared by `check`, `certs`, `upgrade` and `schemas pull`.
import type { Workspace } from '../../engine/workspace';
import type { ConnectOptions } from '../../host/cluster/connection/connect';
import type { Kubeconfig } from '../../host/cluster/connection/kubeconfig';
import { dnsLabel, hasForm } from '../../kubernetes/api/names';
import { clusterSnapshot } from '../../kubernetes/cluster/questions';
import { printable } from '../../text/wording';
import { UsageError, type Arguments, type Flag } from '../command';
import { showStep } from '../output/progress';

const DEFAULT_SECONDS = 30;

export const CONNECTION_FLAGS: Record<string, Flag> = {
  kubeconfig: { value: 'FILE', help: 'Use this kubeconfig, not KUBECONFIG or ~/.kube/config' },
  context: { value: 'NAME', help: 'Use this context, not the current one' },
  timeout: { value: 'SECONDS', help: `Wait this long for each answer (${DEFAULT_SECONDS})` },
};

export const READING_FLAGS: Record<string, Flag> = {
  ...CONNECTION_FLAGS,
  namespace: { value: 'NAME', help: 'Read only this namespace; may be repeated' },
};

/** For a command that shows no findings, so that a failed handshake ends it. `ask` asks for the objects that it needs. */
export async function readCluster(args: Arguments, workspace: Workspace, ask: () => unknown): Promise<void> {
  await withClusterOf(args, (host, options) =>
    host.checkCluster(workspace, { ...options, checkAll: () => void ask() }),
  );
  const { failedHandshake } = workspace.db.read(clusterSnapshot);
  if (failedHandshake) throw new UsageError(failedHandshake.message);
}

/** Loads the cluster code, runs `use` with the connection that the flags describe, and words its failures. */
export async function withClusterOf<Result>(
  args: Arguments,
  use: (
    host: typeof import('../../host/cluster'),
    options: ConnectOptions & { kubeconfig: Kubeconfig },
  ) => Promise<Result>,
): Promise<Result> {
  const namespaces = args.names('namespace');
  const wrong = namespaces.find((name) => !hasForm(name, dnsLabel));
  if (wrong !== undefined) throw new UsageError(`--namespace takes the name of a namespace, not "${wrong}"`);
  const seconds = args.seconds('timeout') ?? DEFAULT_SECONDS;
  const host = require('../../host/cluster') as typeof import('../../host/cluster');
  // Where nobody watches, a plugin's words appear only in the error, if it fails.
  const onPluginMessage = (text: string) =>
    process.stderr.isTTY && process.stderr.write(text.replace(/[^\n]+/g, printable));
  try {
    const kubeconfig = host.Kubeconfig.load(args.value('kubeconfig'));
    const context = kubeconfig.context(args.value('context'));
    const timeoutMs = Math.round(seconds * 1000);
    return await use(host, { kubeconfig, context, namespaces, timeoutMs, onProgress: showStep, onPluginMessage });
  } catch (error) {
    throw error instanceof host.ClusterError ? new UsageError(error.message) : error;
  } finally {
    showStep('');
  }
}
