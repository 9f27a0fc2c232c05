import { kindsCreating } from '../../kubernetes/references/outputs';
import { consequenceOf, isBuiltInObject, type Link } from '../../kubernetes/references/references';
import { isMissing, isOnlyPossible, mayShareNamespace } from '../../kubernetes/scope/scope';
import { addField, combine, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { changeTo, type Fix, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { probablyMeant } from '../shared/near-miss';
import { noteCrowdedKinds } from './crowding';
import { resolvedLinks, titleOf } from './links';
import { kindsAlikeTo, lookAlikeOf, usersOf, type LookAlike } from './look-alikes';

export const nearMiss = resourceRule({
  id: 'reference/near-miss',
  severity: 'warning',
  summary:
    'A reference finds nothing, while an object that differs by a typo, a word, its kind or its namespace stands beside it.',
  why: `The API server accepts references to objects that do not exist, so the fault shows only when a pod starts or a request arrives.
An object that is merely absent is not reported, as an operator or another repository may make it.`,
  prevents: [
    'CreateContainerConfigError',
    'MountVolume.SetUp failed',
    'error looking up service account',
    'persistentvolumeclaim not found',
    'FailedGetScale',
    'failed calling webhook',
    'ServiceNotFound',
    'BackendNotFound',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'web.yaml': `
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: storefront
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          serviceAccountName: «storfront»
          containers:
            - name: web
              image: nginx:1.29`,
    },
  },
  check(context) {
    for (const { link, match } of context.once(resolvedLinks)) {
      const isUnsure = isOnlyPossible(match);
      if (!(isUnsure || isMissing(match)) || (link.optional && link.keys.length === 0) || isBuiltInObject(link))
        continue;
      const lookAlike = lookAlikeOf(link, context.resource, context.scope);
      if (!lookAlike) noteCrowdedKinds(context, [...kindsAlikeTo(link), ...kindsCreating(link.kind)]);
      if (!lookAlike || (isUnsure && !outweighsUnknown(lookAlike, link))) continue;
      const effect = link.optional ? 'It is optional, so nothing is read.' : consequenceOf(link);
      context.report(placeOf(link, lookAlike), `${explanation(link, lookAlike)} ${effect}`, {
        related: probablyMeant(lookAlike.resource),
        fix: remedy(link, lookAlike, context),
      });
    }
  },
});

function placeOf({ node, kindNode, namespaceNode }: Link, { difference }: LookAlike): Node {
  if (difference === 'kind') return kindNode ?? node;
  return difference === 'namespace' ? (namespaceNode ?? node) : node;
}

/** A release's prefix is just what a template would add, and what is out of view may use a look-alike that seems unused. */
function outweighsUnknown({ difference, resource }: LookAlike, { row, node }: Link): boolean {
  if (difference === 'word') return row.isShared || resource.file === node.source.file;
  return difference !== 'affix' && difference !== 'content';
}

function explanation(link: Link, { difference, resource, kind, name, writtenName }: LookAlike): string {
  const wanted = `${link.kind} ${show(link.node)}`;
  switch (difference) {
    case 'renamed':
      return `${wanted} is deployed as ${quote(name)}, and Kustomize does not update this reference.`;
    case 'kind':
      return `${wanted} is not in view, but a ${kind} has that name.`;
    case 'namespace':
      return `${wanted} is looked for in namespace ${quote(link.namespace!)}, but is in ${quote(resource.namespace!)}.`;
    case 'content':
      return `${wanted} is not in view, while ${quote(writtenName)} beside it has that ${link.port ? 'port' : 'key'} and nothing uses it.`;
    default: {
      const elsewhere = mayShareNamespace(resource, link.namespace)
        ? ''
        : ` in namespace ${quote(resource.namespace!)}`;
      return `${wanted} is not in view. Did you mean ${quote(writtenName)}${elsewhere}?`;
    }
  }
}

function remedy(link: Link, lookAlike: LookAlike, context: ResourceContext): Fix | undefined {
  const { difference, resource, kind, name, writtenName } = lookAlike;
  if (difference === 'kind') return unsafeFix(`Refer to the ${kind}`, changeKind(link, lookAlike, context));
  if (difference === 'namespace') return moveTogether(link, lookAlike, context);
  const meant = difference === 'renamed' ? name : writtenName;
  const namespace =
    link.namespaceNode && !mayShareNamespace(resource, link.namespace)
      ? replaceValue(link.namespaceNode, resource.namespace!)
      : [];
  const mended = link.node.text.replace(link.name, meant);
  return unsafeFix(`Change to ${quote(meant)}`, combine(replaceValue(link.node, mended), namespace));
}

/** The fields that read a ConfigMap and a Secret in the same way. */
const SOURCE_PAIRS = [
  ['configMapKeyRef', 'secretKeyRef'],
  ['configMapRef', 'secretRef'],
  ['configMap', 'secret'],
];

function changeKind(link: Link, { kind, resource }: LookAlike, context: ResourceContext): Edits {
  const { node, holder, kindNode, row } = link;
  if (kindNode) {
    if (kind === 'Role' && context.resource.kind === 'ClusterRoleBinding') return undefined;
    const apiVersion = holder.get('apiVersion');
    const keepsVersion = !apiVersion || !resource.apiVersion || apiVersion.text === resource.apiVersion;
    return combine(replaceValue(kindNode, kind), keepsVersion ? [] : replaceValue(apiVersion, resource.apiVersion));
  }
  if (row.kindAt) return addField(holder, row.kindAt, kind);
  const source = SOURCE_PAIRS.find((pair) => pair.includes(holder.name ?? ''))?.find((name) => name !== holder.name);
  if (!source) return undefined;
  // A volume calls its Secret by `secretName`; every other source uses `name`.
  const nameKey = source === 'secret' && holder.parent?.get('name') ? 'secretName' : 'name';
  return combine(renameKey(holder, source), nameKey === node.name ? [] : renameKey(node, nameKey));
}

/** What stands in front of a workload moves to it; what a workload uses moves to the workload, unless others use it where it is. */
function moveTogether(link: Link, lookAlike: LookAlike, context: ResourceContext): Fix | undefined {
  const { resource: referrer, scope } = context;
  const target = lookAlike.resource;
  const theirs = target.namespace!;
  if (link.namespaceNode) return changeTo(link.namespaceNode, theirs);
  if (link.row.namespaceAt)
    return unsafeFix(`Add the namespace ${quote(theirs)}`, addField(link.holder, link.row.namespaceAt, theirs));
  if (link.row.parse) return undefined;
  const movesReferrer = link.row.use === 'backend' || link.row.use === 'scale';
  if (!movesReferrer && usersOf(lookAlike, scope).length > 0) return undefined;
  const [moved, namespace] = movesReferrer ? [referrer, theirs] : [target, link.namespace!];
  const node = moved.root.at('metadata', 'namespace');
  return unsafeFix(`Move ${titleOf(moved)} to namespace ${quote(namespace)}`, node && replaceValue(node, namespace));
}
