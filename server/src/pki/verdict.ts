// What verifying a chain can come to, and how to say it.
import { listed, quote } from '../text/wording';
import type { Certificate } from './certificate';
import { dayOf } from './dates';
import { canonicalIp, type GeneralName } from './general-names';
import { namesOf, reliesOnCommonName } from './hostnames';
import { isMalformed } from './name-constraints';
import { checkSignature, fitsScheme, insecureHashOf } from './signature';

export type Usage = 'serverAuth' | 'clientAuth';

/** `certificate` is the one at fault, or the one whose `signer` is. */
export type Failure = { readonly certificate: Certificate } & (
  | { readonly kind: 'expired' | 'not-yet-valid' | 'critical-extension' | 'unknown-authority' | 'insecure-signature' }
  | { readonly kind: 'wrong-name'; readonly host: string }
  | { readonly kind: 'wrong-usage'; readonly usage: Usage }
  | {
      readonly kind: 'other-key' | 'signer-not-ca' | 'old-intermediate' | 'path-too-long';
      readonly signer: Certificate;
    }
  | { readonly kind: 'forbidden-name'; readonly signer: Certificate; readonly name: GeneralName }
);

export type Verdict =
  /** From the leaf up to the certificate of the bundle. */
  | { readonly kind: 'trusted'; readonly path: readonly Certificate[] }
  | { readonly kind: 'not-checked'; readonly reason: string }
  | Failure;

const UNKNOWN_AUTHORITY = 'certificate signed by unknown authority';
const BAD_SIGNATURE: Readonly<Record<string, string>> = {
  rsa: 'crypto/rsa: verification error',
  ec: 'ECDSA verification failure',
  ed25519: 'Ed25519 verification failure',
};

export function isFailure(verdict: Verdict): verdict is Failure {
  return verdict.kind !== 'trusted' && verdict.kind !== 'not-checked';
}

/** A clause without a full stop that ends in Go's key phrase. `bundle` is what the message calls the trusted certificates. */
export function describeFailure(failure: Failure, bundle: string): string {
  return `${causeOf(failure, bundle)} ${phrasesOf(failure)}`;
}

/** Two sentences: the cause, and then the `outcome` with Go's key phrase. */
export function explainFailure(failure: Failure, bundle: string, outcome: string): string {
  return `${causeOf(failure, bundle).replace(/^the /, 'The ')}. ${outcome} ${phrasesOf(failure)}.`;
}

function phrasesOf(failure: Failure): string {
  return `(${goPhrasesOf(failure)
    .map((phrase) => `"${phrase}"`)
    .join(', ')})`;
}

export function describeWrongName(certificate: Certificate, host: string): string {
  return `${wrongNameCause(certificate, host)} ("${wrongNamePhrase(certificate, host)}")`;
}

/** The key phrases of Go's error. */
export function goPhrasesOf(failure: Failure): string[] {
  const { certificate } = failure;
  switch (failure.kind) {
    case 'expired':
    case 'not-yet-valid':
      return ['certificate has expired or is not yet valid'];
    case 'critical-extension':
      return ['unhandled critical extension'];
    case 'wrong-name':
      return [wrongNamePhrase(certificate, failure.host)];
    case 'wrong-usage':
      return ['certificate specifies an incompatible key usage'];
    case 'unknown-authority':
      return [UNKNOWN_AUTHORITY];
    case 'insecure-signature':
      return [UNKNOWN_AUTHORITY, 'insecure algorithm'];
    case 'other-key': {
      const hint = fitsScheme(certificate, failure.signer)
        ? BAD_SIGNATURE[failure.signer.publicKey?.asymmetricKeyType ?? '']
        : undefined;
      return [UNKNOWN_AUTHORITY, hint ?? 'but have public key of type'];
    }
    case 'signer-not-ca':
      return [UNKNOWN_AUTHORITY, 'parent certificate cannot sign this kind of certificate'];
    case 'old-intermediate':
      return ['not authorized to sign other certificates'];
    case 'path-too-long':
      return ['too many intermediates for path length constraint'];
    case 'forbidden-name':
      return [isMalformed(failure.name) ? 'cannot parse dnsName' : 'not authorized to sign for this name'];
  }
}

function causeOf(failure: Failure, bundle: string): string {
  const { certificate } = failure;
  const { label, issuerLabel } = certificate;
  switch (failure.kind) {
    case 'expired':
      return `${label} expired on ${dayOf(certificate.notAfter)}`;
    case 'not-yet-valid':
      return `${label} is not valid before ${dayOf(certificate.notBefore)}`;
    case 'critical-extension':
      return `${label} has the critical extension ${certificate.unknownCriticalExtension}, which Go does not understand`;
    case 'wrong-name':
      return wrongNameCause(certificate, failure.host);
    case 'wrong-usage':
      return `the extended key usage of ${label} is ${listed(certificate.usages ?? [])}, without ${failure.usage}`;
    case 'unknown-authority':
      return certificate.subjectId === certificate.issuerId
        ? `${label} is self-signed, and ${bundle} does not hold that very certificate`
        : `${label} is signed by ${issuerLabel}, which is neither in ${bundle} nor in the chain`;
    case 'insecure-signature':
      return `${label} is signed with ${insecureHashOf(certificate)}, which Go refuses`;
    case 'other-key':
      return `the CA ${issuerLabel} in ${bundle} has the right name but another key than the one that signed ${label}`;
    case 'signer-not-ca':
      return notCaCause(certificate, failure.signer);
    case 'old-intermediate':
      return `the intermediate ${issuerLabel} is a version ${failure.signer.version} certificate, which cannot be a CA`;
    case 'path-too-long':
      return `${issuerLabel} has a path length of ${failure.signer.pathLength}, and the chain has more intermediates below it`;
    case 'forbidden-name':
      return `the name constraints of ${failure.signer.label} do not allow ${quote(failure.name.text)}`;
  }
}

function notCaCause(certificate: Certificate, signer: Certificate): string {
  const { label, issuerLabel } = certificate;
  if (checkSignature(certificate, signer) === 'bad')
    return `the certificate ${issuerLabel} has the right name but another key, and is no CA`;
  return `${label} is signed by ${issuerLabel}, ${signer.isCa ? 'whose key usage lacks certSign' : 'which is no CA'}`;
}

function wrongNameCause(certificate: Certificate, host: string): string {
  if (reliesOnCommonName(certificate, host))
    return `the certificate names ${quote(host)} only in its Common Name, and Go reads only the SANs`;
  const names = [...namesOf(certificate, 'dns'), ...namesOf(certificate, 'ip')];
  if (names.length === 0) return `${certificate.label} has no DNS or IP SAN, and needs ${quote(host)}`;
  const isTooDeep = names.some(
    (name) => name.startsWith('*.') && host.toLowerCase().endsWith(name.slice(1).toLowerCase()),
  );
  return `its SANs are ${listed(names.map(quote), 'and', 5)}, not ${quote(host)}${isTooDeep ? '; a wildcard covers one label only' : ''}`;
}

function wrongNamePhrase(certificate: Certificate, host: string): string {
  if (reliesOnCommonName(certificate, host)) return 'certificate relies on legacy Common Name field';
  const isAddress = canonicalIp(host) !== undefined;
  if (namesOf(certificate, isAddress ? 'ip' : 'dns').length > 0) return 'certificate is valid for';
  return isAddress ? "doesn't contain any IP SANs" : 'certificate is not valid for any names';
}
