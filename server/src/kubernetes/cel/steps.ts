// The small steps that lowering.ts builds selections, literals and loops from. They pass an unknown value on.
import type { CelList, CelMap } from '@bufbuild/cel';
import { celLibrary, onFirstUse } from '../../libraries';
import { contentOf, itemsOf, listOf, mapOf, optional, refuse, tagged, tagOf, typeNameOf, valueIn, type Value } from './values';

export const unknownValue = onFirstUse(() => tagged('unknown', null));

/** Ends a loop whose range is unknown. */
export class UnknownInput extends Error {}

const ESCAPES: Readonly<Record<string, string>> = { underscores: '__', dot: '.', dash: '-', slash: '/' };
const growingLists = new WeakMap<CelList, Value[]>();

/** Objects whose fields are named in CEL with escapes such as `__dash__`. */
export const objects = new WeakSet<CelMap>();

function memberOf(holder: Value, key: Value): Value | undefined {
  const { isCelList, isCelMap } = celLibrary();
  if (holder === unknownValue() || key === unknownValue()) return unknownValue();
  if (isCelList(holder) && typeof key === 'bigint') return holder.get(Number(key));
  if (!isCelMap(holder)) throw new Error(`it looks into a ${typeNameOf(holder)}`);
  return holder.get((objects.has(holder) && typeof key === 'string' ? unescaped(key) : key) as string);
}

export function unescaped(name: string): string {
  return name.includes('__') ? name.replace(/__([a-z]+)__/g, (_, word: string) => (Object.hasOwn(ESCAPES, word) ? ESCAPES[word]! : word)) : name;
}

function optionalMember(holder: Value, key: Value): Value {
  const inner = tagOf(holder) === 'optional' ? valueIn(holder) : holder;
  if (inner === undefined) return holder;
  return inner === unknownValue() || key === unknownValue() ? unknownValue() : optional(memberOf(inner, key));
}

function member(holder: Value, key: Value, missing: string): Value {
  if (tagOf(holder) === 'optional') return optionalMember(holder, key);
  const found = memberOf(holder, key);
  return found === undefined ? refuse(missing) : found;
}

function has(holder: Value, key: Value): Value {
  const found = optionalMember(holder, key);
  return found === unknownValue() ? found : valueIn(found) !== undefined;
}

function loopOver(range: Value, entries: (collection: CelList | CelMap) => Value[]): Value {
  if (range === unknownValue()) throw new UnknownInput();
  const { isCelList, isCelMap } = celLibrary();
  const collection = tagOf(range) === 'optional' ? contentOf(range) : range;
  if (!isCelList(collection) && !isCelMap(collection)) throw new Error(`it loops over a ${typeNameOf(range)}`);
  return listOf(entries(collection));
}

function pairsOf(collection: CelList | CelMap): (readonly [Value, Value])[] {
  return celLibrary().isCelMap(collection) ? [...collection] : itemsOf(collection).map((item, index) => [BigInt(index), item]);
}

function mapFrom(pairs: readonly (readonly Value[])[]): Value {
  if (pairs.some(([key, wrapped]) => key === unknownValue() || wrapped === unknownValue())) return unknownValue();
  const entries = pairs.flatMap(([key, wrapped]) => (valueIn(wrapped!) === undefined ? [] : [[key!, valueIn(wrapped!)!] as const]));
  return mapOf(entries);
}

export const STEPS = new Map<string, (...args: never[]) => Value>(Object.entries({
  '@field': (holder: Value, name: string) => member(holder, name, `no such key: ${name}`),
  '_[_]': (holder: Value, key: Value) => member(holder, key, celLibrary().isCelList(holder) ? 'index out of bounds' : 'no such key'),
  '@optionalField': optionalMember,
  '_[?_]': optionalMember,
  '@has': has,
  '@some': optional,
  '@isSome': (wrapped: Value) => (wrapped === unknownValue() ? wrapped : valueIn(wrapped) !== undefined),
  '@inside': (wrapped: Value) => valueIn(wrapped)!,
  '@tick': (goesOn: Value) => goesOn,
  '@items': (range: Value) => loopOver(range, (collection) => (celLibrary().isCelMap(collection) ? [...collection.keys()] : itemsOf(collection))),
  '@pairs': (range: Value) => loopOver(range, (collection) => pairsOf(collection).map(listOf)),
  '@key': (pair: CelList) => pair.get(0)!,
  '@value': (pair: CelList) => pair.get(1)!,
  '@isOne': (list: CelList) => list.size === 1,
  '@map': (pairs: CelList) => mapFrom(itemsOf(pairs).map(itemsOf)),
  '@merge': (maps: CelList) => (itemsOf(maps).includes(unknownValue()) ? unknownValue() : mapOf(itemsOf(maps).flatMap((map) => [...(map as CelMap)]))),
  '@newList': () => {
    const items: Value[] = [];
    const list = listOf(items);
    growingLists.set(list, items);
    return list;
  },
  '@push': (list: CelList, item: Value) => {
    growingLists.get(list)!.push(item);
    return list;
  },
}));
