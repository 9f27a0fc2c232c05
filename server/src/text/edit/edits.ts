// Minimal changes to a tree's text. Each declares what it changes, for the proof, and gives undefined where it cannot be made.
import { columnOf, lineEnd, lineStart, nextLineStart } from '../lines';
import { ANY, type Change } from './changes';
import {
  fitsLiteralBlock,
  renderAfterKey,
  renderBlock,
  renderFlow,
  renderLiteral,
  renderString,
  shiftLines,
  type Data,
} from './render';
import type { Span } from '../source';
import { Node } from '../tree';

/** New text for a span. Its line breaks are `\n`; they become the file's own when it is applied. */
export interface Edit extends Span {
  readonly text: string;
  /** What it does to the tree. Left out, it is raw: it may change the one key, scalar or comment that it lies in. */
  readonly changes?: readonly Change[];
  /** The span lies within an anchor, so the edit reaches its aliases too. */
  readonly reachesAliases?: boolean;
}

export type Edits = readonly Edit[] | undefined;

/** What stands between two members of a collection. */
const GAP = /^(?:[\s,]|#.*)*/;

/** Raw text for a span. Given a node, the text may spell any value. */
export function replaceSpan(span: Span, text: string): Edits {
  const edits = [{ ...span.source.span(span.start, span.end), text }];
  return span instanceof Node ? declaring({ is: 'replace', node: span, value: ANY }, edits) : edits;
}

/** The edits as making these changes, whatever the helpers that made them declared. */
export function declaring(changes: Change | readonly Change[], edits: Edits): Edits {
  return edits?.map((each, index) => ({ ...each, changes: index === 0 ? [changes].flat() : [] }));
}

/** Puts another value in a node's place. A string keeps the old one's quoting where it can. */
export function replaceValue(node: Node, value: Data): Edits {
  return declaring({ is: 'replace', node, value }, replacement(node, value));
}

function replacement(node: Node, data: Data): Edits {
  const { source, parent, start, end } = node;
  const { dialect, text } = source;
  if (typeof data === 'string' && !node.traits?.aliasOf && (node.style === 'single' || node.style === 'double')) {
    return edit(node, start, end, renderString(data, dialect, node.style));
  }
  if (parent?.style === 'flow')
    return edit(node, start, end, (end > start ? '' : ' ') + renderFlow(data, dialect, isJson(node)));
  if (node.keyStart < 0) {
    const item = (end > start ? '' : ' ') + renderBlock(data, dialect, columnOf(text, start) + (end > start ? 0 : 1));
    return edit(node, start, lineEnd(text, end), withComment(item, text.slice(end, lineEnd(text, end))));
  }
  const bodyIndent = node.style === 'literal' ? /\n( *)\S/.exec(text.slice(start, end))?.[1] : undefined;
  if (typeof data === 'string' && bodyIndent && fitsLiteralBlock(data))
    return edit(node, start, end, renderLiteral(data, bodyIndent.length));

  const rendered = renderAfterKey(data, dialect, columnOf(text, node.keyStart));
  const afterColon = text.indexOf(':', node.keyEnd) + 1;
  const keyLineEnd = lineEnd(text, afterColon);
  if (end > start && end <= keyLineEnd && !rendered.includes('\n')) return edit(node, start, end, rendered.trimStart());
  if (node.traits?.anchored) return undefined;
  return edit(
    node,
    afterColon,
    lineEnd(text, end),
    withComment(rendered, text.slice(end <= keyLineEnd ? end : afterColon, keyLineEnd)),
  );
}

/** Keeps the comment of an old line on the first line of the new text, where a block scalar cannot swallow it. */
function withComment(rendered: string, oldLine: string): string {
  return rendered.replace(/\n|$/, (lineBreak) => (/[ \t]+#.*$/.exec(oldLine)?.[0] ?? '') + lineBreak);
}

/** Makes a plain scalar a string, spelt as it is now. */
export function quoteScalar(node: Node): Edits {
  return declaring(
    { is: 'replace', node, value: node.text },
    edit(node, node.start, node.end, JSON.stringify(node.text)),
  );
}

export function renameKey(field: Node, name: string): Edits {
  if (field.keyStart < 0) return undefined;
  const { text, dialect } = field.source;
  const quote = text[field.keyStart];
  const key = renderString(name, dialect, quote === '"' ? 'double' : quote === "'" ? 'single' : 'plain');
  return declaring({ is: 'rename', node: field, name }, edit(field, field.keyStart, field.keyEnd, key));
}

/** Adds a field to a map, after its last one or after `after`. */
export function addField(map: Node, name: string, data: Data, after?: Node): Edits {
  if (map.isNull) return replaceValue(map, { [name]: data });
  return map.kind === 'map' ? addMember(map, { [name]: data }, after) : undefined;
}

export function addItem(list: Node, data: Data): Edits {
  if (list.isNull) return replaceValue(list, [data]);
  return list.kind === 'list' ? addMember(list, [data]) : undefined;
}

/** Removes a field or an item, with its lines. */
export function remove(node: Node): Edits {
  return declaring({ is: 'remove', node }, removal(node));
}

/** Goes by the text, as the first of two equal keys is no child of its map. */
function removal(node: Node): Edits {
  const { parent } = node;
  const start = memberStart(node);
  if (!parent || start === undefined) return undefined;
  const { text } = node.source;
  const gapEnd = node.end + GAP.exec(text.slice(node.end, parent.end))![0].length;
  const nextStart = gapEnd < parent.end - (parent.style === 'flow' ? 1 : 0) ? gapEnd : undefined;
  if (parent.style === 'flow') {
    const previous = writtenMembers(parent).findLast(({ end }) => end <= start);
    return edit(node, nextStart === undefined ? (previous?.end ?? start) : start, nextStart ?? node.end, '');
  }
  if (start <= parent.start && nextStart === undefined && parent.parent)
    return replacement(parent, parent.kind === 'list' ? [] : {});
  if (text.slice(lineStart(text, start), start).trim() === '')
    return edit(node, lineStart(text, start), nextLineStart(text, node.end), '');
  return nextStart === undefined ? undefined : edit(node, start, nextStart, '');
}

/** Moves a field, with its comments, into another map of the same document or into a key that has no value. */
export function moveField(field: Node, target: Node): Edits {
  const { source, keyStart, name } = field;
  if (name === undefined || keyStart < 0 || source !== target.source || target.traits?.aliasOf) return undefined;
  const { text } = source;
  const isBlockTarget = target.isNull
    ? target.start === target.end && target.keyStart >= 0
    : target.style === 'block' && target.kind === 'map';
  if (field.parent?.style !== 'block' || !isBlockTarget) return combine(remove(field), addField(target, name, field));

  const column = target.isNull ? columnOf(text, target.keyStart) + 2 : columnOf(text, target.start);
  const end = lineEnd(text, field.end);
  const moved = ' '.repeat(column) + shiftLines(text.slice(keyStart, end), column - columnOf(text, keyStart));
  const targetEnd = lineEnd(text, target.end);
  const startsItsLine = text.slice(lineStart(text, keyStart), keyStart).trim() === '';
  const touchesTarget = targetEnd === end || (targetEnd < keyStart && text.slice(targetEnd, keyStart).trim() === '');
  const addition: Change = { is: 'add', node: target, members: { [name]: field } };
  if (startsItsLine && touchesTarget && field.parent.children.length > 1)
    return declaring([{ is: 'remove', node: field }, addition], edit(field, lineStart(text, keyStart), end, moved));
  return combine(remove(field), declaring(addition, edit(target, targetEnd, targetEnd, `\n${moved}`)));
}

/** All the edits, or none if one is impossible or two overlap. */
export function combine(...parts: Edits[]): Edits {
  if (parts.includes(undefined)) return undefined;
  const edits = parts.flatMap((part) => part ?? []);
  const overlap = (a: Edit, b: Edit) => a !== b && a.source === b.source && a.start < b.end && b.start < a.end;
  return edits.some((a) => edits.some((b) => overlap(a, b))) ? undefined : edits;
}

function addMember(node: Node, members: Data, after?: Node): Edits {
  return declaring({ is: 'add', node, members }, insertion(node, members, after));
}

function insertion(collection: Node, member: Data, after?: Node): Edits {
  const { text, dialect } = collection.source;
  if (collection.traits?.aliasOf) return undefined;
  if (collection.style === 'block') {
    const column = columnOf(text, collection.start);
    const at = lineEnd(text, (after ?? collection).end);
    return edit(collection, at, at, `\n${' '.repeat(column)}${renderBlock(member, dialect, column)}`);
  }
  const last = after ?? writtenMembers(collection).at(-1);
  const inner = renderFlow(member, dialect, isJson(collection)).slice(1, -1);
  const at = last ? last.end : collection.start + 1;
  return edit(collection, at, at, last ? `, ${inner}` : inner);
}

function writtenMembers(collection: Node): Node[] {
  return collection.children.filter(
    (child) => child.source === collection.source && child.start >= collection.start && child.end <= collection.end,
  );
}

/** Where a member's text begins: at its key, or at its dash. */
function memberStart(node: Node): number | undefined {
  if (node.name !== undefined) return node.keyStart < 0 ? undefined : node.keyStart;
  if (node.parent?.style === 'flow') return node.start;
  const from = Math.max(0, node.start - 200);
  const dash = node.source.text.slice(from, node.start).search(/-\s*$/);
  return dash < 0 ? undefined : from + dash;
}

function isJson(node: Node): boolean {
  return node.parent ? isJson(node.parent) : node.style === 'flow';
}

function edit(node: Node, start: number, end: number, text: string): Edits {
  if (node.traits?.derived) return undefined;
  return [{ source: node.source, start, end, text, reachesAliases: isWithinAnchor(node) }];
}

function isWithinAnchor(node: Node | undefined): boolean {
  return node !== undefined && (node.traits?.anchored === true || isWithinAnchor(node.parent));
}
