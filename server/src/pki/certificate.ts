// One X.509 certificate, with what Go's verifier looks at.
import type { KeyObject } from 'node:crypto';
import { remember } from '../util/memo';
import { detailsOf, type Details } from './certificate-details';
import { nodeCrypto } from '../libraries';
import { firstElement, membersOf, oidOf, SEQUENCE, timeOf, type Element } from './der';
import { readAltNames, readNameConstraints, type GeneralName, type NameConstraints } from './general-names';
import { writePem } from './pem';

export interface Unreadable {
  /** The key phrase of Go's error. Undefined where a limit kept it from being read, so that nothing can be said. */
  readonly refusal: string | undefined;
}

interface Extension {
  readonly oid: string;
  readonly isCritical: boolean;
  readonly value: Buffer;
}

/** The elements of a certificate that are read without the X.509 library. */
type Elements = Readonly<Record<'signed' | 'signature' | 'issuer' | 'subject' | 'keyInfo', Element>>;

const OID = {
  keyId: '2.5.29.14',
  altNames: '2.5.29.17',
  nameConstraints: '2.5.29.30',
  issuerKeyId: '2.5.29.35',
  policyConstraints: '2.5.29.36',
};
const KNOWN_TO_GO = /^2\.5\.29\.(14|15|17|19|30|31|32|33|35|36|37|54)$/;
const NEVER_CRITICAL = [OID.keyId, OID.issuerKeyId, '1.3.6.1.5.5.7.1.1'];
const VERSION_TAG = 0xa0;
const EXTENSIONS_TAG = 0xa3;
const MALFORMED: Unreadable = { refusal: 'malformed certificate' };
const parseOnce = remember((bytes) => parse(Buffer.from(bytes, 'latin1')), 10_000);

/** Dates, SANs and the bytes of names and key are cheap. `details` loads the X.509 library, once for each certificate. */
export class Certificate {
  /** The names' bytes as text. Only these decide whether two names are the same. */
  readonly subjectId: string;
  readonly issuerId: string;
  readonly publicKeyInfo: Buffer;
  readonly signedBytes: Buffer;
  readonly signatureBytes: Buffer;
  /** Undefined without that extension, as are the name constraints. */
  readonly altNames: readonly GeneralName[] | undefined;
  readonly nameConstraints: NameConstraints | undefined;
  private decoded: Details | undefined;
  private key: { readonly object: KeyObject | undefined } | undefined;

  constructor(
    readonly der: Buffer,
    readonly version: number,
    /** Milliseconds since 1970. */
    readonly notBefore: number,
    readonly notAfter: number,
    { signed, signature, issuer, subject, keyInfo }: Elements,
    private readonly extensions: readonly Extension[],
  ) {
    this.subjectId = subject.whole.toString('latin1');
    this.issuerId = issuer.whole.toString('latin1');
    this.publicKeyInfo = keyInfo.whole;
    this.signedBytes = signed.whole;
    this.signatureBytes = signature.content.subarray(1);
    const [altNames, constraints] = [this.extension(OID.altNames), this.extension(OID.nameConstraints)];
    this.altNames = altNames && readAltNames(altNames);
    this.nameConstraints = constraints && readNameConstraints(constraints);
  }

  get details(): Details {
    return (this.decoded ??= detailsOf(this.der));
  }

  /** False if the library failed on it, so that it must not be judged. */
  get isUnderstood(): boolean {
    return this.details.isUnderstood;
  }
  /** Such as `O=shop, CN=web`. */
  get subject(): string {
    return this.details.subject;
  }
  get issuer(): string {
    return this.details.issuer;
  }
  get commonName(): string | undefined {
    return this.details.commonName;
  }
  /** The subject as messages name it: short, and in quotes. */
  get label(): string {
    return this.details.label;
  }
  get issuerLabel(): string {
    return this.details.issuerLabel;
  }
  /** Undefined without basic constraints. */
  get isCa(): boolean | undefined {
    return this.details.isCa;
  }

  /** Undefined for an algorithm that Node does not know. */
  get publicKey(): KeyObject | undefined {
    return (this.key ??= { object: publicKeyOf(this.publicKeyInfo) }).object;
  }

  get hasPolicyConstraints(): boolean {
    return this.extension(OID.policyConstraints) !== undefined;
  }

  get unknownCriticalExtension(): string | undefined {
    const { permitted = [], excluded = [] } = this.nameConstraints ?? {};
    const isHandled = (oid: string) => {
      if (oid === OID.altNames) return this.altNames?.some(({ type }) => type !== 'other');
      return oid === OID.nameConstraints
        ? [...permitted, ...excluded].every(({ type }) => type !== 'other')
        : KNOWN_TO_GO.test(oid);
    };
    return this.extensions.find(({ oid, isCritical }) => isCritical && !isHandled(oid))?.oid;
  }

  private extension(wanted: string): Buffer | undefined {
    return this.extensions.find(({ oid }) => oid === wanted)?.value;
  }
}

/** A certificate is parsed once, however many values and edits repeat it. */
export function parseCertificate(der: Buffer): Certificate | Unreadable {
  return parseOnce(der.toString('latin1'));
}

export function isCertificate(parsed: Certificate | Unreadable): parsed is Certificate {
  return parsed instanceof Certificate;
}

/** Only certificates are written, so a key that stood beside them is never copied. */
export function pemOf(certificates: readonly Certificate[]): string {
  return certificates.map(({ der }) => writePem('CERTIFICATE', der)).join('');
}

/** SHA-256, spelt as OpenSSL prints it. */
export function fingerprintOf({ der }: Certificate): string {
  const digest = nodeCrypto().hash('sha256', der);
  return digest.toUpperCase().replace(/..(?!$)/g, '$&:');
}

export function isAmong(certificates: readonly Certificate[], { der }: Certificate): boolean {
  return certificates.some((other) => other.der.equals(der));
}

export function haveSameKey(a: Certificate, b: Certificate): boolean {
  return a.publicKeyInfo.equals(b.publicKeyInfo);
}

/** One of the certificates that bear this one's name, if none of those has its key. */
export function namesakeWithOtherKey(certificates: readonly Certificate[], own: Certificate): Certificate | undefined {
  const namesakes = certificates.filter(({ subjectId }) => subjectId === own.subjectId);
  return namesakes.some((other) => haveSameKey(other, own)) ? undefined : namesakes[0];
}

function parse(der: Buffer): Certificate | Unreadable {
  const outer = firstElement(der);
  const [signed, algorithm, signature] = membersOf(outer);
  const fields = membersOf(signed);
  const versionField = fields[0]?.tag === VERSION_TAG ? fields.shift() : undefined;
  const [serial, innerAlgorithm, issuer, validity, subject, keyInfo] = fields;
  const [from, to] = membersOf(validity);
  const [notBefore, notAfter] = [timeOf(from), timeOf(to)];
  if (outer?.tag !== SEQUENCE || !signed || !algorithm || !signature || Number.isNaN(notBefore + notAfter))
    return MALFORMED;
  if (!serial || !innerAlgorithm || !issuer || !subject || !keyInfo) return MALFORMED;
  if (outer.whole.length < der.length) return { refusal: 'trailing data' };
  if ((serial.content[0] ?? 0) >= 0x80) return { refusal: 'negative serial number' };
  if (!algorithm.whole.equals(innerAlgorithm.whole))
    return { refusal: "inner and outer signature algorithm identifiers don't match" };

  const extensions = membersOf(membersOf(fields.find(({ tag }) => tag === EXTENSIONS_TAG))[0]).flatMap(extensionOf);
  if (new Set(extensions.map(({ oid }) => oid)).size < extensions.length)
    return { refusal: 'certificate contains duplicate extension' };
  if (extensions.some(({ oid, isCritical }) => isCritical && NEVER_CRITICAL.includes(oid)))
    return { refusal: 'incorrectly marked critical' };
  const version = (versionField?.content.at(-1) ?? 0) + 1;
  return new Certificate(
    der,
    version,
    notBefore,
    notAfter,
    { signed, signature, issuer, subject, keyInfo },
    extensions,
  );
}

function extensionOf(element: Element): Extension[] {
  const [id, ...rest] = membersOf(element);
  const value = rest.pop();
  return id && value ? [{ oid: oidOf(id), isCritical: Boolean(rest[0]?.content[0]), value: value.content }] : [];
}

function publicKeyOf(key: Buffer): KeyObject | undefined {
  try {
    return nodeCrypto().createPublicKey({ key, format: 'der', type: 'spki' });
  } catch {
    return undefined;
  }
}
