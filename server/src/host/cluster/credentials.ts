// From a context to the options of a request, through the Kubernetes client library.
import { spawn, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import { kubeconfigLibrary } from '../../libraries';
import { redactKeyMaterial } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { messageOf, quote } from '../../text/wording';
import { ClusterError, firstLine } from './errors';
import { addressOf, pathAt, skipsVerification, type KubeContext } from './kubeconfig';
import { proxyFor } from './proxy';

/** Long enough for a login in the browser. */
const PLUGIN_TIMEOUT_MS = 180_000;

export interface LoginOptions {
  readonly signal?: AbortSignal | undefined;
  /** Told what a credential plugin says to the user, such as where to log in. */
  readonly onPluginMessage?: ((text: string) => void) | undefined;
}

/** Reaches the server, and holds nothing that identifies the user. */
export function anonymousOptions(context: KubeContext, timeout: number): Promise<RequestOptions> {
  return throughLibrary(context, { rejectUnauthorized: false, timeout });
}

/** May run the context's credential plugin. Call it only once the server is verified. */
export async function authenticatedOptions(
  context: KubeContext,
  timeout: number,
  login: LoginOptions,
): Promise<RequestOptions> {
  const { user, server } = context;
  // Only `timeout` ends a connection to a proxy that never answers.
  const options: RequestOptions = { rejectUnauthorized: !skipsVerification(context), timeout };
  // As with kubectl, credentials never travel unencrypted.
  if (!user || server.protocol === 'http:') return throughLibrary(context, options);
  options.cert = contentOf(user, 'client-certificate');
  options.key = contentOf(user, 'client-key');
  const headers: OutgoingHttpHeaders = impersonation(user);
  const token = tokenOf(user);
  if (token !== undefined) headers.Authorization = `Bearer ${token}`;
  else if (user.get('username')) options.auth = `${user.get('username')?.text}:${user.get('password')?.text ?? ''}`;
  options.headers = headers;
  if (user.get('exec') && token === undefined && !options.cert) await runPlugin(context, options, login);
  if (/[^\x20-\x7e]/.test(String(headers.Authorization))) {
    throw new ClusterError(`the token of context ${quote(context.name)} holds characters that no header can carry`);
  }
  checkClientCertificate(context, options);
  return throughLibrary(context, options);
}

/** The value of `NAME-data`, else the content of the file `NAME`. */
export function contentOf(entry: Node, name: string): Buffer | undefined {
  const data = entry.get(`${name}-data`)?.text;
  return data ? Buffer.from(data, 'base64') : fileAt(entry.get(name));
}

/** The plugin's program and arguments. A command with a slash in it is relative to the kubeconfig. */
export function pluginCommand(user: Node | undefined): string[] | undefined {
  const command = user?.at('exec', 'command');
  return (
    command && [
      /[/\\]/.test(command.text) ? pathAt(command)! : command.text,
      ...user!.select('exec.args[]').map(({ text }) => text),
    ]
  );
}

export function pluginEnvironment(user: Node | undefined): { name: string; value: string }[] {
  return (user?.select('exec.env[]') ?? []).map((item) => ({
    name: item.get('name')?.text ?? '',
    value: item.get('value')?.text ?? '',
  }));
}

async function throughLibrary(context: KubeContext, options: RequestOptions): Promise<RequestOptions> {
  const { cluster, server } = context;
  const config = new (kubeconfigLibrary().KubeConfig)();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: addressOf(server),
      caData: contentOf(cluster, 'certificate-authority')?.toString('base64'),
      skipTLSVerify: skipsVerification(context),
      tlsServerName: cluster.get('tls-server-name')?.text,
      proxyUrl: proxyFor(context),
    },
    { name: 'user' },
  );
  await config.applyToHTTPSOptions(options);
  Object.assign(options.agent!, { keepAlive: true });
  // Go takes any certificate of the bundle for an anchor; OpenSSL must be told to.
  return Object.assign(options, { allowPartialTrustChain: true });
}

function tokenOf(user: Node): string | undefined {
  // A provider's refresh token is left alone: using it may void the one that the kubeconfig holds.
  const provided = user.at('auth-provider', 'config', 'id-token') ?? user.at('auth-provider', 'config', 'access-token');
  const token = fileAt(user.get('tokenFile'))?.toString() ?? (user.get('token') ?? provided)?.text;
  return token?.trim() || undefined;
}

function impersonation(user: Node): OutgoingHttpHeaders {
  const texts = (nodes: readonly Node[]) => nodes.map(({ text }) => text).filter(Boolean);
  const headers: [string, string[]][] = [
    ['Impersonate-User', texts(user.select('as'))],
    ['Impersonate-Uid', texts(user.select('as-uid'))],
    ['Impersonate-Group', texts(user.select('as-groups[]'))],
    ...user
      .select('as-user-extra.*')
      .map((extra): [string, string[]] => [`Impersonate-Extra-${encodeURIComponent(extra.name!)}`, texts(extra.items)]),
  ];
  return Object.fromEntries(headers.filter(([, values]) => values.length > 0));
}

async function runPlugin(
  context: KubeContext,
  options: RequestOptions,
  { signal, onPluginMessage }: LoginOptions,
): Promise<void> {
  const [command, ...args] = pluginCommand(context.user) ?? [];
  if (!command) throw new ClusterError(`the credential plugin of context ${quote(context.name)} has no command`);
  const env = [
    ...pluginEnvironment(context.user),
    { name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify(execInfo(context)) },
  ];
  const deadline = AbortSignal.timeout(PLUGIN_TIMEOUT_MS);
  const stop = AbortSignal.any([deadline, ...(signal ? [signal] : [])]);
  // The library's own way to start the plugin could not be cancelled, and would leave it waiting for input.
  const execFn = (file: string, given: string[], spawnOptions: SpawnOptions) => {
    const child = spawn(file, given, {
      ...spawnOptions,
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: stop,
      windowsHide: true,
    });
    child.stderr.on('data', (text) => onPluginMessage?.(redactKeyMaterial(String(text))));
    stop.addEventListener('abort', () => [child.stdout, child.stderr].forEach((stream) => stream.destroy()));
    return child;
  };
  const plugin = new (kubeconfigLibrary().ExecAuth)();
  Object.assign(plugin, { execFn });
  try {
    await plugin.applyAuthentication({ name: 'user', exec: { command, args, env } }, options);
  } catch (error) {
    signal?.throwIfAborted();
    throw new ClusterError(
      `the credential plugin ${quote(command)} ${deadline.aborted ? 'did not finish in time' : pluginFailure(error, context.user)}`,
    );
  }
}

function pluginFailure(error: unknown, user: Node | undefined): string {
  const hint = user?.at('exec', 'installHint')?.text.trim().replace(/\s+/g, ' ');
  if ((error as NodeJS.ErrnoException).code === 'ENOENT')
    return `is not installed${hint ? `: ${firstLine(hint)}` : ''}`;
  // These errors would quote the plugin's output.
  if (error instanceof SyntaxError || error instanceof TypeError) return 'printed no ExecCredential';
  const lastWords = redactKeyMaterial(messageOf(error)).trim().split('\n').at(-1);
  return lastWords ? `failed: ${firstLine(lastWords)}` : 'failed';
}

function execInfo(context: KubeContext): object {
  const { user, cluster, server } = context;
  const clusterInfo = {
    server: addressOf(server),
    'tls-server-name': cluster.get('tls-server-name')?.text,
    'insecure-skip-tls-verify': cluster.get('insecure-skip-tls-verify')?.boolean,
    'certificate-authority-data': contentOf(cluster, 'certificate-authority')?.toString('base64'),
    'proxy-url': cluster.get('proxy-url')?.text,
    config: cluster
      .select('extensions[]')
      .find((item) => item.get('name')?.text === 'client.authentication.k8s.io/exec')
      ?.get('extension'),
  };
  const spec = {
    interactive: false,
    cluster: user?.at('exec', 'provideClusterInfo')?.boolean ? clusterInfo : undefined,
  };
  return { apiVersion: user?.at('exec', 'apiVersion')?.text, kind: 'ExecCredential', spec };
}

function checkClientCertificate({ name }: KubeContext, { cert, key }: RequestOptions): void {
  if (!cert) return;
  if (!key) throw new ClusterError(`context ${quote(name)} has a client certificate but no client key`);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason = 'unreadable' } = error as { reason?: string };
    throw new ClusterError(`the client certificate and key of context ${quote(name)} do not load as a pair: ${reason}`);
  }
}

function fileAt(value: Node | undefined): Buffer | undefined {
  const path = pathAt(value);
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ClusterError(
      `cannot read the kubeconfig's ${value?.name} ${path}: ${code === 'ENOENT' ? 'there is no such file' : code}`,
    );
  }
}
