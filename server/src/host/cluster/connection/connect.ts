import type { Cluster, FailedHandshake, ServerCertificates } from '../../../kubernetes/cluster/snapshot';
import { quote } from '../../../text/wording';
import { ApiClient, type Limits } from './api-client';
import { discoverApi } from './api-discovery';
import { Login } from './credentials';
import { ApiRefusal, ClusterError } from '../errors';
import type { LoginOptions } from './exec-plugin';
import { checkHandshake } from './handshake';
import { addressOf, loginAdvice, type KubeContext } from './kubeconfig';
import { Transport } from './transport';

const DEFAULT_TIMEOUT_MS = 30_000;

export interface ConnectOptions extends LoginOptions {
  readonly context: KubeContext;
  /** Nothing is read in any other. All, if empty. */
  readonly namespaces: readonly string[];
  readonly timeoutMs?: number | undefined;
  readonly onProgress?: ((step: string) => void) | undefined;
}

export interface Connection {
  readonly client: ApiClient;
  readonly cluster: Cluster;
  readonly server: ServerCertificates | undefined;
}

/** Verifies the server, logs in and runs `use`. Whatever is still under way afterwards is dropped. */
export async function withConnection<Result>(
  options: ConnectOptions,
  use: (connection: Connection) => Promise<Result>,
  onFailedHandshake: (failure: FailedHandshake) => Result,
): Promise<Result> {
  const { context, signal, timeoutMs = DEFAULT_TIMEOUT_MS, onProgress } = options;
  const finished = new AbortController();
  const limits: Limits = { timeoutMs, signal: signal ? AbortSignal.any([signal, finished.signal]) : finished.signal };
  onProgress?.(`Connecting to ${addressOf(context.server)}`);
  const transport = new Transport(context, timeoutMs);
  try {
    const server = await checkHandshake(context, transport, limits);
    if (server && 'message' in server) return onFailedHandshake(server);
    const client = new ApiClient(context, transport, new Login(context, { ...options, signal: limits.signal }), limits);
    return await use({ client, cluster: await describeCluster(client, options), server });
  } finally {
    finished.abort();
    transport.close();
  }
}

async function describeCluster(client: ApiClient, { context, namespaces }: ConnectOptions): Promise<Cluster> {
  try {
    const [api, version] = await Promise.all([discoverApi(client), versionOf(client)]);
    const isNamespaceChosen = namespaces.length === 1;
    const defaultNamespace = isNamespaceChosen ? namespaces[0]! : (context.namespace ?? 'default');
    return { name: context.name, kubeconfig: context.chosenFile, version, api, isNamespaceChosen, defaultNamespace };
  } catch (error) {
    if (!(error instanceof ApiRefusal)) throw error;
    const server = addressOf(context.server);
    if (error.status === 403) {
      throw new ClusterError(
        `${server} does not let context ${quote(context.name)} see which kinds it serves, so log in first: ${loginAdvice(context) ?? error.message}`,
      );
    }
    throw new ClusterError(`${server} did not answer as a Kubernetes API server does: ${error.message}`);
  }
}

async function versionOf(client: ApiClient): Promise<string | undefined> {
  try {
    return /\d+\.\d+\.\d+/.exec((await client.get<{ gitVersion?: string }>('/version')).gitVersion ?? '')?.[0];
  } catch (error) {
    if (error instanceof ApiRefusal) return undefined;
    throw error;
  }
}
