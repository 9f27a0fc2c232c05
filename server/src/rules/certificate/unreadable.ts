import { CERTIFICATE_KINDS, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import { isCertificate } from '../../pki/certificate';
import { PKI_LIMITS } from '../../pki/limits';
import { repairOf } from '../../pki/repair';
import { pemIn, type Pem } from '../../pki/value';
import { counted, listed, quote } from '../../text/wording';
import { resourceRule, type Details } from '../rule';
import { replaceBundleFix } from '../webhook/bundle-fixes';
import { callsOf } from '../webhook/calls';
import { errorFor } from './encoding';
import { shopSecretExample } from './examples';
import {
  holdsCaBundles,
  isConventional,
  nameOf,
  pairsOf,
  placesOf,
  underlineOf,
  type JudgedPair,
  type Reporter,
} from './places';

export const unreadableCertificate = resourceRule({
  id: 'certificate/unreadable',
  severity: 'warning',
  summary: 'A value that should hold a certificate or key holds none that Go can load.',
  why:
    'It was cut short, damaged, or is something else, such as a signing request. Go also refuses a negative serial number. ' +
    'In a bundle, a broken certificate is skipped in silence as long as one other loads.',
  prevents: [
    'failed to find any PEM data',
    'unable to load root certificates',
    'malformed certificate',
    'negative serial number',
  ],
  fixes: 'safe',
  kinds: CERTIFICATE_KINDS,
  example: shopSecretExample('«<<b64 shop.pub>>»', '<<b64 shop.key>>'),
  check(context) {
    const { resource } = context;
    if (!holdsCaBundles(context)) {
      // Cluster API keeps the service accounts' public key under the name tls.crt.
      const isSigningKey = (place: CertificatePlace) =>
        resource.name?.endsWith('-sa') && pemIn(place)?.blocks[0]?.label.endsWith('PUBLIC KEY');
      const places = context.once(placesOf).filter((place) => !isSigningKey(place));
      return checkReadable(context, places, context.once(pairsOf));
    }
    for (const call of context.once(callsOf)) {
      const place = context.once(placesOf).find(({ node }) => node === call.bundle?.node);
      if (!place || (call.isInjected && resource.kind !== 'CustomResourceDefinition')) continue;
      checkReadable(context, [place], [], () => ({
        fix: replaceBundleFix(context, call),
        uncertain: call.isUncertain,
      }));
    }
  },
});

export function checkReadable(
  context: Reporter,
  places: readonly CertificatePlace[],
  pairs: readonly JudgedPair[],
  details?: () => Details,
): void {
  const swapped = pairs.filter(({ verdict }) => verdict.kind === 'swapped').flatMap(({ chain, key }) => [chain, key]);
  for (const place of places) {
    const pem = place.certainty === 'guessed' || swapped.includes(place) ? undefined : pemIn(place);
    if (!pem || pem.isBlank) continue;
    if (!pem.isFullyRead)
      context.notChecked(`Only the first ${PKI_LIMITS.certificatesInValue} certificates of a value were checked.`);
    const fault = place.holds === 'key' ? keyFault(place, pem) : certificateFault(place, pem);
    if (fault === undefined || repairOf(place.node.text, place.encoding)) continue;
    // Public bundles have long carried a root with a negative serial number, and work all the same.
    const isHarmless = place.holds === 'bundle' && pem.certificates.length > 0 && fault.includes('negative serial');
    context.report(underlineOf(place), `${nameOf(place)} ${fault}.`, {
      ...details?.(),
      severity: isHarmless ? 'info' : 'warning',
    });
  }
}

function keyFault(place: CertificatePlace, pem: Pem): string | undefined {
  return pem.keyBlock || !expectsPem(place, pem) ? undefined : absence(place, pem, 'private key');
}

function certificateFault(place: CertificatePlace, pem: Pem): string | undefined {
  const { parsed, certificates } = pem;
  const refusal = parsed.flatMap((each) => (isCertificate(each) ? [] : (each.refusal ?? [])))[0];
  const outcome = place.holds === 'bundle' && certificates.length > 0 ? ' and skips in silence' : '';
  if (refusal !== undefined) return `holds a certificate that Go refuses${outcome} ("${refusal}")`;
  const broken = pem.damagedCount;
  if (broken > 0 && parsed.length > 0)
    return `holds ${counted(broken, 'damaged PEM block')}, which Go skips in silence`;
  if (broken > 0) return `holds PEM that is damaged or cut short ("${errorFor(place)}")`;
  return parsed.length > 0 || !expectsPem(place, pem) ? undefined : absence(place, pem, 'certificate');
}

function expectsPem(place: CertificatePlace, { blocks }: Pem): boolean {
  return place.certainty === 'known' || (isConventional(place) && blocks.length > 0 && place.holds !== 'key');
}

function absence(place: CertificatePlace, { blocks }: Pem, wanted: string): string {
  const labels = [...new Set(blocks.map(({ label }) => quote(label)))];
  return labels.length > 0
    ? `holds no ${wanted}, only a block of type ${listed(labels)}`
    : `holds no PEM ${wanted} ("${errorFor(place)}")`;
}
