// The options that choose a cluster, shared by `check --cluster` and `schemas pull`.
import type { ConnectOptions } from '../host/cluster/connection';
import type { Kubeconfig } from '../host/cluster/kubeconfig';
import { dnsLabel, hasForm } from '../kubernetes/names';
import { printable } from '../text/wording';
import { UsageError, type Arguments, type Flag } from './command';
import { showStep } from './progress';

export const CONNECTION_FLAGS: Record<string, Flag> = {
  kubeconfig: { value: 'FILE', help: 'Use this kubeconfig, not KUBECONFIG or ~/.kube/config' },
  context: { value: 'NAME', help: 'Use this context, not the current one' },
  timeout: { value: 'SECONDS', help: 'Wait this long for each answer (30)' },
};

/** Loads the cluster code, runs `use` with the connection that the flags describe, and words its failures. */
export async function withClusterOf<Result>(
  args: Arguments,
  use: (host: typeof import('../host/cluster'), options: ConnectOptions & { kubeconfig: Kubeconfig }) => Promise<Result>,
): Promise<Result> {
  const namespaces = [...new Set(args.all('namespace').flatMap((list) => list.split(',')))];
  const wrong = namespaces.find((name) => !hasForm(name, dnsLabel));
  if (wrong !== undefined) throw new UsageError(`--namespace takes the name of a namespace, not "${wrong}"`);
  const seconds = Number(args.value('timeout') ?? 30);
  if (!(seconds >= 0.001 && seconds <= 86_400)) throw new UsageError(`--timeout takes a number of seconds, not "${args.value('timeout')}"`);
  if (args.value('kubeconfig') === '') throw new UsageError('--kubeconfig needs a value: FILE');
  const host = require('../host/cluster') as typeof import('../host/cluster');
  // Where nobody watches, a plugin's words appear only in the error, if it fails.
  const onPluginMessage = (text: string) => process.stderr.isTTY && process.stderr.write(text.replace(/[^\n]+/g, printable));
  try {
    const kubeconfig = host.Kubeconfig.load(args.value('kubeconfig'));
    const context = kubeconfig.context(args.value('context'));
    return await use(host, { kubeconfig, context, namespaces, timeoutMs: Math.round(seconds * 1000), onProgress: showStep, onPluginMessage });
  } catch (error) {
    throw error instanceof host.ClusterError ? new UsageError(error.message) : error;
  } finally {
    showStep('');
  }
}
