import { CERTIFICATE_KINDS } from '../../kubernetes/certificate-places';
import { dayOf, livesAboutADay } from '../../pki/dates';
import { resourceRule, type RuleContext } from '../rule';
import { shopCertificates, tlsSecretExample } from './examples';
import { lifetimesOf, type Lifetime } from './lifetimes';

export const expiring = resourceRule({
  id: 'certificate/expiring',
  severity: 'warning',
  summary: 'A certificate expires soon.',
  why: 'Soon is 30 days, or the last third of the lifetime if that is shorter. The setting `expiryWarningDays` changes the number of days.',
  prevents: ['certificate has expired or is not yet valid'],
  needsIndex: true,
  kinds: CERTIFICATE_KINDS,
  example: { certificates: shopCertificates({ toDay: 12 }), files: { 'secret.yaml': tlsSecretExample('«<<b64 shop.crt>>»', '<<b64 shop.key>>') } },
  check(context) {
    for (const lifetime of context.once(lifetimesOf)) reportExpiring(context, lifetime);
  },
});

export function reportExpiring({ report }: RuleContext, { certificate, validity, at, subject }: Lifetime): void {
  if (validity !== 'expiring') return;
  // One that lives for a day is renewed by a machine or not meant to last.
  report(at, `${subject} expires soon, on ${dayOf(certificate.notAfter)}.`, { severity: livesAboutADay(certificate) ? 'info' : 'warning' });
}
