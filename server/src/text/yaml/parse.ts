import type { Dialect } from '../dialects';
import { LIMITS } from '../../util/limits';
import { BRACED_WORD, hasTemplateLogic, hasWellFormedLogic, maskPlaceholders } from '../placeholders';
import { Source } from '../source';
import type { YamlDocument } from './document';
import { parseQuickly } from './fast-path';
import {
  joinUnindentedQuotes,
  joinUnindentedValue,
  maskColonsOfItems,
  maskFinalColons,
  withoutInnerMark,
} from './leniency';
import { parseWithLibrary, pastLimit } from './reference';

/** Parses a file. Documents of `previous` whose text is unchanged are moved to their new offset and kept. */
export function parseYaml(
  file: string,
  text: string,
  dialect: Dialect,
  previous: readonly YamlDocument[] = [],
): YamlDocument[] {
  const starts = documentStarts(text);
  if (starts.length === 1 && previous.length === 0) return [parseDocument(new Source(file, text, dialect))];
  const texts = starts.map((start, i) => text.slice(start, starts[i + 1]));
  const isKept = (document: YamlDocument | undefined, i: number) =>
    document?.source.dialect === dialect && document.source.text === texts[i];
  const grown = texts.length - previous.length;
  let head = 0;
  while (head < texts.length && isKept(previous[head], head)) head++;
  let tail = texts.length;
  while (tail > head && tail - grown > head && isKept(previous[tail - 1 - grown], tail - 1)) tail--;

  return texts.map((part, i) => {
    const kept = i < head ? previous[i] : i >= tail ? previous[i - grown] : undefined;
    if (!kept) return parseDocument(new Source(file, previous.length > 1 ? detached(part) : part, dialect, starts[i]));
    kept.source.offset = starts[i]!;
    return kept;
  });
}

export function parseDocument(source: Source): YamlDocument {
  const { text, dialect } = source;
  if (holdsMoreValues(text, LIMITS.documentValues))
    return pastLimit(source, `it holds more than ${LIMITS.documentValues} values`);
  const document = parseQuickly(source) ?? parseLeniently(source, withoutInnerMark(text));
  if (!dialect.substitutesText) return document;
  if (hasWellFormedLogic(text)) return { ...document, problems: [], isTemplate: true };
  const [problem] = document.problems;
  const mayBeMisread = problem ? !problem.isLimit : source.mayHoldPlaceholder && BRACED_WORD.test(text);
  if (!mayBeMisread) return document;
  const masked = maskPlaceholders(text);
  const retried = masked === text ? document : parseLeniently(source, masked);
  return retried.problems.length > 0 && hasTemplateLogic(text)
    ? { ...retried, problems: [], isTemplate: true }
    : retried;
}

const MAX_REWRITES = 50;

function parseLeniently(source: Source, text: string): YamlDocument {
  if (holdsMoreValues(text, LIMITS.unusualDocumentLines)) {
    return pastLimit(source, `it is not plain YAML and has more than ${LIMITS.unusualDocumentLines} lines or values`);
  }
  if (!text.includes('\n') && /\r./.test(text))
    return pastLimit(source, 'its lines end in bare carriage returns; save it with LF or CRLF');
  const strict = parseWithLibrary(source, text);
  let [document, rewritten] = [strict, text];
  for (let round = 0; round < MAX_REWRITES; round++) {
    const next =
      joinUnindentedQuotes(document, rewritten) ??
      joinUnindentedValue(document, rewritten) ??
      maskFinalColons(document, rewritten) ??
      maskColonsOfItems(document, rewritten);
    if (next === undefined) break;
    [document, rewritten] = [parseWithLibrary(source, next), next];
  }
  return document.problems.length === 0 ? document : strict;
}

/** An estimate from lines and commas, made before any memory is spent on the values. */
function holdsMoreValues(text: string, limit: number): boolean {
  if (text.length <= limit) return false;
  const separator = /,\s*|\n/g;
  let count = 0;
  while (count <= limit && separator.test(text)) count++;
  return count > limit;
}

const BOUNDARY = /\n(?:---(?=[ \t\r\n]|$)|\.\.\.[ \t]*(?:#[^\n]*)?\r?\n(?!---))/g;

/** kubectl also reads JSON objects that simply follow each other, as `jq` prints them. */
const NEXT_JSON_OBJECT = /\}\s*\n(?=\{\s*")/g;

/** A document starts at a `---` line or after a `...` line. Neither can occur within one, so no parsing is needed. */
export function documentStarts(text: string): number[] {
  const starts = [0];
  BOUNDARY.lastIndex = 0;
  for (let match = BOUNDARY.exec(text); match; match = BOUNDARY.exec(text)) {
    const start = match[0] === '\n---' ? withAnnotations(text, match.index + 1) : BOUNDARY.lastIndex;
    if (start > starts.at(-1)!) starts.push(start);
  }
  if (starts.length === 1 && text.startsWith('{'))
    for (const match of text.matchAll(NEXT_JSON_OBJECT)) starts.push(match.index + match[0].length);
  return starts;
}

/** ytt's annotations of a document stand above its `---`. */
function withAnnotations(text: string, lineStart: number): number {
  let start = lineStart;
  while (start > 1) {
    const above = text.lastIndexOf('\n', start - 2) + 1;
    if (!text.startsWith('#@', above)) break;
    start = above;
  }
  return start;
}

/** A slice keeps its whole string alive, which would be one old version of the file for each edited document. */
function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}
