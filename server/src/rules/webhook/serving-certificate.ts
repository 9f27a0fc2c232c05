import { isForClientsOnly } from '../../kubernetes/tls/cert-manager';
import type { Served } from '../../kubernetes/tls/serving';
import { isAmong } from '../../pki/certificate';
import { explainFailure, type Failure } from '../../pki/verdict';
import { failureAgainst, verifies } from '../../pki/verify';
import { clock } from '../../project/files';
import { addItem } from '../../text/edit/edits';
import { unsafeFix, type ResourceContext } from '../rule';
import { callRule, faultOfAll, servedPlaces, type Call } from './calls';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';

export const servingCertificate = callRule({
  id: 'webhook/serving-certificate',
  severity: 'error',
  summary: 'A webhook or aggregated API serves a certificate that is out of date or not meant for servers.',
  why: 'Every call fails until the certificate is issued anew. An extended key usage without serverAuth does this even when it is on a CA of the chain.',
  prevents: [
    'certificate has expired or is not yet valid',
    'certificate specifies an incompatible key usage',
    'unhandled critical extension',
  ],
  fixes: 'unsafe',
  example: {
    certificates: { ...WEBHOOK_CERTIFICATES, client: { ...WEBHOOK_CERTIFICATES.server, usages: ['clientAuth'] } },
    files: { 'webhook.yaml': webhookExample({ bundle: '«<<b64 ca.crt>>»' }), 'server.yaml': serverExample('client') },
  },
  check(context, call) {
    checkRequestedUsage(context, call);
    const found = faultOfAll(call, (served) => faultOf(call, served, context.db.read(clock)));
    if (!found) return;
    const at = call.bundle?.node.string ? call.bundle.node : call.config;
    const outcome = `The API server refuses the certificate in ${found.served.secret.label}`;
    context.report(at, explainFailure(found.fault, 'caBundle', outcome), {
      uncertain: call.isUncertain || found.fault.kind === 'not-yet-valid',
      related: servedPlaces(call),
    });
  },
});

function checkRequestedUsage({ report }: ResourceContext, { requested, served, config }: Call): void {
  const [request] = requested;
  if (!request || served.length > 0 || !requested.every(isForClientsOnly)) return;
  const usages = request.root.at('spec', 'usages')!;
  const fault = `The usages of ${request.label} have "client auth" without "server auth"`;
  report(config, `${fault} ("certificate specifies an incompatible key usage").`, {
    // An issuer may set usages of its own.
    uncertain: true,
    related: [{ at: usages.key, message: 'The usages' }],
    fix: unsafeFix('Add "server auth" to its usages', addItem(usages, 'server auth')),
  });
}

/** Faults of the path are webhook/ca-bundle-mismatch's, and the dates of an anchor certificate/expired's. */
function faultOf({ anchors }: Call, { chain }: Served, now: number): Failure | undefined {
  const demands = { now, usage: 'serverAuth' } as const;
  const alone = failureAgainst([chain[0]], [chain[0]], demands);
  if (alone || !verifies(chain, anchors)) return alone;
  const failure = failureAgainst(chain, anchors, demands);
  return failure && (failure.kind === 'wrong-usage' || !isAmong(anchors, failure.certificate)) ? failure : undefined;
}
