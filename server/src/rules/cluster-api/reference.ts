import { consequenceOf, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { isAbsent, probablyMeant, reportNearMiss } from '../shared/near-miss';
import { changeTo, type ResourceContext, unsafeFix } from '../rule';
import { workersExample } from './examples';
import { clusterApiRule, MACHINE_GROUPS } from './objects';

const TEMPLATE = 'Template';
/** These stamp out an object for each machine. */
const WITH_TEMPLATES = ['KubeadmControlPlane', 'MachineDeployment', 'MachineSet'];

export const reference = clusterApiRule({
  id: 'cluster-api/reference',
  severity: 'error',
  summary: 'A Cluster API reference names the wrong kind or namespace, or narrowly misses an object beside it.',
  why:
    'Control planes and MachineDeployments copy a `…Template` for each machine, while a Cluster or Machine points at the object itself. ' +
    "All of a cluster's objects share one namespace. An absent object is reported only beside a look-alike, or one of its kind that nothing uses.",
  prevents: ['missing Spec.Template on', 'must match metadata.namespace', 'failed to retrieve'],
  fixes: 'unsafe',
  kinds: ['Cluster', 'KubeadmControlPlane', 'Machine', 'MachineHealthCheck', ...MACHINE_GROUPS],
  example: workersExample(`
    spec:
      clusterName: shop
      template:
        spec:
          clusterName: shop
          infrastructureRef:
            apiGroup: infrastructure.cluster.x-k8s.io
            kind: «DockerMachine»
            name: shop-workers`),
  check(context) {
    const { namespace } = context.resource;
    for (const link of referencesJudgedBy(context.resource, 'cluster-api/reference')) {
      const other = link.kindNode && link.holder.get('namespace');
      if (other?.string && namespace && other.string !== namespace)
        context.report(other, `The namespace ${show(other)} must match metadata.namespace, ${quote(namespace)}.`);
      else if (!link.kindNode) checkTarget(link, context);
      else if (!reportWrongKind(link.kindNode, context)) checkTarget({ ...link, group: undefined }, context);
    }
  },
});

function reportWrongKind(node: Node, { resource, report }: ResourceContext): boolean {
  const isTemplate = node.text.endsWith(TEMPLATE);
  // A MachinePool takes either, depending on its provider.
  if (resource.kind === 'MachinePool' || isTemplate === WITH_TEMPLATES.includes(resource.kind ?? '')) return false;
  const meant = isTemplate ? node.text.slice(0, -TEMPLATE.length) : node.text + TEMPLATE;
  const fault = isTemplate
    ? 'points at an object itself, not at its template'
    : 'copies a template for each machine (missing Spec.Template)';
  report(node, `A ${resource.kind} ${fault}: use ${meant}, not ${show(node)}.`, {
    uncertain: isTemplate,
    fix: unsafeFix(`Change to ${meant}`, replaceValue(node, meant)),
  });
  return true;
}

function checkTarget(link: Link, context: ResourceContext): void {
  if (isAbsent(context, link) && !reportNearMiss(link, context) && link.kind !== 'Cluster')
    reportUnusedSibling(link, context);
}

/** Templates cannot change, so each edit gives one a new name, and the reference to it is easily forgotten. */
function reportUnusedSibling(link: Link, { resource, scope, report }: ResourceContext): void {
  const { node: name, kind } = link;
  const isSibling = (other: Resource) => other.home === resource.home && other.namespace === resource.namespace;
  const siblings = scope.neighbours(kind).filter(isSibling);
  if (siblings.length === 0) return;
  const others = scope.companions();
  const [unused, ...rivals] = siblings.filter(
    (sibling) => !others.some((other) => other !== sibling && mayReferTo(other.root, sibling)),
  );
  if (unused?.writtenName === undefined || rivals.length > 0) return;
  const fault = `${kind} ${show(name)} is not in view, while nothing refers to ${unused.label} beside it.`;
  report(name, `${fault} ${consequenceOf(link)}`, {
    uncertain: true,
    related: probablyMeant(unused),
    fix: changeTo(name, unused.writtenName),
  });
}

/** Whether a reference anywhere below this node has the object's kind and may have its name. */
function mayReferTo(node: Node, target: Resource): boolean {
  const name = node.get('kind')?.text === target.kind ? node.get('name') : undefined;
  if (name) return name.isUnknown || name.text === target.name || name.text === target.writtenName;
  return node.children.some((child) => mayReferTo(child, target));
}
