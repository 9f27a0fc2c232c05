import { append } from '../util/grouping';
import { compareText } from '../util/sorted';
import type { IndexEntry } from './query';

interface Row<Item> {
  readonly file: string;
  readonly item: Item;
}

const NONE: readonly never[] = [];

/** The contents of one index. */
export class IndexTable<Item> {
  /** Files whose entries may be out of date. */
  readonly pending = new Set<string>();
  private readonly entriesByFile = new Map<string, readonly IndexEntry<Item>[]>();
  private readonly rowsByKey = new Map<string, Row<Item>[]>();
  private readonly itemsByKey = new Map<string, readonly Item[]>();

  /** In the order of file names, so that results never depend on the order of edits. */
  itemsAt(key: string): readonly Item[] {
    return (
      this.rowsByKey
        .get(key)
        ?.sort((a, b) => compareText(a.file, b.file))
        .map(({ item }) => item) ?? NONE
    );
  }

  /** For a table that no longer changes. */
  finalItemsAt(key: string): readonly Item[] {
    let items = this.itemsByKey.get(key);
    if (!items && this.rowsByKey.has(key)) this.itemsByKey.set(key, (items = this.itemsAt(key)));
    return items ?? NONE;
  }

  add(file: string, entries: readonly IndexEntry<Item>[]): void {
    if (entries.length > 0) this.entriesByFile.set(file, entries);
    for (const entry of entries) this.addRow(file, entry);
  }

  /** Returns the keys whose items changed. */
  replace(file: string, entries: readonly IndexEntry<Item>[]): Set<string> {
    const old = this.entriesByFile.get(file) ?? [];
    const changed = changedKeys(old, entries);
    if (old.length > 0) for (const key of changed) this.dropRows(file, key);
    for (const entry of entries) if (changed.has(entry.key)) this.addRow(file, entry);
    if (entries.length > 0) this.entriesByFile.set(file, entries);
    else this.entriesByFile.delete(file);
    return changed;
  }

  private addRow(file: string, { key, item }: IndexEntry<Item>): void {
    append(this.rowsByKey, key, { file, item });
  }

  private dropRows(file: string, key: string): void {
    const rows = this.rowsByKey.get(key)?.filter((row) => row.file !== file) ?? [];
    if (rows.length > 0) this.rowsByKey.set(key, rows);
    else this.rowsByKey.delete(key);
  }
}

function changedKeys<Item>(old: readonly IndexEntry<Item>[], fresh: readonly IndexEntry<Item>[]): Set<string> {
  const same = (a?: IndexEntry<Item>, b?: IndexEntry<Item>) => a?.item === b?.item && a?.key === b?.key;
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shorter && same(old[head], fresh[head])) head++;
  let tail = 0;
  while (head + tail < shorter && same(old.at(-1 - tail), fresh.at(-1 - tail))) tail++;
  return new Set(
    [...old.slice(head, old.length - tail), ...fresh.slice(head, fresh.length - tail)].map(({ key }) => key),
  );
}
