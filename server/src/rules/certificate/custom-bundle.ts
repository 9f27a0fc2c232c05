import { certificatesOf } from '../../kubernetes/tls/certificate-places';
import { asksForInjection } from '../../kubernetes/tls/tls-clients';
import { pemOf } from '../../pki/certificate';
import { explainSuperseded, supersededIn, withReplaced } from '../../pki/rotation';
import { certificatesIn, replacePem, type PemField } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { verifies } from '../../pki/verify';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { authoritiesNearby, replaceBundleFix } from '../webhook/bundle-fixes';
import { customCallsOf, servedPlaces, type Call } from '../webhook/calls';
import { serverExample, WEBHOOK_CERTIFICATES } from '../webhook/examples';
import { servedFailure } from '../webhook/trust';
import { holdsCertificates, nameOf, underlineOf } from './places';

export const customBundle = resourceRule({
  id: 'certificate/custom-bundle',
  severity: 'warning',
  summary: "A custom resource's CA bundle still holds a CA that has been replaced.",
  why:
    'Operators copy a CA into fields such as `caBundle`, and no rotation updates the copy. Where a Service or URL stands beside the field, ' +
    "the bundle is verified against what that serves. Otherwise it is reported when a Secret beside it was signed under its CA's name with another key.",
  prevents: ['certificate signed by unknown authority', 'crypto/rsa: verification error'],
  fixes: 'unsafe',
  when: holdsCertificates,
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: {
      'store.yaml': `
        apiVersion: example.com/v1
        kind: PolicyStore
        metadata: { name: policy, namespace: shop }
        spec:
          server: https://policy.shop.svc
          caBundle: «<<b64 old-ca.crt>>»`,
      'server.yaml': serverExample(),
    },
  },
  check(context) {
    if (asksForInjection(context.resource)) return;
    for (const call of context.once(customCallsOf)) {
      if (!call.bundle || call.anchors.length === 0) continue;
      if (call.served.length > 0) checkServed(context, call, call.bundle);
      else checkAgainstSecrets(context, call, call.bundle);
    }
  },
});

function checkServed(context: ResourceContext, call: Call, bundle: PemField): void {
  const found = servedFailure(context, call, call.anchors);
  // Where it is a guess that this bundle is for this server, a CA of another name proves nothing.
  if (!found || (found.fault.kind !== 'other-key' && (call.isUncertain || !call.service))) return;
  const outcome = `It does not verify the certificate in ${found.served.secret.label}`;
  context.report(underlineOf(bundle), explainFailure(found.fault, nameOf(bundle), outcome), {
    related: servedPlaces(call),
    fix: replaceBundleFix(context, call),
  });
}

function checkAgainstSecrets({ scope, report }: ResourceContext, { anchors }: Call, bundle: PemField): void {
  const secrets = scope.neighbours('Secret');
  const secret = secrets.find((each) => supersededIn(anchors, certificatesOf(each)));
  if (!secret || secrets.some((each) => verifies(certificatesOf(each), anchors))) return;
  const chain = certificatesOf(secret);
  const fresh = authoritiesNearby(scope).find(({ field }) => verifies(chain, certificatesIn(field)));
  const edits = fresh && replacePem(bundle, pemOf(withReplaced(anchors, certificatesIn(fresh.field))));
  report(underlineOf(bundle), explainSuperseded(supersededIn(anchors, chain)!, nameOf(bundle), secret.label), {
    related: [{ at: secret.location, message: 'From the new CA' }],
    fix: fresh && unsafeFix(`Replace ${nameOf(bundle)} with the CA in ${fresh.holder.label}`, edits),
  });
}
