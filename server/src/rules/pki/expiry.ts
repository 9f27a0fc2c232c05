import { lifetimesIn, reportLifetime } from '../certificate/lifetimes';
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
    if (verifiesTokens) return;
    for (const lifetime of lifetimesIn(context, [place])) reportLifetime(context.report, lifetime, {}, renewal);
  },
});
