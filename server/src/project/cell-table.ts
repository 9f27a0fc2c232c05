interface Keyed {
  readonly query: object;
  readonly key: unknown;
  nextOfKey: this | undefined;
}

/** Cells by query and key. Many queries are asked about one file in a row, so the cells of a key are chained and found together. */
export class CellTable<Cell extends Keyed> {
  private readonly firstByKey = new Map<unknown, Cell>();
  private recent: Cell | undefined = undefined;

  find(query: object, key: unknown): Cell | undefined {
    let cell = this.first(key);
    while (cell !== undefined && cell.query !== query) cell = cell.nextOfKey;
    return cell;
  }

  add(cell: Cell): void {
    const first = this.first(cell.key);
    if (first) {
      cell.nextOfKey = first.nextOfKey;
      first.nextOfKey = cell;
    } else {
      this.firstByKey.set(cell.key, (this.recent = cell));
    }
  }

  delete(cell: Cell): void {
    let before = this.first(cell.key);
    if (before === cell) {
      if (cell.nextOfKey) this.firstByKey.set(cell.key, cell.nextOfKey);
      else this.firstByKey.delete(cell.key);
      this.recent = undefined;
      return;
    }
    while (before && before.nextOfKey !== cell) before = before.nextOfKey;
    if (before) before.nextOfKey = cell.nextOfKey;
  }

  keysOf(query: object): unknown[] {
    return [...this.firstByKey.keys()].filter((key) => this.find(query, key));
  }

  private first(key: unknown): Cell | undefined {
    if (this.recent === undefined || this.recent.key !== key) this.recent = this.firstByKey.get(key);
    return this.recent;
  }
}
