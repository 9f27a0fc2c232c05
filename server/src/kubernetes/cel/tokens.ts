// Splits CEL into tokens, and names the slips that a parser would report only as "unexpected input".
import { quote } from '../../text/wording';

export interface Token {
  readonly kind: 'string' | 'number' | 'word' | 'sign';
  readonly text: string;
}

export class CelSyntaxError extends Error {}

const RAW_STRING = String.raw`[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\r\n]*"|'[^'\r\n]*')`;
const STRING = String.raw`[bB]?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])*')`;
const NUMBER = String.raw`0x[\da-fA-F]+[uU]?|\d*\.\d+(?:[eE][-+]?\d+)?|\d+(?:[eE][-+]?\d+|[uU])?`;
const SIGN = String.raw`[=!<>]=|&&|\|\||[-+*/%<>!?:.,()[\]{}]`;
const TOKEN = new RegExp(
  String.raw`[ \t\r\n\f]+|//.*|(${RAW_STRING})|(${STRING})|(${NUMBER})|([A-Za-z_]\w*)|(${SIGN})`,
  'y',
);
const ESCAPE = /\\(?:([abfnrtv"'\\?`]|[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2})|[^])/g;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const OPERATOR_WORDS = new Map([
  ['and', '&&'],
  ['or', '||'],
  ['not', '!'],
]);

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    if (!match) throw new CelSyntaxError(whyUnreadable(text.slice(at)));
    const [whole, raw, string, number, word, sign] = match;
    const stray = string && [...string.matchAll(ESCAPE)].find(([, known]) => !known)?.[0];
    if (stray)
      throw new CelSyntaxError(`${stray} is no escape sequence; double the backslash, or put r before the string`);
    if (raw ?? string ?? number ?? word ?? sign)
      tokens.push({ kind: sign ? 'sign' : word ? 'word' : number ? 'number' : 'string', text: whole });
  }
  return tokens;
}

function whyUnreadable(rest: string): string {
  return /^["']/.test(rest)
    ? 'a string is not closed on its line'
    : `${quote(/^.[^\w\s"'(]*/su.exec(rest)![0])} is no operator`;
}

/** Throws for brackets that do not pair and for operands with nothing between them. Gives the deepest nesting. */
export function checkOrder(tokens: readonly Token[]): number {
  const open: string[] = [];
  let deepest = 0;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    if (previous && isOperand(token) && (isOperand(previous) || /^[)\]}]$/.test(previous.text))) {
      const word = [token, previous].find(({ text }) => OPERATOR_WORDS.has(text.toLowerCase()))?.text;
      if (word) throw new CelSyntaxError(`CEL writes "${word}" as ${OPERATOR_WORDS.get(word.toLowerCase())}`);
      throw new CelSyntaxError(`an operator is missing before ${quote(token.text)}`);
    }
    if (token.kind !== 'sign') continue;
    if (token.text in CLOSERS) deepest = Math.max(deepest, open.push(token.text));
    else if (/[)\]}]/.test(token.text) && CLOSERS[open.pop() ?? ''] !== token.text)
      throw new CelSyntaxError(`"${token.text}" closes nothing`);
  }
  if (open.length > 0) throw new CelSyntaxError(`missing "${CLOSERS[open.at(-1)!]}"`);
  return deepest;
}

const isOperand = ({ kind, text }: Token) => kind !== 'sign' && text !== 'in';
