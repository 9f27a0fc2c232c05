import { isRoute } from '../../kubernetes/tls/certificate-places';
import { insecureHashOf, isSelfIssued } from '../../pki/signature';
import { anchorsIn, pemField, pemIn } from '../../pki/value';
import { explainFailure, isFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import { resourceRule } from '../rule';
import { shopCertificates } from './examples';
import { pairsOf } from './places';

const REJECTED = 'The router rejects the Route (ExtendedValidationFailed).';

export const routeTls = resourceRule({
  id: 'certificate/route-tls',
  severity: 'warning',
  summary: "An OpenShift router will reject a Route's certificate.",
  why: 'The router wants a key for the certificate, no SHA-1 signature by a CA, and a chain from `certificate` to `caCertificate` if that is given.',
  prevents: ['ExtendedValidationFailed', 'certificate signed by unknown authority'],
  kinds: ['Route'],
  example: {
    certificates: { ...shopCertificates(), other: { subject: 'CN=other-ca', ca: true } },
    files: {
      'route.yaml': `
        apiVersion: route.openshift.io/v1
        kind: Route
        metadata:
          name: shop
        spec:
          to: { kind: Service, name: shop }
          tls:
            termination: edge
            certificate: <<json shop.crt>>
            key: <<json shop.key>>
            «caCertificate»: <<json other.crt>>`,
    },
  },
  check(context) {
    const { resource, report, notChecked } = context;
    const tls = isRoute(resource) ? resource.root.at('spec', 'tls') : undefined;
    const [own, authority] = [tls?.get('certificate'), tls?.get('caCertificate')];
    const chain = pemIn(pemField(own, 'pem'));
    const leaf = chain?.certificates[0];
    if (!own || !leaf || context.once(pairsOf).some(({ verdict }) => verdict.kind === 'wrong-order')) return;
    const key = tls?.get('key');
    if (!chain.keyBlock && (!key || key.string === ''))
      report(own.key, `The certificate comes without a private key. ${REJECTED}`);
    if (insecureHashOf(leaf) && !isSelfIssued(leaf))
      return report(own.key, `${leaf.label} is signed with ${insecureHashOf(leaf)}. ${REJECTED}`);

    const anchors = anchorsIn(pemField(authority, 'pem'));
    if (!authority || anchors.length === 0) return;
    const verdict = verify(chain.certificates, anchors, { usage: 'serverAuth' });
    if (verdict.kind === 'not-checked') notChecked(`A Route's chain was not verified: ${verdict.reason}.`);
    if (!isFailure(verdict)) return;
    report(authority.key, `${explainFailure(verdict, 'caCertificate', 'The chain is not verified')} ${REJECTED}`);
  },
});
