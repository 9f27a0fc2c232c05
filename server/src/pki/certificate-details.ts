// The parts of a certificate that the X.509 library decodes.
import type { Name } from '@peculiar/x509';
import { x509Library } from '../libraries';
import { quote } from '../text/wording';

/** An optional part is undefined where the certificate lacks its extension. */
export interface Details {
  readonly isUnderstood: boolean;
  readonly subject: string;
  readonly issuer: string;
  readonly label: string;
  readonly issuerLabel: string;
  /** Of its signature. */
  readonly scheme: string;
  readonly hash?: string;
  readonly commonName?: string;
  readonly isCa?: boolean;
  readonly pathLength?: number;
  readonly maySignCertificates?: boolean;
  /** Extended key usages, by name where they have a common one. */
  readonly usages?: readonly string[];
  readonly keyId?: string;
  readonly issuerKeyId?: string;
}

const ANY_USAGE = '2.5.29.37.0';
const NOT_UNDERSTOOD: Details = {
  isUnderstood: false,
  subject: 'unreadable',
  issuer: 'unreadable',
  label: 'a certificate',
  issuerLabel: 'its issuer',
  scheme: 'unknown',
};

export function detailsOf(der: Buffer): Details {
  const x509 = x509Library();
  try {
    const parsed = new x509.X509Certificate(new Uint8Array(der));
    const { name: scheme, hash } = parsed.signatureAlgorithm as { name: string; hash?: { name: string } };
    const basic = parsed.getExtension(x509.BasicConstraintsExtension);
    const keyUsage: number = parsed.getExtension(x509.KeyUsagesExtension)?.usages ?? 0;
    const usages = parsed.getExtension(x509.ExtendedKeyUsageExtension)?.usages as string[] | undefined;
    const knownUsages = Object.entries<string>({ any: ANY_USAGE, ...x509.ExtendedKeyUsage });
    const usageName = (oid: string) => knownUsages.find(([, known]) => known === oid)?.[0] ?? oid;
    return {
      isUnderstood: true,
      subject: parsed.subject,
      issuer: parsed.issuer,
      label: labelOf(parsed.subjectName),
      issuerLabel: labelOf(parsed.issuerName),
      scheme,
      hash: hash?.name,
      commonName: parsed.subjectName.getField('CN').at(-1),
      isCa: basic?.ca,
      pathLength: basic?.pathLength,
      maySignCertificates: keyUsage === 0 ? undefined : (keyUsage & x509.KeyUsageFlags.keyCertSign) !== 0,
      usages: usages?.length ? Array.from(usages, usageName) : undefined,
      keyId: parsed.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId,
      issuerKeyId: parsed.getExtension(x509.AuthorityKeyIdentifierExtension)?.keyId,
    };
  } catch {
    return NOT_UNDERSTOOD;
  }
}

function labelOf(name: Name): string {
  return quote(name.getField('CN').at(-1) || name.toString() || '(no name)');
}
