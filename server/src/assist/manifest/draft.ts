// Makes a half-typed document readable: the word at the cursor becomes a marker, and what is open is closed.
import { fileKind, yamlDocuments } from '../../project/documents';
import { lineEnd, lineStart } from '../../text/lines';
import { Source, type FileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { documentCovering, isSound, type YamlDocument } from '../../text/yaml/document';
import { parseDocument } from '../../text/yaml/parse';
import type { Cursor } from '../assistant';

export const MARKER = 'kubeproof-cursor';

export interface Draft {
  /** The document with the marker in it. */
  readonly document: YamlDocument;
  /** The document as it is written. */
  readonly original: Source;
  /** The field whose key is the marker, or the value that is. */
  readonly node: Node;
  readonly isKey: boolean;
  readonly word: FileRange;
  readonly isQuoted: boolean;
  /** A key has nothing after it yet. */
  readonly needsColon: boolean;
}

const WORD_CHARACTER = /[^\s"'{}[\],:#]/;
const BEFORE_KEY = /(^\s*(-\s+)*|[{[,]\s*)$/;
const BEFORE_VALUE = /(:\s+|":)$/;
const MAX_LINE_LENGTH = 2000;

/** `rewrite` must keep every offset. */
export function draftAt({ db, file, offset }: Cursor, rewrite = (text: string) => text): Draft | undefined {
  const original =
    fileKind(db, file) === 'data' ? documentCovering(db.get(yamlDocuments, file), offset)?.source : undefined;
  if (!original) return undefined;
  const text = rewrite(original.text);
  let [start, end] = [offset - original.offset, offset - original.offset];
  const [from, to] = [lineStart(text, start), lineEnd(text, start)];
  if (to - from > MAX_LINE_LENGTH) return undefined;
  // A colon is part of a word, as in `system:auth-delegator`, unless it ends a key.
  const isInWord = (at: number) =>
    WORD_CHARACTER.test(text[at]!) ||
    (text[at] === ':' && WORD_CHARACTER.test(text[at + 1] ?? ' ') && text[at - 1] !== '"');
  while (start > from && isInWord(start - 1)) start--;
  while (end < to && isInWord(end)) end++;
  const quote = /["']/.exec(text[start - 1] ?? '')?.[0] ?? '';
  const before = text.slice(from, start - quote.length);
  const after = text.slice(quote && text[end] === quote ? end + 1 : end, to);
  const isKey = BEFORE_KEY.test(before);
  if ((!isKey && !BEFORE_VALUE.test(before)) || text.slice(start, end) === '-') return undefined;

  const needsColon = isKey && !/^\s*:/.test(after);
  const typed = `${text.slice(0, from)}${before}${before.endsWith(':') ? ' ' : ''}${MARKER}${needsColon ? ': null' : ''}`;
  const closed = typed + closersOf(before);
  const [rest, below] = [after + text.slice(to), text.slice(to)];
  // As it stands; without the rest of its line; with a comma before that; without anything that follows.
  const attempts = new Set([typed + rest, closed + below, `${typed},${rest}`, closed]);
  let found: Pick<Draft, 'document' | 'node'> | undefined;
  for (const attempt of attempts) {
    const document = parseDocument(new Source(file, attempt, original.dialect, original.offset));
    const node = document.root && markedIn(document.root, isKey);
    if (node && (!found || (isSound(document) && document.root?.field('kind')))) found = { document, node };
    if (node && isSound(document)) break;
  }
  const word = { file, start: original.offset + start, end: original.offset + end };
  return found && { ...found, original, word, isKey, needsColon, isQuoted: quote !== '' };
}

function closersOf(line: string): string {
  const open: string[] = [];
  for (const character of line) {
    if (character === '{' || character === '[') open.unshift(character === '{' ? '}' : ']');
    else if (character === open[0]) open.shift();
  }
  return open.join('');
}

function markedIn(node: Node, isKey: boolean): Node | undefined {
  if ((isKey ? node.name : node.text) === MARKER) return node;
  for (const child of node.traits?.aliasOf ? [] : node.children) {
    const found = markedIn(child, isKey);
    if (found) return found;
  }
  return undefined;
}
