import { SELECTING_KINDS, selections, type Selector } from '../../kubernetes/references/selectors';
import { isMissing, mayShareNamespace } from '../../kubernetes/scope/scope';
import { WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import { resourceRule, type ResourceContext } from '../rule';
import { operatorMaking } from './companions';
import { noteCrowdedKinds } from './crowding';
import { compareLabels, describeSuspect, relabelling, type Suspect } from './label-mismatches';

export const labelSelector = resourceRule({
  id: 'reference/label-selector',
  severity: 'warning',
  summary:
    'The selector of a NetworkPolicy, PodDisruptionBudget, monitor or mesh policy just misses what stands beside it.',
  why: `A selector that matches nothing is accepted, and nothing says so: the pods stay open, unprotected or unscraped.
A ServiceMonitor selects by the Service's own labels, not by those in the Service's \`selector\`.`,
  fixes: 'unsafe',
  kinds: SELECTING_KINDS,
  example: {
    files: {
      'checkout.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: checkout
          labels: {app: checkout}
        spec:
          containers: [{name: main, image: "checkout:1.0"}]
        ---
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata:
          name: closed
        spec:
          podSelector:
            matchLabels:
              app: «chekout»`,
    },
  },
  check(context) {
    for (const selection of context.once(selections))
      if (isMissing(selection.match)) reportLookAlike(selection, context);
  },
});

function reportLookAlike(selector: Selector, context: ResourceContext): void {
  const { resource, scope, report } = context;
  const { row, picks } = selector;
  const isOfPods = row.selects === 'pods';
  const kinds = isOfPods ? [...WORKLOAD_KINDS, 'Rollout'] : ['Service'];
  const suspects = kinds
    .flatMap((kind) => scope.neighbours(kind))
    .filter((other) => mayShareNamespace(other, resource.namespace))
    .map((other) => compareLabels(selector, other))
    .filter(({ mismatches }) => mismatches.length > 0);
  const suspect = suspects.find(({ isTypo }) => isTypo) ?? (row.isPeer ? undefined : suspects.find(usesOtherLabelsOf));
  if (!suspect) return noteCrowdedKinds(context, kinds);
  const { target, mismatches } = suspect;
  if (mismatches.some(({ wanted }) => operatorMaking(wanted.text, scope, resource))) return;
  const { wanted, actual } = mismatches[0]!;
  const effect = `The selector matches no ${isOfPods ? 'pod' : 'Service'}, so ${row.effect}.`;
  report(actual?.name === wanted.name ? wanted : wanted.key, `${describeSuspect(selector, suspect)}. ${effect}`, {
    related: [{ at: picks.labelsOf(target) ?? target.location, message: 'The labels' }],
    fix: relabelling(mismatches, 'Match these labels'),
  });
}

/** The selector was written from a workload's own labels, not its pods', or from those that a Service selects. */
function usesOtherLabelsOf({ target: { root, kind }, mismatches }: Suspect): boolean {
  const labels = kind === 'Service' ? root.at('spec', 'selector') : root.at('metadata', 'labels');
  return mismatches.every(({ wanted }) => labels?.get(wanted.name)?.text === wanted.text);
}
