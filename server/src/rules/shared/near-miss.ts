// References between custom resources that find nothing, while a look-alike stands beside them.
import { consequenceOf, type Link, type Reference } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { isMissing } from '../../kubernetes/scope/scope';
import { quote, show } from '../../text/wording';
import { noteCrowdedKinds } from '../reference/crowding';
import { titleOf } from '../reference/links';
import { likeliestOf, lookAlikeOf, type LookAlike } from '../reference/look-alikes';
import { changeTo, type Related, type ResourceContext } from '../rule';

export function isAbsent({ scope }: ResourceContext, reference: Reference): boolean {
  return isMissing(scope.find(reference));
}

export const probablyMeant = (resource: Resource): Related[] => [
  { at: resource.location, message: `${titleOf(resource)} was probably meant` },
];

/** For an absent object, one of its kind that differs by a typo or only by its namespace. */
export function nearMissOf(link: Link, { resource, scope }: ResourceContext): LookAlike | undefined {
  // All of a Cluster API cluster's objects are named after it, and none of them makes another's templates.
  const find = resource.group?.endsWith('cluster.x-k8s.io') ? likeliestOf : lookAlikeOf;
  const lookAlike = find({ ...link, keys: [], namespaceNode: undefined }, resource, scope);
  return lookAlike?.difference === 'typo' || lookAlike?.difference === 'namespace' ? lookAlike : undefined;
}

/** For a reference to an absent object. Whether it reported. */
export function reportNearMiss(link: Link, context: ResourceContext): boolean {
  const { node } = link;
  const lookAlike = nearMissOf(link, context);
  if (!lookAlike) {
    noteCrowdedKinds(context, [link.kind]);
    return false;
  }
  const { difference, resource, writtenName } = lookAlike;
  const fault =
    difference === 'typo'
      ? `is not in view. Did you mean ${quote(writtenName)}?`
      : `is looked for in namespace ${quote(link.namespace ?? '')}, but is in ${quote(resource.namespace ?? '')}.`;
  context.report(node, `${link.kind} ${show(node)} ${fault} ${consequenceOf(link)}`, {
    uncertain: true,
    related: probablyMeant(resource),
    fix: difference === 'typo' ? changeTo(node, writtenName) : undefined,
  });
  return true;
}
