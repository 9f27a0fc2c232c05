// Turns our tree into one that the library can plan. Every step but logic and loops becomes a call of runtime.ts,
// which counts its cost and knows about unknown and optional values.
import { isTypeName, withQualifiedName } from './checker';
import { macroOf, type Macro } from './macros';
import { dottedName, type Call, type Constant, type Expression, type LibraryExpr, type Member } from './syntax';

/** What each bound variable stands for. */
type Bindings = ReadonlyMap<string, LibraryExpr>;

const node = (kind: string, value: object) => ({ id: 0n, exprKind: { case: kind, value } }) as unknown as LibraryExpr;
const constant = (constantKind: Constant) => node('constExpr', { constantKind });
const text = (value: string) => constant({ case: 'stringValue', value });
const truth = (value: boolean) => constant({ case: 'boolValue', value });
const ident = (name: string) => node('identExpr', { name });
const list = (...elements: LibraryExpr[]) => node('listExpr', { elements, optionalIndices: [] });
const builtIn = (name: string, ...args: LibraryExpr[]) => node('callExpr', { function: name, args });
/** Calls a function of ours by name. A method's name starts with a dot. */
const call = (name: string, ...args: LibraryExpr[]) => builtIn('@call', text(name), list(...args));

export function lower(expression: Expression, bindings: Bindings = new Map(), depth = 0): LibraryExpr {
  const inner = (part: Expression) => lower(part, bindings, depth);
  const wrapped = ({ value, isOptional }: Member) => (isOptional ? inner(value) : call('@some', inner(value)));
  switch (expression.kind) {
    case 'literal':
      return constant(expression.constant);
    case 'name':
      return bindings.get(expression.name) ?? ident(expression.name);
    case 'select':
      if (isTypeName(dottedName(expression)) && !bindings.has(dottedName(expression)!.split('.')[0]!)) return ident(dottedName(expression)!);
      return call(expression.isOptional ? '@optionalField' : '@field', inner(expression.operand), text(expression.field));
    case 'list':
      if (!expression.items.some(({ isOptional }) => isOptional)) return list(...expression.items.map(({ value }) => inner(value)));
      return call('optional.unwrap', list(...expression.items.map(wrapped)));
    case 'map':
      return call('@map', list(...expression.entries.map((entry) => list(inner(entry.key), wrapped(entry)))));
    case 'call':
      return lowerCall(withQualifiedName(expression), bindings, depth);
    case 'message':
      throw new Error('it builds a protocol buffer message');
  }
}

function lowerCall(expression: Call, bindings: Bindings, depth: number): LibraryExpr {
  const macro = macroOf(expression);
  if (macro) return lowerMacro(macro, bindings, depth);
  const { name, target } = expression;
  const [first] = expression.args;
  if (name === 'has' && !target && first?.kind === 'select') return call('@has', lower(first.operand, bindings, depth), text(first.field));
  const args = [...(target ? [target] : []), ...expression.args].map((arg) => lower(arg, bindings, depth));
  if (name === '_&&_' || name === '_||_' || name === '_?_:_') return builtIn(name, ...args);
  if (target && args.length === 2 && (name === 'or' || name === 'orValue')) {
    // The alternative is evaluated only when it is needed.
    const held = ident(`@held${depth}`);
    const chosen = builtIn('_?_:_', call('@isSome', held), name === 'or' ? held : call('@inside', held), args[1]!);
    return fold({ iterRange: list(), iterVar: '@none', accuVar: `@held${depth}`, accuInit: args[0]!, loopStep: held, result: chosen });
  }
  return call(target ? `.${name}` : name, ...args);
}

function lowerMacro({ name, range, variables, filter, body }: Macro, bindings: Bindings, depth: number): LibraryExpr {
  const [iterVar, accuVar] = [`@item${depth}`, `@sum${depth}`];
  const [item, sum] = [ident(iterVar), ident(accuVar)];
  const values = variables.length === 1 ? [item] : [call('@key', item), call('@value', item)];
  const scope = new Map([...bindings, ...variables.map((variable, index) => [variable, values[index]!] as const)]);
  const result = lower(body, scope, depth + 1);
  const loop = { iterRange: call(variables.length === 1 ? '@items' : '@pairs', lower(range, bindings, depth)), iterVar, accuVar, result: sum };
  if (name === 'all' || name === 'exists') {
    const isAll = name === 'all';
    const goesOn = builtIn('@not_strictly_false', isAll ? sum : builtIn('!_', sum));
    return fold({ ...loop, accuInit: truth(isAll), loopStep: builtIn(isAll ? '_&&_' : '_||_', sum, result) }, goesOn);
  }
  const gather = (value: LibraryExpr, test = filter ? lower(filter, scope, depth + 1) : truth(true)) =>
    fold({ ...loop, accuInit: call('@newList'), loopStep: builtIn('_?_:_', test, call('@push', sum, value), sum) });
  switch (name) {
    case 'filter':
      return gather(item, result);
    case 'exists_one':
    case 'existsOne':
      return call('@isOne', gather(item, result));
    case 'transformMap':
      return call('@map', gather(list(values[0]!, call('@some', result))));
    case 'transformMapEntry':
      return call('@merge', gather(result));
    case 'sortBy':
      return call('@sortBy', gather(list(result, item)));
    case 'optMap':
      return call('.first', gather(result));
    case 'optFlatMap':
      return call('.first', call('optional.unwrap', gather(result)));
    default:
      return gather(result);
  }
}

function fold(parts: Record<string, LibraryExpr | string>, goesOn = truth(true)): LibraryExpr {
  return node('comprehensionExpr', { ...parts, loopCondition: call('@tick', goesOn) });
}
