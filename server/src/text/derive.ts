// Builds trees that no file spells out, such as a patched object, while every value keeps its origin.
import type { Span } from './source';
import { Node, type Style, type Traits } from './tree';

const DERIVED: Traits = { derived: true };

/** The same value and place under another key; with no key, as an item of a list. */
export function renamed(node: Node, name: string | undefined): Node {
  if (node.name === name) return node;
  const copy = copyOf(node);
  copy.name = name;
  copy.keyStart = copy.keyEnd = -1;
  return copy;
}

/** The same collection and place with other members, which are shared and not copied. */
export function withChildren(collection: Node, children: readonly Node[]): Node {
  const copy = copyOf(collection);
  copy.children = children;
  return copy;
}

/** A map with a field added, or put in the place of its namesake. */
export function withField(map: Node, name: string, value: Node): Node {
  const field = renamed(value, name);
  const old = map.field(name);
  return withChildren(
    map,
    old ? map.children.map((child) => (child === old ? field : child)) : [...map.children, field],
  );
}

export function withoutField(map: Node, name: string): Node {
  return map.field(name)
    ? withChildren(
        map,
        map.children.filter((child) => child.name !== name),
      )
    : map;
}

/** Turns plain data, which may hold nodes, into a tree whose new parts all point at what supplied them. */
export function derive(data: unknown, origin: Span): Node {
  if (data instanceof Node) return data;
  if (typeof data !== 'object' || data === null)
    return derivedScalar(String(data), typeof data === 'string' ? 'double' : 'plain', origin, DERIVED);
  const node = new Node(Array.isArray(data) ? 'list' : 'map', 'block', origin.source, origin.start, origin.end);
  node.traits = DERIVED;
  node.children = Object.entries(data).map(([key, value]) => {
    const child = renamed(derive(value, origin), Array.isArray(data) ? undefined : key);
    if (!(value instanceof Node)) child.parent = node;
    return child;
  });
  return node;
}

export function unknownValue(origin: Span, text = ''): Node {
  return derivedScalar(text, 'double', origin, { derived: true, unknown: true });
}

function derivedScalar(text: string, style: Style, { source, start, end }: Span, traits: Traits): Node {
  const node = new Node('scalar', style, source, start, end, text);
  node.traits = traits;
  return node;
}

function copyOf(node: Node): Node {
  const copy = new Node(node.kind, node.style, node.source, node.start, node.end, node.text);
  copy.parent = node.parent;
  copy.name = node.name;
  copy.keyStart = node.keyStart;
  copy.keyEnd = node.keyEnd;
  copy.children = node.children;
  copy.traits = node.traits;
  return copy;
}
