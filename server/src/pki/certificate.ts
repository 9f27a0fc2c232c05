// One X.509 certificate, with what Go's verifier looks at.
import type { KeyObject } from 'node:crypto';
import type { Extension, Name, X509Certificate } from '@peculiar/x509';
import { x509Library } from '../libraries';
import { quote } from '../text/wording';
import { nodeCrypto } from './crypto';
import { firstElement, membersOf, SEQUENCE } from './der';
import { readAltNames, readNameConstraints, type GeneralName, type NameConstraints } from './general-names';
import { writePem } from './pem';

export interface Certificate {
  readonly der: Buffer;
  readonly version: number;
  /** Such as `O=shop, CN=web`. */
  readonly subject: string;
  readonly issuer: string;
  readonly commonName: string | undefined;
  /** The subject and the issuer as messages name them: short, and in quotes. */
  readonly label: string;
  readonly issuerLabel: string;
  /** The names' bytes as text. Only these decide whether two names are the same. */
  readonly subjectId: string;
  readonly issuerId: string;
  /** Milliseconds since 1970. */
  readonly notBefore: number;
  readonly notAfter: number;
  /** Undefined without that extension, as are the next four. */
  readonly altNames: readonly GeneralName[] | undefined;
  readonly isCa: boolean | undefined;
  readonly maySignCertificates: boolean | undefined;
  /** Extended key usages, by name where they have a common one. */
  readonly usages: readonly string[] | undefined;
  readonly nameConstraints: NameConstraints | undefined;
  readonly pathLength: number | undefined;
  readonly hasPolicyConstraints: boolean;
  readonly unknownCriticalExtension: string | undefined;
  readonly keyId: string | undefined;
  readonly issuerKeyId: string | undefined;
  readonly publicKeyInfo: Buffer;
  /** Undefined for an algorithm that Node does not know. */
  readonly publicKey: KeyObject | undefined;
  readonly signature: { readonly scheme: string; readonly hash: string | undefined; readonly signed: Buffer; readonly value: Buffer };
}

export interface Unreadable {
  /** The key phrase of Go's error. Undefined where only this reader failed, so that nothing can be said. */
  readonly refusal: string | undefined;
}

const OID = { keyId: '2.5.29.14', altNames: '2.5.29.17', nameConstraints: '2.5.29.30', issuerKeyId: '2.5.29.35', policyConstraints: '2.5.29.36' };
const KNOWN_TO_GO = /^2\.5\.29\.(14|15|17|19|30|31|32|33|35|36|37|54)$/;
const NEVER_CRITICAL = [OID.keyId, OID.issuerKeyId, '1.3.6.1.5.5.7.1.1'];
const ANY_USAGE = '2.5.29.37.0';
const VERSION_TAG = 0xa0;
const MALFORMED: Unreadable = { refusal: 'malformed certificate' };
const CACHE_SIZE = 5000;
const cache = new Map<string, Certificate | Unreadable>();

/** A certificate is parsed once, however many values and edits repeat it. */
export function parseCertificate(der: Buffer): Certificate | Unreadable {
  const key = der.toString('latin1');
  let result = cache.get(key);
  if (!result) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(key, (result = parse(der)));
  }
  return result;
}

export function isCertificate(parsed: Certificate | Unreadable): parsed is Certificate {
  return 'der' in parsed;
}

/** Only certificates are written, so a key that stood beside them is never copied. */
export function pemOf(certificates: readonly Certificate[]): string {
  return certificates.map(({ der }) => writePem('CERTIFICATE', der)).join('');
}

/** SHA-256, spelt as OpenSSL prints it. */
export function fingerprintOf({ der }: Certificate): string {
  return nodeCrypto().createHash('sha256').update(der).digest('hex').toUpperCase().replace(/..(?!$)/g, '$&:');
}

export function isAmong(certificates: readonly Certificate[], { der }: Certificate): boolean {
  return certificates.some((other) => other.der.equals(der));
}

function parse(der: Buffer): Certificate | Unreadable {
  const outer = firstElement(der);
  const [signed, algorithm, signature] = membersOf(outer);
  const fields = membersOf(signed);
  const versionField = fields[0]?.tag === VERSION_TAG ? fields.shift() : undefined;
  const [serial, innerAlgorithm, issuer, , subject, keyInfo] = fields;
  if (outer?.tag !== SEQUENCE || !signed || !algorithm || !signature || !serial || !innerAlgorithm || !issuer || !subject || !keyInfo) return MALFORMED;
  if (outer.whole.length < der.length) return { refusal: 'trailing data' };
  if ((serial.content[0] ?? 0) >= 0x80) return { refusal: 'negative serial number' };
  if (!algorithm.whole.equals(innerAlgorithm.whole)) return { refusal: "inner and outer signature algorithm identifiers don't match" };
  const { X509Certificate } = x509Library();
  try {
    const parsed = new X509Certificate(new Uint8Array(der));
    const refusal = refusalOf(parsed.extensions);
    if (refusal) return { refusal };
    const { name: scheme, hash } = parsed.signatureAlgorithm as { name: string; hash?: { name: string } };
    return {
      der,
      version: (versionField?.content.at(-1) ?? 0) + 1,
      subject: parsed.subject,
      issuer: parsed.issuer,
      commonName: parsed.subjectName.getField('CN').at(-1),
      label: labelOf(parsed.subjectName),
      issuerLabel: labelOf(parsed.issuerName),
      subjectId: subject.whole.toString('latin1'),
      issuerId: issuer.whole.toString('latin1'),
      notBefore: parsed.notBefore.getTime(),
      notAfter: parsed.notAfter.getTime(),
      ...extensionsOf(parsed),
      publicKeyInfo: keyInfo.whole,
      publicKey: publicKeyOf(keyInfo.whole),
      signature: { scheme, hash: hash?.name, signed: signed.whole, value: signature.content.subarray(1) },
    };
  } catch {
    return openSslReads(der) ? { refusal: undefined } : MALFORMED;
  }
}

function refusalOf(extensions: readonly Extension[]): string | undefined {
  if (new Set(extensions.map(({ type }) => type)).size < extensions.length) return 'certificate contains duplicate extension';
  return extensions.some(({ type, critical }) => critical && NEVER_CRITICAL.includes(type)) ? 'incorrectly marked critical' : undefined;
}

function extensionsOf(parsed: X509Certificate) {
  const x509 = x509Library();
  const read = <T>(oid: string, reader: (value: Buffer) => T) => {
    const extension = parsed.getExtension(oid);
    return extension ? reader(Buffer.from(extension.value)) : undefined;
  };
  const altNames = read(OID.altNames, readAltNames);
  const nameConstraints = read(OID.nameConstraints, readNameConstraints);
  const isUnderstood = (oid: string) => {
    if (oid === OID.altNames) return altNames?.some(({ type }) => type !== 'other');
    if (oid === OID.nameConstraints && nameConstraints) return [...nameConstraints.permitted, ...nameConstraints.excluded].every(({ type }) => type !== 'other');
    return KNOWN_TO_GO.test(oid);
  };
  const basic = parsed.getExtension(x509.BasicConstraintsExtension);
  const keyUsage: number = parsed.getExtension(x509.KeyUsagesExtension)?.usages ?? 0;
  const usageNames = new Map<string, string>([[ANY_USAGE, 'any'], ...Object.entries(x509.ExtendedKeyUsage).map(([name, oid]) => [oid, name] as const)]);
  const usages = parsed.getExtension(x509.ExtendedKeyUsageExtension)?.usages as string[] | undefined;
  return {
    altNames,
    nameConstraints,
    isCa: basic?.ca,
    pathLength: basic?.pathLength,
    maySignCertificates: keyUsage === 0 ? undefined : (keyUsage & x509.KeyUsageFlags.keyCertSign) !== 0,
    usages: usages?.length ? Array.from(usages, (oid) => usageNames.get(oid) ?? oid) : undefined,
    hasPolicyConstraints: parsed.getExtension(OID.policyConstraints) !== null,
    unknownCriticalExtension: parsed.extensions.find(({ type, critical }) => critical && !isUnderstood(type))?.type,
    keyId: parsed.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId,
    issuerKeyId: parsed.getExtension(x509.AuthorityKeyIdentifierExtension)?.keyId,
  };
}

function labelOf(name: Name): string {
  return quote(name.getField('CN').at(-1) || name.toString() || '(no name)');
}

function publicKeyOf(key: Buffer): KeyObject | undefined {
  try {
    return nodeCrypto().createPublicKey({ key, format: 'der', type: 'spki' });
  } catch {
    return undefined;
  }
}

function openSslReads(der: Buffer): boolean {
  try {
    return new (nodeCrypto().X509Certificate)(der).raw.length > 0;
  } catch {
    return false;
  }
}
