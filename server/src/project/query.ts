import type { Database } from './database';

/** A pure function whose result is kept until something that it read through the database changes. */
export interface Query<Key, Value> {
  readonly id: number;
  readonly name: string;
  /** `previous` lets it reuse parts of its last result. It must not affect what the result means. */
  compute(db: Database, key: Key, previous: Value | undefined): Value;
  /** When a new result equals the old, readers are not rerun. */
  equals(a: Value, b: Value): boolean;
}

/** A value that is set from outside, such as the clock or what a cluster returned. */
export interface Input<Value> extends Query<undefined, Value> {
  readonly initial: Value;
}

/** Items by key, gathered from every file of the workspace. It is built on first use and then follows edits file by file. */
export interface Index<Item> {
  readonly entriesOf: Query<string, readonly IndexEntry<Item>[]>;
  readonly itemsAt: Query<string, readonly Item[]>;
}

export interface IndexEntry<Item> {
  readonly key: string;
  readonly item: Item;
}

let queryCount = 0;

/** Keys are compared by identity, so they are strings or objects that another query returned. */
export function defineQuery<Key, Value>(
  name: string,
  compute: Query<Key, Value>['compute'],
  equals: Query<Key, Value>['equals'] = Object.is,
): Query<Key, Value> {
  return { id: queryCount++, name, compute, equals };
}

/** A part of another result. As a query it keeps a change to the rest from rerunning its readers; a single run needs none. */
export interface Slice<Item> extends Query<string, readonly Item[]> {
  of(db: Database, whole: string, part: string): readonly Item[];
}

export function defineSlice<Item>(name: string, select: Slice<Item>['of']): Slice<Item> {
  const slice: Slice<Item> = {
    ...defineQuery(
      name,
      (db, both: string) => select(db, both.slice(0, both.indexOf('\x02')), both.slice(both.indexOf('\x02') + 1)),
      sameItems,
    ),
    of: (db, whole, part) => (db.isIncremental ? db.get(slice, `${whole}\x02${part}`) : select(db, whole, part)),
  };
  return slice;
}

export function defineInput<Value>(name: string, initial: Value): Input<Value> {
  const input: Input<Value> = { ...defineQuery<undefined, Value>(name, (db) => db.inputValue(input)), initial };
  return input;
}

export const allIndexes: Index<unknown>[] = [];

/** `entriesOf` may look things up in indexes that were defined before this one, and in no others. */
export function defineIndex<Item>(
  name: string,
  entriesOf: (db: Database, file: string) => readonly IndexEntry<Item>[],
): Index<Item> {
  const index: Index<Item> = {
    entriesOf: defineQuery(`${name} of a file`, entriesOf),
    itemsAt: defineQuery(name, (db, key: string) => db.tableOf(index).itemsAt(key), sameItems),
  };
  allIndexes.push(index);
  return index;
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}

/** For small plain data. */
export function sameData<T>(a: T, b: T): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
