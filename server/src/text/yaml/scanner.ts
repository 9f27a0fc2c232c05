// Lines and scalars for the fast path.
import type { Source } from '../source';
import { Node } from '../tree';

export enum Char {
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  DoubleQuote = 34,
  Hash = 35,
  Quote = 39,
  Comma = 44,
  Dash = 45,
  Colon = 58,
  Greater = 62,
  Question = 63,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
}

/** Thrown for anything that the fast path does not vouch for. Made once, as a stack trace would cost more than the parse. */
export const UNUSUAL = new Error('left to the reference parser');

const NEVER_STARTS_PLAIN = new Uint8Array(128);
for (const character of '\t\n\r !"#%&\'*,:>?@[]`{|}') NEVER_STARTS_PLAIN[character.charCodeAt(0)] = 1;

const LINE_BREAKS = /[ \t]*\r?\n(?:[ \t]*\r?\n)*[ \t]*/g;
const JSON_ONLY_ESCAPE = /\\(\/|ud[89a-f])/i;

export class Scanner {
  protected readonly text: string;
  protected position = 0;
  protected lineStart = 0;
  /** Of the line that `position` is on; -1 at the end of the text. */
  protected indent = 0;
  /** Whether `plainEnd` stopped at the colon after a key. */
  protected atColon = false;

  constructor(protected readonly source: Source) {
    this.text = source.text;
  }

  /** The end of the text reads as a line break. */
  protected charAt(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : Char.LineFeed;
  }

  protected isBlankAt(offset: number): boolean {
    const char = this.charAt(offset);
    if (char === Char.Tab) throw UNUSUAL;
    return char <= Char.Space;
  }

  protected skipSpaces(): number {
    const { text } = this;
    for (let at = this.position; ; at++) {
      const char = at < text.length ? text.charCodeAt(at) : Char.LineFeed;
      if (char === Char.Space) continue;
      this.position = at;
      return char;
    }
  }

  protected atLineEnd(): boolean {
    const char = this.skipSpaces();
    return (
      char === Char.LineFeed ||
      char === Char.Return ||
      (char === Char.Hash && this.charAt(this.position - 1) === Char.Space)
    );
  }

  /** Leaves a line that has nothing more on it, for the next one with content. */
  protected nextLine(): void {
    if (this.charAt(this.position) === Char.LineFeed) return this.enterLine(this.position + 1);
    if (!this.atLineEnd()) throw UNUSUAL;
    this.enterLine(this.endOfLine(this.position) + 1);
  }

  protected enterLine(from: number): void {
    for (let start = from; start < this.text.length; start = this.endOfLine(this.position) + 1) {
      this.position = start;
      const char = this.skipSpaces();
      if (char === Char.Tab) throw UNUSUAL;
      if (char === Char.LineFeed || char === Char.Return || char === Char.Hash) continue;
      if (
        this.position === start &&
        char <= 46 &&
        (this.text.startsWith('---', start) || this.text.startsWith('...', start))
      )
        throw UNUSUAL;
      this.lineStart = start;
      this.indent = this.position - start;
      return;
    }
    this.position = this.text.length;
    this.indent = -1;
  }

  protected endOfLine(offset: number): number {
    if (this.charAt(offset) === Char.LineFeed) return offset;
    const end = this.text.indexOf('\n', offset);
    return end < 0 ? this.text.length : end;
  }

  /** Scans a plain scalar on one line, and gives its end. `position` is left at what stopped it. */
  protected plainEnd(inFlow: boolean): number {
    const first = this.charAt(this.position);
    if (
      (first < 128 && NEVER_STARTS_PLAIN[first] === 1) ||
      (first === Char.Dash && !this.continuesPlain(this.position + 1, inFlow))
    )
      throw UNUSUAL;
    return this.restOfPlain(inFlow);
  }

  private restOfPlain(inFlow: boolean): number {
    const { text } = this;
    let at = this.position;
    let end = at;
    this.atColon = false;
    for (; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (char <= Char.Space) {
        if (char === Char.Tab) throw UNUSUAL;
        if (char !== Char.Space || this.charAt(at + 1) === Char.Hash) break;
      } else if (char === Char.Colon && !this.continuesPlain(at + 1, inFlow)) {
        this.atColon = true;
        break;
      } else if (inFlow && isFlowIndicator(char)) {
        break;
      } else if (inFlow && char === Char.Question) {
        throw UNUSUAL;
      } else {
        end = at + 1;
      }
    }
    this.position = at;
    return end;
  }

  private continuesPlain(offset: number, inFlow: boolean): boolean {
    return !this.isBlankAt(offset) && !(inFlow && isFlowIndicator(this.charAt(offset)));
  }

  /** Finishes a plain scalar whose first line was scanned, and goes on to the next line. */
  protected plain(start: number, firstEnd: number, parentIndent: number): Node {
    if (this.atColon) throw UNUSUAL;
    let end = firstEnd;
    for (this.nextLine(); this.indent > parentIndent; this.nextLine()) {
      if (this.text.slice(end, this.position).includes('#')) throw UNUSUAL;
      end = this.restOfPlain(false);
      if (this.atColon) throw UNUSUAL;
    }
    const written = this.text.slice(start, end);
    return new Node('scalar', 'plain', this.source, start, end, end === firstEnd ? written : folded(written));
  }

  protected quoted(parentIndent: number): Node {
    const start = this.position;
    const quote = this.charAt(start);
    let hasEscapes = false;
    let hasBreaks = false;
    let at = start + 1;
    for (; ; at++) {
      if (at >= this.text.length) throw UNUSUAL;
      const char = this.text.charCodeAt(at);
      if (quote === Char.Quote ? char === quote && this.charAt(at + 1) === quote : char === Char.Backslash) {
        hasEscapes = true;
        if (this.charAt(++at) < Char.Space) throw UNUSUAL;
      } else if (char === quote) {
        break;
      } else if (char === Char.LineFeed) {
        hasBreaks = true;
        this.position = at + 1;
        const next = this.skipSpaces();
        if (next === Char.Tab || (next > Char.Space && this.position - at - 1 <= Math.max(parentIndent, 0)))
          throw UNUSUAL;
      }
    }
    this.position = at + 1;
    let text = this.text.slice(start + 1, at);
    if (hasBreaks) text = folded(text);
    if (hasEscapes && JSON_ONLY_ESCAPE.test(text) && !this.text.startsWith('{')) throw UNUSUAL;
    if (hasEscapes) text = quote === Char.Quote ? text.replaceAll("''", "'") : unescaped(text);
    return new Node('scalar', quote === Char.Quote ? 'single' : 'double', this.source, start, at + 1, text);
  }

  /** A `|` or `>` scalar; goes on to the line after it. */
  protected blockScalar(parentIndent: number): Node {
    const start = this.position;
    const isFolded = this.charAt(this.position++) === Char.Greater;
    const stripsEnd = this.charAt(this.position) === Char.Dash;
    if (stripsEnd) this.position++;
    if (!this.atLineEnd()) throw UNUSUAL;
    const lines: string[] = [];
    let [indent, end, contentLines, widestBlank] = [-1, start, 0, 0];
    let lineStart = this.endOfLine(this.position) + 1;
    for (; lineStart < this.text.length; lineStart = this.endOfLine(this.position) + 1) {
      this.position = lineStart;
      const first = this.skipSpaces();
      const width = this.position - lineStart;
      if (first === Char.LineFeed || first === Char.Return) {
        widestBlank = Math.max(widestBlank, width);
        lines.push('');
        continue;
      }
      if (width <= parentIndent) break;
      if (indent < 0) indent = width;
      if (width < indent || (isFolded && (width > indent || first === Char.Tab))) throw UNUSUAL;
      this.position = this.endOfLine(this.position);
      end = this.charAt(this.position - 1) === Char.Return ? this.position - 1 : this.position;
      contentLines = lines.push(this.text.slice(lineStart + indent, end));
    }
    if (widestBlank > indent || lines[0] === '' || lines[contentLines - 1]!.trim() === '') throw UNUSUAL;
    while (this.charAt(end - 1) <= Char.Space) end--;
    const body = lines.slice(0, contentLines).join('\n');
    this.enterLine(lineStart);
    const text = (isFolded ? body.replace(/\n+/g, (breaks) => breaks.slice(1) || ' ') : body) + (stripsEnd ? '' : '\n');
    return new Node('scalar', isFolded ? 'folded' : 'literal', this.source, start, end, text);
  }
}

function isFlowIndicator(char: number): boolean {
  return (
    char === Char.Comma ||
    char === Char.OpenBracket ||
    char === Char.CloseBracket ||
    char === Char.OpenBrace ||
    char === Char.CloseBrace
  );
}

/** One line break becomes a space, and each further one a line break. */
function folded(text: string): string {
  // The pattern is quadratic on long runs of blanks; and an escaped blank before a break is no blank to trim.
  if (/[ \t]{200}|\\[ \t]+\r?\n/.test(text)) throw UNUSUAL;
  return text.replace(LINE_BREAKS, (breaks) => breaks.replace(/[^\n]/g, '').slice(1) || ' ');
}

/** YAML's escapes include JSON's, which are the ones in common use. */
function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text}"`) as string;
  } catch {
    throw UNUSUAL;
  }
}
