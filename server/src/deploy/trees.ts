// Changes to trees that share whatever they leave alone.
import { derive, unknownValue, withChildren, withField } from '../text/derive';
import type { Span } from '../text/source';
import { Node, type Traits } from '../text/tree';
import { LIMITS } from '../util/limits';

const MAX_COPIED_VALUES = 20_000;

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

/** A string that was put together from `parts`. It is unknown if one of them is, and as secret as its origin. */
export function computed(text: string, origin: Node, ...parts: (Node | undefined)[]): Node {
  const node =
    origin.isUnknown || parts.some((part) => part?.isUnknown) ? unknownValue(origin, text) : derive(text, origin);
  node.parent = origin.parent;
  return node;
}

/** The same scalar in the same place, read as a string whatever it looks like. */
export function asString(node: Node): Node {
  return node.kind !== 'scalar' || node.type === 'string' || node.isUnknown
    ? node
    : copyWith(node, { ...node.traits, tag: '!!str' });
}

/** A scalar that Kustomize lays over another takes that one's quotes, or its lack of them, and passes this on to the next. */
export function laidOver(old: Node | undefined, scalar: Node): Node {
  if (old?.kind !== 'scalar' || old.isUnknown) return scalar;
  const isQuoted = old.traits?.quotedInBuild ?? old.style !== 'plain';
  if (isQuoted === (scalar.style !== 'plain')) return scalar;
  const result = isQuoted ? asString(scalar) : scalar;
  return copyWith(result, { ...result.traits, quotedInBuild: isQuoted });
}

function copyWith(
  { kind, style, source, start, end, text, parent, name, keyStart, keyEnd }: Node,
  traits: Traits,
): Node {
  return Object.assign(new Node(kind, style, source, start, end, text), { parent, name, keyStart, keyEnd, traits });
}

/** Kustomize goes by the text, since placeholders are filled in after it has run. */
export function textAt(node: Node | undefined, ...names: string[]): string {
  return node?.at(...names)?.text ?? '';
}

export function itemsAt(node: Node | undefined, name: string): readonly Node[] {
  return node?.get(name)?.items ?? [];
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
