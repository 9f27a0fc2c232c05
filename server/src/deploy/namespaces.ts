import { groupOf } from '../kubernetes/api/built-in-groups';
import { catalogKind } from '../schema/catalog';
import { builtInKindsNamed } from '../schema/pack';

interface GroupKind {
  readonly group?: string | undefined;
  readonly kind?: string | undefined;
}

/** Undefined for a kind whose scope only its CRD tells. */
export function isNamespacedKind(of: GroupKind): boolean | undefined {
  return (builtInKindOf(of) ?? catalogKind(of.group ?? '', of.kind ?? ''))?.namespaced;
}

export function builtInKindOf({ group = '', kind = '' }: GroupKind) {
  return builtInKindsNamed(kind).find(({ apiVersion }) => groupOf(apiVersion) === group);
}
