import { CERT_MANAGER, findCertificate, INJECT_FROM, mayBeCa, mayRequestHost } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import type { Host } from '../../kubernetes/tls/tls-clients';
import { coversHost } from '../../pki/hostnames';
import { explainWrongName } from '../../pki/verdict';
import { maySign } from '../../pki/verify';
import { reportUnrequestedHost } from '../certificate/requested-hosts';
import type { ResourceContext } from '../rule';
import { callRule, misnamedServer, servedPlaces, type Call } from './calls';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';

export const servingName = callRule({
  id: 'webhook/serving-name',
  severity: 'error',
  summary: 'The certificate of a webhook or aggregated API is not valid for the name that the API server calls.',
  why:
    'The name is `SERVICE.NAMESPACE.svc`, without `.cluster.local`, or the host of the URL. It must be among the SANs: Go ignores the Common Name. ' +
    'No caBundle mends this, and an APIService even stays Available while its requests fail. ' +
    "A cert-manager Certificate's `dnsNames` stand in for what it will issue.",
  prevents: [
    'certificate is valid for',
    'certificate relies on legacy Common Name field',
    "doesn't contain any IP SANs",
  ],
  fixes: 'unsafe',
  example: {
    certificates: {
      ...WEBHOOK_CERTIFICATES,
      moved: { subject: 'CN=policy', issuer: 'ca', san: ['policy.default.svc'] },
    },
    files: {
      'webhook.yaml': webhookExample({ name: '«policy»', bundle: '<<b64 ca.crt>>' }),
      'server.yaml': serverExample('moved'),
    },
  },
  check(context, call) {
    if (!call.host) return;
    if (call.served.length > 0) return checkServed(context, call, call.host);
    checkRequested(context, call, call.host);
    checkPinned(context, call, call.host);
  },
});

function checkServed({ report }: ResourceContext, call: Call, { name, node }: Host): void {
  const served = misnamedServer(call, name);
  if (!served) return;
  report(node, explainWrongName(`The certificate in ${served.secret.label}`, served.chain[0], name), {
    uncertain: call.isUncertain,
    related: servedPlaces(call),
  });
}

function checkRequested(context: ResourceContext, call: Call, { name, node }: Host): void {
  const requests = call.requested.length > 0 || !call.service ? call.requested : injectedCertificates(context, name);
  const [first] = requests;
  if (first && !requests.some((request) => mayRequestHost(request, name)))
    reportUnrequestedHost(context, node, name, first, call.isUncertain);
}

/** A bundle without a CA verifies only the very certificates that it holds. */
function checkPinned({ report }: ResourceContext, { anchors }: Call, { name, node }: Host): void {
  const [pinned] = anchors;
  if (!pinned || !anchors.every((anchor) => anchor.isUnderstood && !maySign(anchor) && !coversHost(anchor, name)))
    return;
  report(node, explainWrongName('caBundle holds no CA, and the certificate that it pins', pinned, name), {
    uncertain: true,
  });
}

/** With the pods out of view, the Certificate that gives the CA is taken to be the served one, unless it is a CA itself. */
function injectedCertificates({ resource, scope }: ResourceContext, host: string): readonly Resource[] {
  const [namespace, name] = resource.annotation(INJECT_FROM)?.string?.split('/') ?? [];
  if (!name || scope.isLive) return [];
  const { resources } = findCertificate(scope, name, namespace);
  const mayServe = (other: Resource) => other.group === CERT_MANAGER && mayRequestHost(other, host);
  if (resources.length === 0 || resources.some(mayServe)) return resources;
  return resources.some(mayBeCa) || scope.ofKind('Certificate', mayServe).resources.length > 0 ? [] : resources;
}
