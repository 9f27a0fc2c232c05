// What, among the files, may make an object once they are applied, although no file holds that object.
import { covers } from '../../kubernetes/api/rbac';
import type { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { LooseScope } from '../../deploy/scopes/loose-scope';
import type { Reference } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { operatorMaking } from '../reference/companions';
import type { ResourceContext } from '../rule';

/** These install charts and operators. */
const INSTALLERS = ['HelmRelease', 'HelmChart', 'Application', 'Subscription'];

/** An overlay is seldom the first thing to be applied, so the files outside it count too. */
export function fileScopesOf({ db, resource }: ResourceContext, { files }: FilesOverCluster): Scope[] {
  return [files, new LooseScope(db, resource.file)];
}

export function installerIn(scopes: readonly Scope[], asker: Resource): Resource | undefined {
  const isOther = (other: Resource) => other !== asker;
  return scopes.flatMap((scope) => INSTALLERS.flatMap((kind) => scope.ofKind(kind, isOther).resources))[0];
}

export function pendingCreatorOf(
  wanted: Reference,
  context: ResourceContext,
  scope: FilesOverCluster,
): Resource | undefined {
  const { resource } = context;
  const isClusterWide = scope.live.cluster.api.preferred(wanted.kind, wanted.group)?.isNamespaced !== true;
  if (isClusterWide) return installerIn(fileScopesOf(context, scope), resource);
  if (wanted.group !== '') return undefined;
  const operator = operatorMaking(wanted.name, scope, resource);
  return operator ?? scope.companions().find((other) => letsCreate(other, wanted));
}

/** A Job or controller that makes its own certificate or key comes with the right to. */
function letsCreate(role: Resource, { kind, namespace }: Reference): boolean {
  if (kind !== 'Secret' && kind !== 'ConfigMap') return false;
  if (!(role.kind === 'ClusterRole' || (role.kind === 'Role' && mayShareNamespace(role, namespace)))) return false;
  const creates = (rule: Node) =>
    covers(rule, 'apiGroups', '') &&
    covers(rule, 'resources', `${kind.toLowerCase()}s`) &&
    covers(rule, 'verbs', 'create');
  return role.root.select('rules[]').some(creates);
}
