import type { Scope } from '../../kubernetes/scope/scope';
import { workloadsBehind } from '../../kubernetes/tls/mounted-secrets';
import type { Served } from '../../kubernetes/tls/serving';
import { setBundle } from '../../kubernetes/tls/tls-clients';
import { pemOf } from '../../pki/certificate';
import { certificatesIn, pemIn, replacePem } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import type { Node } from '../../text/tree';
import { listed, printable } from '../../text/wording';
import { safeFix, unsafeFix, type ResourceContext } from '../rule';
import { otherFieldsOf, replaceBundleFix, targetOf } from './bundle-fixes';
import { callRule, servedPlaces, type Call } from './calls';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';
import { servedFailure, untrustedSigner } from './trust';

export const caBundleMismatch = callRule({
  id: 'webhook/ca-bundle-mismatch',
  severity: 'error',
  summary: 'A caBundle does not verify the certificate that its webhook or aggregated API serves.',
  why:
    'The API server stores the object, and then every call fails. The classic cause is a CA that was made anew under its old name, as Helm does on ' +
    'an upgrade. Others are an intermediate that the server does not send, a signer that is no CA, SHA-1, a path length and name constraints.\n\n' +
    "The fix takes the Secret's `ca.crt` if that verifies. Otherwise it pins `tls.crt`, which lasts only until that certificate is renewed.",
  prevents: [
    'certificate signed by unknown authority',
    'crypto/rsa: verification error',
    'ECDSA verification failure',
    'insecure algorithm SHA1-RSA',
  ],
  fixes: 'safe',
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: { 'webhook.yaml': webhookExample({ bundle: '«<<b64 old-ca.crt>>»' }), 'server.yaml': serverExample() },
  },
  check(context, call) {
    if (!call.bundle || call.anchors.length === 0) return;
    if (context.scope.isLive && call.served.length === 0)
      context.notChecked(`the caBundle for ${targetOf(call)}, as no serving Secret was found behind it`);
    checkServed(context, call, call.bundle.node);
    checkSigner(context, call, call.bundle.node);
  },
});

function checkServed(context: ResourceContext, call: Call, bundle: Node): void {
  const found = servedFailure(context, call, call.anchors);
  if (!found) return;
  const { fault, served } = found;
  const unsent =
    fault.kind === 'unknown-authority' && call.served.length === 1 ? unsentIntermediates(call, served) : undefined;
  const replace = replaceBundleFix(context, call);
  const sentences = [
    explainFailure(fault, 'caBundle', `Calls that ${served.secret.label} answers fail`),
    unsent?.remark,
    restartAdvice(context.scope, call),
  ];
  context.report(bundle, sentences.filter(Boolean).join(' '), {
    uncertain: call.isUncertain,
    related: servedPlaces(call),
    fix: [unsent?.fix, unsent?.fix && replace ? { ...replace, isSafe: false } : replace],
  });
}

/** A pod may go on serving an older certificate than its Secret holds, which the mended bundle would refuse. */
function restartAdvice(scope: Scope, { service }: Call): string | undefined {
  if (!scope.isLive || !service) return undefined;
  const workloads = workloadsBehind(scope, service).map(({ label }) => label);
  return `After mending it, restart ${listed(workloads) || 'the pods'}, which may still serve an older certificate. The API server needs no restart.`;
}

function checkSigner(context: ResourceContext, call: Call, bundle: Node): void {
  const found = untrustedSigner(context, call, call.anchors, 'caBundle');
  if (!found) return;
  const { secret, field, chain } = found.signer;
  context.report(bundle, `caBundle lacks the CA that will sign the served certificate: ${found.clause}.`, {
    // What was issued earlier may come from an earlier CA.
    uncertain: true,
    related: [{ at: field.node.key, message: 'The issuing CA' }],
    fix: unsafeFix(`Replace caBundle with the CA in ${secret.label}`, setBundle(call, [chain[0]])),
  });
}

/** The intermediates that would complete the chain, if they lie in the Secret but not in what the server sends. */
function unsentIntermediates({ anchors }: Call, served: Served) {
  const { chain, field } = served;
  for (const other of otherFieldsOf(served)) {
    const verdict = verify([...chain, ...certificatesIn(other)], anchors);
    if (verdict.kind !== 'trusted') continue;
    const missing = verdict.path.slice(1, -1).filter((certificate) => !chain.includes(certificate));
    const [names, key] = [listed(missing.map(({ label }) => label)), printable(field.node.name ?? '')];
    const text = `${pemIn(field)?.text.trimEnd()}\n${pemOf(missing)}`;
    return {
      remark: `${printable(other.node.name ?? '')} holds ${names}, but a server sends only ${key}.`,
      fix: safeFix(`Append ${names} to ${key} of ${served.secret.label}`, replacePem(field, text)),
    };
  }
  return undefined;
}
