// Under server-side apply, a manifest may give only some fields of an object that exists already.
import type { Resource } from '../kubernetes/resource';

const NEEDS_SELECTOR = new Set(['Deployment', 'StatefulSet', 'DaemonSet']);

export function lacksSelector({ kind = '', root }: Resource): boolean {
  return NEEDS_SELECTOR.has(kind) && !root.at('spec', 'selector');
}

/** Whether its annotations say so. Whole objects are often applied on the server too, so that alone is no sign. */
export function isLaidOverAnother(resource: Resource): boolean {
  const annotations = resource.root.at('metadata', 'annotations');
  if (!annotations || resource.isUnreadable) return false;
  const options = annotations.get('argocd.argoproj.io/sync-options')?.text ?? '';
  if (options.includes('ServerSideApply=true')) return options.includes('Validate=false') || lacksSelector(resource);
  const isFlux = (name: string, value: string) =>
    annotations.get(`kustomize.toolkit.fluxcd.io/${name}`)?.text.toLowerCase() === value;
  return isFlux('ssa', 'merge') || (isFlux('prune', 'disabled') && lacksSelector(resource));
}
