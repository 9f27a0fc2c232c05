import { CERTIFICATE_NAME } from '../../kubernetes/tls/cert-manager';
import { isRoute } from '../../kubernetes/tls/certificate-places';
import { resourceRule } from '../rule';
import { replaceBundleFix } from '../webhook/bundle-fixes';
import { shopSecretExample } from './examples';
import { lifetimesOf, reportLifetime } from './lifetimes';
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
  example: shopSecretExample('«<<b64 shop.crt>>»', '<<b64 shop.key>>', { toDay: -30 }),
  check(context) {
    const { resource, scope, report } = context;
    // The router goes on serving an expired certificate, and cert-manager renews a Secret that is restored from a file.
    const uncertain = isRoute(resource) || (!scope.isLive && resource.annotation(CERTIFICATE_NAME) !== undefined);
    for (const lifetime of context.once(lifetimesOf).filter(({ validity }) => validity !== 'expiring'))
      reportLifetime(report, lifetime, { uncertain, fix: lifetime.call && replaceBundleFix(context, lifetime.call) });
  },
});
