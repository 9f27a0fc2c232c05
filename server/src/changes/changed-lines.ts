// What has been removed has no place in the present files, so its finding goes to the nearest changed line.
import { diffLibrary } from '../libraries';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { textOf } from '../project/files';
import { defineQuery } from '../project/query';
import { literalDialect } from '../text/dialects';
import { lineEnd, lineStart } from '../text/lines';
import { fileRange, Source, type Span } from '../text/source';

/** Beyond this many changed lines, a file counts as rewritten. */
const MAX_EDITS = 2000;

interface Removal {
  /** Offsets in the earlier text. */
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** The line that took its place, or else the last one above it that says anything. */
  readonly at: Span;
}

/** The runs of lines that a file has lost. None, if the whole file is gone. */
export const removalsIn = defineQuery('removed lines', (db, file: string): readonly Removal[] => {
  const [before, after] = [textOf(db.read(earlierSide)!.db, file), textOf(db, file)];
  if (before === undefined || !after?.trim() || before === after) return [];
  const source = new Source(file, after, literalDialect);
  const parts = diffLibrary().diffLines(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ start: 0, end: before.length, text: before, at: lineNear(source, 0, true) }];
  const removals: Removal[] = [];
  let [start, offset] = [0, 0];
  for (const [index, { value, added, removed }] of parts.entries()) {
    const isReplaced = parts[index + 1]?.added === true;
    if (removed)
      removals.push({ start, end: start + value.length, text: value, at: lineNear(source, offset, isReplaced) });
    if (!added) start += value.length;
    if (!removed) offset += value.length;
  }
  return removals;
});

/** Where a place of the earlier side was removed or rewritten, if its file is still there. */
export function placeOfRemoved(db: Database, span: Span): Span | undefined {
  const { file, start } = fileRange(span);
  const { text, offset, embedding } = span.source;
  // In the editor, typing may have moved a document that both sides share.
  const earlier = textOf(db.read(earlierSide)!.db, file) ?? '';
  const moved = embedding || earlier.startsWith(text, offset) ? 0 : earlier.indexOf(text) - offset;
  return db.get(removalsIn, file).find((removal) => removal.start <= start + moved && start + moved < removal.end)?.at;
}

function lineNear(source: Source, offset: number, isReplaced: boolean): Span {
  const { text } = source;
  const [above, below] = [text.slice(0, offset).trimEnd().length - 1, text.slice(offset).search(/\S/)];
  const start = lineStart(text, above < 0 || (isReplaced && below >= 0) ? offset + below : above);
  const line = text.slice(start, lineEnd(text, start));
  return source.span(start + line.search(/\S/), start + line.trimEnd().length);
}
