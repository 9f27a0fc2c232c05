import { selectAll } from '../../kubernetes/references/rows';
import { DESTINATIONS, serviceOfHost } from '../../kubernetes/references/table/istio';
import type { Resource } from '../../kubernetes/resource';
import { isMissing } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { noteCrowdedKinds } from './crowding';
import { adviceOn, titleOf } from './links';

export const istioSubset = resourceRule({
  id: 'reference/istio-subset',
  severity: 'warning',
  summary: "A VirtualService routes to a subset that its host's DestinationRule does not define.",
  why: 'Istio accepts both objects, and answers that share of the requests with status 503. A host with no DestinationRule in view is not reported.',
  prevents: ['Referenced host+subset in destinationrule not found'],
  fixes: 'unsafe',
  kinds: ['VirtualService'],
  example: {
    files: {
      'mesh.yaml': `
        apiVersion: networking.istio.io/v1
        kind: DestinationRule
        metadata: {name: quotes}
        spec:
          host: quotes
          subsets: [{name: stable, labels: {track: stable}}]
        ---
        apiVersion: networking.istio.io/v1
        kind: VirtualService
        metadata: {name: quotes}
        spec:
          hosts: [quotes]
          http:
            - route:
                - destination: {host: quotes, subset: «canary»}`,
    },
  },
  check(context) {
    for (const destination of selectAll(context.resource.root, `${DESTINATIONS} spec.http[].mirror`)) {
      const [host, subset] = [destination.get('host')?.string, destination.get('subset')];
      if (host && subset?.string) checkSubset(subset, host, context);
    }
  },
});

function checkSubset(subset: Node, host: string, context: ResourceContext): void {
  const { resource, scope, report } = context;
  const rules = scope.neighbours('DestinationRule').filter((rule) => isFor(rule, host, resource));
  if (rules.length === 0) return noteCrowdedKinds(context, ['DestinationRule']);
  const names = rules.flatMap(subsetsOf);
  const mayDefine = (rule: Resource) => {
    const [own, subsets] = [rule.root.at('spec', 'host'), rule.root.at('spec', 'subsets')];
    const mayApply = own?.isUnknown || own?.text.startsWith('*') || isFor(rule, host, resource);
    return mayApply && (subsets?.holdsUnknown === true || subsetsOf(rule).includes(subset.text));
  };
  if (names.includes(subset.text) || !isMissing(scope.ofKind('DestinationRule', mayDefine))) return;
  const meant = closest(subset.text, names);
  const fault = `${titleOf(rules[0]!)} defines no subset ${show(subset)}, so these requests fail with status 503.`;
  report(subset, fault + adviceOn(context, meant, 'It has', names), {
    related: rules.map(({ location }) => ({ at: location, message: "The host's DestinationRule" })),
    fix: changeTo(subset, meant),
  });
}

const subsetsOf = ({ root }: Resource) => root.select('spec.subsets[].name').map(({ text }) => text);

/** A host of one word is a Service in the namespace of the object that names it. */
function isFor(rule: Resource, host: string, route: Resource): boolean {
  const own = rule.root.at('spec', 'host')?.text ?? '';
  const [[ours], [theirs]] = [serviceOfHost(host), serviceOfHost(own)];
  if (!ours || !theirs) return own === host;
  const [a, b] = [ours.namespace ?? route.namespace, theirs.namespace ?? rule.namespace];
  return ours.name === theirs.name && (a ?? b) === (b ?? a);
}
