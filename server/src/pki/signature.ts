import type { Certificate } from './certificate';
import { nodeCrypto } from '../libraries';
import { isCommonKey } from './keys';

export type SignatureResult = 'good' | 'bad' | 'not-checked';

const KEY_TYPES: Readonly<Record<string, string>> = {
  'RSASSA-PKCS1-v1_5': 'rsa',
  'RSA-PSS': 'rsa',
  ECDSA: 'ec',
  Ed25519: 'ed25519',
};
const RSA_WITH_MD5 = '1.2.840.113549.1.1.4';
const results = new WeakMap<Certificate, WeakMap<Certificate, SignatureResult>>();

/** Whether the signer's key made this signature. Names, dates and the right to sign play no part. */
export function checkSignature(certificate: Certificate, signer: Certificate): SignatureResult {
  let bySigner = results.get(certificate);
  if (!bySigner) results.set(certificate, (bySigner = new WeakMap()));
  let result = bySigner.get(signer);
  if (!result) bySigner.set(signer, (result = compute(certificate, signer)));
  return result;
}

export function isSignedBy(certificate: Certificate, signer: Certificate): boolean {
  return certificate.issuerId === signer.subjectId && checkSignature(certificate, signer) === 'good';
}

/** By its names alone, which spares a signature check for each root of a large bundle. */
export function isSelfIssued({ subjectId, issuerId }: Certificate): boolean {
  return subjectId === issuerId;
}

/** Whether the signer's key is of the type that the signature calls for. */
export function fitsScheme({ details }: Certificate, signer: Certificate): boolean {
  return KEY_TYPES[details.scheme] === signer.publicKey?.asymmetricKeyType;
}

/** The hash of a signature that Go no longer accepts. */
export function insecureHashOf({ details: { scheme, hash } }: Certificate): 'SHA-1' | 'MD5' | undefined {
  if (scheme === RSA_WITH_MD5) return 'MD5';
  return hash === 'SHA-1' && scheme !== 'RSA-PSS' ? 'SHA-1' : undefined;
}

function compute(certificate: Certificate, signer: Certificate): SignatureResult {
  const { details, signedBytes, signatureBytes } = certificate;
  const { scheme, hash } = details;
  const key = signer.publicKey;
  if (!(scheme in KEY_TYPES) || !isCommonKey(key) || (scheme !== 'Ed25519' && hash === undefined)) return 'not-checked';
  if (!fitsScheme(certificate, signer)) return 'bad';
  const { verify, constants } = nodeCrypto();
  const padding = scheme === 'RSA-PSS' ? constants.RSA_PKCS1_PSS_PADDING : undefined;
  try {
    return verify(hash?.replace('-', '').toLowerCase(), signedBytes, { key, padding }, signatureBytes) ? 'good' : 'bad';
  } catch {
    return 'not-checked';
  }
}
