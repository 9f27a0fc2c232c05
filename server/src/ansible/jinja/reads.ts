// Which variables a template reads, and how, whatever their values are.
import { FILTER_OPERANDS, isDefaultFilter, METHOD_OPERANDS, type Operand } from './operands';
import { childrenOf, stringIn, type Body, type Expression, type ExpressionOf } from './syntax';
import type { Template } from './template';

/**
 * `loop`: a `for` goes through it. `size`: it is measured. `truth`: it is a condition. `bool`: it is converted to one.
 * `words`: it is compared with a string. `presence`: it is tested with `is defined`. `type`: with `is string`.
 */
export type Use = Operand | 'print' | 'loop' | 'size' | 'truth' | 'bool' | 'words' | 'presence' | 'type' | 'other';

/** Steps of a path: each item of a list, and a key that is computed. */
export const EACH = '[]';
export const COMPUTED = '*';

export interface Path {
  readonly name: string;
  readonly keys: readonly string[];
}

export interface Read extends Path {
  readonly template: Template;
  /** Where the name is written. Absent for a read through a loop variable. */
  readonly at: { readonly start: number; readonly end: number } | undefined;
  readonly expression: Expression;
  readonly use: Use;
  readonly hasDefault: boolean;
  /** It goes through `hostvars`, which has no role defaults, or names the variable in a string. */
  readonly isIndirect?: boolean;
  /** The `'web'` of `'web' in group_names`. */
  sought?: Expression;
  /** What the conditions around it read. */
  readonly guards: readonly Path[];
}

export interface Surroundings {
  /** Names that are no variables, with the part of a variable that each stands for. */
  readonly locals: ReadonlyMap<string, Path | undefined>;
  readonly guards: readonly Path[];
}

export const NO_SURROUNDINGS: Surroundings = { locals: new Map(), guards: [] };

/** Whether a string serves as well as a boolean: it is converted, compared with a word, tested for presence or only printed. */
export const takesText = ({ use }: Read): boolean => ['bool', 'words', 'presence', 'print'].includes(use);

/** Whether the template may do without the value. */
export const isOptional = ({ hasDefault, use, guards }: Read): boolean =>
  hasDefault || use === 'presence' || guards.length > 0;

/** After these, a value is still used for what the next step does with it. */
const TEXT_FILTERS = new Set(['lower', 'upper', 'string', 'trim']);
const TEST_USES: ReadonlyMap<string, Use> = new Map([
  ['defined', 'presence'],
  ['undefined', 'presence'],
  ['string', 'type'],
  ['none', 'truth'],
]);

/** `use` is that of the whole, if it is one expression. */
export function readsIn(template: Template | undefined, use: Use = 'print', around = NO_SURROUNDINGS): Read[] {
  if (!template?.body) return [];
  const reader = new Reader(template, new Map(around.locals), around.guards);
  if (template.expression) reader.expression(template.expression, use);
  else reader.body(template.body);
  return reader.reads;
}

/** The part of a variable that an expression gives, defaults aside. */
function pathOf(expression: Expression, locals: Surroundings['locals']): Path | undefined {
  if (expression.kind === 'name')
    return locals.has(expression.name) ? locals.get(expression.name) : { name: expression.name, keys: [] };
  if (expression.kind === 'filter' && isDefaultFilter(expression.name)) return pathOf(expression.subject, locals);
  if (expression.kind !== 'member') return undefined;
  return below(pathOf(expression.of, locals), stringIn(expression.key) ?? COMPUTED);
}

export const below = (path: Path | undefined, key: string): Path | undefined =>
  path && { name: path.name, keys: [...path.keys, key] };

class Reader {
  readonly reads: Read[] = [];

  constructor(
    private readonly template: Template,
    private locals: Map<string, Path | undefined>,
    private guards: readonly Path[],
  ) {}

  body(body: Body): void {
    for (const statement of body) {
      switch (statement.kind) {
        case 'print':
          this.expression(statement.value, 'print');
          break;
        case 'if':
          this.guarded(statement.test, () => this.body([...statement.body, ...statement.otherwise]));
          break;
        case 'for': {
          const { names, over, test } = statement;
          this.expression(over, 'loop');
          const item = names.length === 1 ? below(pathOf(over, this.locals), EACH) : undefined;
          this.within([...names, 'loop'], () => {
            this.locals.set(names[0]!, item);
            this.guarded(test, () => this.body(statement.body));
          });
          this.body(statement.otherwise);
          break;
        }
        case 'set':
          this.expression(statement.value, 'other');
          this.define(statement.names);
          break;
        case 'block':
          for (const value of statement.values) this.expression(value, 'other');
          this.define(statement.defines);
          this.within(statement.names, () => this.body(statement.body));
          break;
        case 'include':
        case 'import':
          this.expression(statement.file, 'other');
          this.define(statement.defines);
      }
    }
  }

  expression(expression: Expression, use: Use, hasDefault = false): void {
    switch (expression.kind) {
      case 'name':
      case 'member':
        return this.path(expression, use, hasDefault);
      case 'filter':
        return this.filter(expression, use, hasDefault);
      case 'test':
        this.expression(expression.subject, TEST_USES.get(expression.name) ?? 'other');
        return this.others(childrenOf(expression).slice(1));
      case 'call': {
        const { callee, args } = expression;
        if (/(^|\.)vars$/.test(stringIn(args[0]?.value) ?? '')) this.indirect(args[1]?.value, 'other', args.length > 2);
        if (callee.kind === 'member')
          this.expression(callee.of, METHOD_OPERANDS.get(stringIn(callee.key) ?? '') ?? 'other');
        return this.others(childrenOf(expression).slice(callee.kind === 'member' || callee.kind === 'name' ? 1 : 0));
      }
      case 'unary': {
        const { operator, operand } = expression;
        // `is not string` refuses a string.
        if (operand.kind === 'test' && operand.name === 'string') return this.others(childrenOf(operand));
        return this.expression(operand, operator === 'not' ? 'truth' : 'other');
      }
      case 'binary':
        return this.binary(expression, use);
      case 'choice':
        return this.guarded(expression.test, () => {
          for (const branch of childrenOf(expression).slice(1)) this.expression(branch, use);
        });
      default:
        return this.others(childrenOf(expression));
    }
  }

  private path(expression: Expression, use: Use, hasDefault: boolean): void {
    let root = expression;
    const keys: Expression[] = [];
    for (; root.kind === 'member'; root = root.of) keys.unshift(root.key);
    this.others(keys);
    if (root.kind !== 'name') return this.expression(root, 'other');
    const named = keys[root.name === 'hostvars' ? 1 : root.name === 'vars' ? 0 : keys.length];
    this.indirect(named, named === keys.at(-1) ? use : 'map', hasDefault);
    const path = pathOf(expression, this.locals);
    const { template, guards } = this;
    const at = this.locals.has(root.name) ? undefined : root;
    if (path) this.reads.push({ name: path.name, keys: path.keys, template, at, expression, use, hasDefault, guards });
  }

  /** A variable that is named in a string, as in `hostvars[host]['name']`. */
  private indirect(expression: Expression | undefined, use: Use = 'other', hasDefault = false): void {
    const name = stringIn(expression);
    if (!expression || name === undefined) return;
    const { template, guards } = this;
    const start = template.text.indexOf(name, expression.start);
    const at = { start, end: start + name.length };
    this.reads.push({ name, keys: [], template, at, expression, use, hasDefault, guards, isIndirect: true });
  }

  private filter({ name, subject, args }: ExpressionOf<'filter'>, use: Use, hasDefault: boolean): void {
    const values = args.map(({ value }) => value);
    if (isDefaultFilter(name)) {
      const before = this.reads.length;
      this.expression(subject, use, true);
      // A fallback is used in the same way as what it replaces.
      if (values[0]) this.under(this.reads.slice(before), () => this.expression(values[0]!, use, hasDefault));
      return this.others(values.slice(1));
    }
    const table = values.findIndex((value) => value.kind === 'name' && value.name === 'hostvars');
    const extracted = table < 0 ? undefined : values[table + 1];
    this.indirect(extracted?.kind === 'list' ? extracted.items[0] : extracted);
    const isPassedOn = TEXT_FILTERS.has(name) && (use === 'print' || use === 'words' || use === 'bool');
    const isMeasured = name === 'length' || name === 'count';
    const own = name === 'bool' ? 'bool' : isMeasured ? 'size' : (FILTER_OPERANDS.get(name) ?? 'other');
    if (name === 'ternary') return this.guarded(subject, () => this.others(values));
    this.expression(subject, isPassedOn ? use : own);
    this.others(values);
  }

  private binary({ operator, left, right }: ExpressionOf<'binary'>, use: Use): void {
    if (operator === 'and' || operator === 'or')
      return this.guarded(left, () => this.expression(right, use === 'print' ? 'truth' : use));
    const useBeside = (other: Expression): Use => {
      if (operator === '+' && other.kind === 'list') return 'list';
      if (!['==', '!=', 'in'].includes(operator)) return 'other';
      if (other.kind === 'literal' && other.value === null) return 'truth';
      const word = operator === 'in' ? other === right && other.kind === 'list' && other.items[0] : other;
      return word && stringIn(word) !== undefined ? 'words' : 'other';
    };
    this.expression(left, useBeside(right));
    this.expression(right, useBeside(left));
    const last = this.reads.at(-1);
    if (operator === 'in' && last?.expression === right && right.kind === 'name') last.sought = left;
  }

  private others(expressions: readonly Expression[]): void {
    for (const expression of expressions) this.expression(expression, 'other');
  }

  private guarded(test: Expression | undefined, visit: () => void): void {
    const before = this.reads.length;
    if (test) this.expression(test, 'truth');
    this.under(this.reads.slice(before), visit);
  }

  private under(guards: readonly Path[], visit: () => void): void {
    const outer = this.guards;
    this.guards = [...outer, ...guards];
    visit();
    this.guards = outer;
  }

  private within(names: readonly string[], visit: () => void): void {
    const outer = this.locals;
    this.locals = new Map(outer);
    this.define(names);
    visit();
    this.locals = outer;
  }

  private define(names: readonly string[]): void {
    for (const name of names) this.locals.set(name, undefined);
  }
}
