import { isCurrent, kubeconfigPlacesOf } from '../../kubernetes/tls/kubeconfigs';
import { lifetimesIn, reportLifetime } from '../certificate/lifetimes';
import { documentRule } from '../rule';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

export const kubeconfigExpiry = documentRule({
  id: 'kubeconfig/expiry',
  severity: 'error',
  summary: 'A certificate in a kubeconfig has expired, expires soon or is not valid yet.',
  why: "kubeadm's client certificates last one year. After that the server answers only `Unauthorized`, without saying why.",
  prevents: ['You must be logged in to the server (Unauthorized)', 'certificate has expired or is not yet valid'],
  roles: ['kubeconfig'],
  example: {
    certificates: kubeconfigCertificates({ toDay: -3 }),
    files: { kubeconfig: kubeconfigExample({ certificate: '«<<b64 admin.crt>>»' }) },
  },
  check(context) {
    const { root } = context.document;
    for (const lifetime of lifetimesIn(context, kubeconfigPlacesOf(root)))
      reportLifetime(context.report, lifetime, { uncertain: !isCurrent(root, lifetime.place.node.parent) });
  },
});
