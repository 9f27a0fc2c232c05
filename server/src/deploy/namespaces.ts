import type { Resource } from '../kubernetes/resource';
import { builtInKindsNamed } from '../schema/pack';

const NAMESPACED_GROUPS = /\.toolkit\.fluxcd\.io$/;
const NAMESPACED_KINDS = new Set(['argoproj.io Application', 'argoproj.io ApplicationSet', 'argoproj.io AppProject']);

/** Undefined for a kind whose scope only its CRD tells. */
export function isNamespacedKind({ group = '', kind = '' }: Pick<Resource, 'group' | 'kind'>): boolean | undefined {
  if (NAMESPACED_GROUPS.test(group) || NAMESPACED_KINDS.has(`${group} ${kind}`)) return true;
  return builtInKindsNamed(kind).find(
    ({ apiVersion }) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))) === group,
  )?.namespaced;
}
