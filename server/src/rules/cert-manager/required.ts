import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';

/** Whether a field is absent or empty. One that is only misspelt has its own finding. */
export function lacks(map: Node, name: string): boolean {
  const field = map.get(name);
  if (field) return field.string === '' || (field.kind === 'list' && field.items.length === 0);
  return !map.fields.some((other) => other.hasUnknownName || closest(other.name, [name]));
}
