// The names by which URLs and RBAC know kinds.
import { onFirstUse } from '../../libraries';
import { catalogGroups, catalogKinds } from '../../schema/catalog';
import { builtInKinds } from '../../schema/pack';
import { groupBy } from '../../util/grouping';
import { groupOf } from './built-in-groups';
import { retiredApis } from './history';

export interface ResourceType {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
}

/** Roles often serve several releases, so the types of retired API versions count. */
const builtInTypes = onFirstUse(() => {
  const served = builtInKinds().map(({ apiVersion, kind, plural }) => ({
    group: groupOf(apiVersion),
    kind,
    plural,
    isAlpha: apiVersion.includes('alpha'),
  }));
  const retired = retiredApis().map(({ apiVersion, kind }) => ({
    group: groupOf(apiVersion),
    kind,
    plural: regularPlural(kind),
  }));
  return {
    byGroup: groupBy([...served, ...retired], ({ group }) => group),
    byPlural: groupBy(
      served.filter(({ isAlpha }) => !isAlpha),
      ({ plural }) => plural,
    ),
  };
});

/** Those of Kubernetes itself, or of an operator in the catalog. */
export function typesOfGroup(group: string): readonly ResourceType[] {
  return builtInTypes().byGroup.get(group) ?? (group.includes('.') ? catalogGroups().get(group) : undefined) ?? [];
}

/** Hardly anyone means a type that is still alpha. */
export function builtInTypesWithPlural(plural: string): readonly ResourceType[] {
  return builtInTypes().byPlural.get(plural) ?? [];
}

export function regularPlural(kind: string): string {
  return (
    kind
      .toLowerCase()
      .replace(/(?<=[^aeiou])y$/, 'ie')
      .replace(/(s|x|ch|sh)$/, '$1e') + 's'
  );
}

const ENOUGH_KINDS = 3;
const lastWordOf = (kind: string) => /[A-Z][^A-Z]*$/.exec(kind)?.[0];
const kindsByLastWord = onFirstUse(() => groupBy(catalogKinds(), ({ kind }) => lastWordOf(kind)));

/** Whether operators agree on the plural of a kind that ends as this does. Some keep a product's name as it is. */
export function hasRegularPlural(kind: string): boolean {
  const alike = kindsByLastWord().get(lastWordOf(kind)) ?? [];
  return alike.length >= ENOUGH_KINDS && alike.every((each) => each.plural === regularPlural(each.kind));
}
