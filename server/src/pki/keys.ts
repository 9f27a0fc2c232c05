// Private keys, and whether one belongs to a certificate.
import type { KeyObject } from 'node:crypto';
import type { Certificate } from './certificate';
import { nodeCrypto } from '../libraries';

const CURVES: Readonly<Record<string, string>> = {
  secp224r1: 'P-224',
  prime256v1: 'P-256',
  secp384r1: 'P-384',
  secp521r1: 'P-521',
};

/** Like Go, this tries every format whatever the block's label says. Only the public half is kept. */
export function publicHalfOf(privateKeyDer: Buffer): KeyObject | undefined {
  const { createPrivateKey, createPublicKey } = nodeCrypto();
  for (const type of ['pkcs8', 'pkcs1', 'sec1'] as const) {
    try {
      return createPublicKey(createPrivateKey({ key: privateKeyDer, format: 'der', type }));
    } catch {
      continue;
    }
  }
  return undefined;
}

export function isKeyOf({ publicKey }: Certificate, key: KeyObject): boolean {
  return publicKey !== undefined && publicKey.asymmetricKeyType === key.asymmetricKeyType && publicKey.equals(key);
}

/** Whether this is one of the algorithms that every Go release handles, so that a verdict on it holds. */
export function isCommonKey(key: KeyObject | undefined): key is KeyObject {
  const type = key?.asymmetricKeyType;
  return (
    type === 'rsa' || type === 'ed25519' || (type === 'ec' && (key?.asymmetricKeyDetails?.namedCurve ?? '') in CURVES)
  );
}

/** Such as `RSA 2048` or `ECDSA P-256`. */
export function keyTypeOf(key: KeyObject | undefined): string {
  const { modulusLength, namedCurve } = key?.asymmetricKeyDetails ?? {};
  const type = key?.asymmetricKeyType;
  if (type === undefined) return 'unknown algorithm';
  if (type === 'ec') return `ECDSA ${CURVES[namedCurve ?? ''] ?? namedCurve ?? 'on an unnamed curve'}`;
  return modulusLength === undefined
    ? type.replace(/^./, (letter) => letter.toUpperCase())
    : `${type.toUpperCase()} ${modulusLength}`;
}
