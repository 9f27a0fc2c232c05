import { CERTIFICATE_NAME } from '../../kubernetes/tls/cert-manager';
import { isRoute } from '../../kubernetes/tls/certificate-places';
import { dayOf } from '../../pki/dates';
import { resourceRule, type Details, type RuleContext } from '../rule';
import { replaceBundleFix } from '../webhook/bundle-fixes';
import { shopCertificates, tlsSecretExample } from './examples';
import { lifetimesOf, type Lifetime } from './lifetimes';
import { holdsCertificates } from './places';

export const expired = resourceRule({
  id: 'certificate/expired',
  severity: 'error',
  summary: 'A certificate has expired or is not valid yet.',
  why:
    'The API server says nothing about dates, and every handshake fails. A bundle is reported only when none of the certificates that could serve is valid, ' +
    'so a retired CA may stay in it. `kubeproof check --now DATE` asks what will have expired by then.',
  prevents: ['certificate has expired or is not yet valid'],
  fixes: 'safe',
  when: holdsCertificates,
  example: {
    certificates: shopCertificates({ toDay: -30 }),
    files: { 'secret.yaml': tlsSecretExample('«<<b64 shop.crt>>»', '<<b64 shop.key>>') },
  },
  check(context) {
    const { resource, scope } = context;
    for (const lifetime of context.once(lifetimesOf)) {
      const { call } = lifetime;
      // The router goes on serving an expired certificate, and cert-manager renews a Secret that is restored from a file.
      const isForgiven = isRoute(resource) || (!scope.isLive && resource.annotation(CERTIFICATE_NAME) !== undefined);
      reportExpired(context, lifetime, () => ({
        uncertain: isForgiven || !lifetime.isNeeded,
        fix: call && replaceBundleFix(context, call),
      }));
    }
  },
});

export function reportExpired(
  { report }: Pick<RuleContext, 'report'>,
  { certificate, validity, at, subject }: Lifetime,
  details: () => Details,
): void {
  const phrase = '("certificate has expired or is not yet valid")';
  const { notBefore, notAfter } = certificate;
  if (validity === 'expired') report(at, `${subject} expired on ${dayOf(notAfter)} ${phrase}.`, details());
  if (validity === 'not-yet-valid')
    report(at, `${subject} is not valid before ${dayOf(notBefore)} ${phrase}.`, { ...details(), severity: 'warning' });
}
