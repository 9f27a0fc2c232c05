// Objects that their deployer never updates in place: it deletes them and makes them anew, or leaves them alone.
import type { Resource } from '../resource';
import type { Scope } from '../scope/scope';
import { twinOf } from './cluster-scope';

const FLUX = 'kustomize.toolkit.fluxcd.io';

/** Annotations or labels. */
const MARKS: Readonly<Record<string, RegExp>> = {
  'helm.sh/hook': /./,
  'argocd.argoproj.io/hook': /./,
  'argocd.argoproj.io/sync-options': /Force=true/,
  [`${FLUX}/force`]: /^enabled$/i,
  [`${FLUX}/ssa`]: /^(IfNotPresent|Ignore)$/i,
  'kapp.k14s.io/update-strategy': /replace|skip/,
};

export function isRecreated(scope: Scope, resource: Resource): boolean {
  const isMarked = ([name, pattern]: [string, RegExp]) =>
    pattern.test((resource.annotation(name) ?? labelOf(resource, name))?.text ?? '');
  return Object.entries(MARKS).some(isMarked) || isForcedByFlux(scope, resource);
}

function isForcedByFlux(scope: Scope, resource: Resource): boolean {
  const deployers = scope.deployers();
  return (deployers.length > 0 ? deployers : ownersOfTwin(scope, resource)).some(
    ({ group, root }) => group === FLUX && root.at('spec', 'force')?.boolean === true,
  );
}

/** Flux labels what it applies with the Kustomization that it belongs to. */
function ownersOfTwin(scope: Scope, resource: Resource): readonly Resource[] {
  const twin = twinOf(scope, resource)?.twin;
  const [name, namespace] = ['name', 'namespace'].map((part) => twin && labelOf(twin, `${FLUX}/${part}`)?.string);
  return name === undefined ? [] : scope.find({ kind: 'Kustomization', group: FLUX, name, namespace }).resources;
}

function labelOf({ root }: Resource, name: string) {
  return root.at('metadata', 'labels', name);
}
