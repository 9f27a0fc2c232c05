// Finds the line of a template that a rendered line came from. Both are read as outlines, by indentation alone,
// and a line is looked for only below the line that its parent came from.
import { onFirstUse } from '../../../libraries';
import { printsNothing, withActionsAs } from '../../../text/go-template';
import type { Embedding, Source } from '../../../text/source';

/** In a masked template, these stand for an action that prints something and for one that does not. */
const [HOLE, SILENT] = ['\0', '\u0001'];
const MAX_COMPARISONS = 2_000_000;

interface Line {
  /** Without its indentation. */
  readonly start: number;
  readonly end: number;
  readonly indent: number;
  /** The literal text around its actions. */
  readonly pieces: readonly string[];
  /** It is nothing but actions, and may print whole blocks. */
  readonly isInsertion: boolean;
  readonly children: Line[];
}

interface Trace {
  readonly rendered: Line;
  readonly written: Line;
  /** Otherwise `written` is only the nearest line that could be traced. */
  readonly isExact: boolean;
}

export function traceInto(template: Source, rendered: string): Embedding {
  const traces = onFirstUse(() => bestTraces(template.text, rendered));
  const toHost = (offset: number) => {
    const trace = traces().findLast((each) => each.rendered.start <= offset) ?? traces()[0];
    if (!trace) return 0;
    const { rendered: line, written, isExact } = trace;
    const isShared = (i: number) =>
      line.start + i < line.end && rendered[line.start + i] === template.text[written.start + i];
    let shared = 0;
    while (isExact && isShared(shared)) shared++;
    const isLiteral = isExact && offset - line.start <= shared && (offset < line.end || written.pieces.length === 1);
    if (isLiteral) return written.start + Math.max(0, offset - line.start);
    const startsValue = offset < line.end && /[\s[{]/.test(rendered[offset - 1] ?? ' ');
    return startsValue ? written.start + shared : written.end;
  };
  return { host: template.span(0, 0), toHost, isApproximate: true };
}

/** A template may hold several documents: the one that explains most lines made this one. */
function bestTraces(template: string, rendered: string): Trace[] {
  const [lines = []] = outlinesOf(rendered, rendered);
  const masked = withActionsAs(template, (action) => (printsNothing(action) ? SILENT : HOLE));
  const budget = { left: MAX_COMPARISONS };
  const attempts = outlinesOf(masked, template).map((written) => {
    const first = written.find(({ isInsertion }) => !isInsertion) ?? written[0];
    return first ? traceLines(lines, written, first, budget) : [];
  });
  const scoreOf = (traces: Trace[]) =>
    traces.reduce((sum, { isExact, written }) => sum + (isExact ? literalLength(written) : 0), 0);
  return attempts.filter((traces) => traces.length > 0).sort((a, b) => scoreOf(b) - scoreOf(a))[0] ?? [];
}

function traceLines(
  lines: readonly Line[],
  candidates: readonly Line[],
  parent: Line,
  budget: { left: number },
): Trace[] {
  let last = -1;
  return lines.flatMap((rendered) => {
    budget.left -= candidates.length;
    // A loop may start over, so the lines before the last match come after the others.
    const inOrder = budget.left < 0 ? [] : [...candidates.slice(last + 1), ...candidates.slice(0, last + 1)];
    const [written] = inOrder
      .filter((line) => !line.isInsertion && fits(rendered.pieces[0]!, line.pieces))
      .sort((a, b) => literalLength(b) - literalLength(a));
    const nearest = written ?? [candidates[last], ...inOrder].find((line) => line?.isInsertion) ?? parent;
    if (nearest !== parent) last = candidates.indexOf(nearest);
    const below = traceLines(rendered.children, written?.children ?? [], nearest, budget);
    return [{ rendered, written: nearest, isExact: written !== undefined }, ...below];
  });
}

function literalLength({ pieces }: Line): number {
  return pieces.reduce((sum, piece) => sum + piece.length, pieces.length === 1 ? 1 : 0);
}

function fits(text: string, pieces: readonly string[]): boolean {
  if (pieces.length === 1) return text === pieces[0];
  let at = pieces[0]!.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  const head = pieces.length === 2 && pieces[1] === '' ? pieces[0]!.trimEnd() : pieces[0]!;
  return text.startsWith(head) && text.endsWith(pieces.at(-1)!);
}

/** The top lines of each document. `masked` is `original` with each action blotted out. */
function outlinesOf(masked: string, original: string): Line[][] {
  const documents: Line[][] = [[]];
  const open: Line[] = [];
  for (const { 0: whole, index } of masked.matchAll(/[^\r\n]+/g)) {
    const content = whole.replaceAll(SILENT, '').trim();
    if (content === '---') {
      documents.push([]);
      open.length = 0;
    }
    if (content === '' || content === '---' || content.startsWith('#')) continue;
    const pieces = content.split(HOLE).filter((piece, i, all) => piece !== '' || i === 0 || i === all.length - 1);
    const isInsertion = pieces.every((piece) => piece.trim() === '');
    const [start, end] = [index + whole.search(/\S/), index + whole.trimEnd().length];
    const stated = isInsertion ? /indent +(\d+)/.exec(original.slice(start, end))?.[1] : undefined;
    // A list may stand at its key's indentation, and the further fields of an item belong to its first line.
    const indent = Number(stated ?? start - index) + (content.startsWith('-') || isInsertion ? 0.5 : 0);
    const line: Line = { start, end, indent, pieces, isInsertion, children: [] };
    while (open.length > 0 && (open.at(-1)!.indent >= indent || (isInsertion && !mayHoldInsertion(open.at(-1)!, line))))
      open.pop();
    (open.at(-1)?.children ?? documents.at(-1)!).push(line);
    if (!isInsertion && open.length < 100) open.push(line);
  }
  return documents;
}

/** At its own indentation, a key can hold an inserted list only if it has no value and no other members. */
function mayHoldInsertion(above: Line, insertion: Line): boolean {
  return (
    above.indent + 0.5 < insertion.indent ||
    (above.pieces.at(-1)!.endsWith(':') && above.children.every(({ indent }) => indent === insertion.indent))
  );
}
