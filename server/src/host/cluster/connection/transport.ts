// The way to a server: its proxy, and whom TLS trusts. Nothing here identifies the user.
import { setMaxListeners } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { Agent as PlainAgent, request as plainRequest, type Agent, type ClientRequest } from 'node:http';
import { Agent as SecureAgent, request as secureRequest, type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';
import { proxyLibrary } from '../../../libraries';
import { unlessItFails } from '../../attempt';
import { contentOf, skipsVerification, type KubeContext } from './kubeconfig';
import { hostOf, proxyFor } from './proxy';

/** Where Linux distributions and the BSDs keep their roots. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

export class Transport {
  /** PEM: the kubeconfig's CAs, else the system's roots. */
  readonly roots: string;
  readonly hasOwnRoots: boolean;
  private readonly agents = new Map<string, Agent>();
  private readonly closed = new AbortController();

  constructor(
    private readonly context: KubeContext,
    private readonly timeoutMs: number,
  ) {
    const own = contentOf(context.cluster, 'certificate-authority')?.toString('latin1');
    this.hasOwnRoots = Boolean(own);
    this.roots = own || (skipsVerification(context) ? '' : systemRoots());
  }

  /** The name that a server's certificate must have. */
  nameOf(server: URL): string {
    return this.context.cluster.get('tls-server-name')?.text || hostOf(server);
  }

  request(server: URL, options: RequestOptions): ClientRequest {
    const name = this.nameOf(server);
    const secure: RequestOptions & tls.SecureContextOptions = {
      ...this.trust(this.roots),
      // An address is no server name, so it is verified but not sent.
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
    };
    const agent = this.agents.get(server.origin) ?? this.agentFor(server);
    this.agents.set(server.origin, agent);
    const request = (server.protocol === 'https:' ? secureRequest : plainRequest)(server.origin, {
      ...secure,
      ...options,
      agent,
    });
    // The library would pass a proxy's refusal off as the server's answer.
    return request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) request.destroy(new Error(`its proxy answered with status ${statusCode}`));
    });
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
    this.closed.abort();
  }

  private agentFor(server: URL): Agent {
    const proxy = proxyFor({ cluster: this.context.cluster, server });
    const keepAlive = true;
    if (!proxy) return new (server.protocol === 'https:' ? SecureAgent : PlainAgent)({ keepAlive });
    const { HttpsProxyAgent, SocksProxyAgent } = proxyLibrary();
    if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy, { keepAlive, timeout: this.timeoutMs });
    // kubectl verifies an https proxy against the kubeconfig's CAs.
    const roots = proxy.startsWith('https:') && this.hasOwnRoots ? `${this.roots}\n${systemRoots()}` : this.roots;
    const agent = new HttpsProxyAgent(proxy, { keepAlive });
    setMaxListeners(0, this.closed.signal);
    Object.assign(agent.connectOpts, this.trust(roots), { signal: this.closed.signal });
    return agent;
  }

  private trust(ca: string) {
    // Go takes any certificate of the bundle for an anchor; OpenSSL must be told to.
    return { ca, allowPartialTrustChain: true, rejectUnauthorized: !skipsVerification(this.context) };
  }
}

/** The roots that Go finds. Node's own serve where the system has none, or keeps them where Node cannot read them. */
function systemRoots(): string {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS = '' } = process.env;
  const bundle = (SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES).map(textOf).find(Boolean) ?? '';
  const files = (SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : SYSTEM_FOLDERS).flatMap(filesIn);
  const keychain = (tls as { getCACertificates?: (type: string) => string[] }).getCACertificates?.('system') ?? [];
  const onDisk = [bundle, ...files.map(textOf)].filter(Boolean);
  const texts = [...(onDisk.length > 0 ? onDisk : tls.rootCertificates), ...keychain, textOf(NODE_EXTRA_CA_CERTS)];
  return [...new Set(texts.join('\n').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g))].join('\n');
}

const filesIn = (folder: string) => (unlessItFails(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
const textOf = (path: string) => unlessItFails(() => readFileSync(path, 'latin1')) ?? '';
