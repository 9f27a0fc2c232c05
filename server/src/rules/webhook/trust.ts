// Why some trusted certificates do not verify what answers a call, be they its caBundle or what an injector will put there.
import { signerOf, type Signer } from '../../kubernetes/tls/issuers';
import { haveSameKey, type Certificate } from '../../pki/certificate';
import { describeFailure, isFailure, type Failure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import type { ResourceContext } from '../rule';
import { faultOfAll, type Call, type Faulty } from './calls';

interface UntrustedSigner {
  readonly signer: Signer;
  /** Says why, without a full stop. */
  readonly clause: string;
}

/** The fault in the path of the first served certificate, if all that may answer have one. */
export function servedFailure(
  { notChecked }: ResourceContext,
  call: Call,
  anchors: readonly Certificate[],
): Faulty<Failure> | undefined {
  return faultOfAll(call, ({ chain }) => {
    const verdict = verify(chain, anchors);
    if (verdict.kind === 'not-checked')
      notChecked(`A caBundle was not compared with its server's certificate: ${verdict.reason}.`);
    // No bundle mends this, and webhook/serving-certificate reports it.
    const isFaultOfLeaf = verdict.kind === 'critical-extension' && verdict.certificate === chain[0];
    return isFailure(verdict) && !isFaultOfLeaf ? verdict : undefined;
  });
}

/** The CA that will sign the requested Certificate, if the anchors do not trust it. `bundle` is what to call them. */
export function untrustedSigner(
  { scope }: ResourceContext,
  call: Call,
  anchors: readonly Certificate[],
  bundle: string,
): UntrustedSigner | undefined {
  const [request, ...others] = call.requested;
  const signer = request && others.length === 0 && call.served.length === 0 ? signerOf(scope, request) : undefined;
  if (!request || !signer) return undefined;
  const [authority] = signer.chain;
  const namesakes = anchors.filter(({ subjectId }) => subjectId === authority.subjectId);
  const verdict = verify(signer.chain, anchors);
  // A CA that was renewed with its key signs the same certificates.
  if (!isFailure(verdict) || namesakes.some((each) => haveSameKey(each, authority))) return undefined;
  const cause =
    namesakes.length > 0
      ? `the one in ${bundle} has the right name but another key ("certificate signed by unknown authority")`
      : describeFailure(verdict, bundle);
  return {
    signer,
    clause: `${request.label} is issued by the CA ${authority.label} in ${signer.secret.label}, and ${cause}`,
  };
}
