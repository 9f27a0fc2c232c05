import { referencesOf, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import { fluxKustomization } from '../deploy/examples';
import { resourceRule } from '../rule';

export const dependencyCycle = resourceRule({
  id: 'flux/dependency-cycle',
  severity: 'error',
  summary: 'Kustomizations or HelmReleases wait for each other through `dependsOn`.',
  why: 'None of them becomes ready, so none is deployed. Drop one dependency, or move what both need into a third.',
  prevents: ['dependency is not ready', 'circular dependency'],
  example: {
    files: {
      'cluster/apps.yaml': `${fluxKustomization('stock', 'path: ./apps/stock', 'dependsOn: [{name: «web»}]')}---\n${fluxKustomization('web', 'path: ./apps/web', 'dependsOn: [{name: «stock»}]')}`,
    },
  },
  kinds: ['Kustomization', 'HelmRelease'],
  check(context) {
    const { resource } = context;
    for (const link of dependenciesOf(resource)) {
      const way = wayBack(link, resource, context.scope);
      if (!way) continue;
      const names = [resource.name, ...way.map(({ name }) => name)].join(' → ');
      context.report(link.node, `This ${resource.kind} waits for itself: ${names} (dependency is not ready).`, {
        related: way.slice(1).map(({ node }) => ({ at: node, message: 'The next step' })),
      });
    }
  },
});

const dependenciesOf = (resource: Resource) =>
  referencesOf(resource).filter(({ row }) => row.at === 'spec.dependsOn[]' && row.rule === 'flux/reference');

/** The shortest chain of dependencies that begins with a link and ends at its owner. */
function wayBack(first: Link, owner: Resource, scope: Scope): Link[] | undefined {
  const ways = [[first]];
  const seen = new Set<Resource>();
  for (const way of ways) {
    const { resources, isDistant } = scope.find(way.at(-1)!);
    const [target] = resources;
    if (!target || resources.length > 1 || isDistant || seen.has(target)) continue;
    if (target === owner) return way;
    seen.add(target);
    ways.push(...dependenciesOf(target).map((link) => [...way, link]));
  }
  return undefined;
}
