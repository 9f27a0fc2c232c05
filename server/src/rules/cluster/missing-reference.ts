import { existingObjectOf, FilesOverCluster, type ClusterScope } from '../../kubernetes/cluster/cluster-scope';
import { isBuiltInObject, isClusterWide, referencesOf } from '../../kubernetes/references/references';
import type { Link, Reference } from '../../kubernetes/references/references';
import { labelOf, type Resource } from '../../kubernetes/resource';
import { isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { listed, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { lookAlikeOf } from '../reference/look-alikes';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { nearMissOf } from '../shared/near-miss';
import { pendingCreatorOf } from './pending-outputs';

/** A cluster has few of each, so a message can name them. */
const FEW_OF_A_KIND = /Class$|Issuer$/;

/** An object that a file needs: the target of a reference, or its own Namespace. */
type Need = Reference & Pick<Link, 'node'> & { readonly row: Pick<Link['row'], 'effect' | 'ifAbsent'> };

export const missingReference = resourceRule({
  id: 'cluster/missing-reference',
  severity: 'warning',
  summary: 'A file refers to an object that neither the files nor the cluster have.',
  why: `Without a cluster, an object that is out of view may be made elsewhere. With one, its absence is known: unless something makes it before
this file is applied, what refers to it will not work. Where an operator, a Job or a chart among the files may make it, this is only a note;
so it is where the cluster has no storage or ingress class yet, or does not serve the kind. What the user may not read is never taken for absent.`,
  prevents: [
    'CreateContainerConfigError',
    'MountVolume.SetUp failed',
    'error looking up service account',
    'namespaces "NAME" not found',
    'no PriorityClass with name',
  ],
  fixes: 'unsafe',
  example: { files: {} },
  check(context) {
    const { resource, scope } = context;
    if (!(scope instanceof FilesOverCluster)) return;
    const isLacking = (need: Need) => scope.find(need).is === 'absent' && !isMetOtherwise(need, resource, scope);
    const links = referencesOf(resource).filter(
      (link) => isNeeded(link, resource) && isLacking(link) && !isReportedAsNearMiss(link, context),
    );
    for (const need of [...namespaceOf(resource, scope).filter(isLacking), ...links])
      reportAbsence(need, context, scope);
  },
});

function isNeeded(link: Link, { root }: Resource): boolean {
  const { row, name, kind, optional, namespaceNode } = link;
  if (!row.effect || row.ifAbsent === 'ignored' || optional || isBuiltInObject(link) || isToBeReplaced(name))
    return false;
  return isClusterWide(kind) || !(namespaceNode?.isUnknown || root.at('metadata', 'namespace')?.isUnknown);
}

function reportAbsence(need: Need, context: ResourceContext, scope: FilesOverCluster): void {
  const { effect, ifAbsent } = need.row;
  const absence = `Neither the cluster nor these files have ${labelOf(need)}`;
  const creator = pendingCreatorOf(need, context, scope);
  if (creator) {
    const condition = `Unless it is made through ${creator.label}`;
    return context.report(need.node, `${absence}. ${condition}, ${effect}.`, { severity: 'info' });
  }
  const others = ifAbsent === 'add-on' || FEW_OF_A_KIND.test(need.kind) ? namesBeside(need, scope.live) : [];
  const isUninstalled =
    ifAbsent === 'add-on' ? others.length === 0 : !scope.live.cluster.api.preferred(need.kind, need.group);
  const meant = closest(need.name, others);
  const advice = others.length > 0 ? ` The cluster has ${listed(others.map(quote), 'and', 5)}.` : '';
  context.report(need.node, `${absence}, so ${effect}.${advice}`, {
    severity: ifAbsent === 'harmless' || isUninstalled ? 'info' : undefined,
    fix: changeTo(need.node, meant),
  });
}

function namespaceOf({ namespace: name, kind = '', group, root }: Resource, { live }: FilesOverCluster): Need[] {
  if (name === undefined || live.cluster.api.preferred(kind, group)?.isNamespaced === false) return [];
  const effect = `the object is refused ("namespaces ${quote(name)} not found")`;
  return [{ kind: 'Namespace', group: '', name, node: root.at('metadata', 'namespace')!, row: { effect } }];
}

/** A claim that exists needs its class no more, and one finds a hand-made volume by a class name that no object need bear. */
function isMetOtherwise({ kind, name }: Need, resource: Resource, scope: FilesOverCluster): boolean {
  if (kind !== 'StorageClass') return false;
  if (existingObjectOf(scope, resource)) return true;
  const { files, live } = scope;
  const isOfClass = ({ root }: Resource) => root.at('spec', 'storageClassName')?.text === name;
  if (files.ofKind('PersistentVolume', isOfClass).resources.length > 0) return true;
  const stored = live.all('PersistentVolume', '');
  return stored.is === 'unknown' || stored.resources.some(isOfClass);
}

/** The rules that need no cluster then say what was meant, and offer the fix. */
function isReportedAsNearMiss(need: Link, context: ResourceContext): boolean {
  const { resource, scope } = context;
  if (!need.row.rule) return lookAlikeOf(need, resource, scope) !== undefined;
  if (need.row.rule === missingReference.id) return false;
  const otherIssuer =
    need.kind === 'Issuer'
      ? { kind: 'ClusterIssuer', namespace: undefined }
      : { kind: 'Issuer', namespace: resource.namespace };
  const isOfOtherKind = need.kind.endsWith('Issuer') && scope.find({ ...need, ...otherIssuer }).resources.length > 0;
  return isOfOtherKind || nearMissOf(need, context) !== undefined;
}

function namesBeside({ kind, group, namespace }: Reference, live: ClusterScope): string[] {
  return live.all(kind, group, namespace ?? live.cluster.defaultNamespace).resources.flatMap(({ name }) => name ?? []);
}
