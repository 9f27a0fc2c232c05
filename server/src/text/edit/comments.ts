// Finds a document's comments, and keeps what edits would delete as comment lines above them.
import { iniDialect } from '../ini/python';
import { lineEnd, lineStart } from '../lines';
import type { Span } from '../source';
import type { Node } from '../tree';
import type { YamlDocument } from '../yaml/document';
import { haveSameValue } from '../yaml/run-together';
import { writtenNodes, type Change } from './changes';
import type { Edit } from './edits';
import { shiftLines } from './render';

export interface Comment extends Span {
  readonly text: string;
}

/** Comments lie between the keys and scalars. */
export function commentsOf(document: YamlDocument): Comment[] {
  const { source } = document;
  const comment = source.dialect === iniDialect ? /[#;].*/g : /#.*/g;
  if (source.text.search(comment) < 0) return [];
  const tokens = [...writtenNodes(document)].flatMap(tokensOf).sort(([a], [b]) => a - b);
  const comments: Comment[] = [];
  let done = 0;
  for (const [start, end] of [...tokens, [source.text.length, source.text.length] as const]) {
    for (const { 0: text, index } of source.text.slice(done, start).matchAll(comment))
      comments.push({ ...source.span(done + index, done + index + text.length), text: text.trimEnd() });
    done = Math.max(done, end);
  }
  return comments;
}

function tokensOf({ source, kind, style, start, end, keyStart, keyEnd, traits }: Node): (readonly [number, number])[] {
  const isBlockScalar = (style === 'literal' || style === 'folded') && !traits?.aliasOf;
  const value = [isBlockScalar ? Math.min(lineEnd(source.text, start), end) : start, end] as const;
  return [...(keyStart < 0 ? [] : [[keyStart, keyEnd] as const]), ...(kind === 'scalar' ? [value] : [])];
}

/** The edits, with each of these comments written again above the edit that deletes it. */
export function keepingComments(edits: readonly Edit[], comments: readonly Comment[]): Edit[] {
  return edits.flatMap((edit) => {
    const own = comments.filter(
      ({ source, start, end }) => source === edit.source && start < edit.end && edit.start < end,
    );
    return withLinesAbove(
      edit,
      own.map(({ text }) => text),
    );
  });
}

/** The edits, with the members that they drop from a collection, and `withRemoved` those that they remove, as comment lines. */
export function commentingOut(edits: readonly Edit[], withRemoved: boolean): Edit[] {
  const written = edits.map(({ text }) => text).join('\n');
  const isWrittenAgain = ({ kind, text, children }: Node): boolean =>
    kind === 'scalar' ? text.split('\n').every((line) => written.includes(line)) : children.every(isWrittenAgain);
  const droppedFrom = (node: Node): Node[] =>
    node.traits?.aliasOf
      ? []
      : node.children
          .filter((child) => child.parent === node && !isWrittenAgain(child))
          .flatMap((child) => (child.kind === 'scalar' ? child : droppedFrom(child)));
  const lostBy = ({ is, node }: Change): Node[] => {
    if (is === 'replace') return droppedFrom(node);
    return is === 'remove' && withRemoved && !hasCopy(node) && !isWrittenAgain(node) ? [node] : [];
  };
  return edits.flatMap((edit) => {
    const lines = (edit.changes ?? []).flatMap(lostBy).flatMap(linesOf);
    return withLinesAbove(
      edit,
      lines.map((line) => `# ${line}`.trimEnd()),
    );
  });
}

function hasCopy(node: Node): boolean {
  return node.parent!.children.some(
    (other) => other.start !== node.start && other.name === node.name && haveSameValue(other, node),
  );
}

function linesOf({ source: { text }, keyStart, start, end, parent }: Node): string[] {
  const from = keyStart < 0 ? start : keyStart;
  const written = text.slice(from, parent?.style === 'block' ? lineEnd(text, end) : end);
  const dash = keyStart < 0 ? '- ' : '';
  return (dash + shiftLines(written, dash.length + lineStart(text, from) - from)).split('\n');
}

function withLinesAbove(edit: Edit, lines: readonly string[]): Edit[] {
  if (lines.length === 0) return [edit];
  const { source } = edit;
  const start = lineStart(source.text, edit.start);
  const indent = /^ */.exec(source.text.slice(start, lineEnd(source.text, start)))![0];
  const text = lines.map((line) => `${indent}${line}\n`).join('');
  return start === edit.start
    ? [{ ...edit, text: text + edit.text }]
    : [{ source, start, end: start, text, changes: [] }, edit];
}
