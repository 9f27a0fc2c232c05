// Verifies the server before any credential is read or sent. Node would judge it only after the handshake, by which
// time a client certificate has gone out, and by OpenSSL's rules rather than kubectl's.
import type { X509Certificate } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import type { FailedHandshake, ServerCertificates } from '../../../kubernetes/cluster/snapshot';
import { isCertificate, parseCertificate, type Certificate } from '../../../pki/certificate';
import { Pem } from '../../../pki/value';
import { describeFailure, isFailure, type Failure } from '../../../pki/verdict';
import { verify } from '../../../pki/verify';
import type { Limits } from './api-client';
import { networkReason, NoAnswer } from '../errors';
import { addressOf, skipsVerification, type KubeContext } from './kubeconfig';
import type { Transport } from './transport';

const LONGEST_CHAIN = 10;

interface Served {
  readonly chain: readonly Certificate[];
  /** Why OpenSSL would not trust it. */
  readonly refusal: string | undefined;
}

export async function checkHandshake(
  context: KubeContext,
  transport: Transport,
  limits: Limits,
): Promise<FailedHandshake | ServerCertificates | undefined> {
  const { cluster, server } = context;
  if (server.protocol === 'http:') return undefined;
  const at = (cluster.get('server') ?? cluster).focus;
  if (skipsVerification(context)) {
    // Only the dates are wanted here, so a server that refuses an anonymous handshake is no obstacle.
    const served = await bareHandshake(context, transport, limits).catch(() => undefined);
    return served && { at, path: served.chain };
  }
  const { chain, refusal } = await bareHandshake(context, transport, limits);
  const authority = cluster.get('certificate-authority-data') ?? cluster.get('certificate-authority');
  const bundle = transport.hasOwnRoots ? new Pem(transport.roots).certificates : [];
  const failed = (cause: string) => ({
    at: (authority ?? cluster.get('server') ?? cluster).focus,
    message: `The handshake failed: ${cause}. No credential was sent to ${addressOf(server)}.`,
  });
  if (authority?.text && bundle.length === 0)
    return failed(`${authority.name} holds no certificate ("unable to load root certificates")`);

  const verdict = verify(chain, bundle, {
    now: Date.now(),
    host: transport.nameOf(server),
    usage: 'serverAuth',
  });
  const restsOnSystemRoots = bundle.length === 0 && verdict.kind === 'unknown-authority';
  if (isFailure(verdict) && !(restsOnSystemRoots && refusal === undefined)) {
    return failed(
      describeFailure(verdict, restsOnSystemRoots ? "the system's roots" : 'the kubeconfig') +
        advice(verdict, chain, restsOnSystemRoots),
    );
  }
  if (refusal !== undefined) return failed(`its certificate could not be verified (${refusal})`);
  // Of a CA that was renewed with its key, the copy that lasts longest counts.
  const lasting = verify(
    chain,
    bundle.toSorted((a, b) => b.notAfter - a.notAfter),
  );
  return { at, path: lasting.kind === 'trusted' ? lasting.path : chain };
}

function advice(failure: Failure, chain: readonly Certificate[], restsOnSystemRoots: boolean): string {
  if (restsOnSystemRoots) return '. The kubeconfig names no CA';
  if (failure.kind === 'wrong-name')
    return '. Use one of its names in server or tls-server-name, or add this one to the certificate';
  if (failure.kind !== 'other-key') return '';
  // A certificate is no older than its CA, so it stands in for a CA that the server does not send.
  const servedAuthority = chain.find(({ subjectId }) => subjectId === failure.certificate.issuerId);
  const [ours, theirs] = [failure.signer.notBefore, (servedAuthority ?? failure.certificate).notBefore];
  const dates = `its CA dates from ${minuteOf(ours)}, the server's ${servedAuthority ? 'CA' : 'certificate'} from ${minuteOf(theirs)}`;
  const origin = '. The kubeconfig is from another install';
  if (ours === theirs) return `${origin}, and the dates do not tell which is older`;
  if (ours > theirs)
    return `${origin}, and the server is the older one (${dates}): its machines still run an earlier install`;
  return `${origin}, and is ${servedAuthority ? '' : 'probably '}the older one (${dates}): take the one that the running install wrote`;
}

function minuteOf(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** A handshake and nothing more: the request that opens it is never sent. */
async function bareHandshake(
  context: KubeContext,
  transport: Transport,
  { timeoutMs, signal }: Limits,
): Promise<Served> {
  const deadline = AbortSignal.timeout(timeoutMs);
  const stop = AbortSignal.any([signal, deadline]);
  const outgoing = transport.request(context.server, { rejectUnauthorized: false });
  try {
    const socket = await new Promise<TLSSocket>((resolve, reject) => {
      outgoing
        .on('error', reject)
        .on('socket', (opened) => opened.once('secureConnect', () => resolve(opened as TLSSocket)));
      stop.addEventListener('abort', () => reject(stop.reason));
      stop.throwIfAborted();
    });
    const sent: X509Certificate[] = [];
    for (let next = socket.getPeerX509Certificate(); next && sent.length < LONGEST_CHAIN; next = next.issuerCertificate)
      sent.push(next);
    const chain = sent.map(({ raw }) => parseCertificate(raw)).filter(isCertificate);
    return { chain, refusal: socket.authorized ? undefined : String(socket.authorizationError) };
  } catch (error) {
    signal.throwIfAborted();
    throw new NoAnswer(
      addressOf(context.server),
      deadline.aborted ? `no answer within ${timeoutMs / 1000} s` : networkReason(error),
    );
  } finally {
    outgoing.destroy();
  }
}
