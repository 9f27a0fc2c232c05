import { selectorOf, type Label } from '../../kubernetes/workloads/pods';
import type { Match } from '../../kubernetes/scope/scope';
import type { ResourceContext } from '../rule';

/** A Service's selector and the workloads that it picks. */
export function selectedPods({
  resource,
  scope,
}: ResourceContext): { labels: readonly Label[]; match: Match } | undefined {
  const labels = selectorOf(resource);
  return labels && { labels, match: scope.podsWith(labels, resource.namespace) };
}
