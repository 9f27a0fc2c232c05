// What Go's tls.X509KeyPair makes of a certificate and a key.
import type { KeyObject } from 'node:crypto';
import { isCertificate, type Certificate } from './certificate';
import { firstElement, membersOf, SEQUENCE } from './der';
import { isCommonKey, isKeyOf, publicHalfOf } from './keys';
import { isKeyLabel } from './pem';
import { isSelfIssued } from './signature';
import type { Pem } from './value';

export type PairVerdict =
  | { readonly kind: 'match' | 'incomplete' | 'swapped' | 'encrypted-key' | 'broken-key' | 'not-checked' }
  | { readonly kind: 'other-key'; readonly first: Certificate }
  /** The key is that of `owner`, which is not the first. */
  | { readonly kind: 'wrong-order'; readonly first: Certificate; readonly owner: Certificate };

const SHORTEST_PUBLIC_KEY = 32;

/** `incomplete` is a side that holds no certificate or no key at all. */
export function judgePair(chain: Pem, key: Pem): PairVerdict {
  const [first] = chain.parsed;
  const block = key.keyBlock;
  if (!first && !block && chain.keyBlock && key.certificateBlocks.length > 0) return { kind: 'swapped' };
  if (!first || !isCertificate(first) || !block) return { kind: 'incomplete' };
  if (block.hasHeaders || block.label.startsWith('ENCRYPTED')) return { kind: 'encrypted-key' };
  if (!block.label.startsWith('OPENSSH') && repeatsPublicKey(block.bytes, first)) return { kind: 'match' };
  if (!isCommonKey(first.publicKey)) return { kind: 'not-checked' };
  const publicHalf = key.key;
  if (!publicHalf) return { kind: 'broken-key' };
  const owner = chain.certificates.find((certificate) => isKeyOf(certificate, publicHalf));
  if (!owner) return { kind: 'other-key', first };
  return owner === first ? { kind: 'match' } : { kind: 'wrong-order', first, owner };
}

/** Whether a list of public keys, certificates or private keys verifies what `key` signs. Undefined if that is unknown. */
export function holdsPublicHalf(publicKeys: Pem, { key }: Pem): boolean | undefined {
  const known = publicKeys.blocks.map(({ label, bytes }) =>
    label === 'PUBLIC KEY' ? bytes : isKeyLabel(label) ? spkiOf(publicHalfOf(bytes)) : undefined,
  );
  const held = [
    ...known.filter((bytes) => bytes !== undefined),
    ...publicKeys.certificates.map((each) => each.publicKeyInfo),
  ];
  const wanted = spkiOf(key);
  if (!wanted || held.length === 0) return undefined;
  return held.some((bytes) => bytes.equals(wanted)) || (held.length < known.length ? undefined : false);
}

function spkiOf(key: KeyObject | undefined): Buffer | undefined {
  return key?.export({ type: 'spki', format: 'der' });
}

/** The leaf, then each signer in turn, then whatever else there is. */
export function inChainOrder(leaf: Certificate, certificates: readonly Certificate[]): Certificate[] {
  const ordered = new Set([leaf]);
  for (const below of ordered) {
    const signer = isSelfIssued(below)
      ? undefined
      : certificates.find((other) => other.subjectId === below.issuerId && !ordered.has(other));
    if (signer) ordered.add(signer);
  }
  return [...new Set([...ordered, ...certificates])];
}

/** A private key repeats its modulus or point. Finding that takes microseconds, and having OpenSSL decode both keys a millisecond. */
function repeatsPublicKey(privateKey: Buffer, { publicKeyInfo }: Certificate): boolean {
  const bits = membersOf(firstElement(publicKeyInfo))[1]?.content.subarray(1) ?? publicKeyInfo;
  const modulusOrPoint = (bits[0] === SEQUENCE && membersOf(firstElement(bits))[0]?.content) || bits;
  return (
    firstElement(privateKey)?.whole.length === privateKey.length &&
    modulusOrPoint.length >= SHORTEST_PUBLIC_KEY &&
    privateKey.includes(modulusOrPoint)
  );
}
