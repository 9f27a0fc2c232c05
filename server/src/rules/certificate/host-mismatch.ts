import type { Scope } from '../../kubernetes/scope/scope';
import { certificatesBehind, mayRequestHost, requestedNames } from '../../kubernetes/tls/cert-manager';
import { isRoute } from '../../kubernetes/tls/certificate-places';
import type { Resource } from '../../kubernetes/resource';
import { secretField } from '../../kubernetes/data/secret-fields';
import { coversHost, nameCovers, namesOf, reliesOnCommonName } from '../../pki/hostnames';
import { certificatesIn, pemField, type PemField } from '../../pki/value';
import { explainWrongName } from '../../pki/verdict';
import type { Node } from '../../text/tree';
import { resourceRule, type ResourceContext } from '../rule';
import { shopCertificates, tlsSecretExample } from './examples';
import { reportUnrequestedHost } from './requested-hosts';

/** A certificate that may be presented, or the cert-manager Certificate that will issue it. Undefined if it is out of view. */
type Candidate = { readonly field: PemField; readonly owner: string } | { readonly request: Resource } | undefined;

export const hostMismatch = resourceRule({
  id: 'certificate/host-mismatch',
  severity: 'warning',
  summary: 'The certificate of an Ingress, Gateway or Route is not valid for its host.',
  why:
    'Clients refuse the connection, and ingress-nginx falls back to its fake certificate. A wildcard covers exactly one label: ' +
    "`*.example.com` is valid neither for `example.com` nor for `a.b.example.com`. A cert-manager Certificate's `dnsNames` stand in for what it will issue.",
  prevents: ['certificate is valid for', 'certificate relies on legacy Common Name field'],
  fixes: 'unsafe',
  kinds: ['Ingress', 'Gateway', 'Route'],
  example: {
    certificates: shopCertificates(),
    files: {
      'ingress.yaml': `
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: shop
        spec:
          defaultBackend: { service: { name: shop, port: { number: 80 } } }
          tls:
            - secretName: shop-tls
              hosts: [shop.example.com, «eu.shop.example.com»]`,
      'secret.yaml': tlsSecretExample('<<b64 shop.crt>>', '<<b64 shop.key>>'),
    },
  },
  check(context) {
    const { resource } = context;
    if (isRoute(resource)) checkRoute(context);
    else if (resource.kind === 'Ingress') checkIngress(context);
    else if (resource.group === 'gateway.networking.k8s.io') checkGateway(context);
  },
});

function checkRoute(context: ResourceContext): void {
  const { root } = context.resource;
  const field = pemField(root.at('spec', 'tls', 'certificate'), 'pem');
  if (field) checkHost(context, root.at('spec', 'host'), [{ field, owner: 'this Route' }]);
}

function checkIngress(context: ResourceContext): void {
  const { root, namespace } = context.resource;
  const entries = root.select('spec.tls[]');
  const candidatesIn = (some: readonly Node[]) =>
    some.flatMap((entry) => candidatesOf(context.scope, entry.get('secretName')?.string, namespace));
  for (const host of root.select('spec.tls[].hosts[]')) {
    const listing = entries.filter((entry) => entry.select('hosts[]').some(({ text }) => text === host.text));
    checkHost(context, host, candidatesIn(listing));
  }
  if (entries.length === 0 || entries.some((entry) => entry.get('hosts'))) return;
  // Some of the rules' hosts may be meant for plain HTTP, but hardly all.
  const [hosts, candidates] = [root.select('spec.rules[]').map((rule) => rule.get('host')), candidatesIn(entries)];
  if (hosts.every((host) => host?.string && !candidates.some((each) => mayServe(each, host.text))))
    for (const host of hosts) checkHost(context, host, candidates);
}

function checkGateway(context: ResourceContext): void {
  const { root, namespace: ownNamespace } = context.resource;
  for (const listener of root.select('spec.listeners[]')) {
    if (listener.at('tls', 'mode')?.text === 'Passthrough') continue;
    const candidates = listener.select('tls.certificateRefs[]').flatMap((reference) => {
      const name = (reference.get('kind')?.text ?? 'Secret') === 'Secret' ? reference.get('name')?.string : undefined;
      const namespace = reference.get('namespace');
      return candidatesOf(context.scope, name, namespace ? namespace.string : ownNamespace);
    });
    checkHost(context, listener.get('hostname'), candidates);
  }
}

function candidatesOf(scope: Scope, name: string | undefined, namespace: string | undefined): Candidate[] {
  if (!name) return [undefined];
  const match = scope.find({ kind: 'Secret', group: '', name, namespace });
  const inSecrets = match.resources.map((secret) => {
    const field = secretField(secret, 'tls.crt');
    return field && { field, owner: secret.label };
  });
  const candidates = [...inSecrets, ...certificatesBehind(match).map((request) => ({ request }))];
  return candidates.length > 0 ? candidates : [undefined];
}

function checkHost(context: ResourceContext, node: Node | undefined, candidates: readonly Candidate[]): void {
  const host = node?.string;
  const [first] = candidates;
  // A Gateway's wildcard only filters the hosts of its routes, so a certificate for some of them may be all that is needed.
  const isFilter = context.resource.kind === 'Gateway' && host?.startsWith('*.') === true;
  if (!node || !host || !first || candidates.some((each) => mayServe(each, host, isFilter))) return;
  if ('request' in first) return reportUnrequestedHost(context, node, host, first.request);
  const certificate = certificatesIn(first.field)[0]!;
  context.report(node, explainWrongName(`The certificate in ${first.owner}`, certificate, host), {
    // ingress-nginx still takes a Common Name, as do some clients.
    severity: reliesOnCommonName(certificate, host) ? 'info' : 'warning',
    related: [{ at: first.field.node.key, message: 'The certificate' }],
  });
}

function mayServe(candidate: Candidate, host: string, isFilter = false): boolean {
  if (!candidate) return true;
  const servesSome = (names: readonly string[] = []) =>
    isFilter && names.some((name) => name.toLowerCase().endsWith(host.slice(1)));
  if ('request' in candidate) {
    const commonName = candidate.request.root.at('spec', 'commonName');
    // Public CAs repeat the Common Name among the SANs.
    if (commonName && (commonName.isUnknown || nameCovers(commonName.text, host))) return true;
    return mayRequestHost(candidate.request, host) || servesSome(requestedNames(candidate.request));
  }
  // A leaf that is not the first is certificate/chain-order's finding.
  const certificates = certificatesIn(candidate.field);
  return (
    certificates.length === 0 ||
    certificates.some((certificate) => coversHost(certificate, host) || servesSome(namesOf(certificate, 'dns')))
  );
}
