import { secretField } from '../../kubernetes/data/secret-fields';
import { setBundle } from '../../kubernetes/tls/bundle-edits';
import { asksForInjection } from '../../kubernetes/tls/tls-clients';
import { supersededIn } from '../../pki/rotation';
import { certificatesIn } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import { printable } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { authoritiesNearby, replaceBundleFix, withReplaced } from '../webhook/bundle-fixes';
import { customCallsOf, servedPlaces, type Call } from '../webhook/calls';
import { servedDistrust } from '../webhook/distrust';
import { serverExample, WEBHOOK_CERTIFICATES } from '../webhook/examples';
import { holdsCertificates, underlineOf } from './places';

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
      if (call.anchors.length === 0) continue;
      if (call.served.length > 0) checkServed(context, call);
      else checkAgainstSecrets(context, call);
    }
  },
});

function checkServed(context: ResourceContext, call: Call): void {
  const found = servedDistrust(context, call, call.anchors);
  // Where it is a guess that this bundle is for this server, a CA of another name proves nothing.
  if (!found || (found.fault.kind !== 'other-key' && (call.isUncertain || !call.service))) return;
  const outcome = `It does not verify the certificate in ${found.served.secret.label}`;
  context.report(underlineOf(call.bundle!), explainFailure(found.fault, printable(call.bundle!.node.name!), outcome), {
    related: servedPlaces(call),
    fix: replaceBundleFix(context, call),
  });
}

function checkAgainstSecrets({ scope, report }: ResourceContext, call: Call): void {
  const { anchors } = call;
  const chains = scope.neighbours('Secret').map((secret) => ({
    secret,
    chain: certificatesIn(secretField(secret, 'tls.crt')),
  }));
  const witness = chains.find(({ chain }) => supersededIn(anchors, chain));
  if (!witness || chains.some(({ chain }) => verify(chain, anchors).kind === 'trusted')) return;
  const { secret, chain } = witness;
  const fresh = authoritiesNearby(scope).find(({ field }) => verify(chain, certificatesIn(field)).kind === 'trusted');
  const name = printable(call.bundle!.node.name!);
  const message = `The CA ${supersededIn(anchors, chain)!.label} in ${name} has the right name but another key than that of ${secret.label}. It seems to be from before a rotation ("certificate signed by unknown authority").`;
  report(underlineOf(call.bundle!), message, {
    related: [{ at: secret.location, message: 'From the new CA' }],
    fix:
      fresh &&
      unsafeFix(
        `Replace ${name} with the CA in ${fresh.holder.label}`,
        setBundle(call, withReplaced(anchors, certificatesIn(fresh.field))),
      ),
  });
}
