import type { Resource } from '../../kubernetes/resource';
import { certificatePlacesOf } from '../../kubernetes/tls/certificate-places';
import type { Host } from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { certificatesIn, type PemField } from '../../pki/value';
import { explainFailure, explainWrongName } from '../../pki/verdict';
import type { Node } from '../../text/tree';
import { resourceRule, type ResourceContext } from '../rule';
import { replaceBundleFix } from '../webhook/bundle-fixes';
import { misnamedServer, servedPlaces, sharedCall, type Call } from '../webhook/calls';
import { serverExample, WEBHOOK_CERTIFICATES } from '../webhook/examples';
import { servedFailure, untrustedSigner } from '../webhook/trust';

interface Trusted {
  readonly at: Node;
  readonly holder: Resource;
  readonly bundle: PemField;
}

export const backendTls = resourceRule({
  id: 'certificate/backend-tls',
  severity: 'warning',
  summary: "A BackendTLSPolicy does not trust the certificate that its Service's pods serve.",
  why:
    'The policy is accepted, and the gateway then answers 503. After a rotation the Secret has the new certificate, ' +
    "while the ConfigMap keeps the old CA. The policy's `hostname` must be among the certificate's SANs too.",
  prevents: ['CERTIFICATE_VERIFY_FAILED', 'certificate signed by unknown authority'],
  fixes: 'unsafe',
  kinds: ['BackendTLSPolicy'],
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: {
      'policy.yaml': `
        apiVersion: gateway.networking.k8s.io/v1
        kind: BackendTLSPolicy
        metadata: { name: policy, namespace: shop }
        spec:
          targetRefs: [{ group: "", kind: Service, name: policy }]
          validation:
            hostname: policy.shop.svc
            caCertificateRefs: [{ group: "", kind: ConfigMap, name: «shop-ca» }]
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: shop-ca, namespace: shop }
        data:
          ca.crt: <<json old-ca.crt>>`,
      'server.yaml': serverExample(),
    },
  },
  check(context) {
    const { resource, scope } = context;
    const { root, namespace } = resource;
    const config = root.at('spec', 'validation');
    const hostname = config?.get('hostname');
    if (!config || !hostname?.string) return;
    const host = { name: hostname.string, node: hostname };
    const trusted = config.select('caCertificateRefs[]').map((reference) => trustedBy(context, reference));
    const [first] = trusted.includes(undefined) ? [] : trusted;
    const anchors = trusted.flatMap((each) => certificatesIn(each?.bundle));
    for (const target of root.select('spec.targetRefs[]')) {
      const name = target.get('kind')?.text === 'Service' ? target.get('name')?.string : undefined;
      // Without the Service, only the hostname would lead to a Secret, and many servers may share that.
      if (!name || scope.find({ kind: 'Service', group: '', name, namespace }).is !== 'found') continue;
      const call = sharedCall(scope, { config, bundle: first?.bundle, host, service: { name, namespace } });
      // With subjectAltNames, the hostname is only sent, not verified.
      if (!call.isUncertain && !config.get('subjectAltNames')) checkHostname(context, call, host);
      if (first) checkTrust(context, call, first, anchors);
    }
  },
});

function checkHostname({ report }: ResourceContext, call: Call, { name, node }: Host): void {
  const served = misnamedServer(call, name);
  if (served)
    report(node, explainWrongName(served.secret.label, served.chain[0], name), { related: servedPlaces(call) });
}

function checkTrust(context: ResourceContext, call: Call, { at, holder, bundle }: Trusted, anchors: Certificate[]) {
  const related = [{ at: bundle.node.key, message: 'The trusted CA' }, ...servedPlaces(call)];
  const found = servedFailure(context, call, anchors);
  // Gateways verify with their own TLS libraries, so only the faults on which all agree are reported.
  if (found?.fault.kind === 'other-key' || (found?.fault.kind === 'unknown-authority' && !call.isUncertain)) {
    const outcome = `The gateway refuses the certificate in ${found.served.secret.label}`;
    context.report(at, explainFailure(found.fault, holder.label, outcome), {
      related,
      fix: replaceBundleFix(context, call),
    });
  }
  const clause = untrustedSigner(context, call, anchors, holder.label)?.clause;
  if (clause)
    context.report(at, `${holder.label} lacks the CA that will sign the served certificate: ${clause}.`, { related });
}

/** Undefined unless the object is in view, once, with certificates under `ca.crt`. */
function trustedBy({ scope, resource }: ResourceContext, reference: Node): Trusted | undefined {
  const [kind, at] = [reference.get('kind')?.string, reference.get('name')];
  if (!kind || !at?.string) return undefined;
  const [holder, other] = scope.find({ kind, group: '', name: at.string, namespace: resource.namespace }).resources;
  const bundle = holder && !other ? certificatePlacesOf(holder).find(({ node }) => node.name === 'ca.crt') : undefined;
  return holder && bundle && certificatesIn(bundle).length > 0 ? { at, holder, bundle } : undefined;
}
