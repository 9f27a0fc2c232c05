import { SELECTING_KINDS, type Selector } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace } from '../../kubernetes/scope/scope';
import { mayCarry, podLabelsOf, WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import { resourceRule, type ResourceContext } from '../rule';
import { operatorMaking } from './companions';
import { noteCrowdedKinds } from './crowding';
import { describeMismatches, mismatchOf, relabelling, type Mismatch } from './label-mismatches';
import { titleOf } from './links';
import { hasLabel, selections } from './selections';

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
    for (const { selector, isUnanswered } of context.once(selections))
      if (isUnanswered) reportLookAlike(selector, context);
  },
});

function reportLookAlike(selector: Selector, context: ResourceContext): void {
  const { resource, scope, report } = context;
  const { row, node } = selector;
  const isOfPods = row.selects === 'pods';
  const labelsOf = (other: Resource): Node | undefined =>
    isOfPods ? podLabelsOf(other) : other.root.at('metadata', 'labels');
  const kinds = isOfPods ? [...WORKLOAD_KINDS, 'Rollout'] : ['Service'];
  const suspects = kinds
    .flatMap((kind) => scope.neighbours(kind))
    .filter((other) => mayShareNamespace(other, resource.namespace))
    .map((other) => {
      const lacking = node.fields.filter(({ name, text }) => !(isOfPods ? mayCarry : hasLabel)(other, [name, text]));
      return { other, mismatches: lacking.map((label) => mismatchOf(label, node, labelsOf(other))) };
    })
    .filter(({ mismatches }) => mismatches.length > 0);
  const suspect =
    suspects.find(({ mismatches }) => mismatches.every(({ isTypo }) => isTypo)) ??
    suspects.find(({ other, mismatches }) => !row.isPeer && usesOtherLabelsOf(other, mismatches));
  if (!suspect) return noteCrowdedKinds(context, kinds);
  if (suspect.mismatches.some(({ wanted }) => operatorMaking(wanted.text, scope, resource))) return;
  const { other, mismatches } = suspect;
  const { wanted, actual } = mismatches[0]!;
  const owner = isOfPods ? `The pods of ${titleOf(other)} have` : `${titleOf(other)} has`;
  report(
    actual?.name === wanted.name ? wanted : wanted.key,
    `${owner} ${describeMismatches(mismatches)}. The selector matches no ${isOfPods ? 'pod' : 'Service'}, so ${row.effect}.`,
    {
      related: [{ at: labelsOf(other) ?? other.location, message: 'The labels' }],
      fix: relabelling(mismatches, 'Match these labels'),
    },
  );
}

/** The selector was written from a workload's own labels, not its pods', or from those that a Service selects. */
function usesOtherLabelsOf({ root, kind }: Resource, mismatches: readonly Mismatch[]): boolean {
  const labels = kind === 'Service' ? root.at('spec', 'selector') : root.at('metadata', 'labels');
  return mismatches.every(({ wanted }) => labels?.get(wanted.name)?.text === wanted.text);
}
