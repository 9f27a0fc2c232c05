// Who a request says it is from.
import type { OutgoingHttpHeaders } from 'node:http';
import { createSecureContext } from 'node:tls';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import { ClusterError } from '../errors';
import { runPlugin, type Credential, type LoginOptions } from './exec-plugin';
import { contentOf, fileAt, type KubeContext } from './kubeconfig';

/** Options of a request. */
export interface Identity extends Pick<Credential, 'cert' | 'key'> {
  readonly headers: OutgoingHttpHeaders;
  readonly auth: string | undefined;
}

/** May run the context's credential plugin. Ask it only once the server is verified. */
export class Login {
  private latest: Promise<{ identity: Identity; expiresAt: number }> | undefined;

  constructor(
    private readonly context: KubeContext,
    private readonly options: LoginOptions,
  ) {}

  /** Logs in anew once the credential has expired, or if it is the one that the server `refused`. */
  async identity(refused?: Identity): Promise<Identity> {
    const known = this.latest;
    const last = await known;
    const isStale = !last || last.identity === refused || last.expiresAt <= Date.now();
    // Requests that find it stale together share one login.
    if (isStale && this.latest === known) this.latest = this.logIn();
    return (await this.latest!).identity;
  }

  private async logIn(): Promise<{ identity: Identity; expiresAt: number }> {
    const { context } = this;
    // As with kubectl, credentials never travel unencrypted.
    const user = context.server.protocol === 'https:' ? context.user : undefined;
    const written: Credential = {
      token: user && tokenOf(user),
      cert: user && contentOf(user, 'client-certificate'),
      key: user && contentOf(user, 'client-key'),
      expiresAt: NaN,
    };
    const needsPlugin = user?.get('exec') && !written.token && !written.cert;
    const { token, cert, key, expiresAt } = needsPlugin ? await runPlugin(context, this.options) : written;
    if (token && /[^\x20-\x7e]/.test(token))
      throw new ClusterError(`the token of context ${quote(context.name)} holds characters that no header can carry`);
    const username = token ? undefined : user?.get('username');
    const identity = {
      cert,
      key,
      headers: { ...(user && impersonation(user)), ...(token && { authorization: `Bearer ${token}` }) },
      auth: username && `${username.text}:${user?.get('password')?.text ?? ''}`,
    };
    checkClientCertificate(context, identity);
    return { identity, expiresAt };
  }
}

function tokenOf(user: Node): string | undefined {
  // A provider's refresh token is left alone: using it may void the one that the kubeconfig holds.
  const provided = user.at('auth-provider', 'config', 'id-token') ?? user.at('auth-provider', 'config', 'access-token');
  const written = (user.get('token') ?? provided)?.text.trim() || undefined;
  try {
    return fileAt(user.get('tokenFile'))?.toString().trim() || written;
  } catch (error) {
    if (written) return written;
    throw error;
  }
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

function checkClientCertificate({ name }: KubeContext, { cert, key }: Identity): void {
  if (!cert) return;
  if (!key) throw new ClusterError(`context ${quote(name)} has a client certificate but no client key`);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason = 'unreadable' } = error as { reason?: string };
    throw new ClusterError(`the client certificate and key of context ${quote(name)} do not load as a pair: ${reason}`);
  }
}
