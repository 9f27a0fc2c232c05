import { CellGraph, type Cell } from './cells';
import { IndexTable } from './index-table';
import type { Index, IndexEntry, Input, Query } from './query';

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly isLink?: boolean;
}

/** A file that exists but gives no text. */
export interface Unreadable {
  readonly reason: string;
}

/** The disk, or a git revision. Anything outside the folders that the user opened or named does not exist. */
export interface FileReader {
  read(path: string): string | Unreadable | undefined;
  /** Sorted by name. */
  list(folder: string): readonly FolderEntry[] | undefined;
  /** The path with its links resolved, if that lies within bounds. */
  resolve(path: string): string | undefined;
  /** While it stays the same, so does a file's content. Undefined where only reading can tell. */
  stampOf?(path: string): string | undefined;
}

/** What an earlier run knew of the indexes. It gives undefined for an index that it lacks. */
export interface SavedIndexes {
  itemsAt<Item>(index: Index<Item>, key: string): readonly Item[] | undefined;
}

/** Answers queries and records what each one read, so that a change reruns only its readers. */
export class Database {
  private readonly graph: CellGraph;
  private readonly inputs: ({ readonly value: unknown } | undefined)[] = [];
  private readonly indexedFiles = new Set<string>();
  private readonly tables = new Map<Index<unknown>, IndexTable<unknown>>();
  private isSettled = true;
  /** For a single run. */
  savedIndexes: SavedIndexes | undefined = undefined;

  constructor(
    /** For the queries in files.ts only: reading it directly records nothing. */
    readonly reader: FileReader,
    readonly isIncremental: boolean,
  ) {
    this.graph = new CellGraph(
      (cell) => cell.query.compute(this, cell.key, cell.failed ? undefined : cell.value),
      isIncremental,
    );
  }

  get<Key, Value>(query: Query<Key, Value>, key: Key): Value {
    if (!this.isSettled && !this.graph.isComputing) this.settle();
    return this.graph.read(this.graph.cell(query, key)) as Value;
  }

  /** For a result that only one caller wants, which a single run need not keep. */
  getOnce<Key, Value>(query: Query<Key, Value>, key: Key): Value {
    return this.isIncremental ? this.get(query, key) : query.compute(this, key, undefined);
  }

  read<Value>(input: Input<Value>): Value {
    return this.isIncremental ? this.get(input, undefined) : this.inputValue(input);
  }

  /** A miss is recorded like a hit. */
  lookUp<Item>(index: Index<Item>, key: string): readonly Item[] {
    this.hasReadIndex = true;
    if (this.isIncremental) return this.get(index.itemsAt, key);
    return this.savedIndexes?.itemsAt(index, key) ?? this.tableOf(index).finalItemsAt(key);
  }

  /** Whether an index was read, also through a query, since this was last cleared. */
  get hasReadIndex(): boolean {
    return this.graph.hasReadIndex;
  }

  set hasReadIndex(value: boolean) {
    this.graph.hasReadIndex = value;
  }

  set<Value>(input: Input<Value>, value: Value): void {
    this.inputs[input.id] = { value };
    this.invalidate(input, undefined);
  }

  /** Says that what a query reads from outside may have changed. */
  invalidate<Key>(query: Query<Key, unknown>, key: Key): void {
    const cell = this.graph.existing(query, key);
    if (!cell) return;
    if (!this.isIncremental) throw new Error(`"${query.name}" changed during a single run`);
    this.graph.invalidate(cell);
  }

  /** The keys for which a query has a result. */
  keysOf<Key>(query: Query<Key, unknown>): Key[] {
    return this.graph.keysOf(query) as Key[];
  }

  /** A result with what it read. */
  cellOf<Key>(query: Query<Key, unknown>, key: Key): Cell | undefined {
    return this.graph.existing(query, key);
  }

  /** Keeps a result alive, and calls back whenever it may have changed since it was last read. */
  watch<Key>(query: Query<Key, unknown>, key: Key, onChange: () => void): void {
    this.graph.cell(query, key).watcher = onChange;
  }

  unwatch<Key>(query: Query<Key, unknown>, key: Key): void {
    const cell = this.graph.existing(query, key);
    if (cell) this.graph.release(cell);
  }

  /** Adds a file to, or takes it from, those that indexes are gathered from. */
  setIndexed(file: string, isIndexed: boolean): void {
    if (this.indexedFiles.has(file) === isIndexed) return;
    if (isIndexed) this.indexedFiles.add(file);
    else this.indexedFiles.delete(file);
    for (const table of this.tables.values()) table.pending.add(file);
    this.isSettled = false;
  }

  /** Brings the indexes up to date, which tells the watchers of whatever looked up a changed key. */
  settle(): void {
    while (!this.isSettled) {
      this.isSettled = true;
      // An index may read earlier ones, so they go in the order of their definition.
      for (const [index, table] of [...this.tables].sort(([a], [b]) => a.itemsAt.id - b.itemsAt.id)) {
        for (const file of table.pending) {
          table.pending.delete(file);
          for (const key of table.replace(file, this.entriesOf(index, table, file)))
            this.invalidate(index.itemsAt, key);
        }
      }
    }
  }

  /** Frees the results that nothing reads any more. */
  collectGarbage(): void {
    this.graph.dropUnread();
  }

  /** For query.ts. */
  inputValue<Value>(input: Input<Value>): Value {
    const given = this.inputs[input.id];
    return given ? (given.value as Value) : input.initial;
  }

  /** For query.ts. */
  tableOf<Item>(index: Index<Item>): IndexTable<Item> {
    const existing = this.tables.get(index) as IndexTable<Item> | undefined;
    if (existing) return existing;
    const table = new IndexTable<Item>();
    for (const file of this.indexedFiles) table.add(file, this.entriesOf(index, table, file));
    this.tables.set(index, table);
    return table;
  }

  /** A file's entries in an index, without making the current query depend on them. */
  entriesIn<Item>({ entriesOf }: Index<Item>, file: string): readonly IndexEntry<Item>[] {
    try {
      if (!this.isIncremental) return entriesOf.compute(this, file, undefined);
      return this.graph.apart(() => this.graph.read(this.graph.cell(entriesOf, file))) as IndexEntry<Item>[];
    } catch {
      // One file must not cost the others their index. Checking that file meets the same failure and reports it.
      return [];
    }
  }

  private entriesOf<Item>(index: Index<Item>, table: IndexTable<Item>, file: string) {
    if (!this.indexedFiles.has(file)) {
      this.unwatch(index.entriesOf, file);
      return [];
    }
    if (this.isIncremental)
      this.watch(index.entriesOf, file, () => {
        table.pending.add(file);
        this.isSettled = false;
      });
    return this.entriesIn(index, file);
  }
}
