// What verifying a chain can come to, and how to say it.
import { listed, quote } from '../text/wording';
import type { Certificate } from './certificate';
import { dayOf } from './dates';
import { canonicalIp, type GeneralName } from './general-names';
import { namesOf, reliesOnCommonName } from './hostnames';
import { isMalformed } from './name-constraints';
import { checkSignature, fitsScheme, insecureHashOf, isSelfIssued } from './signature';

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

const OUT_OF_DATE = 'certificate has expired or is not yet valid';
const UNKNOWN_AUTHORITY = 'certificate signed by unknown authority';
const BAD_SIGNATURE: Readonly<Record<string, string>> = {
  rsa: 'crypto/rsa: verification error',
  ec: 'ECDSA verification failure',
  ed25519: 'Ed25519 verification failure',
};

export function isFailure(verdict: Verdict): verdict is Failure {
  return verdict.kind !== 'trusted' && verdict.kind !== 'not-checked';
}

interface Explanation {
  readonly cause: string;
  /** The key phrases of Go's error. */
  readonly phrases: readonly string[];
}

/** A clause without a full stop that ends in Go's key phrase. `bundle` is what the message calls the trusted certificates. */
export function describeFailure(failure: Failure, bundle: string): string {
  const { cause, phrases } = explanationOf(failure, bundle);
  return `${cause} ("${phrases.join('", "')}")`;
}

/** Two sentences: the cause, and then the `outcome` with Go's key phrase. */
export function explainFailure(failure: Failure, bundle: string, outcome: string): string {
  const { cause, phrases } = explanationOf(failure, bundle);
  return `${cause.replace(/^the /, 'The ')}. ${outcome} ("${phrases.join('", "')}").`;
}

/** A sentence about a certificate that does not cover a host. `subject` is what it calls the certificate. */
export function explainWrongName(subject: string, certificate: Certificate, host: string): string {
  return `${subject} is not valid for ${quote(host)}: ${describeFailure({ kind: 'wrong-name', certificate, host }, '')}.`;
}

export function explanationOf(failure: Failure, bundle: string): Explanation {
  const { certificate } = failure;
  const { label, issuerLabel } = certificate;
  switch (failure.kind) {
    case 'expired':
      return because(`${label} expired on ${dayOf(certificate.notAfter)}`, OUT_OF_DATE);
    case 'not-yet-valid':
      return because(`${label} is not valid before ${dayOf(certificate.notBefore)}`, OUT_OF_DATE);
    case 'critical-extension': {
      const cause = `${label} has the critical extension ${certificate.unknownCriticalExtension}, which Go does not understand`;
      return because(cause, 'unhandled critical extension');
    }
    case 'wrong-name':
      return wrongName(certificate, failure.host);
    case 'wrong-usage': {
      const cause = `the extended key usage of ${label} is ${listed(certificate.details.usages ?? [])}, without ${failure.usage}`;
      return because(cause, 'certificate specifies an incompatible key usage');
    }
    case 'unknown-authority': {
      const cause = isSelfIssued(certificate)
        ? `${label} is self-signed, and ${bundle} does not hold that very certificate`
        : `${label} is signed by ${issuerLabel}, which is neither in ${bundle} nor in the chain`;
      return because(cause, UNKNOWN_AUTHORITY);
    }
    case 'insecure-signature': {
      const cause = `${label} is signed with ${insecureHashOf(certificate)}, which Go refuses`;
      return because(cause, UNKNOWN_AUTHORITY, 'insecure algorithm');
    }
    case 'other-key': {
      const cause = `the CA ${issuerLabel} in ${bundle} has the right name but another key than the one that signed ${label}`;
      const keyType = fitsScheme(certificate, failure.signer) ? failure.signer.publicKey?.asymmetricKeyType : undefined;
      return because(cause, UNKNOWN_AUTHORITY, BAD_SIGNATURE[keyType ?? ''] ?? 'but have public key of type');
    }
    case 'signer-not-ca': {
      const cause = notCaCause(certificate, failure.signer);
      return because(cause, UNKNOWN_AUTHORITY, 'parent certificate cannot sign this kind of certificate');
    }
    case 'old-intermediate': {
      const cause = `the intermediate ${issuerLabel} is a version ${failure.signer.version} certificate, which cannot be a CA`;
      return because(cause, 'not authorized to sign other certificates');
    }
    case 'path-too-long': {
      const cause = `${issuerLabel} has a path length of ${failure.signer.details.pathLength}, and the chain has more intermediates below it`;
      return because(cause, 'too many intermediates for path length constraint');
    }
    case 'forbidden-name': {
      const cause = `the name constraints of ${failure.signer.label} do not allow ${quote(failure.name.text)}`;
      return because(
        cause,
        isMalformed(failure.name) ? 'cannot parse dnsName' : 'not authorized to sign for this name',
      );
    }
  }
}

const because = (cause: string, ...phrases: string[]): Explanation => ({ cause, phrases });

function notCaCause(certificate: Certificate, signer: Certificate): string {
  const { label, issuerLabel } = certificate;
  if (checkSignature(certificate, signer) === 'bad')
    return `the certificate ${issuerLabel} has the right name but another key, and is no CA`;
  return `${label} is signed by ${issuerLabel}, ${signer.isCa ? 'whose key usage lacks certSign' : 'which is no CA'}`;
}

function wrongName(certificate: Certificate, host: string): Explanation {
  if (reliesOnCommonName(certificate, host)) {
    const cause = `the certificate names ${quote(host)} only in its Common Name, and Go reads only the SANs`;
    return because(cause, 'certificate relies on legacy Common Name field');
  }
  const isAddress = canonicalIp(host) !== undefined;
  const withoutAny = isAddress ? "doesn't contain any IP SANs" : 'certificate is not valid for any names';
  const phrase = namesOf(certificate, isAddress ? 'ip' : 'dns').length > 0 ? 'certificate is valid for' : withoutAny;
  const names = [...namesOf(certificate, 'dns'), ...namesOf(certificate, 'ip')];
  if (names.length === 0) return because(`${certificate.label} has no DNS or IP SAN, and needs ${quote(host)}`, phrase);
  const isTooDeep = (name: string) => name.startsWith('*.') && host.toLowerCase().endsWith(name.slice(1).toLowerCase());
  const note = names.some(isTooDeep) ? '; a wildcard covers one label only' : '';
  return because(`its SANs are ${listed(names.map(quote), 'and', 5)}, not ${quote(host)}${note}`, phrase);
}
