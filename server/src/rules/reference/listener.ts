import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { adviceOn, choices, resolvedLinks, titleOf, type ResolvedLink } from './links';

/** The protocols of the listeners that take each kind of route, where they list no kinds. */
const PROTOCOLS: Readonly<Record<string, readonly string[]>> = {
  HTTPRoute: ['HTTP', 'HTTPS'],
  GRPCRoute: ['HTTP', 'HTTPS'],
  TLSRoute: ['TLS'],
  TCPRoute: ['TCP', 'TLS'],
  UDPRoute: ['UDP'],
};
const STANDARD_PROTOCOLS = Object.values(PROTOCOLS).flat();

export const listener = resourceRule({
  id: 'reference/listener',
  severity: 'warning',
  summary: "No listener of a route's Gateway takes the route: its name, port, kind, namespace or hostname fits none.",
  why: `The route is stored, and only its status says that it serves nothing. Without \`allowedRoutes\`, a listener takes routes of its
own namespace only. The listener \`*.example.com\` takes every name below \`example.com\`, but not that name itself.`,
  prevents: ['NoMatchingParent', 'NotAllowedByListeners', 'NoMatchingListenerHostname'],
  fixes: 'unsafe',
  kinds: Object.keys(PROTOCOLS),
  example: {
    files: {
      'shop.yaml': `
        apiVersion: gateway.networking.k8s.io/v1
        kind: Gateway
        metadata:
          name: public
        spec:
          gatewayClassName: envoy
          listeners:
            - {name: web, protocol: HTTP, port: 80, hostname: "*.shop.example"}
        ---
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: till
        spec:
          parentRefs: [{name: public}]
          hostnames: [«till.shop.test»]`,
    },
  },
  check(context) {
    const parents = context.once(resolvedLinks).filter(({ link }) => link.kind === 'Gateway');
    const taking = parents.map((parent) => listenersTaking(parent, context));
    const { root } = context.resource;
    // A parent that is no Gateway in view may serve any hostname.
    if (parents.length === 0 || parents.length < root.select('spec.parentRefs[]').length) return;
    if (!taking.every((listeners) => listeners !== undefined)) return;
    for (const hostname of root.select('spec.hostnames[]')) checkHostname(hostname, taking.flat(), context);
  },
});

/** Undefined where they are unknown, or after a report that there are none. */
function listenersTaking({ link, match }: ResolvedLink, context: ResourceContext): Node[] | undefined {
  const [gateway] = match.resources;
  const all = match.resources.flatMap(({ root }) => root.select('spec.listeners[]'));
  if (!gateway || all.length === 0 || all.some(({ kind }) => kind !== 'map')) return undefined;
  // Only a namespace ties a Gateway far off to this route.
  if (match.isDistant && !(gateway.namespace && link.namespace)) return undefined;
  const refuse = (at: Node, fault: string, meant?: string): undefined => {
    context.report(at, `${titleOf(gateway)} has no listener ${fault}`, {
      related: [{ at: all[0]!.parent ?? gateway.location, message: 'The listeners' }],
      fix: changeTo(at, meant),
    });
  };
  const { kind = '', namespace } = context.resource;
  const [section, port] = [link.holder.get('sectionName'), link.holder.get('port')];
  const it = section ? `${show(section)} ` : '';

  let left = section?.string ? all.filter((each) => mayHave(each, 'name', section)) : all;
  if (section && left.length === 0) {
    const names = all.flatMap((each) => each.get('name')?.string ?? []);
    const meant = closest(section.text, names) ?? (all.length === 1 ? names[0] : undefined);
    return refuse(section, `named ${it}(NoMatchingParent).${choices(context, 'It has', names.map(quote))}`, meant);
  }
  if (port?.number) left = left.filter((each) => mayHave(each, 'port', port));
  if (port && left.length === 0) return refuse(port, `${it}on port ${show(port)} (NoMatchingParent).`);
  left = left.filter((each) => takesKind(each, kind));
  if (left.length === 0)
    return refuse(section ?? link.node, `${it}that takes a route of the kind ${kind} (NotAllowedByListeners).`);
  if (namespace && gateway.namespace && namespace !== gateway.namespace) left = left.filter(takesOtherNamespaces);
  if (left.length > 0) return left;
  const advice = 'Set its allowedRoutes.namespaces.from.';
  return refuse(link.node, `${it}that takes routes from other namespaces (NotAllowedByListeners). ${advice}`);
}

function mayHave(listener: Node, field: string, wanted: Node): boolean {
  const own = listener.get(field);
  return own !== undefined && (own.isUnknown || own.text === wanted.text);
}

function takesOtherNamespaces(listener: Node): boolean {
  const allowed = listener.get('allowedRoutes');
  return allowed?.holdsUnknown || (allowed?.at('namespaces', 'from')?.text ?? 'Same') !== 'Same';
}

function takesKind(each: Node, kind: string): boolean {
  const [protocol, listed] = [each.get('protocol')?.text ?? '', each.select('allowedRoutes.kinds[].kind')];
  if (each.get('allowedRoutes')?.holdsUnknown) return true;
  if (listed.length > 0) return listed.some(({ text }) => text === kind);
  return PROTOCOLS[kind]!.includes(protocol) || !STANDARD_PROTOCOLS.includes(protocol);
}

function checkHostname(hostname: Node, listeners: readonly Node[], context: ResourceContext): void {
  const served = listeners.map((each) => each.get('hostname'));
  const covers = (pattern: string, name: string) =>
    pattern === name || (pattern.startsWith('*.') && name.endsWith(pattern.slice(1)));
  const fits = (own: Node | undefined) =>
    !own?.string || covers(own.text, hostname.text) || covers(hostname.text, own.text);
  if (!hostname.string || served.some(fits)) return;
  const names = [...new Set(served.map((own) => own!.text))];
  const [label] = hostname.text.split('.');
  const withOwnLabel = names.map((name) => name.replace('*', label!));
  const meant = closest(hostname.text, withOwnLabel);
  const fault = `No listener of this route's Gateways serves ${show(hostname)} (NoMatchingListenerHostname).`;
  context.report(hostname, fault + adviceOn(context, meant, 'They serve', names), {
    related: served.slice(0, 5).map((at) => ({ at: at!, message: "A listener's hostname" })),
    fix: changeTo(hostname, meant),
  });
}
