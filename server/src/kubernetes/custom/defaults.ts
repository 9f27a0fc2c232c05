// A custom resource as the server validates it: without empty and unknown fields, and with the CRD's defaults.
import { sameItems } from '../../project/query';
import { derive, renamed, unknownValue, withChildren } from '../../text/derive';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import type { CustomSchema } from './schema';

const HEADER = /^(apiVersion|kind|metadata)$/;
/** Defaults within defaults multiply. Past this many, the rest count as unknown. */
const MAX_DEFAULTS = 50_000;

/** How many more defaults may be filled in. */
interface Budget {
  left: number;
}

/** A default points at the map that it is added to. */
export function withDefaults(
  node: Node,
  schema: CustomSchema | undefined,
  budget: Budget = { left: MAX_DEFAULTS },
): Node {
  if (!schema || node.kind === 'scalar') return node;
  const members = node.kind === 'list' ? itemsOf(node, schema, budget) : fieldsOf(node, schema, budget);
  return sameItems(members, node.children) ? node : withChildren(node, members);
}

/** Where to underline a value. A copy of a list item no longer knows its first key. */
export function placeOf(node: Node): Span {
  const [first] = node.fields;
  return node.keyStart < 0 && first && first.keyStart >= 0 && first.source === node.source ? first.key : node.focus;
}

function itemsOf(list: Node, { items }: CustomSchema, budget: Budget): Node[] {
  const fallback = items?.flag('nullable') ? undefined : items?.node.get('default');
  return list.items.map((item) =>
    withDefaults(item.isNull && fallback ? copyOf(fallback, item.focus, budget) : item, items, budget),
  );
}

function fieldsOf(map: Node, schema: CustomSchema, budget: Budget): Node[] {
  const fields: Node[] = [];
  for (const field of map.fields) {
    const member = schema.member(field.name);
    const isKept =
      member ||
      schema.type !== 'object' ||
      schema.values ||
      field.hasUnknownName ||
      (schema.isResource && HEADER.test(field.name));
    // kubectl apply drops an empty field, while other clients send it, so where null is a value we cannot tell which it is.
    if (field.isNull && member?.flag('nullable')) fields.push(renamed(unknownValue(field.focus), field.name));
    else if (isKept && !field.isNull)
      fields.push(schema.isResource && field.name === 'metadata' ? field : withDefaults(field, member, budget));
  }
  for (const [name, property] of schema.properties) {
    const fallback = property.node.get('default');
    if (fallback && !fields.some((field) => field.name === name)) {
      fields.push(renamed(withDefaults(copyOf(fallback, placeOf(map), budget), property, budget), name));
    }
  }
  return fields;
}

function copyOf(fallback: Node, origin: Span, budget: Budget): Node {
  budget.left -= 1 + fallback.children.length;
  return budget.left < 0 || fallback.holdsUnknown ? unknownValue(origin) : derive(fallback.toJSON(), origin);
}
