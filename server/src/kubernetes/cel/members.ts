// Looks into lists, maps and optional values. An unknown value is passed on.
import type { CelMap } from '@bufbuild/cel';
import { celLibrary } from '../../libraries';
import { optional, refuse, tagOf, typeNameOf, unknownValue, valueIn, type Value } from './values';

const ESCAPES: Readonly<Record<string, string>> = { underscores: '__', dot: '.', dash: '-', slash: '/' };

/** Objects whose fields are named in CEL with escapes such as `__dash__`. */
export const objects = new WeakSet<CelMap>();

export function unescaped(name: string): string {
  return name.includes('__')
    ? name.replace(/__([a-z]+)__/g, (_, word: string) => (Object.hasOwn(ESCAPES, word) ? ESCAPES[word]! : word))
    : name;
}

function lookUp(holder: Value, key: Value): Value | undefined {
  const { isCelList, isCelMap } = celLibrary();
  if (holder === unknownValue() || key === unknownValue()) return unknownValue();
  if (isCelMap(holder))
    return holder.get((typeof key === 'string' && objects.has(holder) ? unescaped(key) : key) as string);
  if (isCelList(holder) && typeof key === 'bigint') return holder.get(Number(key));
  throw new Error(`it looks into a ${typeNameOf(holder)}`);
}

/** `holder.?key` and `holder[?key]`. */
export function optionalMember(holder: Value, key: Value): Value {
  const inner = tagOf(holder) === 'optional' ? valueIn(holder) : holder;
  if (inner === undefined) return holder;
  return inner === unknownValue() || key === unknownValue() ? unknownValue() : optional(lookUp(inner, key));
}

/** `holder.key` and `holder[key]`. `absence` is the server's complaint if there is none. */
export function member(holder: Value, key: Value, absence: string): Value {
  if (tagOf(holder) === 'optional') return optionalMember(holder, key);
  const found = lookUp(holder, key);
  return found === undefined ? refuse(absence) : found;
}

/** `has(holder.key)`. */
export function hasMember(holder: Value, key: string): Value {
  const inner = tagOf(holder) === 'optional' ? valueIn(holder) : holder;
  return inner === unknownValue() ? inner : inner !== undefined && lookUp(inner, key) !== undefined;
}
