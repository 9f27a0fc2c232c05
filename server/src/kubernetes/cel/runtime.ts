// Runs expressions on known and unknown values, within a budget.
import type { CelList, CelMap } from '@bufbuild/cel';
import { celLibrary, onFirstUse } from '../../libraries';
import { messageOf } from '../../text/wording';
import { collectionFunctions } from './collection-functions';
import { domainFunctions } from './domain-functions';
import { lower } from './lowering';
import { STEPS, UnknownInput, unknownValue } from './steps';
import type { Expression } from './syntax';
import { contentOf, itemsOf, Refusal, tagOf, typeNameOf, type Implementations, type Standard, type Value } from './values';

export type Outcome =
  | { readonly kind: 'value'; readonly value: Value }
  /** It hangs on a value that is filled in later. */
  | { readonly kind: 'unknown' }
  | { readonly kind: 'refused' | 'unevaluated'; readonly reason: string };

/** Steps that the rules of one object may take together. */
export class Budget {
  left = 1_000_000;
}

/** Sets and keyed lists, which the server compares and joins without regard to order. */
export const unorderedLists = new WeakSet<CelList>();

/** Functions whose work grows with the product of their arguments' sizes. */
const QUADRATIC = /^(sets\.\w+|\.distinct|\.replace|\.join|\.?matches|\.find(All)?)$/;

let run = { budget: new Budget(), metUnknown: false, obstacle: undefined as string | undefined };
const plans = new WeakMap<Expression, (variables: Record<string, Value>) => unknown>();

export function evaluate(tree: Expression, variables: Record<string, Value>, budget: Budget): Outcome {
  const { plan, isCelError } = celLibrary();
  run = { budget, metUnknown: false, obstacle: undefined };
  try {
    if (!plans.has(tree)) plans.set(tree, plan(environment(), lower(tree)));
    const result = plans.get(tree)!(variables);
    if (result === unknownValue()) return { kind: 'unknown' };
    if (!isCelError(result)) return { kind: 'value', value: result as Value };
    if (run.metUnknown) return { kind: 'unknown' };
    const isRefusal = run.obstacle === undefined && result.message.startsWith(Refusal.MARK);
    return isRefusal ? { kind: 'refused', reason: result.message.slice(Refusal.MARK.length) } : { kind: 'unevaluated', reason: run.obstacle ?? result.message };
  } catch (error) {
    return { kind: 'unevaluated', reason: messageOf(error) };
  }
}

/** For turning text into a timestamp or a duration. Undefined if the library cannot read it. */
export function converted(type: string, text: string): Value | undefined {
  const call = { kind: 'call', name: type, target: undefined, args: [{ kind: 'name', name: 'text' }] } as const;
  const outcome = evaluate(call, { text }, new Budget());
  return outcome.kind === 'value' ? outcome.value : undefined;
}

const environment = onFirstUse(() => {
  const { celEnv, celFunc, CelScalar, strings } = celLibrary();
  const dispatcher = celFunc('@call', [CelScalar.STRING, CelScalar.DYN], CelScalar.DYN, (name, args) => {
    try {
      const result = dispatch(name, itemsOf(args));
      run.metUnknown ||= result === unknownValue();
      return result;
    } catch (error) {
      if (error instanceof UnknownInput) run.metUnknown = true;
      else if (!(error instanceof Refusal)) run.obstacle ??= messageOf(error);
      throw error;
    }
  });
  return celEnv({ funcs: [...strings, dispatcher] });
});

const standard: Standard = (name, ...args) => {
  const isMethod = name.startsWith('.');
  const result = environment().funcs.find(name.slice(isMethod ? 1 : 0))?.call(0, isMethod ? args[0] : undefined, args.slice(isMethod ? 1 : 0));
  if (result !== undefined && !celLibrary().isCelError(result)) return result;
  const shown = `${name.replace(/^[.@]|_/g, '')} on (${args.map(typeNameOf).join(', ')})`;
  // The library has all of CEL's operators, but not all of Kubernetes' functions.
  if (result === undefined) throw /^[_!-]/.test(name) ? new Refusal(`no such overload for ${shown}`) : new Error(`Kubeproof has no ${shown}`);
  throw /by zero|overflow/.test(result.message) ? new Refusal(result.message) : new Error(`${shown} failed`);
};

const functions = onFirstUse(() => new Map(Object.entries<Implementations[string]>({ ...collectionFunctions(standard), ...domainFunctions() })));

function dispatch(name: string, args: Value[]): Value {
  spend(1);
  const [first] = args;
  const step = STEPS.get(name);
  if (step) return step(...(args as never[]));
  if (name === 'size' || name === '.size') return first === unknownValue() ? first : standard(name, ...args);
  const weights = args.map(weightOf);
  if (weights.includes(Infinity)) return unknownValue();
  spend(QUADRATIC.test(name) ? (weights[0]! * (weights.at(-1)! + 10)) / 10 : weights.reduce((sum, weight) => sum + weight, 0));

  const isUnordered = (value: Value) => unorderedLists.has(value as CelList) && (value as CelList).size > 0;
  if (name === '_+_' && isUnordered(first!)) throw new Error('it joins a set or a keyed list');
  if ((name === '_==_' || name === '_!=_') && isUnordered(first!)) {
    return (standard('size', first!) === standard('size', args[1]!) && dispatch('sets.equivalent', args)) === (name === '_==_');
  }
  const tag = first === undefined ? undefined : tagOf(first);
  if (name === 'string' && (tag === 'IP' || tag === 'CIDR')) return contentOf(first!);
  const isMethod = name.startsWith('.');
  const own = functions().get(isMethod ? typeNameOf(first!) + name : name);
  return own ? own(...((isMethod && tag ? [contentOf(first!), ...args.slice(1)] : args) as never[])) : standard(name, ...args);
}

function spend(cost: number): void {
  if ((run.budget.left -= cost) < 0) throw new Error("it costs more than Kubeproof's limit");
}

const weights = new WeakMap<object, number>();

/** How much there is to look at in a value; infinite if any of it is unknown. */
function weightOf(value: Value): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length / 10;
  if (typeof value !== 'object' || value === null) return 0;
  if (value === unknownValue()) return Infinity;
  let weight = weights.get(value);
  if (weight === undefined) {
    const { isCelList, isCelMap } = celLibrary();
    const members = isCelList(value) ? itemsOf(value) : isCelMap(value) ? [...(value as CelMap).values()] : [];
    weights.set(value, (weight = members.reduce<number>((sum, member) => sum + 1 + weightOf(member), 0)));
  }
  return weight;
}
