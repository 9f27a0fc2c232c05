// Jinja's expressions, by precedence climbing.
import { childrenOf, JinjaError, type Argument, type Expression, type ExpressionBody } from './syntax';
import type { Token } from './tokens';

/** Loosest first. `not` stands between `and` and the comparisons. */
const BINARY = [
  ['or'],
  ['and'],
  ['==', '!=', '<', '<=', '>', '>=', 'in'],
  ['+', '-'],
  ['~'],
  ['*', '/', '//', '%'],
  ['**'],
];
const COMPARISON = 2;
/** A long chain of operators is a deep tree, which every reader of it would go down by recursion. */
const MAX_DEPTH = 200;
const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

export class ExpressionParser {
  private position = 0;
  private readonly depths = new Map<ExpressionBody, number>();

  constructor(private readonly tokens: readonly Token[]) {}

  protected get next(): Token {
    return this.tokens[this.position]!;
  }

  /** One expression, or several with commas between them. In the head of an `if` or a `for`, a further `if` is not part of it. */
  protected tuple(takesIf = true): Expression {
    const { start } = this.next;
    const read = () => (takesIf ? this.expression() : this.binary(0));
    const items = [read()];
    if (!this.sees(',')) return items[0]!;
    while (this.take(',') && this.next.type !== 'close' && !this.sees(')')) items.push(read());
    return this.from(start, { kind: 'list', items });
  }

  protected expression(): Expression {
    let yes = this.binary(0);
    while (this.take('if')) {
      const test = this.binary(0);
      yes = this.from(yes.start, { kind: 'choice', test, yes, no: this.take('else') ? this.expression() : undefined });
    }
    return yes;
  }

  private binary(level: number): Expression {
    const { start } = this.next;
    if (level === BINARY.length) return this.filtered(this.signed());
    if (level === COMPARISON && this.take('not'))
      return this.from(start, { kind: 'unary', operator: 'not', operand: this.binary(level) });
    let left = this.binary(level + 1);
    for (;;) {
      const isNegated = level === COMPARISON && this.sees('not') && this.sees('in', 1) && this.take('not');
      if (!BINARY[level]!.some((operator) => this.sees(operator))) return left;
      left = this.from(start, { kind: 'binary', operator: this.advance().text, left, right: this.binary(level + 1) });
      if (isNegated) left = this.from(start, { kind: 'unary', operator: 'not', operand: left });
    }
  }

  private signed(): Expression {
    const { start, text } = this.next;
    if (this.take('-') || this.take('+'))
      return this.from(start, { kind: 'unary', operator: text, operand: this.signed() });
    return this.postfix(this.primary());
  }

  private primary(): Expression {
    const { type, text, start } = this.next;
    if (type === 'name') {
      const value = CONSTANTS.get(this.advance().text);
      return this.from(start, value === undefined ? { kind: 'name', name: text } : { kind: 'literal', value });
    }
    if (type === 'number')
      return this.from(start, { kind: 'literal', value: Number(this.advance().text.replaceAll('_', '')) });
    if (type === 'string') {
      let value = '';
      while (this.next.type === 'string') value += this.advance().text.slice(1, -1);
      return this.from(start, { kind: 'literal', value });
    }
    if (this.take('[')) return this.from(start, { kind: 'list', items: this.separated(']', () => this.expression()) });
    if (this.take('{')) {
      const entry = () => [this.expression(), this.expect(':') && this.expression()] as const;
      return this.from(start, { kind: 'dict', entries: this.separated('}', entry) });
    }
    if (!this.take('(')) this.fail('an expression');
    if (this.take(')')) return this.from(start, { kind: 'list', items: [] });
    const inner = this.tuple();
    this.expect(')');
    return inner;
  }

  /** With its attributes, subscripts and calls. */
  private postfix(of: Expression): Expression {
    for (const { start } = of; ;) {
      if (this.sees('(')) of = this.from(start, { kind: 'call', callee: of, args: this.args() });
      else if (this.take('[')) of = this.from(start, this.subscript(of));
      else if (!this.take('.')) return of;
      else {
        const at = this.next.start;
        const key =
          this.next.type === 'number' ? this.primary() : this.from(at, { kind: 'literal', value: this.name() });
        of = this.from(start, { kind: 'member', of, key });
      }
    }
  }

  private subscript(of: Expression): ExpressionBody {
    const bounds: Expression[] = [];
    let isSlice = false;
    while (!this.take(']')) {
      if (this.take(':') || this.take(',')) {
        isSlice = true;
        continue;
      }
      bounds.push(this.expression());
      if (!this.sees(':') && !this.sees(',') && !this.sees(']')) this.fail('"]"');
    }
    return isSlice || !bounds[0] ? { kind: 'slice', of, bounds } : { kind: 'member', of, key: bounds[0] };
  }

  protected filtered(subject: Expression): Expression {
    for (const { start } = subject; ;) {
      if (this.sees('(')) subject = this.from(start, { kind: 'call', callee: subject, args: this.args() });
      else if (this.take('|')) subject = this.filter(subject);
      else if (this.take('is')) subject = this.test(subject);
      else return subject;
    }
  }

  protected filter(subject: Expression): Expression {
    const name = this.pluginName();
    return this.from(subject.start, { kind: 'filter', subject, name, args: this.optionalArgs() });
  }

  /** A test may take one argument without brackets, as in `is divisibleby 3`. */
  private test(subject: Expression): Expression {
    const isNegated = this.take('not');
    const name = this.pluginName();
    if (this.sees('is')) this.fail('the end of the test');
    const startsValue = /^(name|string|number)$/.test(this.next.type) || this.sees('[') || this.sees('{');
    const hasBareArgument = startsValue && !['else', 'or', 'and'].some((word) => this.sees(word));
    const args = hasBareArgument ? [{ name: undefined, value: this.postfix(this.primary()) }] : this.optionalArgs();
    const test = this.from(subject.start, { kind: 'test', subject, name, args });
    return isNegated ? this.from(subject.start, { kind: 'unary', operator: 'not', operand: test }) : test;
  }

  private pluginName(): string {
    let name = this.name();
    while (this.take('.')) name = this.name();
    return name;
  }

  private optionalArgs(): Argument[] {
    return this.sees('(') ? this.args() : [];
  }

  protected args(): Argument[] {
    this.expect('(');
    return this.separated(')', () => {
      const isSpread = this.take('*') || this.take('**');
      const name = isSpread ? '*' : this.next.type === 'name' && this.sees('=', 1) ? this.name() : undefined;
      if (name !== undefined && !isSpread) this.advance();
      return { name, value: this.expression() };
    });
  }

  private separated<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(close)) {
      items.push(read());
      if (!this.take(',') && !this.sees(close)) this.fail(`"," or "${close}"`);
    }
    return items;
  }

  protected name(): string {
    return this.next.type === 'name' ? this.advance().text : this.fail('a name');
  }

  protected sees(text: string, ahead = 0): boolean {
    const token = this.tokens[this.position + ahead];
    return token?.text === text && token.type !== 'text';
  }

  protected take(text: string): boolean {
    return this.sees(text) && Boolean(this.advance());
  }

  protected expect(text: string): true {
    return this.take(text) || this.fail(`"${text}"`);
  }

  protected advance(): Token {
    return this.tokens[this.position++]!;
  }

  /** A word is not quoted, as it may be part of a password. */
  protected fail(expected: string): never {
    const { type, text, start, end } = this.next;
    const found = type === 'end' ? 'the end' : type === 'operator' || type === 'close' ? `"${text}"` : `a ${type}`;
    throw new JinjaError(`expected ${expected}, not ${found}`, start, end);
  }

  protected from(start: number, body: ExpressionBody): Expression {
    const depth = 1 + childrenOf(body).reduce((most, child) => Math.max(most, this.depths.get(child) ?? 0), 0);
    if (depth > MAX_DEPTH) throw new RangeError('the expression nests too deep');
    this.depths.set(body, depth);
    return Object.assign(body, { start, end: this.tokens[this.position - 1]!.end });
  }
}
