import type { Dialect } from './dialects';

/** A stretch of a source, in UTF-16 offsets from that source's start. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** How a text that was decoded from a string lies within that string. */
export interface Embedding {
  readonly host: Span;
  /** Maps an offset into the host's source. Absent when decoding lost the positions, as base64 does. */
  readonly toHost?: (offset: number) => number;
  /** `toHost` finds the place to show, but the text there is not this text, so it cannot be edited. */
  readonly isApproximate?: boolean;
  /** What the host puts before each of the text's lines. */
  readonly indent?: string;
}

/** The text that one tree was read from: a YAML document, an INI file or a decoded string. */
export class Source {
  readonly mayHoldPlaceholder: boolean;

  constructor(
    readonly file: string,
    readonly text: string,
    readonly dialect: Dialect,
    /** Where the text starts in its file. An edit above it moves only this, so its tree and findings stay valid. */
    public offset = 0,
    readonly embedding?: Embedding,
  ) {
    this.mayHoldPlaceholder = dialect.mayHoldPlaceholder?.(text) ?? true;
  }

  span(start: number, end: number): Span {
    return { source: this, start, end };
  }
}

/** A stretch of a file, in UTF-16 offsets from the file's start. */
export interface FileRange {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** Follows a span out of any decoded strings, to the text as it is written. */
function writtenSpan(span: Span): Span {
  const { embedding } = span.source;
  if (!embedding) return span;
  const { host, toHost } = embedding;
  return writtenSpan(toHost ? host.source.span(toHost(span.start), toHost(span.end)) : host);
}

export function fileRange(span: Span): FileRange {
  const { source, start, end } = writtenSpan(span);
  return { file: source.file, start: source.offset + start, end: source.offset + end };
}
