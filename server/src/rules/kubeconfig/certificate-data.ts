import { pairsAmong, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import { kubeconfigPlacesOf } from '../../kubernetes/tls/kubeconfigs';
import { isMisencodedPem } from '../../pki/repair';
import { certificatesIn } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { allowsUsage } from '../../pki/verify';
import { base64Fault } from '../../values/base64';
import { checkOrder } from '../certificate/chain-order';
import { checkEncoding } from '../certificate/encoding';
import { checkPairs } from '../certificate/key-mismatch';
import { judgePairs, nameOf, underlineOf } from '../certificate/places';
import { checkReadable } from '../certificate/unreadable';
import { documentRule, type RuleContext } from '../rule';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

export const certificateData = documentRule({
  id: 'kubeconfig/certificate-data',
  severity: 'error',
  summary:
    'A certificate or key in a kubeconfig cannot be loaded, the two do not match, or the certificate is not for clients.',
  why:
    'The `-data` fields take the base64 of PEM, and the key must be that of the first certificate. ' +
    "The client certificate need not come from the cluster's CA.",
  prevents: [
    'illegal base64 data at input byte',
    'unable to load root certificates',
    'private key does not match public key',
  ],
  fixes: 'safe',
  roles: ['kubeconfig'],
  example: {
    certificates: kubeconfigCertificates(),
    files: { kubeconfig: kubeconfigExample({ certificate: '«<<b64 admin.crt>>»', key: '<<b64 ca.key>>' }) },
  },
  check(context) {
    const places = kubeconfigPlacesOf(context.document.root);
    const pairs = judgePairs(pairsAmong(places));
    for (const place of places) {
      const at = base64Fault(place.node.text);
      if (at === undefined || isMisencodedPem(place.node.text)) continue;
      context.report(place.node, `${nameOf(place)} is not base64 ("illegal base64 data at input byte ${at}").`);
    }
    checkEncoding(context, places);
    checkReadable(context, places, pairs);
    checkPairs(context, pairs);
    checkOrder(context, places, pairs);
    for (const place of places) if (place.holds === 'chain') checkUsage(context, place);
  },
});

function checkUsage({ report }: RuleContext, place: CertificatePlace): void {
  const [client] = certificatesIn(place);
  if (!client || allowsUsage(client, 'clientAuth')) return;
  const fault = { kind: 'wrong-usage', certificate: client, usage: 'clientAuth' } as const;
  // A token beside it may do the work.
  report(underlineOf(place), explainFailure(fault, 'the client CA', 'The API server refuses this client'), {
    uncertain: true,
  });
}
