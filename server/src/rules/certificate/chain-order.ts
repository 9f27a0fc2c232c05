import type { CertificatePlace } from '../../kubernetes/tls/certificate-places';
import type { Certificate } from '../../pki/certificate';
import { inChainOrder } from '../../pki/pair';
import { isSelfIssued } from '../../pki/signature';
import { pemIn, replacePem, type Pem } from '../../pki/value';
import { resourceRule, safeFix } from '../rule';
import { shopSecretExample } from './examples';
import { isConventional, nameOf, pairsOf, placesOf, underlineOf, type JudgedPair, type Reporter } from './places';

export const chainOrder = resourceRule({
  id: 'certificate/chain-order',
  severity: 'error',
  summary: 'A chain does not start with the certificate that the key belongs to.',
  why: 'Go takes the first certificate as its own and compares the key with that one only. The order of the others does not matter to Go.',
  prevents: ['private key does not match public key'],
  fixes: 'safe',
  kinds: ['Secret', 'Route'],
  example: shopSecretExample('«<<b64 ca.crt shop.crt>>»', '<<b64 shop.key>>'),
  check: (context) => checkOrder(context, context.once(placesOf), context.once(pairsOf)),
});

export function checkOrder(
  { report }: Reporter,
  places: readonly CertificatePlace[],
  pairs: readonly JudgedPair[],
): void {
  for (const place of places) {
    const pem = place.holds === 'chain' ? pemIn(place) : undefined;
    const verdict = pairs.find(({ chain }) => chain === place)?.verdict;
    if (!pem || pem.parsed.length < 2 || (!verdict && !isConventional(place))) continue;
    if (verdict && verdict.kind !== 'wrong-order') continue;
    const leaf = verdict?.owner ?? misplacedLeaf(pem.certificates);
    if (!leaf) continue;
    const reason = verdict ? `the key belongs to ${leaf.label}` : `the leaf is ${leaf.label}`;
    const first = pem.certificates[0]?.label;
    const message = `${nameOf(place)} starts with ${first}, but ${reason}, which must come first ("private key does not match public key").`;
    report(underlineOf(place), message, {
      severity: place.certainty === 'known' ? 'error' : 'warning',
      uncertain: !verdict,
      fix: safeFix(`Put ${leaf.label} first`, replacePem(place, reordered(pem, leaf))),
    });
  }
}

/** With the key out of view: the only certificate that is no CA, if a CA stands before it. */
function misplacedLeaf(certificates: readonly Certificate[]): Certificate | undefined {
  const [first] = certificates;
  const signsAnother = certificates.some(
    (other) => other !== first && !isSelfIssued(other) && other.issuerId === first?.subjectId,
  );
  if (!signsAnother || !first?.isCa) return undefined;
  const leaves = certificates.filter(({ isCa }) => !isCa);
  return leaves.length === 1 ? leaves[0] : undefined;
}

/** Each block moves with the comments above it. */
function reordered({ text, certificateBlocks, parsed, certificates }: Pem, leaf: Certificate): string {
  const order: readonly unknown[] = inChainOrder(leaf, certificates);
  const pieces = certificateBlocks.map(({ end }, index) => {
    const position = order.indexOf(parsed[index]);
    const start = certificateBlocks[index - 1]?.end ?? 0;
    return { position: position < 0 ? order.length : position, text: text.slice(start, end).trim() };
  });
  const rest = text.slice(certificateBlocks.at(-1)?.end);
  pieces.sort((a, b) => a.position - b.position);
  return pieces.map((piece) => piece.text).join('\n') + rest;
}
