// Plain GET requests, for what is neither a chart nor in git.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { proxyLibrary } from '../../libraries';
import { proxyFor } from '../cluster/connection/proxy';
import { checkedHost } from './addresses';
import { LARGEST, tooLarge, type Job } from './job';

const MAX_REDIRECTS = 10;

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export async function get(job: Job, url: URL, headers: Record<string, string> = {}, redirects = 0): Promise<Reply> {
  job.announce(checkedHost(url.href, 'http'));
  const client = (
    url.protocol === 'https:' ? require('node:https') : require('node:http')
  ) as typeof import('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    client.get(url, { headers, agent: agentFor(url), signal: job.signal }, resolve).on('error', reject),
  );
  const { statusCode: status = 0, headers: received } = response;
  if (status >= 300 && status < 400 && received.location !== undefined) {
    response.destroy();
    const next = new URL(received.location, url);
    if (redirects === MAX_REDIRECTS) throw new Error('the server redirects without end');
    if (url.protocol === 'https:' && next.protocol !== 'https:') throw new Error('the server redirects away from TLS');
    const { authorization: _, ...harmless } = headers;
    return get(job, next, next.origin === url.origin ? headers : harmless, redirects + 1);
  }
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > LARGEST.file) break;
      chunks.push(chunk);
    }
  } catch {
    throw new Error('the reply broke off');
  }
  if (bytes > LARGEST.file) throw tooLarge('the reply', LARGEST.file);
  return { status, headers: received, body: Buffer.concat(chunks) };
}

export function succeeded(reply: Reply): Reply {
  if (reply.status !== 200) throw new Error(`the server answers with status ${reply.status}`);
  return reply;
}

/** Without a proxy, one that keeps no connection open. */
function agentFor(server: URL) {
  const proxy = proxyFor({ server });
  if (!proxy) return false;
  const { HttpsProxyAgent, SocksProxyAgent } = proxyLibrary();
  return proxy.startsWith('socks') ? new SocksProxyAgent(proxy) : new HttpsProxyAgent(proxy);
}
