import { consequenceOf } from '../../kubernetes/references/references';
import { servicePortsAt } from '../../kubernetes/workloads/ports';
import type { Resource } from '../../kubernetes/resource';
import { addField, replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { choices, onlyChoice, resolvedLinks, titleOf } from './links';

export const servicePort = resourceRule({
  id: 'reference/service-port',
  severity: 'warning',
  summary: 'An Ingress, route, webhook or APIService calls a port that its Service does not have.',
  why: "The API server accepts it, and every request fails. The port is the Service's own `port` or its name, not the container's `targetPort`, which only ingress-nginx accepts.",
  prevents: [
    'could not find port',
    'service port not found',
    'no service port',
    'failed calling webhook',
    'ServicePortError',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'web.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          ports:
            - port: 80
              targetPort: 8080
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
        spec:
          defaultBackend:
            service:
              name: web
              port:
                number: «8080»`,
    },
  },
  check(context) {
    for (const { link, match } of context.once(resolvedLinks)) {
      const { port, node } = link;
      const wanted = port ? (port.number ?? port.string) : link.row.defaultPort;
      const [service] = match.resources;
      if (!service || !wanted || match.resources.some((other) => mayServe(other, wanted))) continue;
      const ports = service.root.select('spec.ports[]');
      const target = ports.find((entry) => entry.get('targetPort')?.value === wanted);
      if (target && context.resource.kind === 'Ingress' && isForNginx(context)) continue;
      const meant = meantPort(wanted, target, ports);
      const called = port ? show(port) : `${wanted}, which is called when no port is given`;
      const advice = target
        ? ` That is the targetPort of its port ${describe(target)}.`
        : choices(context, 'It has', ports.map(describe));
      const edits =
        meant === undefined ? undefined : port ? replaceValue(port, meant) : addField(link.holder, 'port', meant);
      context.report(port ?? node, `${titleOf(service)} has no port ${called}.${advice} ${consequenceOf(link)}`, {
        uncertain: match.isDistant,
        related: match.resources.map((other) => ({
          at: other.root.at('spec', 'ports') ?? other.location,
          message: "The Service's ports",
        })),
        fix: unsafeFix(`Use port ${meant}`, edits),
      });
    }
  },
});

/** ingress-nginx also matches a backend's port against each `targetPort`. */
function isForNginx({ resource, scope }: ResourceContext): boolean {
  const { root } = resource;
  const name = (root.at('spec', 'ingressClassName') ?? resource.annotation('kubernetes.io/ingress.class'))?.text;
  const isDefault = (other: Resource) =>
    other.annotation('ingressclass.kubernetes.io/is-default-class')?.text === 'true';
  const [ingressClass] = scope.ofKind('IngressClass', (other) =>
    name ? other.name === name : isDefault(other),
  ).resources;
  if (ingressClass) return /(^|\/)(\w+-)?ingress-nginx/.test(ingressClass.root.at('spec', 'controller')?.text ?? '');
  const annotations = root.select('metadata.annotations.*').map((annotation) => annotation.name!);
  return (
    name?.includes('nginx') || annotations.some((annotation) => annotation.startsWith('nginx.ingress.kubernetes.io/'))
  );
}

/** An ExternalName Service passes on any number, and one without ports leaves them to its endpoints. */
function mayServe(service: Resource, wanted: number | string): boolean {
  if (servicePortsAt(service, wanted).length > 0) return true;
  const type = service.root.at('spec', 'type');
  if (type?.isUnknown || type?.text === 'ExternalName') return true;
  const ports = service.root.select('spec.ports[]');
  const isUnclear = (entry: Node) =>
    typeof wanted === 'number'
      ? entry.get('port')?.number === undefined
      : entry.isUnknown || entry.get('name')?.isUnknown;
  return ports.length === 0 || ports.some(isUnclear);
}

function meantPort(wanted: number | string, target: Node | undefined, ports: Node[]): number | string | undefined {
  const only = target ?? onlyChoice(ports);
  if (typeof wanted === 'number') return only?.get('port')?.number;
  const names = ports.flatMap((entry) => entry.get('name')?.string ?? []);
  return only?.get('name')?.string ?? closest(wanted, names);
}

function describe(entry: Node): string {
  const [port, name] = [entry.get('port'), entry.get('name')?.string];
  return `${port ? show(port) : 'a port'}${name ? ` (${quote(name)})` : ''}`;
}
