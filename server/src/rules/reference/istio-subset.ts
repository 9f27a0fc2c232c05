import { serviceOfHost } from '../../kubernetes/references/table/istio';
import type { Resource } from '../../kubernetes/resource';
import { isMissing } from '../../kubernetes/scope/scope';
import { didYouMean, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, resourceRule } from '../rule';
import { noteCrowdedKinds } from './crowding';
import { choices, titleOf } from './links';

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
    const { resource, scope } = context;
    const destinations = ['http', 'tcp', 'tls'].flatMap((kind) =>
      resource.root.select(`spec.${kind}[].route[].destination`),
    );
    for (const destination of [...destinations, ...resource.root.select('spec.http[].mirror')]) {
      const [host, subset] = [destination.get('host')?.string, destination.get('subset')];
      if (!host || !subset?.string) continue;
      const rules = scope.neighbours('DestinationRule').filter((rule) => isFor(rule, host, resource));
      const names = rules.flatMap(subsetsOf).map(({ text }) => text);
      if (rules.length === 0) noteCrowdedKinds(context, ['DestinationRule']);
      if (rules.length === 0 || names.includes(subset.text)) continue;
      const mayDefine = (rule: Resource) => {
        const own = rule.root.at('spec', 'host');
        const mayApply = own?.isUnknown || own?.text.startsWith('*') || isFor(rule, host, resource);
        return (
          mayApply &&
          (rule.root.at('spec', 'subsets')?.holdsUnknown === true ||
            subsetsOf(rule).some(({ text }) => text === subset.text))
        );
      };
      if (!isMissing(scope.ofKind('DestinationRule', mayDefine))) continue;
      const meant = closest(subset.text, names);
      const advice = didYouMean(meant) || choices(context, 'It has', names.map(quote));
      context.report(
        subset,
        `${titleOf(rules[0]!)} defines no subset ${show(subset)}, so these requests fail with status 503.${advice}`,
        {
          related: rules.map(({ location }) => ({ at: location, message: "The host's DestinationRule" })),
          fix: changeTo(subset, meant),
        },
      );
    }
  },
});

const subsetsOf = ({ root }: Resource) => root.select('spec.subsets[].name');

/** A host of one word is a Service in the namespace of the object that names it. */
function isFor(rule: Resource, host: string, route: Resource): boolean {
  const own = rule.root.at('spec', 'host')?.text ?? '';
  const [[ours], [theirs]] = [serviceOfHost(host), serviceOfHost(own)];
  if (!ours || !theirs) return own === host;
  const [a, b] = [ours.namespace ?? route.namespace, theirs.namespace ?? rule.namespace];
  return ours.name === theirs.name && (a ?? b) === (b ?? a);
}
