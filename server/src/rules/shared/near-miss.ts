// References between custom resources that find nothing, while a look-alike stands beside them.
import type { Resource } from '../../kubernetes/resource';
import { isMissing, type Reference } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { titleOf } from '../reference/links';
import { likeliestOf, lookAlikeOf, type LookAlike } from '../reference/look-alikes';
import { unsafeFix, type Related, type ResourceContext } from '../rule';

export function isAbsent({ scope }: ResourceContext, reference: Reference): boolean {
  return isMissing(scope.find(reference));
}

export const probablyMeant = (resource: Resource): Related[] => [
  { at: resource.location, message: `${titleOf(resource)} was probably meant` },
];

/** For an absent object, one of its kind that differs by a typo or only by its namespace. */
export function nearMissOf(
  node: Node,
  reference: Reference,
  { resource, scope }: ResourceContext,
): LookAlike | undefined {
  // All of a Cluster API cluster's objects are named after it, and none of them makes another's templates.
  const find = resource.group?.endsWith('cluster.x-k8s.io') ? likeliestOf : lookAlikeOf;
  const lookAlike = find({ ...reference, node, use: 'tls' }, resource, scope);
  return lookAlike?.difference === 'typo' || lookAlike?.difference === 'namespace' ? lookAlike : undefined;
}

/** `node` holds the name of an absent object. `consequence` is a sentence. Whether it reported. */
export function reportNearMiss(
  node: Node,
  reference: Reference,
  consequence: string,
  context: ResourceContext,
): boolean {
  const lookAlike = nearMissOf(node, reference, context);
  if (!lookAlike) return false;
  const { difference, resource, writtenName } = lookAlike;
  const fault =
    difference === 'typo'
      ? `is not in view. Did you mean ${quote(writtenName)}?`
      : `is looked for in namespace ${quote(reference.namespace ?? '')}, but is in ${quote(resource.namespace ?? '')}.`;
  context.report(node, `${reference.kind} ${show(node)} ${fault} ${consequence}`, {
    uncertain: true,
    related: probablyMeant(resource),
    fix:
      difference === 'typo' ? unsafeFix(`Change to ${quote(writtenName)}`, replaceValue(node, writtenName)) : undefined,
  });
  return true;
}
