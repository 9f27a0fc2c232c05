// Jinja's statements. The parsers on npm refuse everyday Ansible, such as `x is version(...)` or `a[1:]`.
import { ExpressionParser } from './expression-parser';
import { JinjaError, type Body, type Expression, type Statement } from './syntax';
import { tokenize } from './tokens';

/** Gives the first error in place of a tree, and nothing for a template that nests too deep to follow. */
export function parseJinja(text: string): Body | JinjaError | undefined {
  try {
    return new TemplateParser(tokenize(text)).body();
  } catch (error) {
    if (error instanceof JinjaError) return error;
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

class TemplateParser extends ExpressionParser {
  /** Up to the name of a tag among `ends`; with none, to the end of the text. */
  body(...ends: string[]): Statement[] {
    const body: Statement[] = [];
    while (this.next.type !== 'end') {
      const { type, text } = this.advance();
      if (type === 'text') {
        body.push({ kind: 'text', text });
      } else if (text === '{{') {
        body.push({ kind: 'print', value: this.tuple() });
        this.expect('}}');
      } else if (ends.some((end) => this.sees(end))) {
        return body;
      } else {
        body.push(this.statement(ends.at(-1)));
        this.expect('%}');
      }
    }
    return ends.length === 0 ? body : this.fail(`"{% ${ends.at(-1)} %}"`);
  }

  private statement(awaited: string | undefined): Statement {
    const { start, end } = this.next;
    const tag = this.name();
    switch (tag) {
      case 'if':
        return this.condition();
      case 'for':
        return this.loop();
      case 'set':
        return this.assignment();
      case 'print':
        return { kind: 'print', value: this.tuple() };
      case 'do':
        return { kind: 'set', names: [], value: this.tuple() };
      case 'break':
      case 'continue':
        return { kind: 'jump' };
      case 'include':
      case 'extends':
      case 'import':
      case 'from':
        return this.inclusion(tag);
      case 'macro':
      case 'call':
      case 'with':
      case 'filter':
      case 'block':
      case 'autoescape':
        return this.block(tag);
      default: {
        const message = awaited
          ? `this tag is unknown here, before "${awaited}"`
          : 'this tag is unknown or closes nothing';
        throw new JinjaError(message, start, end);
      }
    }
  }

  /** The rest of a tag, and what follows it. */
  private inside(...ends: string[]): Statement[] {
    this.take(':');
    this.expect('%}');
    return this.body(...ends);
  }

  /** The `else` part, if there is one, and the closing tag. */
  private otherwise(end: string): Body {
    const body = this.take('else') ? this.inside(end) : [];
    this.expect(end);
    return body;
  }

  private condition(): Statement {
    const test = this.tuple(false);
    const body = this.inside('elif', 'else', 'endif');
    return { kind: 'if', test, body, otherwise: this.take('elif') ? [this.condition()] : this.otherwise('endif') };
  }

  private loop(): Statement {
    const names = this.targets();
    this.expect('in');
    const over = this.tuple(false);
    const test = this.take('if') ? this.expression() : undefined;
    this.take('recursive');
    return { kind: 'for', names, over, test, body: this.inside('else', 'endfor'), otherwise: this.otherwise('endfor') };
  }

  private targets(): string[] {
    const names: string[] = [];
    do {
      if (names.length > 0 && (this.sees('in') || this.sees(')'))) break;
      if (this.take('(')) {
        names.push(...this.targets());
        this.expect(')');
      } else {
        const name = this.name();
        // An attribute of a namespace is no new name.
        if (this.take('.')) this.name();
        else names.push(name);
      }
    } while (this.take(','));
    return names;
  }

  private assignment(): Statement {
    const names = this.targets();
    if (this.take('=')) return { kind: 'set', names, value: this.tuple() };
    const values = [this.filtered(this.nothing())];
    return { kind: 'block', defines: names, names: [], values, body: this.closedBy('endset') };
  }

  private inclusion(tag: string): Statement {
    const file = this.expression();
    const defines: string[] = [];
    while (this.next.type === 'name' || this.sees(',')) defines.push(this.advance().text);
    return { kind: tag === 'include' ? 'include' : 'import', file, defines };
  }

  private block(tag: string): Statement {
    const defines = tag === 'macro' ? [this.name()] : [];
    const names = ['caller', 'varargs', 'kwargs', 'super'];
    const values: Expression[] = [];
    if (tag === 'macro' || (tag === 'call' && this.sees('('))) {
      for (const { name, value } of this.args()) {
        if (name !== undefined) values.push(value);
        names.push(name ?? (value.kind === 'name' ? value.name : ''));
      }
    }
    if (tag === 'call' || tag === 'autoescape') values.push(this.expression());
    if (tag === 'filter') values.push(this.filtered(this.filter(this.nothing())));
    while (tag === 'block' && this.next.type === 'name') this.advance();
    while (tag === 'with' && this.next.type === 'name') {
      names.push(...this.targets());
      values.push(this.expect('=') && this.expression());
      this.take(',');
    }
    const body = this.closedBy(`end${tag}`);
    if (tag === 'block' && this.next.type === 'name') this.advance();
    return { kind: 'block', defines, names, values, body };
  }

  private closedBy(end: string): Body {
    const body = this.inside(end);
    this.advance();
    return body;
  }

  /** Stands for the text of a block, as the subject of its filters. */
  private nothing(): Expression {
    return this.from(this.next.start, { kind: 'literal', value: '' });
  }
}
