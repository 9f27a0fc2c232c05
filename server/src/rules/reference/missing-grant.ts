import type { Link } from '../../kubernetes/references/references';
import { GATEWAY_API } from '../../kubernetes/references/table/gateway-api';
import type { Resource } from '../../kubernetes/resource';
import { isMissing, mayShareNamespace, standInsOf } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule } from '../rule';
import { resolvedLinks } from './links';

export const missingGrant = resourceRule({
  id: 'reference/missing-grant',
  severity: 'warning',
  summary: 'A route or Gateway uses a Service or Secret of another namespace, and no ReferenceGrant there allows it.',
  why: `The Gateway API lets a reference cross namespaces only if the target's namespace agrees. The ReferenceGrant must lie with the target,
and list the referrer's kind and namespace under \`from\`. Nothing is reported while the target itself is out of view.`,
  prevents: ['RefNotPermitted'],
  kinds: ['Gateway', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'],
  example: {
    files: {
      'route.yaml': `
        apiVersion: v1
        kind: Service
        metadata: {name: till, namespace: shop}
        spec:
          ports: [{port: 80}]
        ---
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {name: till, namespace: edge}
        spec:
          rules:
            - backendRefs:
                - {name: till, namespace: «shop», port: 80}`,
    },
  },
  check(context) {
    const { resource, scope, report } = context;
    // In a mesh, where a route's parent is a Service, no grant is needed.
    const isInMesh = resource.root.select('spec.parentRefs[].kind').some(({ text }) => text === 'Service');
    if (resource.group !== GATEWAY_API || !resource.namespace || isInMesh) return;
    for (const { link, match } of context.once(resolvedLinks)) {
      const { kind, group, namespaceNode } = link;
      if (group !== '' || !namespaceNode?.string || namespaceNode.text === resource.namespace) continue;
      const [target] = [...match.resources, ...standInsOf(match)];
      if (!target || !isMissing(scope.ofKind('ReferenceGrant', (grant) => allows(grant, resource, link)))) continue;
      const lack = `No ReferenceGrant in namespace ${show(namespaceNode)} lets a ${resource.kind} of ${quote(resource.namespace)}`;
      report(namespaceNode, `${lack} use this ${kind} (RefNotPermitted).`.replace(' a HTTP', ' an HTTP'), {
        related: [{ at: target.location, message: `The ${target.kind}` }],
      });
    }
  },
});

function allows(grant: Resource, referrer: Resource, link: Link): boolean {
  const is = (entry: Node, field: string, wanted: string | undefined) => entry.get(field)?.text === wanted;
  const isFrom = (from: Node) =>
    is(from, 'kind', referrer.kind) && is(from, 'namespace', referrer.namespace) && is(from, 'group', GATEWAY_API);
  const isTo = (to: Node) => is(to, 'kind', link.kind) && (!to.get('name')?.text || is(to, 'name', link.name));
  const { root } = grant;
  const isAllowed =
    root.get('spec')?.holdsUnknown || (root.select('spec.from[]').some(isFrom) && root.select('spec.to[]').some(isTo));
  return mayShareNamespace(grant, link.namespace) && isAllowed;
}
