// Which certificate's dates decide whether a value still works.
import type { CertificatePlace } from '../../kubernetes/tls/certificate-places';
import type { Certificate } from '../../pki/certificate';
import { validityOf, type Validity } from '../../pki/dates';
import { isSelfIssued } from '../../pki/signature';
import { certificatesIn, pemIn } from '../../pki/value';
import { verify } from '../../pki/verify';
import { clock } from '../../project/files';
import { defineQuery } from '../../project/query';
import type { Span } from '../../text/source';
import type { ResourceContext, RuleContext } from '../rule';
import { callsOf, customCallsOf, type Call } from '../webhook/calls';
import { patchesItself } from '../webhook/writers';
import { holdsBareKeyPair, holdsCaBundles, isRetired, nameOf, placesOf, underlineOf } from './places';

export interface Lifetime {
  readonly place: CertificatePlace;
  readonly certificate: Certificate;
  readonly validity: Exclude<Validity, 'valid'>;
  readonly at: Span;
  /** How a message names the certificate. */
  readonly subject: string;
  /** Whoever uses the value is sure to need this certificate. */
  readonly isNeeded: boolean;
  readonly call?: Call;
}

const BEST_FIRST: readonly Validity[] = ['valid', 'expiring', 'not-yet-valid', 'expired'];

/** Run it through `once`. */
export function lifetimesOf(context: ResourceContext): Lifetime[] {
  const places = context.once(placesOf);
  if (places.length === 0 || holdsBareKeyPair(context.resource)) return [];
  if (!holdsCaBundles(context)) {
    const inUse = places.filter((place) => !isRetired(place));
    return lifetimesIn(context, inUse).map((lifetime) => {
      const call = context.once(customCallsOf).find(({ bundle }) => bundle?.node === lifetime.place.node);
      return call ? { ...lifetime, call } : lifetime;
    });
  }
  return context.once(callsOf).flatMap((call) => {
    const place = places.find(({ node }) => node === call.bundle?.node);
    const inUse = call.anchors.filter((anchor) =>
      call.served.some(({ chain }) => verify(chain, [anchor]).kind === 'trusted'),
    );
    const lifetime = place && bestOf(context, place, inUse.length > 0 ? inUse : call.anchors, 'The certificate', true);
    // A release may ship a filler that its controller replaces at its first start, along with the served certificate.
    if (lifetime && call.served.length === 0 && patchesItself(context)) return [];
    return lifetime ? [{ ...lifetime, call, isNeeded: call.anchors.length === 1 || !call.isUncertain }] : [];
  });
}

/** In a chain, the leaf and its own signer count. A bundle works while any of its certificates does. */
export function lifetimesIn(
  context: Pick<RuleContext, 'db' | 'settings'>,
  places: readonly CertificatePlace[],
): Lifetime[] {
  return places.flatMap((place) => {
    const certificates = place.holds === 'key' || !pemIn(place)?.isFullyRead ? [] : certificatesIn(place);
    const [leaf] = certificates;
    if (!leaf) return [];
    const isKnown = place.certainty === 'known';
    const isChain = place.holds === 'chain' && (isKnown || certificates.length === 1 || !isSelfIssued(leaf));
    if (!isChain) return bestOf(context, place, certificates, 'The certificate', isKnown) ?? [];
    const signers = certificates.filter((other) => other.subjectId === leaf.issuerId && !isSelfIssued(other));
    return (
      bestOf(context, place, [leaf], 'The certificate', isKnown) ??
      bestOf(context, place, signers, 'The intermediate', false) ??
      []
    );
  });
}

/** The key has the two dates and the days of warning. As the clock moves on, only those rerun whose verdict changes. */
export const validityNow = defineQuery('validity now', (db, key: string) => {
  const [notBefore, notAfter, warningDays] = JSON.parse(key) as [number, number, number | null];
  return validityOf({ notBefore, notAfter }, db.read(clock), warningDays ?? undefined);
});

function bestOf(
  { db, settings }: Pick<RuleContext, 'db' | 'settings'>,
  place: CertificatePlace,
  choices: readonly Certificate[],
  noun: string,
  isNeeded: boolean,
): Lifetime | undefined {
  if (choices.length === 0) return undefined;
  const rated = choices.map((certificate) => ({
    certificate,
    validity: db.get(
      validityNow,
      JSON.stringify([certificate.notBefore, certificate.notAfter, settings.expiryWarningDays]),
    ),
  }));
  rated.sort(
    (a, b) =>
      BEST_FIRST.indexOf(a.validity) - BEST_FIRST.indexOf(b.validity) ||
      b.certificate.notAfter - a.certificate.notAfter,
  );
  const { certificate, validity } = rated[0]!;
  if (validity === 'valid') return undefined;
  const subject = `${noun} ${certificate.label} in ${nameOf(place)}${choices.length > 1 ? `, the longest-lived of ${choices.length},` : ''}`;
  return { place, certificate, validity, subject, isNeeded, at: underlineOf(place) };
}
