// Calls CEL's operators and functions: Kubernetes' own where we have them, else the library's.
import type { CelList, CelMap } from '@bufbuild/cel';
import { celLibrary, onFirstUse } from '../../libraries';
import type { Budget } from './budget';
import { collectionFunctions } from './collection-functions';
import { domainFunctions } from './domain-functions';
import { standard } from './library';
import { contentOf, itemsOf, tagOf, typeNameOf, unknownValue, type Implementations, type Value } from './values';

/** Sets and keyed lists, which the server compares and joins without regard to order. */
export const unorderedLists = new WeakSet<CelList>();

/** Functions whose work grows with the product of their arguments' sizes. */
const QUADRATIC = /^(sets\.\w+|\.distinct|\.replace|\.join|\.?matches|\.find(All)?)$/;

type Test = readonly [name: string, holds: (a: never, b: never) => boolean];

const EQUATIONS: Test[] = [
  ['_==_', (a, b) => a === b],
  ['_!=_', (a, b) => a !== b],
];
const COMPARISONS: Test[] = [
  ['_<_', (a, b) => a < b],
  ['_<=_', (a, b) => a <= b],
  ['_>_', (a, b) => a > b],
  ['_>=_', (a, b) => a >= b],
];
const AFFIXES: Test[] = [
  ['.startsWith', (a: string, b: string) => a.startsWith(b)],
  ['.endsWith', (a: string, b: string) => a.endsWith(b)],
];

/** Most calls test two scalars of one type, as JavaScript does and far quicker than through the library. */
const PLAIN_TESTS: Readonly<Record<string, ReadonlyMap<string, Test[1]>>> = {
  boolean: new Map(EQUATIONS),
  bigint: new Map([...EQUATIONS, ...COMPARISONS]),
  string: new Map([...EQUATIONS, ...AFFIXES]),
};

const functions = onFirstUse(
  () => new Map(Object.entries<Implementations[string]>({ ...collectionFunctions(), ...domainFunctions() })),
);

/** A method's name starts with a dot, and its target is the first argument. */
export function call(name: string, args: readonly Value[], budget: Budget): Value {
  const [first] = args;
  if (name === 'size' || name === '.size') return sizeOf(first!);
  const plain = args.length === 2 && typeof first === typeof args[1] ? PLAIN_TESTS[typeof first]?.get(name) : undefined;
  if (plain) return plain(first as never, args[1] as never);
  const weights = args.map(weightOf);
  if (weights.includes(Infinity)) return unknownValue();
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  budget.spend(QUADRATIC.test(name) ? (weights[0]! * (weights.at(-1)! + 10)) / 10 : total);

  if (name === '_==_' || name === '_!=_') return areEqual(first!, args[1]!, budget) === (name === '_==_');
  if (name === '_+_' && isUnordered(first!)) throw new Error('it joins a set or a keyed list');
  const tag = first === undefined ? undefined : tagOf(first);
  if (name === 'string' && (tag === 'IP' || tag === 'CIDR')) return contentOf(first!);
  const isMethod = name.startsWith('.');
  const own = functions().get(isMethod ? typeNameOf(first!) + name : name);
  if (!own) return standard(name, ...args);
  return own(...((isMethod && tag ? [contentOf(first!), ...args.slice(1)] : args) as never[]));
}

const isUnordered = (value: Value) => unorderedLists.has(value as CelList) && (value as CelList).size > 0;

function sizeOf(value: Value): Value {
  if (value === unknownValue()) return value;
  return celLibrary().isCelList(value) ? BigInt(value.size) : standard('size', value);
}

function areEqual(a: Value, b: Value, budget: Budget): Value {
  return isUnordered(a) ? sizeOf(a) === sizeOf(b) && call('sets.equivalent', [a, b], budget) : standard('_==_', a, b);
}

const knownWeights = new WeakMap<object, number>();

/** How much there is to look at in a value; infinite if any of it is unknown. */
function weightOf(value: Value): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length / 10;
  if (typeof value !== 'object' || value === null) return 0;
  if (value === unknownValue()) return Infinity;
  let weight = knownWeights.get(value);
  if (weight === undefined) {
    const { isCelList, isCelMap } = celLibrary();
    const members = isCelList(value) ? itemsOf(value) : isCelMap(value) ? [...(value as CelMap).values()] : [];
    knownWeights.set(value, (weight = members.reduce<number>((sum, member) => sum + 1 + weightOf(member), 0)));
  }
  return weight;
}
