// Comes to the verdict of Go's crypto/x509, which differs from OpenSSL's. test/real/go-x509.test.ts compares the two.
import { haveSameKey, isAmong, type Certificate } from './certificate';
import { validityOf } from './dates';
import { coversHost } from './hostnames';
import { keyTypeOf } from './keys';
import { PKI_LIMITS } from './limits';
import { forbiddenName } from './name-constraints';
import { checkSignature, insecureHashOf } from './signature';
import { isFailure, type Failure, type Usage, type Verdict } from './verdict';

const UNREAD = 'the X.509 library cannot read a certificate';

/** What is left out is not judged. */
export interface Demands {
  readonly now?: number | undefined;
  readonly host?: string | undefined;
  readonly usage?: Usage | undefined;
}

/** `chain` is what the peer sends, leaf first. Every certificate of `bundle` is an anchor. The first fault in Go's order wins. */
export function verify(
  chain: readonly Certificate[],
  bundle: readonly Certificate[],
  { now, host, usage }: Demands = {},
): Verdict {
  const [leaf, ...intermediates] = chain;
  if (!leaf) return { kind: 'not-checked', reason: 'there is no certificate to verify' };
  if (chain.length > PKI_LIMITS.chainLength)
    return { kind: 'not-checked', reason: `a chain has more than ${PKI_LIMITS.chainLength} certificates` };
  if (!leaf.isUnderstood) return { kind: 'not-checked', reason: UNREAD };
  const fault = ownFault(leaf, now);
  if (fault) return fault;
  if (host !== undefined && !coversHost(leaf, host)) return { kind: 'wrong-name', certificate: leaf, host };

  const search = new PathSearch(bundle, intermediates, now);
  const failure = search.follow([leaf], isAmong(bundle, leaf));
  const path = search.paths.find((found) => !usage || found.every((certificate) => allowsUsage(certificate, usage)));
  if (path?.some(({ hasPolicyConstraints }) => hasPolicyConstraints))
    return { kind: 'not-checked', reason: 'a chain has policy constraints' };
  if (path) return { kind: 'trusted', path };
  if (search.doubt !== undefined) return { kind: 'not-checked', reason: search.doubt };
  const unfit = usage && search.paths[0]?.find((certificate) => !allowsUsage(certificate, usage));
  return unfit
    ? { kind: 'wrong-usage', certificate: unfit, usage }
    : (failure ?? { kind: 'unknown-authority', certificate: leaf });
}

export function verifies(chain: readonly Certificate[], bundle: readonly Certificate[], demands?: Demands): boolean {
  return verify(chain, bundle, demands).kind === 'trusted';
}

/** Why Go refuses the chain, if it surely does. An empty bundle stands for one that is out of view. */
export function failureAgainst(
  chain: readonly Certificate[],
  bundle: readonly Certificate[],
  demands?: Demands,
): Failure | undefined {
  const verdict = bundle.length > 0 ? verify(chain, bundle, demands) : undefined;
  return verdict && isFailure(verdict) ? verdict : undefined;
}

export function allowsUsage({ details: { usages } }: Certificate, usage: Usage): boolean {
  return usages === undefined || usages.includes(usage) || usages.includes('any');
}

/** A version 1 certificate has no way to say that it is a CA, and passes for one. */
export function maySign({ isCa, version, details }: Certificate): boolean {
  return (isCa ?? version < 3) && details.maySignCertificates !== false;
}

/** Finds every path from a certificate to an anchor. */
class PathSearch {
  readonly paths: (readonly Certificate[])[] = [];
  /** Why a path may have been missed. */
  doubt: string | undefined;
  private signersTried = 0;

  constructor(
    private readonly anchors: readonly Certificate[],
    private readonly intermediates: readonly Certificate[],
    private readonly now: number | undefined,
  ) {}

  /** Records the path if it ends in an anchor, and else goes on from its end. */
  follow(path: readonly Certificate[], endsInAnchor: boolean): Failure | undefined {
    if (!endsInAnchor) return this.climb(path);
    this.paths.push(path);
    return undefined;
  }

  /** Gives the failure that Go would name if no path is found: that of the last true signer, else of the first false one. */
  private climb(path: readonly Certificate[]): Failure | undefined {
    const certificate = path.at(-1)!;
    let ofFalseSigner: Failure | undefined;
    let ofTrueSigner: Failure | undefined;
    const signers = [
      ...namesakes(certificate, this.anchors, true),
      ...namesakes(certificate, this.intermediates, false),
    ];
    for (const { signer, isAnchor } of signers) {
      if (++this.signersTried > PKI_LIMITS.signersTried) {
        this.doubt = `a chain has more than ${PKI_LIMITS.signersTried} possible signers`;
        break;
      }
      if (!signer.isUnderstood) this.doubt = UNREAD;
      if (!signer.isUnderstood || path.some((below) => isSameAuthority(below, signer))) continue;
      const refusal = this.signatureFault(certificate, signer);
      if (refusal) ofFalseSigner ??= refusal;
      else ofTrueSigner = this.signerFault(path, signer, isAnchor) ?? this.follow([...path, signer], isAnchor);
    }
    return ofTrueSigner ?? ofFalseSigner ?? { kind: 'unknown-authority', certificate };
  }

  private signatureFault(certificate: Certificate, signer: Certificate): Failure | undefined {
    if (!maySign(signer)) return { kind: 'signer-not-ca', certificate, signer };
    if (insecureHashOf(certificate)) return { kind: 'insecure-signature', certificate };
    const result = checkSignature(certificate, signer);
    if (result === 'not-checked')
      this.doubt = `a signature by a key of type ${keyTypeOf(signer.publicKey)} uses an uncommon algorithm`;
    return result === 'good' ? undefined : { kind: 'other-key', certificate, signer };
  }

  private signerFault(path: readonly Certificate[], signer: Certificate, isAnchor: boolean): Failure | undefined {
    const certificate = path.at(-1)!;
    const fault = ownFault(signer, this.now) ?? this.constraintFault(path, signer);
    if (fault) return fault;
    if (!isAnchor && !signer.isCa) return { kind: 'old-intermediate', certificate, signer };
    const { pathLength = Infinity } = signer.details;
    return path.length - 1 > pathLength ? { kind: 'path-too-long', certificate, signer } : undefined;
  }

  private constraintFault(path: readonly Certificate[], signer: Certificate): Failure | undefined {
    const constraints = signer.nameConstraints;
    if (!constraints) return undefined;
    const names = path.flatMap(({ altNames = [] }) => altNames);
    const isTooMuch =
      names.length * (constraints.permitted.length + constraints.excluded.length) > PKI_LIMITS.nameComparisons;
    if (isTooMuch) this.doubt = `name constraints need more than ${PKI_LIMITS.nameComparisons} comparisons`;
    const name = isTooMuch ? names[0] : forbiddenName(constraints, names);
    return name && { kind: 'forbidden-name', certificate: path.at(-1)!, signer, name };
  }
}

function ownFault(certificate: Certificate, now: number | undefined): Failure | undefined {
  if (certificate.unknownCriticalExtension !== undefined) return { kind: 'critical-extension', certificate };
  const validity = now === undefined ? 'valid' : validityOf(certificate, now);
  return validity === 'expired' || validity === 'not-yet-valid' ? { kind: validity, certificate } : undefined;
}

/** The certificates that bear the issuer's name. Key ids rule none out, and only put the likelier ones first. */
function namesakes(
  { issuerId, details: { issuerKeyId } }: Certificate,
  pool: readonly Certificate[],
  isAnchor: boolean,
) {
  const rank = ({ details: { keyId } }: Certificate) =>
    keyId === issuerKeyId ? 0 : keyId === undefined || issuerKeyId === undefined ? 1 : 2;
  const signers = [...new Set(pool.filter(({ subjectId }) => subjectId === issuerId))];
  return signers.sort((a, b) => rank(a) - rank(b)).map((signer) => ({ signer, isAnchor }));
}

/** A path may not pass the same name, key and SANs twice, even in two certificates. */
function isSameAuthority(a: Certificate, b: Certificate): boolean {
  const altNamesOf = ({ altNames }: Certificate) => altNames?.map(({ type, text }) => `${type} ${text}`).join('\n');
  return a.subjectId === b.subjectId && haveSameKey(a, b) && altNamesOf(a) === altNamesOf(b);
}
