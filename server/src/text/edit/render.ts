// Writes values as YAML in the manner of the text around them.
import type { Dialect } from '../dialects';
import { columnOf } from '../lines';
import { Node, type Style } from '../tree';

/** A value to write. A node is copied as it is written, with its quoting and comments. */
export type Data =
  | string
  | number
  | boolean
  | null
  | Node
  | readonly Data[]
  | { readonly [key: string]: Data | undefined };

const SAFE_PLAIN = /^(?:[\w/.$(]|--?[\w-])[\w\-./:=@+()$*%^ ]*$/;
// Some reader of YAML 1.1 takes these for booleans, numbers or dates.
const AMBIGUOUS = /^([yn]|[-+]?\d[\d_]*(:[0-5]?\d)+|\d{4}-\d\d?-\d\d?.*)$|: |[: ]$/i;

/** A string in the wished style if that keeps its meaning, else in double quotes. */
export function renderString(text: string, dialect: Dialect, style: Style = 'plain'): string {
  if (style === 'plain' && SAFE_PLAIN.test(text) && !AMBIGUOUS.test(text) && dialect.readPlain(text) === text)
    return text;
  return style === 'single' && !/[\p{Cc}]/u.test(text) ? `'${text.replaceAll("'", "''")}'` : JSON.stringify(text);
}

/** On one line, for use inside brackets. */
export function renderFlow(data: Data, dialect: Dialect, asJson: boolean): string {
  if (data instanceof Node) {
    const isInline =
      data.style !== 'block' && data.style !== 'literal' && data.style !== 'folded' && data.parent?.style === 'flow';
    return isInline && !data.traits?.derived ? writtenText(data) : renderFlow(data.toJSON() as Data, dialect, asJson);
  }
  if (typeof data === 'string') return renderString(data, dialect, asJson ? 'double' : 'plain');
  if (typeof data !== 'object' || data === null) return String(data);
  if (isList(data)) return `[${data.map((item) => renderFlow(item, dialect, asJson)).join(', ')}]`;
  return `{${entriesOf(data)
    .map(([key, value]) => `${renderFlow(key, dialect, asJson)}: ${renderFlow(value, dialect, asJson)}`)
    .join(', ')}}`;
}

/** What follows the colon of a key that stands in `column`. */
export function renderAfterKey(data: Data, dialect: Dialect, column: number): string {
  const text = renderBlock(data, dialect, column + 2);
  return isBlockCollection(data) ? `\n${' '.repeat(column + 2)}${text}` : text && ` ${text}`;
}

/** A value whose first line is already indented to `column`. */
export function renderBlock(data: Data, dialect: Dialect, column: number): string {
  const newLine = `\n${' '.repeat(column)}`;
  if (data instanceof Node)
    return data.traits?.derived ? renderBlock(data.toJSON() as Data, dialect, column) : reindented(data, column);
  if (typeof data === 'string' && fitsLiteralBlock(data)) return renderLiteral(data, column);
  if (typeof data !== 'object' || data === null || !isBlockCollection(data)) return renderFlow(data, dialect, false);
  if (isList(data)) return data.map((item) => `- ${renderBlock(item, dialect, column + 2)}`).join(newLine);
  return entriesOf(data)
    .map(([key, value]) => `${renderString(key, dialect)}:${renderAfterKey(value, dialect, column)}`)
    .join(newLine);
}

export function fitsLiteralBlock(text: string): boolean {
  return text.includes('\n') && !/^\s|\n\n$|[^\P{Cc}\n\t]/u.test(text);
}

export function renderLiteral(text: string, column: number): string {
  const lines = text.replace(/\n$/, '').split('\n');
  return [text.endsWith('\n') ? '|' : '|-', ...lines.map((line) => line && ' '.repeat(column) + line)].join('\n');
}

/** Moves every line but the first to the right, or to the left. */
export function shiftLines(text: string, by: number): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/\n( *)(?=[^ \n])/g, (_, indent: string) => `\n${' '.repeat(Math.max(0, indent.length + by))}`);
}

function reindented(node: Node, column: number): string {
  const text = writtenText(node);
  const from = node.style === 'block' ? columnOf(node.source.text, node.start) : /\n( *)\S/.exec(text)?.[1]?.length;
  return from === undefined ? text : shiftLines(text, column - from);
}

function writtenText({ source, start, end }: Node): string {
  return source.text.slice(start, end);
}

function isBlockCollection(data: Data): boolean {
  if (data instanceof Node) return data.style === 'block' && data.children.length > 0 && !data.traits?.aliasOf;
  return typeof data === 'object' && data !== null && (isList(data) ? data : entriesOf(data)).length > 0;
}

export function isList(data: Data): data is readonly Data[] {
  return Array.isArray(data);
}

export function entriesOf(data: { readonly [key: string]: Data | undefined }): [string, Data][] {
  return Object.entries(data).filter((entry): entry is [string, Data] => entry[1] !== undefined);
}
