// Reads an object as the server has it once decoded, where an empty string or list is the same as none.
import { parseQuantity, type Quantity } from '../../../values/quantity';
import { ANY } from '../../../schema/compact';
import { memberSchema } from '../../../schema/schema';
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { isObject, parseJson } from '../../../util/json';

export const UNSET = '';

/** A field's scalar value; `true` for a map or a list with items; `UNSET`; undefined if we cannot tell. */
export type FieldValue = string | number | boolean | undefined;

export function fieldValue(holder: Node | undefined, name: string): FieldValue {
  const node = holder?.field(name);
  if (node && node.kind !== 'scalar') return node.kind === 'map' || node.children.length > 0 || UNSET;
  const value = node ? node.value : null;
  if (value !== null) return value;
  return !holder || hasKnownKeys(holder) ? UNSET : undefined;
}

export function fieldValueAt(root: Node | undefined, ...path: string[]): FieldValue {
  let holder = root;
  for (let i = 0; i < path.length - 1; i++) {
    if (fieldValue(holder, path[i]!) === undefined) return undefined;
    holder = holder?.get(path[i]!);
  }
  return fieldValue(holder, path.at(-1)!);
}

export function isSet(holder: Node | undefined, name: string): boolean {
  const value = fieldValue(holder, name);
  return value === undefined ? hasFixedText(holder?.get(name)) : value !== UNSET;
}

/** For a boolean that is false by default. */
export const isOff = (value: FieldValue): boolean => value === UNSET || value === false;

/** `${HOME}/bin` is not empty, whatever is filled in. */
function hasFixedText(node: Node | undefined): boolean {
  const rest = node?.text.replace(/\$\{[^}]*\}|\$\w+/g, '').trim();
  return Boolean(rest) && !node!.traits?.unknown && !node!.source.dialect.isPlaceholder(rest!);
}

/** A map whose keys are all known, so that what it lacks is really absent. */
export function hasKnownKeys(map: Node): boolean {
  if (map.kind !== 'map') return map.isNull;
  for (let i = 0; i < map.children.length; i++) if (map.children[i]!.hasUnknownName) return false;
  return true;
}

/** A number, with the default for one that is not set; undefined if we cannot tell. */
export function numberOf(holder: Node | undefined, name: string, fallback: number): number | undefined {
  return fieldValue(holder, name) === UNSET ? fallback : holder?.get(name)?.number;
}

/** A string as it is decoded: an empty list item is an empty string. */
export function textOf(node: Node): string | undefined {
  return node.isNull ? '' : node.string;
}

export function amountOf(node: Node | undefined): Quantity | undefined {
  const value = node?.string ?? node?.number;
  return value === undefined ? undefined : parseQuantity(value);
}

/** Whether Go can decode a text into a map or a slice, which it can from `null` too. */
export function holdsJson(text: string, shape: 'object' | 'array'): boolean {
  const value = parseJson(text);
  return value === null || (shape === 'array' ? Array.isArray(value) : isObject(value));
}

export function memberSite(parent: Site, node: Node): Site {
  const { schema } = parent;
  return {
    node,
    schema: (parent.node.kind === 'list' ? schema.items : memberSchema(schema, node.name ?? '')) ?? ANY,
    parent,
    isFullyKnown: false,
  };
}

export function siteAt(start: Site | undefined, ...path: string[]): Site | undefined {
  let site = start;
  for (let i = 0; site && i < path.length; i++) {
    const node = site.node.get(path[i]!);
    site = node && memberSite(site, node);
  }
  return site;
}

/** A list where a map belongs, or the other way round, has a finding of its own and is not looked into. */
export function hasItsShape({ node, schema }: Site): boolean {
  return (node.kind === 'list') === (schema.type === 'array') && (node.kind === 'map') === (schema.type === 'object');
}

/** The items of a list, or the fields of a map that have a value. */
export function membersOf(site: Site | undefined): Site[] {
  const members: Site[] = [];
  if (!site || !hasItsShape(site)) return members;
  for (const node of site.node.children)
    if (site.node.kind === 'list' || !node.isNull) members.push(memberSite(site, node));
  return members;
}

export function itemsAt(start: Site | undefined, ...path: string[]): Site[] {
  const list = siteAt(start, ...path);
  return list?.node.kind === 'list' ? membersOf(list) : [];
}

/** The nearest value of a type that holds this one, or is this one. */
export function enclosing(start: Site, typeName: string): Site | undefined {
  let site: Site | undefined = start;
  while (site && site.schema.name !== typeName) site = site.parent;
  return site;
}

export const podSpecOf = (site: Site): Site | undefined => enclosing(site, 'core.v1.PodSpec');

/** The names that a list's items declare; undefined if one of them is unknown. */
export function declaredNames(holder: Node | undefined, list: string, ...path: string[]): Set<string> | undefined {
  const node = holder?.get(list);
  if (fieldValue(holder, list) === undefined || (node && node.kind !== 'list')) return undefined;
  const names = new Set<string>();
  for (const item of node?.items ?? []) {
    const name = fieldValueAt(item, ...path);
    if (typeof name !== 'string') return undefined;
    names.add(name);
  }
  return names;
}

export function containerSites(podSpec: Site | undefined): Site[] {
  return [...itemsAt(podSpec, 'initContainers'), ...itemsAt(podSpec, 'containers')];
}

/** The names of a pod's containers; undefined if one of them is unknown. `path` leads to the pod's spec. */
export function containerNames(root: Node | undefined, ...path: string[]): Set<string> | undefined {
  if (fieldValueAt(root, ...path, 'containers') === undefined) return undefined;
  const [main, init] = ['containers', 'initContainers'].map((list) => declaredNames(root?.at(...path), list, 'name'));
  return main && init && new Set([...main, ...init]);
}
