// The dependency graph behind queries. A change marks its readers suspect; a suspect cell reruns only if
// something that it read really came out different.
import { CellTable } from './cell-table';
import type { Query } from './query';

const CURRENT = 0;
const SUSPECT = 1;
const STALE = 2;
const RUNNING = 3;

export class Cell {
  state = STALE;
  value: unknown = undefined;
  failed = false;
  computed = false;
  /** It read an index, itself or through another query. */
  readsIndex = false;
  sources: Cell[] | undefined = undefined;
  readers: Set<Cell> | undefined = undefined;
  /** Told when the value may have changed. A cell that is neither watched nor read is dropped. */
  watcher: (() => void) | undefined = undefined;
  nextOfKey: this | undefined = undefined;

  constructor(
    readonly query: Query<unknown, unknown>,
    readonly key: unknown,
  ) {}
}

export class CellGraph {
  private readonly cells = new CellTable<Cell>();
  /** The same cell is usually asked for several times in a row. */
  private readonly lastByQuery: (Cell | undefined)[] = [];
  private readonly unread = new Set<Cell>();
  private running: Cell | undefined;
  hasReadIndex = false;

  constructor(
    private readonly compute: (cell: Cell) => unknown,
    /** A single run changes nothing, so it need not record who read what. */
    private readonly records: boolean,
  ) {}

  get isComputing(): boolean {
    return this.running !== undefined;
  }

  cell(query: Query<unknown, unknown>, key: unknown): Cell {
    const last = this.lastByQuery[query.id];
    if (last !== undefined && last.key === key) return last;
    let cell = this.existing(query, key);
    if (!cell) this.cells.add((cell = new Cell(query, key)));
    return (this.lastByQuery[query.id] = cell);
  }

  existing(query: Query<unknown, unknown>, key: unknown): Cell | undefined {
    return this.cells.find(query, key);
  }

  keysOf(query: Query<unknown, unknown>): unknown[] {
    return this.cells.keysOf(query);
  }

  read(cell: Cell): unknown {
    if (cell.state !== CURRENT) this.refresh(cell);
    if (this.records) this.link(cell);
    this.hasReadIndex ||= cell.readsIndex;
    if (cell.failed) throw cell.value;
    return cell.value;
  }

  /** Runs something without making the current query depend on it. */
  apart<T>(run: () => T): T {
    const outer = this.running;
    this.running = undefined;
    try {
      return run();
    } finally {
      this.running = outer;
    }
  }

  invalidate(cell: Cell): void {
    this.mark(cell, STALE);
  }

  release(cell: Cell): void {
    cell.watcher = undefined;
    this.unread.add(cell);
  }

  dropUnread(): void {
    for (const cell of this.unread) {
      this.unread.delete(cell);
      if (cell.watcher || cell.readers?.size) continue;
      this.cells.delete(cell);
      this.lastByQuery[cell.query.id] = undefined;
      this.unlink(cell);
    }
  }

  private link(cell: Cell): void {
    const reader = this.running;
    if (!reader) {
      if (!cell.watcher) this.unread.add(cell);
    } else if (!cell.readers?.has(reader)) {
      (cell.readers ??= new Set()).add(reader);
      (reader.sources ??= []).push(cell);
    }
  }

  private unlink(cell: Cell): void {
    for (const source of cell.sources ?? []) {
      source.readers!.delete(cell);
      if (source.readers!.size === 0) this.unread.add(source);
    }
    cell.sources = undefined;
  }

  private mark(cell: Cell, state: number): void {
    if (cell.state >= state) return;
    const wasCurrent = cell.state === CURRENT;
    cell.state = state;
    if (!wasCurrent) return;
    cell.watcher?.();
    if (cell.readers) for (const reader of cell.readers) this.mark(reader, SUSPECT);
  }

  private refresh(cell: Cell): void {
    if (cell.state === RUNNING) throw new Error(`the query "${cell.query.name}" depends on itself`);
    for (let i = 0; cell.state === SUSPECT && i < (cell.sources?.length ?? 0); i++) {
      const source = cell.sources![i]!;
      if (source.state !== CURRENT) this.refresh(source);
    }
    if (cell.state === STALE) this.recompute(cell);
    cell.state = CURRENT;
  }

  private recompute(cell: Cell): void {
    const { running: outer, hasReadIndex } = this;
    const { readsIndex } = cell;
    this.hasReadIndex = false;
    if (cell.sources) this.unlink(cell);
    cell.state = RUNNING;
    this.running = cell;
    let value: unknown;
    let failed = false;
    try {
      value = this.compute(cell);
    } catch (error) {
      // A failure is kept like a value, so that it is retried when what it read changes.
      value = error;
      failed = true;
    }
    this.running = outer;
    cell.readsIndex = this.hasReadIndex;
    this.hasReadIndex = hasReadIndex;
    const isComparable = cell.computed && !failed && !cell.failed && cell.readsIndex === readsIndex;
    if (isComparable && cell.query.equals(cell.value, value)) return;
    cell.value = value;
    cell.failed = failed;
    cell.computed = true;
    if (cell.readers) for (const reader of cell.readers) this.mark(reader, STALE);
  }
}
