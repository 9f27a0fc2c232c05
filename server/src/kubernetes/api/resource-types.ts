// The names by which URLs and RBAC know kinds.
import { onFirstUse } from '../../libraries';
import { catalogGroups, catalogKinds } from '../../schema/catalog';
import { builtInKinds, type BuiltInKind } from '../../schema/pack';
import { groupBy } from '../../util/grouping';
import { groupOf } from './built-in-groups';
import { retiredApis } from './history';

export interface ResourceType {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
}

function typeOf({ apiVersion, kind, plural }: Pick<BuiltInKind, 'apiVersion' | 'kind' | 'plural'>): ResourceType {
  return { group: groupOf(apiVersion), kind, plural };
}

/** Roles often serve several releases, so the types of retired API versions count. */
const builtInTypesByGroup = onFirstUse(() => {
  const retired = retiredApis().map((api) => ({ ...api, plural: regularPlural(api.kind) }));
  return groupBy([...builtInKinds(), ...retired].map(typeOf), ({ group }) => group);
});

/** Hardly anyone means a type that is still alpha. */
const builtInTypesByPlural = onFirstUse(() => {
  const kinds = builtInKinds().filter(({ apiVersion }) => !apiVersion.includes('alpha'));
  return groupBy(kinds.map(typeOf), ({ plural }) => plural);
});

/** Those of Kubernetes itself, or of an operator in the catalog. */
export function typesOfGroup(group: string): readonly ResourceType[] {
  return builtInTypesByGroup().get(group) ?? (group.includes('.') ? catalogGroups().get(group) : undefined) ?? [];
}

export function builtInTypesWithPlural(plural: string): readonly ResourceType[] {
  return builtInTypesByPlural().get(plural) ?? [];
}

export function regularPlural(kind: string): string {
  const stem = kind.toLowerCase();
  if (/[^aeiou]y$/.test(stem)) return `${stem.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(stem) ? `${stem}es` : `${stem}s`;
}

const ENOUGH_KINDS = 3;
const lastWordOf = (kind: string) => /[A-Z][^A-Z]*$/.exec(kind)?.[0];
const kindsByLastWord = onFirstUse(() => groupBy(catalogKinds(), ({ kind }) => lastWordOf(kind)));

/** Whether operators agree on the plural of a kind that ends as this does. Some keep a product's name as it is. */
export function hasRegularPlural(kind: string): boolean {
  const alike = kindsByLastWord().get(lastWordOf(kind)) ?? [];
  return alike.length >= ENOUGH_KINDS && alike.every((each) => each.plural === regularPlural(each.kind));
}
