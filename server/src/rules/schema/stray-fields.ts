// Finds the fields that a schema does not have, and what was probably meant.
import { leftover } from '../version/migrations/leftovers';
import { fieldSchema, memberSchema, type Schema } from '../../schema/schema';
import type { Site } from '../../schema/walk';
import { closest } from '../../util/similar';
import type { Field, Node } from '../../text/tree';

export interface StrayField {
  readonly field: Field;
  /** The object that holds it. */
  readonly site: Site;
  /** The name that it is a near miss of, or that has replaced it. */
  readonly meant: string | undefined;
  /** The map one level away that has a field of this name. */
  readonly home:
    | { readonly node: Node; readonly direction: 'up' | 'down'; readonly name: string | undefined }
    | undefined;
}

export function strayFields({ sites }: { readonly sites: readonly Site[] }): StrayField[] {
  const strays: StrayField[] = [];
  for (const site of sites) {
    const { node, schema } = site;
    if (node.kind !== 'map' || site.isFullyKnown || !schema.fields || schema.values) continue;
    for (const field of node.fields) {
      if (fieldSchema(schema, field.name) || field.hasUnknownName || (!site.parent && field.name === 'sops')) continue;
      const unset = Object.keys(schema.fields).filter((name) => !node.field(name));
      const meant = leftover(schema.name, field.name)?.successor ?? closest(field.name, unset);
      strays.push({ field, site, meant, home: homeBelow(field, site) ?? homeAbove(field, site) });
    }
  }
  return strays;
}

function homeAbove(field: Field, site: Site): StrayField['home'] {
  const above = site.parent?.node.kind === 'list' ? site.parent.parent : site.parent;
  return above && accepts(above.node, above.schema, field)
    ? { node: above.node, direction: 'up', name: above.node.name }
    : undefined;
}

/** The nearest field above is tried first: too little indentation is the usual cause. */
function homeBelow(field: Field, { node, schema }: Site): StrayField['home'] {
  const position = node.fields.indexOf(field);
  for (const sibling of [...node.fields.slice(0, position).reverse(), ...node.fields.slice(position + 1)]) {
    const own = memberSchema(schema, sibling.name);
    const [target, targetSchema] = sibling.kind === 'list' ? [sibling.items.at(-1), own?.items] : [sibling, own];
    if (target && targetSchema && accepts(target, targetSchema, field))
      return { node: target, direction: 'down', name: sibling.name };
  }
  return undefined;
}

function accepts(map: Node, schema: Schema, field: Field): boolean {
  const own = fieldSchema(schema, field.name);
  if (!own || !(map.kind === 'map' || map.isNull) || map.field(field.name)) return false;
  return hasShapeOf(field, own);
}

export function hasShapeOf({ kind }: Node, { type }: Schema): boolean {
  return (type === 'object') === (kind === 'map') && (type === 'array') === (kind === 'list');
}
