import type { Node } from '../text/tree';
import { fitsType } from './fits-type';
import { memberSchema, type Schema } from './schema';

/** A value beside its schema. */
export interface Site {
  readonly node: Node;
  readonly schema: Schema;
  /** The collection that holds it in this object, which in a built overlay need not be `node.parent`. */
  readonly parent: Site | undefined;
  /** Set by the walk when the schema has every one of the value's members. */
  isFullyKnown?: boolean;
}

/**
 * The values that the schema describes, parents first, less the scalars that it has settled, unless one is `wanted`.
 * It does not enter a collection of the wrong kind.
 */
export function sitesOf(root: Node, schema: Schema, wanted?: Node): Site[] {
  const sites: Site[] = [];
  visit({ node: root, schema, parent: undefined, isFullyKnown: false }, sites, wanted);
  return sites;
}

function visit(site: Site, sites: Site[], wanted: Node | undefined): void {
  sites.push(site);
  const { node, schema } = site;
  const { kind, children } = node;
  if (kind === 'scalar' || (kind === 'map' && schema.type !== 'object')) return;
  site.isFullyKnown = true;
  for (let i = 0; i < children.length; i++) {
    const child = children[i]!;
    const own = kind === 'map' ? memberSchema(schema, child.name!) : schema.items;
    if (!own) site.isFullyKnown = false;
    else if (child.kind !== 'scalar' || child === wanted || !isSettled(child, own))
      visit({ node: child, schema: own, parent: site, isFullyKnown: false }, sites, wanted);
  }
}

/** The scalar has its type, and the schema asks no more of it. That is half of all values. */
function isSettled(scalar: Node, schema: Schema): boolean {
  const { type } = schema;
  const asksOnlyItsType = type === 'string' ? schema.format === undefined : type === 'integer' || type === 'boolean';
  return asksOnlyItsType && schema.enum === undefined && fitsType(scalar, schema);
}

/** The way to a value in its object, such as `spec.ports[0].name`. */
export function pathOf({ node, parent }: Site): string {
  if (!parent) return '';
  const above = pathOf(parent);
  if (parent.node.kind === 'list') return `${above}[${parent.node.items.indexOf(node)}]`;
  return above === '' ? (node.name ?? '') : `${above}.${node.name}`;
}

/** A short name for messages: the field's own, or that of the list that holds it. */
export function nameOf({ node, parent }: Site): string {
  if (!parent) return 'the object';
  return parent.node.kind === 'list' ? `an item of ${nameOf(parent)}` : `"${node.name}"`;
}

/** The API server drops `status` on create, so only its shape is checked. */
export function isInStatus(site: Site): boolean {
  let top = site;
  while (top.parent?.parent) top = top.parent;
  return top.parent !== undefined && top.node.name === 'status';
}
