import { CERTIFICATE_KINDS, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import { repairOf, type Mangling } from '../../pki/repair';
import { replacePem } from '../../pki/value';
import { base64Fault } from '../../values/base64';
import { resourceRule, safeFix, unsafeFix } from '../rule';
import { shopSecretExample } from './examples';
import { isConventional, nameOf, placesOf, underlineOf, type Reporter } from './places';

const MANGLINGS: Readonly<Record<Mangling, readonly [fault: string, fix: string]>> = {
  'not-encoded': ['holds PEM text where its base64 belongs', 'Encode it as base64'],
  'sloppy-base64': ['holds base64 with spaces, missing padding or the URL alphabet', 'Rewrite the base64'],
  'needlessly-encoded': ['holds base64 where PEM text belongs, and nothing decodes it here', 'Decode it'],
  'bare-der': ['holds binary DER where PEM belongs', 'Convert it to PEM'],
  'bare-body': ['lacks the BEGIN and END lines of PEM', 'Add the BEGIN and END lines'],
  'byte-order-mark': ['has a byte order mark before BEGIN', 'Remove the byte order mark'],
  'escaped-line-breaks': ['has its line breaks written out as \\n', 'Use real line breaks'],
  joined: [
    'has PEM blocks that were joined without a line break, which loses both',
    'Put each block on lines of its own',
  ],
  folded: ['has its PEM lines folded into one', 'Restore the line breaks'],
  indented: ['has spaces before BEGIN or END', 'Remove the indentation'],
  'foreign-label': ['holds a block that only OpenSSL takes for a CERTIFICATE', 'Convert it to a plain CERTIFICATE'],
};
const ENCODED_TWICE = ['is base64-encoded twice', 'Remove one layer of base64'] as const;

export const encoding = resourceRule({
  id: 'certificate/encoding',
  severity: 'error',
  summary: 'A certificate or key is encoded in a way that Go cannot read.',
  why:
    'PEM stands where its base64 belongs or the reverse, it is encoded twice, its lines are folded, or two files were joined without a line break. ' +
    'The API server refuses only bad base64. The rest shows when something loads the value, and Go skips a broken block in silence.',
  prevents: ['illegal base64 data at input byte', 'failed to find any PEM data', 'unable to load root certificates'],
  fixes: 'safe',
  kinds: CERTIFICATE_KINDS,
  example: shopSecretExample('«<<b64x2 shop.crt>>»', '<<b64 shop.key>>'),
  check(context) {
    // Bad base64 in a ConfigMap's binaryData is schema/wrong-type's finding.
    const isOurs = ({ node, encoding }: CertificatePlace) =>
      context.resource.kind !== 'ConfigMap' || encoding === 'pem' || base64Fault(node.text) === undefined;
    checkEncoding(context, context.once(placesOf).filter(isOurs));
  },
});

export function checkEncoding({ report }: Reporter, places: readonly CertificatePlace[]): void {
  for (const place of places) {
    const { node, encoding } = place;
    const repair = repairOf(node.text, encoding);
    if (!repair) continue;
    const refusedAt = encoding === 'base64' ? base64Fault(node.text) : undefined;
    if (refusedAt === undefined && mayBeIntended(place, repair.mangling)) continue;
    const [fault, title] =
      repair.mangling === 'needlessly-encoded' && encoding === 'base64' ? ENCODED_TWICE : MANGLINGS[repair.mangling];
    const isCertain = refusedAt !== undefined || place.certainty === 'known';
    const consequence =
      refusedAt === undefined
        ? `Go skips it ("${errorFor(place)}")`
        : `It is refused ("illegal base64 data at input byte ${refusedAt}")`;
    const fix = isCertain || isConventional(place) ? safeFix : unsafeFix;
    report(underlineOf(place), `${nameOf(place)} ${fault}. ${consequence}.`, {
      severity: isCertain ? 'error' : 'warning',
      fix: fix(title, replacePem(place, repair.pem)),
    });
  }
}

export function errorFor({ holds }: CertificatePlace): string {
  return holds === 'bundle'
    ? 'unable to load root certificates'
    : `failed to find any PEM data in ${holds === 'key' ? 'key' : 'certificate'} input`;
}

/** Programs other than Go's may want DER, base64, or a key on one line. */
function mayBeIntended(place: CertificatePlace, mangling: Mangling): boolean {
  if (isConventional(place) || mangling === 'joined' || (mangling === 'folded' && place.node.style === 'folded'))
    return false;
  const isOtherFormat = mangling.startsWith('bare-') || mangling === 'foreign-label';
  return isOtherFormat || place.certainty === 'guessed' || place.holds === 'key';
}
