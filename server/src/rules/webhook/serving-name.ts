import { CERT_MANAGER, INJECT_FROM, mayBeCa, mayRequestHost } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { TLS_CLIENT_KINDS, type Host } from '../../kubernetes/tls/tls-clients';
import { coversHost } from '../../pki/hostnames';
import { describeWrongName } from '../../pki/verdict';
import { maySign } from '../../pki/verify';
import { quote } from '../../text/wording';
import { reportUnrequestedHost } from '../certificate/requested-hosts';
import { resourceRule, type ResourceContext } from '../rule';
import { callsOf, faultOfAll, servedPlaces, type Call } from './calls';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';

export const servingName = resourceRule({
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
  kinds: TLS_CLIENT_KINDS,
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
  check(context) {
    for (const call of context.once(callsOf)) {
      if (!call.host) continue;
      if (call.served.length > 0) {
        checkServed(context, call, call.host);
      } else {
        checkRequested(context, call, call.host);
        checkPinned(context, call, call.host);
      }
    }
  },
});

function checkServed({ report }: ResourceContext, call: Call, { name, node }: Host): void {
  const found = faultOfAll(call, ({ chain: [leaf] }) =>
    coversHost(leaf, name) ? undefined : describeWrongName(leaf, name),
  );
  if (!found) return;
  report(node, `The certificate in ${found.served.secret.label} is not valid for ${quote(name)}: ${found.fault}.`, {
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
  const cause = describeWrongName(pinned, name);
  report(node, `caBundle holds no CA, and the certificate that it pins is not valid for ${quote(name)}: ${cause}.`, {
    uncertain: true,
  });
}

/** With the pods out of view, the Certificate that gives the CA is taken to be the served one, unless it is a CA itself. */
function injectedCertificates({ resource, scope }: ResourceContext, host: string): readonly Resource[] {
  const [namespace, name] = resource.annotation(INJECT_FROM)?.string?.split('/') ?? [];
  if (!name || scope.isLive) return [];
  const { resources } = scope.find({ kind: 'Certificate', group: CERT_MANAGER, name, namespace });
  const mayServe = (other: Resource) => other.group === CERT_MANAGER && mayRequestHost(other, host);
  if (resources.length === 0 || resources.some(mayServe)) return resources;
  return resources.some(mayBeCa) || scope.ofKind('Certificate', mayServe).resources.length > 0 ? [] : resources;
}
