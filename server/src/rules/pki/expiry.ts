import { reportExpired } from '../certificate/expired';
import { reportExpiring } from '../certificate/expiring';
import { lifetimesIn } from '../certificate/lifetimes';
import type { Report } from '../shared/report';
import { nodeCertificates, nodeExample } from './examples';
import { useRule } from './use-rule';

export const pkiExpiry = useRule({
  id: 'pki/expiry',
  severity: 'error',
  summary: 'A certificate file has expired, expires soon or is not valid yet.',
  why:
    "The certificates of kubeadm, k3s and RKE2 last one year. An upgrade renews kubeadm's, so it is the cluster that nobody touched that stops. " +
    'A CA file is reported only when none of its certificates is valid.',
  prevents: ['certificate has expired or is not yet valid'],
  example: { certificates: nodeCertificates({ toDay: -2 }), files: nodeExample() },
  check(context) {
    const { place, renewal, verifiesTokens } = context.use;
    const report: Report = (at, message, details) =>
      context.report(at, renewal ? `${message} ${renewal}` : message, details);
    for (const lifetime of verifiesTokens ? [] : lifetimesIn(context, [place])) {
      reportExpired({ report }, lifetime, () => ({ uncertain: !lifetime.isNeeded }));
      reportExpiring({ report }, lifetime);
    }
  },
});
