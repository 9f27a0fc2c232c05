import { isRoute } from '../../kubernetes/tls/certificate-places';
import { certificatesIn, pemField } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import { resourceRule } from '../rule';
import { replaceBundleFix } from '../webhook/bundle-fixes';
import { faultOfAll, servedPlaces, sharedCall } from '../webhook/calls';
import { serverExample, WEBHOOK_CERTIFICATES } from '../webhook/examples';

export const routeDestination = resourceRule({
  id: 'certificate/route-destination',
  severity: 'warning',
  summary: "A re-encrypting Route's `destinationCACertificate` did not sign the certificate that its pods serve.",
  why: 'The Route is admitted, and the router then refuses every pod and answers 503.',
  prevents: ['Application is not available', 'SSL handshake failure'],
  fixes: 'unsafe',
  kinds: ['Route'],
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: {
      'route.yaml': `
        apiVersion: route.openshift.io/v1
        kind: Route
        metadata: { name: policy, namespace: shop }
        spec:
          to: { kind: Service, name: policy }
          tls:
            termination: reencrypt
            «destinationCACertificate»: <<json old-ca.crt>>`,
      'server.yaml': serverExample(),
    },
  },
  check(context) {
    const { resource, scope, report } = context;
    const { root, namespace } = resource;
    const [tls, target] = [root.at('spec', 'tls'), root.at('spec', 'to', 'name')];
    const bundle = pemField(tls?.get('destinationCACertificate'), 'pem');
    if (!isRoute(resource) || tls?.get('termination')?.text !== 'reencrypt' || !bundle || !target?.string) return;
    const anchors = certificatesIn(bundle);
    if (anchors.length === 0) return;

    const host = { name: `${target.string}.${namespace ?? 'default'}.svc`, node: target };
    const call = sharedCall(scope, { config: tls, bundle, host, service: { name: target.string, namespace } });
    // The router verifies with OpenSSL, so only the faults on which that agrees with Go are reported.
    const found = faultOfAll(call, ({ chain }) => {
      const verdict = verify(chain, anchors);
      return verdict.kind === 'other-key' || verdict.kind === 'unknown-authority' ? verdict : undefined;
    });
    if (!found) return;
    const outcome = `The router refuses the certificate in ${found.served.secret.label}`;
    report(bundle.node.key, explainFailure(found.fault, 'destinationCACertificate', outcome), {
      fix: replaceBundleFix(context, call),
      related: servedPlaces(call),
    });
  },
});
