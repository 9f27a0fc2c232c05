// Controllers and Jobs that write a caBundle themselves, told by the roles that let them.
import { covers } from '../../kubernetes/api/rbac';
import type { Node } from '../../text/tree';
import type { ResourceContext } from '../rule';

/** A role in view lets some controller or Job write objects of this kind. In a cluster, it would have done so by now. */
export function mayPatchItself(context: ResourceContext, counts: (rule: Node) => boolean = () => true): boolean {
  const { resource, scope } = context;
  if (scope.isLive) return false;
  const plural = `${resource.kind?.toLowerCase()}s`;
  const allows = (rule: Node) =>
    covers(rule, 'resources', plural) && covers(rule, 'verbs', 'patch', 'update') && counts(rule);
  return scope.ofKind('ClusterRole', ({ root }) => root.select('rules[]').some(allows)).resources.length > 0;
}

/** The role is meant for this very object: it names it, or names its kind and is released in the same file. */
export function patchesItself(context: ResourceContext): boolean {
  const { name = '', file } = context.resource;
  return mayPatchItself(context, (rule) =>
    rule.get('resourceNames')
      ? rule.select('resourceNames[]').some(({ text }) => text === name)
      : rule.source.file === file && !covers(rule, 'resources'),
  );
}
