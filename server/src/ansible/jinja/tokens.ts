// Splits a template into text and the tokens within its tags.
import { JinjaError } from './syntax';

export interface Token {
  /** `open` and `close` are `{{`, `{%` and their ends, without the signs that control white space. */
  readonly type: 'text' | 'open' | 'close' | 'name' | 'number' | 'string' | 'operator' | 'end';
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const OPENING = /\{([{%#])[-+]?/g;
const RAW = /\s*raw\s*[-+]?%\}/y;
const END_OF_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const CLOSING = { '{{': /\s*-?(\}\})/y, '{%': /\s*[-+]?(%\})/y };
const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = String.raw`(?<!\.)${DIGITS}(?:(?:\.${DIGITS})?e[-+]?${DIGITS}|\.${DIGITS})`;
const INTEGER = String.raw`0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*`;
const STRING = String.raw`'[^'\\]*(?:\\[^][^'\\]*)*'|"[^"\\]*(?:\\[^][^"\\]*)*"`;
const OPERATOR = String.raw`\*\*|//|[=!<>]=|[-+*/%~[\](){}<>=.:|,;]`;
const WORD = String.raw`[a-z_\u00aa-\uffff][\w\u00aa-\uffff]*`;
const TOKEN = new RegExp(String.raw`\s*(?:(${FLOAT}|${INTEGER})|(${WORD})|(${STRING})|(${OPERATOR}))`, 'iy');
const TYPES = ['number', 'name', 'string', 'operator'] as const;
const BRACKETS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const addText = (start: number, end: number) => {
    if (end > start) tokens.push({ type: 'text', text: text.slice(start, end), start, end });
  };
  let at = 0;
  for (let opening; (opening = matchAt(OPENING, text, at));) {
    const { index: start, 1: sign } = opening;
    addText(at, start);
    at = OPENING.lastIndex;
    if (sign === '#') {
      at = text.indexOf('#}', at) + 2;
      if (at < 2) throw new JinjaError('"{#" opens a comment that no "#}" closes', start, start + 2);
    } else if (sign === '%' && matchAt(RAW, text, at)) {
      const closing = matchAt(END_OF_RAW, text, RAW.lastIndex);
      if (!closing) throw new JinjaError('"raw" has no "endraw"', start, RAW.lastIndex);
      addText(RAW.lastIndex, closing.index);
      at = END_OF_RAW.lastIndex;
    } else {
      const open = sign === '{' ? '{{' : '{%';
      tokens.push({ type: 'open', text: open, start, end: at });
      at = readTag(text, at, tokens, CLOSING[open]);
    }
  }
  addText(at, text.length);
  tokens.push({ type: 'end', text: '', start: Math.max(0, text.length - 1), end: text.length });
  return tokens;
}

/** Gives the offset after the tag. Within brackets, `}}` is two braces and no end. */
function readTag(text: string, at: number, tokens: Token[], closing: RegExp): number {
  const awaited: string[] = [];
  for (;;) {
    const close = awaited.length === 0 && matchAt(closing, text, at);
    if (close) {
      tokens.push({ type: 'close', text: close[1]!, start: closing.lastIndex - 2, end: closing.lastIndex });
      return closing.lastIndex;
    }
    const match = matchAt(TOKEN, text, at);
    if (!match) {
      const start = text.length - text.slice(at).trimStart().length;
      if (start === text.length) return start;
      const cause = /['"]/.test(text[start]!) ? 'a quote is never closed' : 'this character has no meaning in a tag';
      throw new JinjaError(cause, start, start + 1);
    }
    const group = match.findLastIndex((part) => part !== undefined);
    const word = match[group]!;
    at = TOKEN.lastIndex;
    tokens.push({ type: TYPES[group - 1]!, text: word, start: at - word.length, end: at });
    if (Object.hasOwn(BRACKETS, word)) awaited.push(BRACKETS[word]!);
    else if (/^[)\]}]$/.test(word) && awaited.at(-1) !== word) {
      const cause = awaited.length > 0 ? `expected "${awaited.at(-1)}", not "${word}"` : `"${word}" closes nothing`;
      throw new JinjaError(cause, at - 1, at);
    } else if (word === awaited.at(-1)) awaited.pop();
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
