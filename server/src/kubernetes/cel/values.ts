// CEL's values at run time, with the types that Kubernetes adds. The library has no room for new types, so they are tagged maps.
import type { CelList, CelMap, CelValue } from '@bufbuild/cel';
import { celLibrary, onFirstUse } from '../../libraries';

export type Value = CelValue;

/** The server's evaluation fails in the same way, and that refuses the object. */
export class Refusal extends Error {}

const TAG = '\0type';
const CONTENT = '\0content';

export function tagged(type: string, content: Value): Value {
  return celLibrary().celMap(
    new Map([
      [TAG, type],
      [CONTENT, content],
    ]),
  );
}

export function tagOf(value: Value): string | undefined {
  return celLibrary().isCelMap(value) ? (value.get(TAG) as string | undefined) : undefined;
}

/** Stands for a placeholder, and for whatever hangs on one. */
export const unknownValue = onFirstUse(() => tagged('unknown', null));

export const contentOf = (value: Value): Value => (value as CelMap).get(CONTENT)!;
export const listOf = (items: readonly Value[]): CelList => celLibrary().celList(items);
export const mapOf = (entries: Iterable<readonly [Value, Value]>): CelMap =>
  celLibrary().celMap(new Map(entries as Iterable<[string, Value]>));
export const itemsOf = (list: Value): Value[] => [...(list as CelList)];

export const optional = (value: Value | undefined): Value =>
  tagged('optional', listOf(value === undefined ? [] : [value]));
export const valueIn = (wrapped: Value): Value | undefined => (contentOf(wrapped) as CelList).get(0);

/** The name that signatures use. */
export function typeNameOf(value: Value): string {
  const libraryName = () => celLibrary().celType(value).name;
  return tagOf(value) ?? libraryName().replace('google.protobuf.', '').toLowerCase();
}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

/** By `name` or, for a method, `Type.name`. A method's target comes first among the arguments, and tagged ones are passed as their content. */
export type Implementations = Readonly<Record<string, (...args: never[]) => Value>>;
