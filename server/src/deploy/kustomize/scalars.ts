// The scalars that a build makes, and how Kustomize quotes them.
import { derive, unknownValue } from '../../text/derive';
import { Node } from '../../text/tree';
import { copyWith } from '../trees';

/** A string that was put together from `parts`. It is unknown if one of them is, and as secret as its origin. */
export function computed(text: string, origin: Node, ...parts: (Node | undefined)[]): Node {
  const isUnknown = origin.isUnknown || parts.some((part) => part?.isUnknown);
  const node = isUnknown ? unknownValue(origin, text) : derive(text, origin);
  node.parent = origin.parent;
  return node;
}

/** The same scalar in the same place, read as a string whatever it looks like. */
export function asString(node: Node): Node {
  if (node.kind !== 'scalar' || node.type === 'string' || node.isUnknown) return node;
  return copyWith(node, { traits: { ...node.traits, tag: '!!str' } });
}

/** A scalar that replaces another takes that one's quotes, or its lack of them, and passes this on to the next. */
export function withQuotesOf(old: Node | undefined, scalar: Node): Node {
  if (old?.kind !== 'scalar' || old.isUnknown) return scalar;
  const isQuoted = old.traits?.quotedInBuild ?? old.style !== 'plain';
  if (isQuoted === (scalar.style !== 'plain')) return scalar;
  const result = isQuoted ? asString(scalar) : scalar;
  return copyWith(result, { traits: { ...result.traits, quotedInBuild: isQuoted } });
}
