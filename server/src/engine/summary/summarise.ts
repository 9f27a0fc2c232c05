// Makes a summary from the dependencies that an incremental workspace has recorded.
import type { Cell } from '../../project/cells';
import { fileContent } from '../../project/files';
import { allIndexes, type Index, type IndexEntry } from '../../project/query';
import { redactText } from '../../text/redactor';
import { remember } from '../../util/memo';
import { checkFile } from '../checks';
import type { Workspace } from '../workspace';
import { CHECKPOINTS, OUTSIDE } from './checkpoints';
import { digestOf, digestOfText } from './digest';
import { LOOK_UP, NONE, PLAIN, type SavedIndex, type Steps, type Summary } from './format';

/** The summary fits only a workspace with the same inputs, other than those in `OUTSIDE`. */
export function summarise(workspace: Workspace): Summary {
  workspace.checkAll();
  const { db } = workspace;
  const files = [...workspace.files].sort();
  const steps = new StepTable();
  const savedIndex = (index: Index<unknown>): SavedIndex | undefined => {
    const cells = files.flatMap((file) => db.cellOf(index.entriesOf, file) ?? []);
    if (cells.length < files.length) return undefined;
    const rows = cells
      .flatMap((cell, file) =>
        (cell.failed ? [] : (cell.value as IndexEntry<unknown>[])).map(({ key, item }) => ({
          key: digestOfKey(key),
          file,
          item,
        })),
      )
      .sort((a, b) => a.key - b.key);
    return {
      steps: Int32Array.from(cells, (cell) => steps.stepOf(cell)),
      keys: Float64Array.from(rows, ({ key }) => key),
      files: Int32Array.from(rows, ({ file }) => file),
      digests: Float64Array.from(rows, ({ item }) => (typeof item === 'string' ? digestOfKey(item) : digestOf(item))),
      items: Int32Array.from(rows, ({ item }) => (typeof item === 'string' ? steps.positionOf(item) : NONE)),
    };
  };
  const isText = (path: string) => typeof db.cellOf(fileContent, path)!.value === 'string';
  return {
    files,
    stamps: new Map(
      db
        .keysOf(fileContent)
        .filter(isText)
        .map((path) => [path, db.reader.stampOf?.(path)]),
    ),
    checks: Int32Array.from(files, (file) => steps.stepOf(db.cellOf(checkFile, file)!)),
    objects: Int32Array.from(files, (file) => workspace.objectCounts([file]).objects),
    checkers: new Map(workspace.filesWithReports().map((file) => [file, workspace.checkersOf(file)])),
    indexes: allIndexes.map(savedIndex),
    steps: steps.columns(),
    texts: steps.texts,
  };
}

const digestOfKey = remember(digestOfText, 100_000);

class StepTable {
  readonly texts: string[] = [];
  private readonly rows: { kind: number; subject: number; digest: number; end: number }[] = [];
  private readonly sources: number[] = [];
  private readonly stepsByCell = new Map<Cell, number>();
  private readonly kinds = new Map(CHECKPOINTS.map((query, kind) => [query, kind]));
  private readonly indexes = new Map<unknown, number>(allIndexes.map(({ itemsAt }, index) => [itemsAt, index]));

  /** An id may hold the address of a cluster or a repository, and an address a password. Such a text is left out. */
  readonly positionOf = remember((text) => (redactText(text) === text ? this.texts.push(text) - 1 : NONE), Infinity);

  stepOf(cell: Cell): number {
    let step = this.stepsByCell.get(cell);
    if (step === undefined) this.stepsByCell.set(cell, (step = this.newStepOf(cell)));
    return step;
  }

  columns(): Steps {
    const { rows } = this;
    return {
      kinds: Int32Array.from(rows, ({ kind }) => kind),
      subjects: Int32Array.from(rows, ({ subject }) => subject),
      digests: Float64Array.from(rows, ({ digest }) => digest),
      ends: Int32Array.from(rows, ({ end }) => end),
      sources: Int32Array.from(this.sources),
    };
  }

  private newStepOf(cell: Cell): number {
    const { query, key } = cell;
    const index = this.indexes.get(query);
    if (index !== undefined) return this.add(LOOK_UP, [], index, digestOfKey(key as string));
    const sources = [...this.sourcesOf(cell, new Set())];
    const kind = this.kinds.get(query);
    if (kind === undefined) return sources.length > 1 ? this.add(PLAIN, sources) : (sources[0] ?? NONE);
    if (sources.length === 0 && !OUTSIDE.includes(query)) return NONE;
    const subject = typeof key === 'string' ? this.positionOf(key) : NONE;
    const isComparable = !cell.failed && (subject !== NONE || key === undefined);
    return this.add(kind, sources, subject, isComparable ? digestOf(cell.value) : Number.NaN);
  }

  /** A query that only one other reads needs no step of its own. */
  private sourcesOf(cell: Cell, steps: Set<number>): Set<number> {
    for (const source of cell.sources ?? []) {
      if (source.readers!.size === 1 && !this.kinds.has(source.query) && !this.indexes.has(source.query))
        this.sourcesOf(source, steps);
      else if (this.stepOf(source) !== NONE) steps.add(this.stepOf(source));
    }
    return steps;
  }

  private add(kind: number, sources: readonly number[], subject = NONE, digest = 0): number {
    for (const source of sources) this.sources.push(source);
    return this.rows.push({ kind, subject, digest, end: this.sources.length }) - 1;
  }
}
