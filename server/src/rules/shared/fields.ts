// Fields as the programs that are written in Go see them.
import type { Field, Node } from '../../text/tree';
import { closest } from '../../util/similar';

/** A field that is neither absent nor an empty string or list, which Go cannot tell apart. */
export function given(map: Node | undefined, name: string): Field | undefined {
  const field = map?.get(name);
  return field?.string === '' || (field?.kind === 'list' && field.items.length === 0) ? undefined : field;
}

/** Whether a required field is absent or empty. One that is only misspelt has its own finding. */
export function lacks(map: Node, name: string): boolean {
  if (map.get(name)) return !given(map, name);
  return !map.fields.some((other) => other.hasUnknownName || closest(other.name, [name]));
}

/** Those of the named fields that have a value, in the order of the names. */
export function fieldsNamed(map: Node | undefined, names: readonly string[]): Field[] {
  return names.flatMap((name) => map?.get(name) ?? []);
}

/** Whether a map, or the name of one of its fields, is filled in later. */
export function mayHaveOtherFields(map: Node | undefined): boolean {
  return map !== undefined && (map.isUnknown || map.hasUnknownKey);
}
