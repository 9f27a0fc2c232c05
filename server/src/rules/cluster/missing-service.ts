import { calledServicesOf, type CalledService } from '../../kubernetes/cluster/called-services';
import { liveScopeOf, type ClusterScope } from '../../kubernetes/cluster/cluster-scope';
import { isServed, versionNamesOf } from '../../kubernetes/cluster/crd-versions';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { listed, quote, show } from '../../text/wording';
import { onlyChoice } from '../reference/links';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';

export const missingService = resourceRule({
  id: 'cluster/missing-service',
  severity: 'error',
  summary:
    'A webhook, conversion webhook or APIService calls a Service, or a port of it, that the cluster does not have.',
  why: `Neither apply nor a dry run looks the Service up, so the fault shows only later, in requests for other objects. It is often left by an
uninstalled operator, or by a chart that names its Service after the release. Point it at the Service that exists, or delete the leftover.`,
  prevents: [
    'failed calling webhook',
    'conversion webhook for',
    'service "NAME" not found',
    'the server is currently unable to handle the request',
  ],
  fixes: 'unsafe',
  kinds: TLS_CLIENT_KINDS,
  example: { files: {} },
  check(context) {
    const { resource, scope } = context;
    const live = liveScopeOf(scope);
    if (!live) return;
    for (const service of calledServicesOf(resource)) {
      const match = scope.find(service);
      // In files, reference/service-port looks at the port.
      if (scope.isLive && match.resources[0]) checkPort(context, service, match.resources[0]);
      if (match.is === 'absent') reportAbsence(context, service, likelyMeant(scope, live, service));
    }
  },
});

function reportAbsence({ resource, scope, report }: ResourceContext, call: CalledService, meant?: Resource): void {
  const { name, namespace, node } = call;
  const { effect, isHarmless } = effectOf(resource, call);
  const where = scope.isLive ? 'The cluster has no' : 'Neither the cluster nor these files have a';
  const fault = `${where} Service ${quote(`${namespace}/${name}`)}, so ${effect} ("service ${quote(name)} not found").`;
  report(node, meant ? `${fault} Did you mean ${meant.label}?` : fault, {
    uncertain: isHarmless || !scope.isLive,
    related: meant && [{ at: meant.location, message: 'The Service that may be meant' }],
    fix: meant && unsafeFix(`Call ${quote(meant.name!)}`, replaceValue(node, meant.name!)),
  });
}

function checkPort({ resource, report }: ResourceContext, call: CalledService, service: Resource): void {
  const written = call.port;
  const called = written?.number ?? call.row.defaultPort;
  const ports = service.root.select('spec.ports[].port');
  if (ports.length === 0 || service.root.at('spec', 'type')?.text === 'ExternalName') return;
  if (ports.some(({ number }) => number === called)) return;
  const { effect, isHarmless } = effectOf(resource, call);
  const only = onlyChoice(ports)?.number;
  const fault = `${service.label} has no port ${called}, only ${listed(ports.map(show))}`;
  report(written ?? call.node, `${fault}, so ${effect} ("no service port ${called} found").`, {
    uncertain: isHarmless,
    related: [{ at: ports[0]!, message: "The Service's ports" }],
    fix: written && only !== undefined ? unsafeFix(`Call port ${only}`, replaceValue(written, only)) : undefined,
  });
}

function effectOf(resource: Resource, { holder }: CalledService): { effect: string; isHarmless: boolean } {
  if (resource.kind === 'APIService') {
    const effect = 'this API is unavailable, discovery is incomplete and namespaces cannot be deleted';
    return { effect, isHarmless: false };
  }
  if (resource.kind === 'CustomResourceDefinition') {
    const isHarmless = versionNamesOf(resource).filter(isServed).length < 2;
    return { effect: 'every request that needs a conversion fails', isHarmless };
  }
  return holder.parent?.parent?.get('failurePolicy')?.string === 'Ignore'
    ? { effect: 'this webhook is skipped in silence', isHarmless: true }
    : { effect: 'every request that this webhook matches is refused', isHarmless: false };
}

/** A Service of the same namespace whose name differs by a release prefix or a typo. */
function likelyMeant(scope: Scope, live: ClusterScope, { name, namespace }: CalledService): Resource | undefined {
  const inFiles = scope.isLive
    ? []
    : scope.neighbours('Service').filter((service) => service.group === '' && mayShareNamespace(service, namespace));
  const stored = live.all('Service', '', namespace).resources;
  const resources = [...inFiles, ...stored.filter((service) => !inFiles.some((other) => other.name === service.name))];
  const prefixed = resources.filter(
    ({ name: other = '' }) => other.endsWith(`-${name}`) || (other.includes('-') && name.endsWith(`-${other}`)),
  );
  const names = resources.flatMap((service) => service.name ?? []);
  const similar = closest(name, names);
  return onlyChoice(prefixed) ?? resources.find((service) => service.name === similar);
}
