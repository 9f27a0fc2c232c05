// Reading trees, and changing them so that the result shares whatever stays the same.
import { derive, withChildren, withField } from '../text/derive';
import type { Span } from '../text/source';
import { Node } from '../text/tree';
import { isSound, type YamlDocument } from '../text/yaml/document';
import { LIMITS } from '../util/limits';

const MAX_COPIED_VALUES = 20_000;

/** Goes by the text, also of an unknown value, since placeholders are filled in after a build. */
export function textAt(node: Node | undefined, ...names: string[]): string {
  return node?.at(...names)?.text ?? '';
}

export function itemsAt(node: Node | undefined, name: string): readonly Node[] {
  return node?.get(name)?.items ?? [];
}

/** A node and everything below it. */
export function nodesFrom(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of node.children) nodesFrom(child, found);
  return found;
}

/** Undefined if a document is broken or a template. */
export function soundRootsOf(documents: readonly YamlDocument[] | undefined): Node[] | undefined {
  return documents?.every(isSound) ? documents.flatMap(({ root }) => root ?? []) : undefined;
}

/** A computed scalar without quotes, whose type follows from its text. */
export function plainScalar(text: string, { source, start, end }: Span): Node {
  return Object.assign(new Node('scalar', 'plain', source, start, end, text), { traits: { derived: true } });
}

/** The same value in the same place, with its key too. */
export function copyWith(node: Node, changes: Partial<Pick<Node, 'name' | 'traits'>>): Node {
  return Object.assign(withChildren(node, node.children), changes);
}

export function keepChildren(node: Node, keeps: (child: Node) => boolean): Node {
  return withChildren(node, node.children.filter(keeps));
}

export function changeScalars(node: Node, change: (scalar: Node) => Node): Node {
  return node.kind === 'scalar' ? change(node) : changeChildren(node, (child) => changeScalars(child, change));
}

export function changeChildren(node: Node, change: (child: Node) => Node): Node {
  let changed: Node[] | undefined;
  for (let i = 0; i < node.children.length; i++) {
    const child = change(node.children[i]!);
    if (child !== node.children[i]) (changed ??= [...node.children])[i] = child;
  }
  return changed ? withChildren(node, changed) : node;
}

/**
 * Changes what lies at a path, going through every item of any list on the way.
 * With `createAt`, missing maps are made and point there; a step that ends in `[]` is a list and is never made.
 */
export function changeAt(
  node: Node,
  steps: readonly string[],
  change: (old: Node | undefined) => Node | undefined,
  createAt?: Span,
): Node {
  if (node.kind === 'list') return changeChildren(node, (item) => changeAt(item, steps, change, createAt));
  const [step, ...rest] = steps;
  if (node.kind !== 'map' || step === undefined) return node;
  const isList = step.endsWith('[]');
  const name = isList ? step.slice(0, -2) : step;
  const old = node.get(name);
  if (!old && (!createAt || isList)) return node;
  const fresh = rest.length === 0 ? change(old) : changeAt(old ?? derive({}, createAt!), rest, change, createAt);
  return fresh === undefined || fresh === old ? node : withField(node, name, fresh);
}

export function withFields(map: Node, fields: readonly Node[]): Node {
  if (map.kind !== 'map' || fields.length === 0) return map;
  return withChildren(map, [...new Map([...map.children, ...fields].map((field) => [field.name, field])).values()]);
}

/** Whether two trees hold the same values from the same places. */
export function sameTree(a: Node, b: Node): boolean {
  if (a === b) return true;
  const samePlace =
    a.source === b.source && a.start === b.start && a.end === b.end && a.traits?.derived === b.traits?.derived;
  const sameValue =
    a.name === b.name && a.text === b.text && a.type === b.type && a.children.length === b.children.length;
  return samePlace && sameValue && a.children.every((child, i) => sameTree(child, b.children[i]!));
}

/** Copies of copies grow exponentially, and may nest without end. */
export function mayBeCopied(value: Node): boolean {
  let left = MAX_COPIED_VALUES;
  const fits = (node: Node, depth: number): boolean =>
    depth < LIMITS.nesting && --left > 0 && node.children.every((child) => fits(child, depth + 1));
  return fits(value, 0);
}

/** Maps are merged at every depth; any other value takes the place of its namesake. */
export function withMerged(below: Node, above: Node): Node {
  if (below.kind !== 'map' || above.kind !== 'map') return above;
  return withFields(
    below,
    above.fields.map((field) => withMerged(below.get(field.name) ?? field, field)),
  );
}
