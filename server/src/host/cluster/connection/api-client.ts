// Requests to an API server. It can read, and it can dry-run; it has no way to write.
import { setMaxListeners } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { createGunzip } from 'node:zlib';
import { quote } from '../../../text/wording';
import { parseJson } from '../../../util/json';
import { VERSION } from '../../program/version';
import type { Identity, Login } from './credentials';
import { ApiRefusal, ClusterError, firstLine, networkReason, NoAnswer } from '../errors';
import { addressOf, loginAdvice, skipsVerification, type KubeContext } from './kubeconfig';
import type { Transport } from './transport';

const REQUESTS_AT_ONCE = 6;
/** kubectl's limits. */
const MAX_ATTEMPTS = 11;
const MAX_REDIRECTS = 10;
const MAX_RESTARTS = 3;
const FIRST_PAUSE_MS = 250;
const LONGEST_BACKOFF_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;
const LARGEST_ANSWER = 256 * 2 ** 20;

export interface Limits {
  /** For each request. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

interface Outgoing {
  readonly method: 'GET' | 'PATCH' | 'POST';
  readonly path: string;
  readonly headers: OutgoingHttpHeaders;
  readonly body?: string;
}

export interface DryRun {
  readonly method: 'PATCH' | 'POST';
  readonly path: string;
  readonly contentType: string;
  readonly query: Readonly<Record<string, string>>;
  readonly body: string;
}

export class ApiClient {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly context: KubeContext,
    private readonly transport: Transport,
    private readonly login: Login,
    private readonly limits: Limits,
  ) {}

  async get<Body>(path: string, accept = 'application/json'): Promise<Body> {
    const answer = await this.send({ method: 'GET', path, headers: { accept } });
    const body = jsonOf(answer);
    if (answer.status !== 200) throw new ApiRefusal(answer.status, statusMessage(answer));
    if (!body) throw new ApiRefusal(answer.status, 'the answer is not JSON');
    return body as Body;
  }

  /** Undefined if there is no such object. */
  async find<Body>(path: string): Promise<Body | undefined> {
    try {
      return await this.get<Body>(path);
    } catch (error) {
      if (error instanceof ApiRefusal && error.status === 404) return undefined;
      throw error;
    }
  }

  /** Every item of a list. `keep` shrinks each as its page arrives, so that only one page is ever held whole. */
  async list<Item, Kept>(path: string, query: Record<string, string>, keep: (item: Item) => Kept): Promise<Kept[]> {
    for (let restarts = 0; ; restarts++) {
      try {
        return await this.listOnce(path, query, keep);
      } catch (error) {
        if (!(error instanceof ApiRefusal) || error.status !== 410 || restarts === MAX_RESTARTS) throw error;
      }
    }
  }

  /** A write that stores nothing. */
  dryRun({ method, path, contentType, query, body }: DryRun): Promise<Answer> {
    const search = new URLSearchParams({ ...query, dryRun: 'All', fieldValidation: 'Strict' }).toString();
    const headers = { accept: 'application/json', 'content-type': contentType };
    return this.send({ method, path: `${path}?${search}`, headers, body });
  }

  private async listOnce<Item, Kept>(
    path: string,
    query: Record<string, string>,
    keep: (item: Item) => Kept,
  ): Promise<Kept[]> {
    const kept: Kept[] = [];
    const tokens = new Set<string>();
    for (let token = ''; !tokens.has(token);) {
      tokens.add(token);
      const search = new URLSearchParams(token ? { ...query, continue: token } : query).toString();
      const { items, metadata } = await this.get<{ items?: Item[] | null; metadata?: { continue?: string } }>(
        `${path}?${search}`,
      );
      if (items !== null && !Array.isArray(items)) throw new ApiRefusal(200, 'the answer is not a list');
      for (const item of items ?? []) kept.push(keep(item));
      if (!metadata?.continue) return kept;
      token = metadata.continue;
    }
    throw new ApiRefusal(200, 'the list has no end');
  }

  private async send(outgoing: Outgoing): Promise<Answer> {
    if (this.running < REQUESTS_AT_ONCE) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      const identity = await this.login.identity();
      let answer = await this.sendWithRetries(outgoing, identity);
      if (answer.status === 401) {
        const renewed = await this.login.identity(identity);
        if (!isDeepStrictEqual(renewed, identity)) answer = await this.sendWithRetries(outgoing, renewed);
      }
      if (answer.status !== 401) return answer;
      const { server, name } = this.context;
      throw new ClusterError(
        `${addressOf(server)} refused the login of context ${quote(name)} (401 Unauthorized): ${loginAdvice(this.context) ?? 'it may have expired, so log in again'}`,
      );
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  private async sendWithRetries(outgoing: Outgoing, identity: Identity): Promise<Answer> {
    const { signal, timeoutMs } = this.limits;
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      const deadline = AbortSignal.timeout(timeoutMs);
      let pause: number | undefined;
      try {
        const answer = await this.sendWithRedirects(outgoing, identity, AbortSignal.any([signal, deadline]));
        pause = pauseAfter(answer, attempt);
        if (pause === undefined || pause > LONGEST_PAUSE_MS || attempt === MAX_ATTEMPTS) return answer;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ApiRefusal) throw error;
        // A server may close a kept connection just as it is used again.
        const isWorthRetrying =
          (error as NodeJS.ErrnoException).code === 'ECONNRESET' && attempt < 3 && !deadline.aborted;
        const reason = deadline.aborted ? `no answer within ${timeoutMs / 1000} s` : networkReason(error);
        if (!isWorthRetrying) throw new NoAnswer(addressOf(this.context.server), reason);
      }
      await sleep(pause ?? FIRST_PAUSE_MS, undefined, { signal });
    }
  }

  private async sendWithRedirects(outgoing: Outgoing, identity: Identity, signal: AbortSignal): Promise<Answer> {
    setMaxListeners(0, signal);
    let { server } = this.context;
    // Kept apart from the address, so that no name from a file is ever normalised into another path.
    let path = server.pathname.replace(/\/$/, '') + outgoing.path;
    for (let redirects = 0; ; redirects++) {
      const answer = await this.sendOnce(server, { ...outgoing, path }, identity, signal);
      const { location } = answer.headers;
      const keepsRequest = (outgoing.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308]).includes(answer.status);
      if (!keepsRequest || !location || !URL.canParse(location, server.href)) return answer;
      server = new URL(location, server.origin + path);
      path = server.pathname + server.search;
      const objection = redirects === MAX_REDIRECTS ? 'without end' : this.objectionTo(server, outgoing);
      if (objection) throw new ApiRefusal(answer.status, `it redirects to ${server.origin} ${objection}`);
    }
  }

  /** Why a redirect must not be followed. */
  private objectionTo(target: URL, { method }: Outgoing): string | undefined {
    if (method !== 'GET' && target.searchParams.get('dryRun') !== 'All') return 'without dryRun, which would write';
    if (target.origin === this.context.server.origin) return undefined;
    const canBeVerified =
      target.protocol === 'https:' && this.transport.hasOwnRoots && !skipsVerification(this.context);
    return canBeVerified ? undefined : 'with no CA in the kubeconfig to verify it, so no credential was sent there';
  }

  private async sendOnce(server: URL, outgoing: Outgoing, identity: Identity, signal: AbortSignal): Promise<Answer> {
    const { method, path, body } = outgoing;
    const compression = this.context.cluster.get('disable-compression')?.boolean ? {} : { 'accept-encoding': 'gzip' };
    const headers = { ...identity.headers, ...outgoing.headers, ...compression, 'user-agent': `kubeproof/${VERSION}` };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      this.transport
        .request(server, { ...identity, method, path, headers, signal })
        .on('response', resolve)
        .on('error', reject)
        .end(body);
      // A request that still waits for its proxy does not notice the signal.
      signal.addEventListener('abort', () => reject(signal.reason));
    });
    const stream =
      response.headers['content-encoding'] === 'gzip'
        ? pipeline(response, createGunzip({ chunkSize: 2 ** 18 }), () => {})
        : response;
    return { status: response.statusCode ?? 0, headers: response.headers, text: await readAll(stream) };
  }
}

export function jsonOf({ text }: Answer): object | undefined {
  const body = parseJson(text);
  return typeof body === 'object' && body !== null ? body : undefined;
}

function statusMessage(answer: Answer): string {
  const { message } = (jsonOf(answer) ?? {}) as { message?: unknown };
  return typeof message === 'string' && message
    ? firstLine(message)
    : `the server answered with status ${answer.status}`;
}

function pauseAfter({ status, headers }: Answer, attempt: number): number | undefined {
  const asked = headers['retry-after'];
  if (status !== 429 && (status < 500 || asked === undefined)) return undefined;
  const pause = /^\d+$/.test(asked ?? '') ? Number(asked) * 1000 : Date.parse(asked ?? '') - Date.now();
  return Number.isNaN(pause) ? Math.min(FIRST_PAUSE_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) : Math.max(0, pause);
}

async function readAll(stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_ANSWER) throw new ApiRefusal(200, `the answer is larger than ${LARGEST_ANSWER / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
