// Which certificate's dates decide whether a value still works, and how every holder of certificates reports them.
import type { CertificatePlace } from '../../kubernetes/tls/certificate-places';
import type { Certificate } from '../../pki/certificate';
import { dayOf, livesAboutADay, validityOf, type Validity } from '../../pki/dates';
import { isSelfIssued } from '../../pki/signature';
import { anchorsIn } from '../../pki/value';
import { verifies } from '../../pki/verify';
import { clock } from '../../project/files';
import { defineQuery } from '../../project/query';
import type { Details, ReportFn, ResourceContext, RuleContext } from '../rule';
import { callsOf, customCallsOf, type Call } from '../webhook/calls';
import { patchesItself } from '../webhook/writers';
import { holdsBareKeyPair, holdsCaBundles, isRetired, nameOf, placesOf, underlineOf } from './places';

interface Lifetime {
  readonly place: CertificatePlace;
  readonly certificate: Certificate;
  readonly validity: Exclude<Validity, 'valid'>;
  /** How a message names the certificate. */
  readonly subject: string;
  /** Whoever uses the value is sure to need this certificate. */
  readonly isNeeded: boolean;
  readonly call?: Call;
}

const BEST_FIRST: readonly Validity[] = ['valid', 'expiring', 'not-yet-valid', 'expired'];

/** `advice` is a sentence to append. */
export function reportLifetime(report: ReportFn, lifetime: Lifetime, details: Details = {}, advice?: string): void {
  const { place, certificate, validity, subject, isNeeded } = lifetime;
  const phrase = '("certificate has expired or is not yet valid")';
  const faults = {
    expired: `expired on ${dayOf(certificate.notAfter)} ${phrase}`,
    'not-yet-valid': `is not valid before ${dayOf(certificate.notBefore)} ${phrase}`,
    expiring: `expires soon, on ${dayOf(certificate.notAfter)}`,
  };
  // One that lives for a day is renewed by a machine or not meant to last.
  const isRoutine = validity === 'expiring' && livesAboutADay(certificate);
  report(underlineOf(place), `${subject} ${faults[validity]}.${advice ? ` ${advice}` : ''}`, {
    severity: isRoutine ? 'info' : validity === 'expired' ? undefined : 'warning',
    ...details,
    uncertain: details.uncertain || !isNeeded,
  });
}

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
    const inUse = call.anchors.filter((anchor) => call.served.some(({ chain }) => verifies(chain, [anchor])));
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
    const certificates = place.holds === 'key' ? [] : anchorsIn(place);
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
  const rated = choices.map((certificate) => {
    const { notBefore, notAfter } = certificate;
    const validity = db.get(validityNow, JSON.stringify([notBefore, notAfter, settings.expiryWarningDays]));
    return { certificate, validity, rank: BEST_FIRST.indexOf(validity) };
  });
  const [best] = rated.sort((a, b) => a.rank - b.rank || b.certificate.notAfter - a.certificate.notAfter);
  if (!best) return undefined;
  const { certificate, validity } = best;
  if (validity === 'valid') return undefined;
  const subject = `${noun} ${certificate.label} in ${nameOf(place)}${choices.length > 1 ? `, the longest-lived of ${choices.length},` : ''}`;
  return { place, certificate, validity, subject, isNeeded };
}
