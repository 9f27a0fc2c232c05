// Verifies the server before any credential is read or sent. Node would judge it only after the handshake, by which
// time a client certificate has gone out, and by OpenSSL's rules rather than kubectl's.
import type { X509Certificate } from 'node:crypto';
import type { Agent } from 'node:http';
import { request } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { FailedHandshake } from '../../kubernetes/cluster/snapshot';
import { isCertificate, parseCertificate, type Certificate } from '../../pki/certificate';
import { Pem } from '../../pki/value';
import { describeFailure, isFailure, type Failure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import type { Limits } from './api-client';
import { anonymousOptions, contentOf } from './credentials';
import { networkReason, NoAnswer } from './errors';
import { addressOf, skipsVerification, type KubeContext } from './kubeconfig';
import { hostOf } from './proxy';

const LONGEST_CHAIN = 10;

interface Served {
  readonly chain: readonly Certificate[];
  /** Why OpenSSL would not trust it. */
  readonly refusal: string | undefined;
}

export async function checkHandshake(context: KubeContext, limits: Limits): Promise<FailedHandshake | undefined> {
  if (skipsVerification(context)) return undefined;
  const { cluster, server } = context;
  const { chain, refusal } = await greet(context, limits);
  const authority = cluster.get('certificate-authority-data') ?? cluster.get('certificate-authority');
  const bundle = new Pem(contentOf(cluster, 'certificate-authority')?.toString('latin1') ?? '').certificates;
  const failed = (cause: string) => ({
    at: (authority ?? cluster.get('server') ?? cluster).focus,
    message: `The handshake with ${addressOf(server)} failed: ${cause}. No credential was sent.`,
  });
  if (authority?.text && bundle.length === 0)
    return failed(`${authority.name} holds no certificate ("unable to load root certificates")`);

  const verdict = verify(chain, bundle, {
    now: Date.now(),
    host: cluster.get('tls-server-name')?.text || hostOf(server),
    usage: 'serverAuth',
  });
  const restsOnSystemRoots = bundle.length === 0 && verdict.kind === 'unknown-authority';
  if (isFailure(verdict) && !(restsOnSystemRoots && refusal === undefined)) {
    return failed(
      describeFailure(verdict, restsOnSystemRoots ? "the system's roots" : 'the kubeconfig') +
        advice(verdict, chain, restsOnSystemRoots),
    );
  }
  return refusal === undefined ? undefined : failed(`its certificate could not be verified (${refusal})`);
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
async function greet(context: KubeContext, { timeoutMs, signal }: Limits): Promise<Served> {
  const options = await anonymousOptions(context, timeoutMs);
  const deadline = AbortSignal.timeout(timeoutMs);
  const stop = AbortSignal.any([signal, deadline]);
  const outgoing = request(context.server.origin, options);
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
    (options.agent as Agent).destroy();
  }
}
