// Has the library evaluate one constant, operator or function at a time.
import { celLibrary, onFirstUse } from '../../libraries';
import type { Constant, LibraryExpr } from './syntax';
import { refuse, typeNameOf, type Value } from './values';

type Planned = ReturnType<typeof planned>;

const environment = onFirstUse(() => celLibrary().celEnv({ funcs: celLibrary().strings }));
const expression = (kind: string, value: object) =>
  ({ id: 0n, exprKind: { case: kind, value } }) as unknown as LibraryExpr;
const planned = (kind: string, value: object) => celLibrary().plan(environment(), expression(kind, value));

function valueOf(plan: Planned): Value {
  const result = plan();
  if (celLibrary().isCelError(result)) throw new Error(result.message);
  return result;
}

export const valueOfConstant = (constantKind: Constant): Value => valueOf(planned('constExpr', { constantKind }));
export const typeCalled = (name: string): Value => valueOf(planned('identExpr', { name }));

/** No function of the library takes more. */
const PARAMETERS = ['a', 'b', 'c', 'd'];

/** By name, and then by the number of arguments. */
const plannedCalls = new Map<string, Planned[]>();

function resultOf(name: string, args: readonly Value[]): ReturnType<Planned> {
  if (!plannedCalls.has(name)) plannedCalls.set(name, []);
  const plan = (plannedCalls.get(name)![args.length] ??= planCall(name, args.length));
  const [a = null, b = null, c = null, d = null] = args;
  return plan({ a, b, c, d });
}

function planCall(name: string, count: number): Planned {
  const args = PARAMETERS.slice(0, count).map((parameter) => expression('identExpr', { name: parameter }));
  if (!name.startsWith('.')) return planned('callExpr', { function: name, args });
  return planned('callExpr', { function: name.slice(1), target: args[0], args: args.slice(1) });
}

/** Calls one of the library's functions or operators. A method's name starts with a dot. */
export function standard(name: string, ...args: Value[]): Value {
  const result = resultOf(name, args);
  if (!celLibrary().isCelError(result)) return result;
  const shown = `${name.replace(/^[.@]|_/g, '')} on (${args.map(typeNameOf).join(', ')})`;
  const isUndeclared = /^(unbound function|found no matching overload)/.test(result.message);
  // The library has all of CEL's operators, but not all of Kubernetes' functions.
  if (isUndeclared && /^[_!-]/.test(name)) refuse(`no such overload for ${shown}`);
  if (/by zero|overflow/.test(result.message)) refuse(result.message);
  throw new Error(isUndeclared ? `Kubeproof has no ${shown}` : `${shown} failed`);
}

/** Turns text into a timestamp or a duration. Undefined if the library cannot read it. */
export function converted(type: string, text: string): Value | undefined {
  const result = resultOf(type, [text]);
  return celLibrary().isCelError(result) ? undefined : result;
}
