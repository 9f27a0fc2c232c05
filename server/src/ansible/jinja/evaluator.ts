// Goes through expressions with the values of one host, to find what fails. It runs nothing and renders no file.
import type { Node } from '../../text/tree';
import { FILTERS, negation, OPERATORS, TESTS } from './builtins';
import { FILTER_OPERANDS, isDefaultFilter, METHOD_OPERANDS, type Operand } from './operands';
import { childrenOf, stringIn, type Expression, type ExpressionOf } from './syntax';
import { isFilled, type ShapeNotes } from './shape-notes';
import type { Template } from './template';
import {
  faultsWithin,
  known,
  listOf,
  nodeOf,
  scalarOf,
  truthOf,
  UNKNOWN_VALUE,
  type Fault,
  type ShapeFault,
  type Value,
} from './values';

export type HostNameTest = (name: Value) => boolean | undefined;

export interface Variables {
  /** Gives undefined only where nothing, in view or out of it, sets the name. */
  lookUp(name: string): Value | undefined;
  /** Hosts for which `test` gives the same answer need not be judged apart. */
  testHostName(test: HostNameTest): boolean | undefined;
  readonly shapes: ShapeNotes;
  /** For `{% include %}` and `lookup('template', name)`. */
  readonly findTemplate?: (name: string) => Template | undefined;
}

/** Python has these on its own types, so they are no missing keys. */
const ATTRIBUTE =
  /^(items|keys|values|get|pop|update|copy|clear|index|count|sort|append|format|title|join|split|real)$/;

export const HOST_NAME = 'inventory_hostname';
const isHostName = (expression: Expression) => expression.kind === 'name' && expression.name === HOST_NAME;
const missing = (fault: Fault): Value => ({ type: 'undefined', faults: [fault] });

export abstract class Evaluator {
  /** What surely fails. */
  private readonly faults: Fault[] = [];
  protected locals = new Map<string, Value>();
  /** False below a condition whose outcome is unknown. */
  protected isReached = true;
  private touched: Node[] = [];

  constructor(
    protected template: Template,
    protected readonly variables: Variables,
  ) {}

  protected abstract include(name: unknown): void;

  /** The value, unless something failed on the way to it. */
  result(value: Value): Value {
    return this.faults.length > 0 ? { type: 'undefined', faults: [...new Set(this.faults)] } : value;
  }

  /** Its value, or an unknown one after noting that it is undefined. */
  protected use(expression: Expression): Value {
    return this.used(this.evaluate(expression));
  }

  protected used(value: Value): Value {
    if (value.type !== 'undefined') return value;
    if (this.isReached) this.faults.push(...value.faults);
    return UNKNOWN_VALUE;
  }

  protected condition(expression: Expression): boolean | undefined {
    return truthOf(this.decisive(expression));
  }

  /** What an unknown outcome rests on may have been tested for its shape. */
  decisive(expression: Expression): Value {
    const before = this.touched.length;
    const value = this.use(expression);
    if (truthOf(value) === undefined)
      for (const node of this.touched.slice(before)) this.variables.shapes.inspected.add(node);
    return value;
  }

  /** Visits what may or may not be reached. */
  protected perhaps<Result>(visit: () => Result): Result {
    const wasReached = this.isReached;
    this.isReached = false;
    const result = visit();
    this.isReached = wasReached;
    return result;
  }

  protected evaluate(expression: Expression): Value {
    const value = this.compute(expression);
    const node = nodeOf(value);
    if (node) this.touched.push(node);
    return value;
  }

  private compute(expression: Expression): Value {
    switch (expression.kind) {
      case 'literal':
        return stringIn(expression)?.includes('\\') ? UNKNOWN_VALUE : known(expression.value);
      case 'name': {
        const { name } = expression;
        // As long as it is only printed, hosts need not be judged one by one.
        if (name === HOST_NAME) return UNKNOWN_VALUE;
        const value = this.locals.get(name) ?? this.variables.lookUp(name);
        return value ?? missing({ kind: 'variable', name, expression, template: this.template });
      }
      case 'list':
        return listOf(expression.items.map((item) => this.passed(item)));
      case 'member':
        return this.member(expression);
      case 'filter':
        return this.filter(expression);
      case 'test':
        return this.test(expression);
      case 'binary':
        return this.binary(expression);
      case 'unary': {
        const { operator, operand } = expression;
        return operator === 'not' ? known(negation(this.condition(operand))) : this.opaque([operand]);
      }
      case 'choice': {
        const { test, yes, no } = expression;
        const holds = this.condition(test);
        if (holds !== undefined) return holds ? this.evaluate(yes) : no ? this.evaluate(no) : UNKNOWN_VALUE;
        return this.perhaps(() => this.opaque(childrenOf(expression).slice(1)));
      }
      case 'call':
        return this.call(expression);
      case 'slice': {
        const of = this.passed(expression.of);
        return of.type === 'undefined' ? of : this.opaque(expression.bounds);
      }
      case 'dict':
        for (const child of childrenOf(expression)) this.passed(child);
        return expression.entries.length === 0 ? { type: 'map', fields: new Map() } : UNKNOWN_VALUE;
    }
  }

  /** Where it picks a key, the host's name does count. */
  private keyValue(expression: Expression): Value {
    return (isHostName(expression) ? this.variables.lookUp(HOST_NAME) : undefined) ?? this.use(expression);
  }

  /** For an operation that we do not follow, whose operands can still fail. */
  private opaque(operands: readonly Expression[]): Value {
    for (const operand of operands) this.accept(this.use(operand));
    return UNKNOWN_VALUE;
  }

  /** An argument or a member of a literal, which fails only if its receiver uses it. */
  private passed(expression: Expression): Value {
    return this.accept(this.evaluate(expression));
  }

  /** Notes that a reader takes the value in whatever shape it has. */
  protected accept(value: Value): Value {
    const node = nodeOf(value);
    if (node) this.variables.shapes.accepted.add(node);
    return value;
  }

  private member(expression: ExpressionOf<'member'>): Value {
    const of = this.evaluate(expression.of);
    // Any part of an undefined value is undefined too, whatever the key, so a default can still catch it.
    if (of.type === 'undefined')
      return { ...of, faults: [...faultsWithin(this.evaluate(expression.key)), ...of.faults] };
    const key = scalarOf(of.type === 'map' ? this.keyValue(expression.key) : this.use(expression.key));
    if (of.type === 'unknown') return of;
    if (of.type === 'list' && typeof key === 'number') return of.items[key]?.() ?? UNKNOWN_VALUE;
    if (typeof key !== 'string' || ATTRIBUTE.test(key)) return UNKNOWN_VALUE;
    const { template } = this;
    const { node } = of;
    if (of.type !== 'map')
      return node ? missing({ kind: 'shape', node, wanted: 'map', key, expression, template }) : UNKNOWN_VALUE;
    if (of.fields.has(key) || of.isOpen) return of.fields.get(key)?.() ?? UNKNOWN_VALUE;
    if (node) return missing({ kind: 'key', node, key, expression, template });
    const isGroups = expression.of.kind === 'name' && expression.of.name === 'groups';
    return isGroups ? missing({ kind: 'group', name: key, expression, template }) : UNKNOWN_VALUE;
  }

  private call(expression: ExpressionOf<'call'>): Value {
    const { callee, args } = expression;
    const [plugin, file, ...options] = args.map(({ value }) => scalarOf(this.passed(value)));
    const isLookup = callee.kind === 'name' && callee.name === 'lookup' && options.length === 0;
    if (isLookup && (plugin === 'template' || plugin === 'ansible.builtin.template')) this.include(file);
    if (callee.kind !== 'member') return UNKNOWN_VALUE;
    const method = stringIn(callee.key) ?? '';
    const of = this.needing(METHOD_OPERANDS.get(method), callee.of, this.use(callee.of));
    if (of.type !== 'map' || of.isOpen || (method !== 'items' && method !== 'values')) return UNKNOWN_VALUE;
    return listOf([...of.fields].map(([key, field]) => (method === 'items' ? listOf([known(key), field()]) : field())));
  }

  /** Notes a value of another shape than `wanted`. A mapping serves as the list of its keys. */
  protected needing(wanted: Operand | undefined, expression: Expression, value: Value): Value {
    const node = nodeOf(value);
    if (!node || wanted === undefined) return this.accept(value);
    const fits = {
      list: value.type !== 'scalar' || value.value === '',
      map: value.type === 'map',
      text: value.type === 'scalar',
    };
    if (fits[wanted]) return this.accept(value);
    const fault: ShapeFault = { kind: 'shape', node, wanted, expression, template: this.template };
    if (isFilled(node)) this.variables.shapes.misshapen.push(fault);
    else this.used(missing(fault));
    return UNKNOWN_VALUE;
  }

  private filter(expression: ExpressionOf<'filter'>): Value {
    const { name, subject, args } = expression;
    if (isDefaultFilter(name)) return this.withDefault(expression);
    const values = args.map(({ value }) => this.passed(value));
    if (name === 'type_debug') return this.perhaps(() => this.opaque([subject]));
    const value = this.use(subject);
    // `combine` also takes a list of mappings.
    const wanted = name === 'combine' && value.type === 'list' ? undefined : FILTER_OPERANDS.get(name);
    const fitting = this.needing(wanted, subject, value);
    this.noteAttribute(expression, value);
    if (name === 'ternary' && values.length === 2 && truthOf(value) !== undefined)
      return values[truthOf(value) ? 0 : 1]!;
    return FILTERS.get(name)?.(fitting, ...values) ?? UNKNOWN_VALUE;
  }

  /** `map(attribute=…)` and `selectattr` look a key up in each item. */
  private noteAttribute(expression: ExpressionOf<'filter'>, list: Value): void {
    const { name, args } = expression;
    const isByKey = name === 'selectattr' || name === 'rejectattr' || (name === 'map' && args[0]?.name === 'attribute');
    const key = isByKey ? stringIn(args[0]?.value) : undefined;
    if (key === undefined || !/^[a-z_]/i.test(key) || list.type !== 'list') return;
    const { template } = this;
    for (const node of list.node?.items.filter(({ string }) => string) ?? [])
      this.variables.shapes.passedOver.push({ kind: 'shape', node, wanted: 'map', key, expression, template });
  }

  private withDefault({ subject, args: [fallback, ifFalse] }: ExpressionOf<'filter'>): Value {
    const value = this.evaluate(subject);
    const isKept = ifFalse && this.isDefined(value) ? truthOf(value) : this.isDefined(value);
    if (isKept) return value;
    const other = fallback ? this.passed(fallback.value) : known('');
    return isKept === false && scalarOf(ifFalse && this.evaluate(ifFalse.value)) !== false ? other : UNKNOWN_VALUE;
  }

  /** With an undefined part, a mapping is itself undefined before ansible-core 2.19, and defined since. */
  private isDefined(value: Value): boolean | undefined {
    if (value.type !== 'undefined')
      return value.type === 'unknown' || faultsWithin(value).length > 0 ? undefined : true;
    for (const fault of value.faults)
      if (fault.kind === 'shape' && isFilled(fault.node)) this.variables.shapes.passedOver.push(fault);
    return false;
  }

  private test({ name, subject, args }: ExpressionOf<'test'>): Value {
    const value = this.evaluate(subject);
    if (name === 'defined' || name === 'undefined')
      return known(name === 'defined' ? this.isDefined(value) : negation(this.isDefined(value)));
    return TESTS.get(name)?.(this.accept(value), ...args.map((arg) => this.passed(arg.value))) ?? UNKNOWN_VALUE;
  }

  private binary({ operator, left, right }: ExpressionOf<'binary'>): Value {
    if (operator === 'and' || operator === 'or') {
      const first = this.decisive(left);
      const truth = truthOf(first);
      if (truth !== undefined) return truth === (operator === 'or') ? first : this.evaluate(right);
      const second = this.perhaps(() => this.decisive(right));
      return truthOf(second) === false && operator === 'and' ? known(false) : UNKNOWN_VALUE;
    }
    // Nothing is compared with the members of an empty list.
    const a = operator === 'in' ? this.perhaps(() => this.use(left)) : this.use(left);
    const b = this.use(right);
    if ((isHostName(left) || isHostName(right)) && /^(==|!=|in)$/.test(operator)) {
      const [compare, first, second] = [OPERATORS.get(operator)!, this.accept(a), this.accept(b)];
      const holdsFor: HostNameTest = (name) =>
        truthOf(compare(isHostName(left) ? name : first, isHostName(right) ? name : second));
      return known(this.variables.testHostName(holdsFor));
    }
    const wanted = operator === '+' && (a.type === 'list' || b.type === 'list') ? 'list' : undefined;
    return OPERATORS.get(operator)?.(this.needing(wanted, left, a), this.needing(wanted, right, b)) ?? UNKNOWN_VALUE;
  }
}
