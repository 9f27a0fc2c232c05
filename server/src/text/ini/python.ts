// Python literals, which is how Ansible types the values of an INI inventory.
import { isTemplated } from '../placeholders';
import { UNKNOWN, type Dialect, type ScalarValue } from '../dialects';
import { LIMITS } from '../../util/limits';
import type { Span } from '../source';
import { Node } from '../tree';

const DIGITS = String.raw`\d+(?:_\d+)*`;
const EXPONENT = `e[-+]?${DIGITS}`;
const FLOAT = String.raw`(?:${DIGITS}\.(?:${DIGITS})?|\.${DIGITS})(?:${EXPONENT})?|${DIGITS}${EXPONENT}`;
const INTEGER = String.raw`0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9]\d*(?:_\d+)*|0+(?:_0+)*`;
const NUMBER = new RegExp(String.raw`(?:[-+][ \t]*)?(?:${FLOAT}|${INTEGER})(?![\w.])`, 'iy');
const WORD = /(?:True|False|None)\b/y;
const STRING = /([ub]|b?r|rb)?(?:'''(.*?)'''|"""(.*?)"""|'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)")/iy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|[0-7]{1,3}|[\\'"abfnrtv])/g;
const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const WORDS = new Map<string, ScalarValue>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** A plain scalar holds a Python number or word, or text that is no literal at all. Any other is a string. */
export const iniDialect: Dialect = {
  name: 'ansible-ini',
  read: ({ text, style }) => (isTemplated(text) ? UNKNOWN : style === 'plain' ? readPlain(text) : text),
  readPlain,
  isPlaceholder: () => false,
  substitutesText: false,
};

export const isIni = ({ source }: Span): boolean => source.dialect === iniDialect;

function readPlain(text: string): ScalarValue {
  if (WORDS.has(text)) return WORDS.get(text)!;
  NUMBER.lastIndex = 0;
  if (NUMBER.exec(text)?.[0] !== text) return text;
  return (text.startsWith('-') ? -1 : 1) * Number(text.replace(/^[-+]\s*|_/g, '')) || 0;
}

/** The value of `text`, which is written at `at`, perhaps within a shell's quotes. */
export function pythonValue(text: string, at: Span): Node {
  const literal = /^[\s\d'"([{+.-]|^(True|False|None|[ubr]{1,2}['"])/i.test(text)
    ? new LiteralReader(text, at).read()
    : undefined;
  return literal ?? new Node('scalar', 'plain', at.source, at.start, at.end, text);
}

class LiteralReader {
  private position = 0;
  private tokenEnd = 0;
  /** Quotes of the shell shift the positions, so every part then stands for the whole. */
  private readonly isVerbatim: boolean;

  constructor(
    private readonly text: string,
    private readonly at: Span,
  ) {
    this.isVerbatim = text.length === at.end - at.start;
  }

  read(): Node | undefined {
    const value = this.sequence('', 0);
    return this.peek() === '' ? value : undefined;
  }

  /** Values up to `close`. Without brackets or in round ones, a single value with no comma is just itself. */
  private sequence(close: string, depth: number): Node | undefined {
    const start = this.position - close.length;
    const members: Node[] = [];
    let hasComma = false;
    while (this.peek() !== close) {
      const member = close === '}' ? this.entry(depth + 1) : this.value(depth + 1);
      if (!member) return undefined;
      members.push(member);
      if (!this.take(',')) break;
      hasComma = true;
    }
    if (close !== '' && !this.take(close)) return undefined;
    if (close === '' && members.length === 0) return undefined;
    if (members.length === 1 && !hasComma && (close === '' || close === ')')) return members[0];
    const collection = this.node(close === '}' ? 'map' : 'list', 'flow', start);
    collection.children =
      close === '}' ? [...new Map(members.map((member) => [member.name, member])).values()] : members;
    for (const member of members) {
      member.parent = collection;
      if (!this.isVerbatim) member.traits = { derived: true };
    }
    return collection;
  }

  private entry(depth: number): Node | undefined {
    const key = this.value(depth);
    const value = key?.kind === 'scalar' && this.take(':') ? this.value(depth) : undefined;
    if (value) value.name = key!.text;
    return value;
  }

  private value(depth: number): Node | undefined {
    if (depth > LIMITS.nesting) return undefined;
    for (const [open, close] of ['[]', '()', '{}']) if (this.take(open!)) return this.sequence(close!, depth);
    const start = this.position;
    const plain = this.match(WORD) ?? this.match(NUMBER);
    if (plain) return this.node('scalar', 'plain', start, plain[0]);
    let text: string | undefined;
    for (let part = this.match(STRING); part; part = this.match(STRING)) {
      const body = part[2] ?? part[3] ?? part[4] ?? part[5]!;
      text =
        (text ?? '') + (/r/i.test(part[1] ?? '') ? body : body.replace(ESCAPE, (_, code: string) => unescaped(code)));
    }
    return text === undefined ? undefined : this.node('scalar', 'single', start, text);
  }

  private node(kind: Node['kind'], style: Node['style'], start: number, text = ''): Node {
    const { at } = this;
    const [from, to] = this.isVerbatim ? [at.start + start, at.start + this.tokenEnd] : [at.start, at.end];
    return new Node(kind, style, at.source, from, to, text);
  }

  /** The next character that counts; nothing at the end or at a comment. */
  private peek(): string {
    while (this.text[this.position] === ' ' || this.text[this.position] === '\t') this.position++;
    return this.text[this.position] === '#' ? '' : (this.text[this.position] ?? '');
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.tokenEnd = ++this.position;
    return true;
  }

  private match(pattern: RegExp): RegExpExecArray | undefined {
    this.peek();
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.tokenEnd = this.position = pattern.lastIndex;
    return match;
  }
}

function unescaped(code: string): string {
  if (/^\d/.test(code)) return String.fromCharCode(parseInt(code, 8));
  return code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code);
}
