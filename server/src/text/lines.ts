import { countBefore } from '../util/sorted';

/** Counted from 0, in UTF-16 code units, as the Language Server Protocol does. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** Converts between offsets and positions in one text. */
export class LineMap {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  get lineCount(): number {
    return this.starts.length;
  }

  position(offset: number): Position {
    const line = Math.max(0, countBefore(this.starts, (start) => start <= offset) - 1);
    return { line, character: offset - this.starts[line]! };
  }

  offset({ line, character }: Position): number {
    return Math.min((this.starts[line] ?? this.text.length) + character, this.text.length);
  }

  /** A line without its line break. */
  line(index: number): string {
    const start = this.starts[index] ?? this.text.length;
    return this.text.slice(start, lineEnd(this.text, start));
  }
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Where the line's break begins. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  if (end < 0) return text.length;
  return end > offset && text[end - 1] === '\r' ? end - 1 : end;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}
