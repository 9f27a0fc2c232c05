import { CERT_MANAGER, CERTIFICATE_NAME } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { dayOf, livesAboutADay } from '../../pki/dates';
import { clock } from '../../project/files';
import { resourceRule, type ResourceContext, type RuleContext } from '../rule';
import { shopCertificates, tlsSecretExample } from './examples';
import { lifetimesOf, type Lifetime } from './lifetimes';
import { holdsCertificates } from './places';

export const expiring = resourceRule({
  id: 'certificate/expiring',
  severity: 'warning',
  summary: 'A certificate expires soon.',
  why:
    'Soon is 30 days, or the last third of the lifetime if that is shorter. The setting `expiryWarningDays` changes the number of days. ' +
    "A Secret that cert-manager renews gets only a note, until its Certificate's `renewalTime` has passed.",
  prevents: ['certificate has expired or is not yet valid'],
  when: holdsCertificates,
  example: {
    certificates: shopCertificates({ toDay: 12 }),
    files: { 'secret.yaml': tlsSecretExample('«<<b64 shop.crt>>»', '<<b64 shop.key>>') },
  },
  check(context) {
    for (const lifetime of context.once(lifetimesOf)) {
      if (lifetime.validity === 'expiring') reportExpiring(context, lifetime, awaitsRenewal(context));
    }
  },
});

export function reportExpiring(
  { report }: Pick<RuleContext, 'report'>,
  { certificate, validity, at, subject }: Lifetime,
  isRenewed = false,
): void {
  if (validity !== 'expiring') return;
  const message = `${subject} expires soon, on ${dayOf(certificate.notAfter)}.${isRenewed ? ' cert-manager is to renew it.' : ''}`;
  // One that lives for a day is renewed by a machine or not meant to last.
  report(at, message, { severity: isRenewed || livesAboutADay(certificate) ? 'info' : 'warning' });
}

/** cert-manager made this Secret, and nothing shows that its Certificate is gone or overdue. */
function awaitsRenewal({ resource, scope, db }: ResourceContext): boolean {
  const name = resource.annotation(CERTIFICATE_NAME)?.string;
  if (!name) return false;
  const { resources, is } = scope.find({
    kind: 'Certificate',
    group: CERT_MANAGER,
    name,
    namespace: resource.namespace,
  });
  const isOverdue = ({ root }: Resource) => Date.parse(root.at('status', 'renewalTime')?.text ?? '') < db.read(clock);
  return is !== 'absent' && !resources.some(isOverdue);
}
