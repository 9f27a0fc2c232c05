// Runs expressions on known and unknown values, within a budget. Each becomes a tree of functions, once.
// The library has no optional or unknown values, so it supplies only constants, operators and functions.
import { celLibrary } from '../../libraries';
import { messageOf } from '../../text/wording';
import { rememberEach } from '../../util/memo';
import type { Budget } from './budget';
import { call } from './calls';
import { isTypeName, withQualifiedName } from './checker';
import { typeCalled, valueOfConstant } from './library';
import { junction, truthOf } from './logic';
import { runLoop, iterationsOver, type Iteration } from './loops';
import { macroOf, type Macro } from './macros';
import { hasMember, member, optionalMember } from './members';
import { dottedName, partsOf, type Call, type Expression, type Member } from './syntax';
import { listOf, mapOf, Refusal, unknownValue, valueIn, type Value } from './values';

export type Outcome =
  | { readonly kind: 'value'; readonly value: Value }
  /** It hangs on a value that is filled in later. */
  | { readonly kind: 'unknown' }
  | { readonly kind: 'refused' | 'unevaluated'; readonly reason: string };

interface Frame {
  readonly variables: Readonly<Record<string, Value>>;
  /** The values of the macros' variables, outermost first. */
  readonly locals: Value[];
  readonly budget: Budget;
}

type Step = (frame: Frame) => Value;
/** The names of a frame's locals. */
type Locals = readonly string[];

const compiled = rememberEach((tree: Expression) => compile(tree, []));

export function evaluate(tree: Expression, variables: Record<string, Value>, budget: Budget): Outcome {
  try {
    const value = compiled(tree)({ variables, locals: [], budget });
    return value === unknownValue() ? { kind: 'unknown' } : { kind: 'value', value };
  } catch (error) {
    return { kind: error instanceof Refusal ? 'refused' : 'unevaluated', reason: messageOf(error) };
  }
}

function compile(expression: Expression, locals: Locals): Step {
  switch (expression.kind) {
    case 'literal':
      return always(valueOfConstant(expression.constant));
    case 'name':
      return compileName(expression.name, locals);
    case 'select': {
      const name = dottedName(expression);
      if (name && isTypeName(name) && !locals.includes(name.split('.')[0]!)) return compileName(name, locals);
      const [operand, { field }] = [compile(expression.operand, locals), expression];
      const absence = `no such key: ${field}`;
      return expression.isOptional
        ? (frame) => optionalMember(operand(frame), field)
        : (frame) => member(operand(frame), field, absence);
    }
    case 'list':
      return compileLiteral(expression.items, locals, (rows) => listOf(rows.map(([value]) => value!)));
    case 'map':
      return compileLiteral(expression.entries, locals, (rows) => mapOf(rows.map(([value, key]) => [key!, value!])));
    case 'call':
      return compileCall(withQualifiedName(expression), locals);
    case 'message':
      throw new Error('it builds a protocol buffer message');
  }
}

function always(value: Value): Step {
  return () => value;
}

function compileName(name: string, locals: Locals): Step {
  const slot = locals.lastIndexOf(name);
  if (slot >= 0) return (frame) => frame.locals[slot]!;
  if (isTypeName(name)) return always(typeCalled(name));
  return ({ variables }) => {
    if (!Object.hasOwn(variables, name)) throw new Error(`it has no variable '${name}'`);
    return variables[name]!;
  };
}

/** `build` gets the value of each member that is there, with its key if it has one. */
function compileLiteral(
  members: readonly (Member & { key?: Expression })[],
  locals: Locals,
  build: (rows: Value[][]) => Value,
): Step {
  const steps = members.map(({ value, key }) => [value, ...(key ? [key] : [])].map((part) => compile(part, locals)));
  return (frame) => {
    const rows: Value[][] = [];
    for (const [index, { isOptional }] of members.entries()) {
      const [written, ...key] = steps[index]!.map((step) => step(frame));
      if (key.includes(unknownValue()) || (isOptional && written === unknownValue())) return unknownValue();
      const value = isOptional ? valueIn(written!) : written;
      if (value !== undefined) rows.push([value, ...key]);
    }
    return build(rows);
  };
}

function compileCall(expression: Call, locals: Locals): Step {
  const macro = macroOf(expression);
  if (macro) return compileMacro(macro, locals);
  const { target } = expression;
  const [argument] = expression.args;
  if (expression.name === 'has' && !target && argument?.kind === 'select') {
    const holder = compile(argument.operand, locals);
    return (frame) => hasMember(holder(frame), argument.field);
  }
  const name = target ? `.${expression.name}` : expression.name;
  const args = partsOf(expression).map((arg) => compile(arg, locals));
  const valuesIn = (frame: Frame) => args.map((arg) => arg(frame));
  return specialForm(name, args) ?? ((frame) => call(name, valuesIn(frame), frame.budget));
}

/** What does not need all of its arguments, or not the whole of them. */
function specialForm(name: string, args: readonly Step[]): Step | undefined {
  const [first, second, third] = args as [Step, Step, Step];
  switch (name) {
    case '_&&_':
    case '_||_':
      return (frame) => junction(name === '_||_', args, (arg) => arg(frame));
    case '!_':
      return (frame) => {
        const truth = truthOf(first(frame));
        return truth === undefined ? unknownValue() : !truth;
      };
    case '_?_:_':
      return (frame) => {
        const truth = truthOf(first(frame));
        return truth === undefined ? unknownValue() : (truth ? second : third)(frame);
      };
    case '_[_]':
      return (frame) => {
        const holder = first(frame);
        return member(holder, second(frame), celLibrary().isCelList(holder) ? 'index out of bounds' : 'no such key');
      };
    case '_[?_]':
      return (frame) => optionalMember(first(frame), second(frame));
    case '.or':
    case '.orValue':
      return (frame) => {
        const wrapped = first(frame);
        if (wrapped === unknownValue()) return wrapped;
        const value = valueIn(wrapped);
        return value === undefined ? second(frame) : name === '.or' ? wrapped : value;
      };
    default:
      return undefined;
  }
}

function compileMacro({ name, variables, ...parts }: Macro, locals: Locals): Step {
  const inner = [...locals, ...variables];
  const range = compile(parts.range, locals);
  const filter = parts.filter && compile(parts.filter, inner);
  const body = compile(parts.body, inner);
  const steps = sizeOf(parts.body) + (parts.filter ? sizeOf(parts.filter) : 0);
  return (frame) => {
    const over = range(frame);
    if (over === unknownValue()) return over;
    const iterations = iterationsOver(over, variables.length);
    frame.budget.spend(iterations.length * steps);
    const bound = (step: Step) => (iteration: Iteration) => {
      for (let i = 0; i < iteration.length; i++) frame.locals[locals.length + i] = iteration[i]!;
      return step(frame);
    };
    return runLoop({ name, iterations, filter: filter && bound(filter), body: bound(body) }, frame.budget);
  };
}

function sizeOf(expression: Expression): number {
  return partsOf(expression).reduce((sum, part) => sum + sizeOf(part), 1);
}
