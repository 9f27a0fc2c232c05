import { CERTIFICATE_NAME, findCertificate } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { clock } from '../../project/files';
import { resourceRule, type ResourceContext } from '../rule';
import { shopSecretExample } from './examples';
import { lifetimesOf, reportLifetime } from './lifetimes';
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
  example: shopSecretExample('«<<b64 shop.crt>>»', '<<b64 shop.key>>', { toDay: 12 }),
  check(context) {
    for (const lifetime of context.once(lifetimesOf).filter(({ validity }) => validity === 'expiring')) {
      if (!awaitsRenewal(context)) reportLifetime(context.report, lifetime);
      else reportLifetime(context.report, lifetime, { severity: 'info' }, 'cert-manager is to renew it.');
    }
  },
});

/** cert-manager made this Secret, and nothing shows that its Certificate is gone or overdue. */
function awaitsRenewal({ resource, scope, db }: ResourceContext): boolean {
  const name = resource.annotation(CERTIFICATE_NAME)?.string;
  if (!name) return false;
  const { resources, is } = findCertificate(scope, name, resource.namespace);
  const isOverdue = ({ root }: Resource) => Date.parse(root.at('status', 'renewalTime')?.text ?? '') < db.read(clock);
  return is !== 'absent' && !resources.some(isOverdue);
}
