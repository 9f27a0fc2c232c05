// Runs a kubeconfig's credential plugin.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { literalDialect } from '../../../text/dialects';
import { redactText } from '../../../text/redactor';
import type { Node } from '../../../text/tree';
import { messageOf, quote } from '../../../text/wording';
import { parseYaml } from '../../../text/yaml/parse';
import { ClusterError, firstLine } from '../errors';
import { addressOf, contentOf, pathAt, type KubeContext } from './kubeconfig';

/** Long enough for a login in the browser. */
const PLUGIN_TIMEOUT_MS = 180_000;
const LAST_WORDS_MS = 200;

export interface LoginOptions {
  readonly signal?: AbortSignal | undefined;
  /** Told what a credential plugin says to the user, such as where to log in. */
  readonly onPluginMessage?: ((text: string) => void) | undefined;
}

export interface Credential {
  readonly token: string | undefined;
  readonly cert: string | Buffer | undefined;
  readonly key: string | Buffer | undefined;
  /** NaN if it does not say. */
  readonly expiresAt: number;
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

export function pluginEnvironment(user: Node | undefined): [name: string, value: string][] {
  return (user?.select('exec.env[]') ?? []).map((item) => [
    item.get('name')?.text ?? '',
    item.get('value')?.text ?? '',
  ]);
}

export async function runPlugin(context: KubeContext, { signal, onPluginMessage }: LoginOptions): Promise<Credential> {
  const [command, ...args] = pluginCommand(context.user) ?? [];
  if (!command) throw new ClusterError(`the credential plugin of context ${quote(context.name)} has no command`);
  const failure = (what: string) => new ClusterError(`the credential plugin ${quote(command)} ${what}`);
  const env = {
    ...process.env,
    ...Object.fromEntries(pluginEnvironment(context.user)),
    KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(context)),
  };
  const deadline = AbortSignal.timeout(PLUGIN_TIMEOUT_MS);
  const stop = AbortSignal.any([deadline, ...(signal ? [signal] : [])]);
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'], signal: stop, windowsHide: true });
  stop.addEventListener('abort', () => child.stdout.destroy());
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    said += text;
    onPluginMessage?.(redactText(text));
  });
  // A browser or agent that the plugin starts may keep its standard error open for hours.
  (child.stderr as Socket).unref();
  const hasSaidAll = once(child.stderr, 'close');
  const [output, [code]] = await Promise.all([readAll(child.stdout), once(child, 'exit')]).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw failure(deadline.aborted ? 'did not finish in time' : whyNotStarted(error, context.user));
  });
  if (code !== 0) {
    await Promise.race([hasSaidAll, sleep(LAST_WORDS_MS)]);
    const lastWords = redactText(said).trim().split('\n').at(-1);
    throw failure(lastWords ? `failed: ${firstLine(lastWords)}` : 'failed');
  }
  const status = parseYaml(command, output, literalDialect)
    .find(({ root }) => root)
    ?.root?.get('status');
  const [token, cert, key, expiry = ''] = [
    'token',
    'clientCertificateData',
    'clientKeyData',
    'expirationTimestamp',
  ].map((name) => status?.get(name)?.text || undefined);
  if (!token && !cert) throw failure('printed no ExecCredential');
  return { token, cert, key, expiresAt: Date.parse(expiry) };
}

function whyNotStarted(error: unknown, user: Node | undefined): string {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return `failed: ${firstLine(messageOf(error))}`;
  const hint = user?.at('exec', 'installHint')?.text.trim().replace(/\s+/g, ' ');
  return `is not installed${hint ? `: ${firstLine(hint)}` : ''}`;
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
