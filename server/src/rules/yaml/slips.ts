// Finds the slip of the hand behind a syntax error, by trying small repairs until the document reads.
import { LineMap } from '../../text/lines';
import { Source, type Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseDocument } from '../../text/yaml/parse';
import { counted } from '../../text/wording';

export interface Slip {
  readonly at: Span;
  readonly message: string;
  readonly title: string;
  readonly replaces: Span;
  readonly text: string;
}

interface Line {
  readonly start: number;
  readonly text: string;
  readonly indent: number;
  /** Of its key, which stands after any dashes. */
  readonly column: number;
}

/** Each attempt parses the document, and a keystroke waits for all of them. */
const MAX_CHARACTERS_TRIED = 150_000;
const MAX_ATTEMPTS = 30;
const MAX_READINGS = 2;
const KEY = /^("[^"]*"|'[^']*'|[^\s"'#[{][^:#]*):(\s|$)/;
const OPENS_BLOCK = /:\s*(#.*)?$/;
export const MISSING_SPACE = 'A space is missing after the colon, so YAML reads key and value as one word.';
export const ADD_SPACE = 'Add a space after the colon';
export const KEY_WITHOUT_SPACE = /^[A-Za-z_][\w./-]*:(?!\/\/)(?=\S)/;
const OPEN_QUOTE = /^((?:[^\s"'#][^:#]*:\s+)?)("(?:[^"\\]|\\.)*?|'(?:[^']|'')*?)(\s+#.*|\s*)$/;

/** The repairs that each make the document read, the likeliest first. `stop` is where the parser gave up. */
export function slipsBehind({ source, start: stop }: Span): Slip[] {
  const lines = linesOf(source.text);
  const last = lines.findLastIndex(({ start }) => start <= stop);
  const near = [last, last + 1, last - 1, last - 2].filter((index) => lines[index]);
  const rank = (index: number) => {
    const column = columnAfter(lines[index - 1]);
    if (column === lines[index]!.indent) return lines.length + 1;
    const isOddOneOut = column === lines[index + 1]?.indent;
    return isOddOneOut ? index : lines.length;
  };
  const candidates = [
    ...near.flatMap((index) => missingSpace(source, lines[index]!)),
    ...lines.slice(0, last + 1).flatMap((line) => openQuote(source, line)),
    ...near.toSorted((a, b) => rank(a) - rank(b)).flatMap((index) => misalignments(source, lines, index)),
  ];
  const found: (Slip & { topKeys: number })[] = [];
  for (const slip of candidates.slice(0, Math.min(MAX_ATTEMPTS, MAX_CHARACTERS_TRIED / source.text.length))) {
    const root = found.some(({ at }) => at.start === slip.at.start) ? undefined : rootAfter(slip);
    if (!root) continue;
    found.push({ ...slip, topKeys: root.children.length });
    // Only indentation can be read in several ways.
    if (found.length === MAX_READINGS || slip.text.trim() !== '' || slip.replaces.start > slip.at.start) break;
  }
  // An object has few keys at its top.
  return found.sort((a, b) => a.topKeys - b.topKeys);
}

/** Undefined if the document still does not read. */
function rootAfter({ replaces: { source, start, end }, text }: Slip): Node | undefined {
  const repaired = source.text.slice(0, start) + text + source.text.slice(end);
  const document = parseDocument(new Source(source.file, repaired, source.dialect));
  return isSound(document) && document.repeatedKeys.length === 0 ? document.root : undefined;
}

/** Those that are neither empty nor comments. */
function linesOf(text: string): Line[] {
  const map = new LineMap(text);
  return Array.from({ length: map.lineCount }, (_, line) => ({
    start: map.offset({ line, character: 0 }),
    text: map.line(line),
  }))
    .filter((line) => !/^\s*(#|$)|^---/.test(line.text))
    .map((line) => ({ ...line, indent: line.text.search(/[^ ]/), column: /^ *(- +)*/.exec(line.text)![0].length }));
}

function missingSpace(source: Source, { start, text, column }: Line): Slip[] {
  const key = KEY.test(text.slice(column)) ? undefined : KEY_WITHOUT_SPACE.exec(text.slice(column))?.[0];
  if (key === undefined) return [];
  const end = start + column + key.length;
  return [
    {
      at: source.span(start + column, end),
      message: MISSING_SPACE,
      title: ADD_SPACE,
      replaces: source.span(end, end),
      text: ' ',
    },
  ];
}

function openQuote(source: Source, { start, text, column }: Line): Slip[] {
  const [, key = '', value] = OPEN_QUOTE.exec(text.slice(column, column + 2000)) ?? [];
  if (value === undefined) return [];
  const [from, end] = [start + column + key.length, start + column + key.length + value.length];
  // The other kind of quote at its end was meant to close it.
  const isMismatched = value.length > 1 && value.slice(1).search(/["']/) === value.length - 2;
  return [
    {
      at: source.span(from, end),
      message: 'This quote is not closed, so the value runs on into the lines below.',
      title: 'Close the quote',
      replaces: source.span(isMismatched ? end - 1 : end, end),
      text: value[0]!,
    },
  ];
}

/** Where the next line would usually begin. */
function columnAfter(line: Line | undefined): number {
  return line ? line.column + (OPENS_BLOCK.test(line.text) ? 2 : 0) : 0;
}

function misalignments(source: Source, lines: readonly Line[], index: number): Slip[] {
  const [above, line, below] = [lines[index - 1], lines[index]!, lines[index + 1]];
  const key = KEY.exec(line.text.slice(line.column))?.[1];
  if (key === undefined && line.column === line.indent) return [];
  const distance = (column: number) => Math.abs(column - line.indent);
  const enclosing = lines.slice(0, index).flatMap(({ indent, column }) => [indent, column]);
  const columns = new Set([
    ...(below && below.indent >= columnAfter(above) && !OPENS_BLOCK.test(line.text) ? [below.indent] : []),
    columnAfter(above),
    ...[...new Set(enclosing)].sort((a, b) => distance(a) - distance(b)).slice(0, 3),
  ]);
  return [...columns].filter(distance).map((column) => {
    const [spaces, isShort] = [counted(distance(column), 'space'), column > line.indent];
    return {
      at: source.span(line.start + line.indent, line.start + line.column + (key?.length ?? 0)),
      message: `This line is indented ${spaces} too ${isShort ? 'little' : 'far'} to fit the lines around it.`,
      title: `${isShort ? 'Indent' : 'Unindent'} ${key === undefined ? 'the item' : `"${key}"`} by ${spaces}`,
      replaces: source.span(line.start, line.start + line.indent),
      text: ' '.repeat(column),
    };
  });
}
