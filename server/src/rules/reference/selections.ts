// What the label selectors of an object pick.
import { selectorsOf, type Selector } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { isMissing, mayShareNamespace, type Match } from '../../kubernetes/scope/scope';
import { serviceLabelKey } from '../../kubernetes/scope/keys';
import { selectorOf, tellingLabelOf, type Label } from '../../kubernetes/workloads/pods';
import type { ResourceContext } from '../rule';

interface Selection {
  readonly selector: Selector;
  readonly match: Match;
  /** Nothing in view has the labels. */
  readonly isUnanswered: boolean;
}

export function selections({ resource, scope }: Pick<ResourceContext, 'resource' | 'scope'>): Selection[] {
  return selectorsOf(resource).map((selector) => {
    const { row, labels } = selector;
    const accepts = (service: Resource) =>
      mayShareNamespace(service, resource.namespace) && labels.every((label) => hasLabel(service, label));
    const match =
      row.selects === 'pods'
        ? scope.podsWith(labels, resource.namespace)
        : scope.nearest(serviceLabelKey(...tellingLabelOf(labels)!), accepts);
    return { selector, match, isUnanswered: isMissing(match) };
  });
}

/** Whether an object's own labels may include one. */
export function hasLabel({ root }: Resource, [key, value]: Label): boolean {
  const labels = root.at('metadata', 'labels');
  const own = labels?.get(key);
  return own ? own.isUnknown || own.text === value : labels?.holdsUnknown === true;
}

/** The workloads that a Service picks. */
export function selectedPods({
  resource,
  scope,
}: ResourceContext): { labels: readonly Label[]; match: Match } | undefined {
  const labels = selectorOf(resource);
  return labels && { labels, match: scope.podsWith(labels, resource.namespace) };
}
