// Lets a single run do only what has changed since a summary was made, and what the named files need.
import type { Database, SavedIndexes } from '../../project/database';
import { fileContent } from '../../project/files';
import { allIndexes, type Index } from '../../project/query';
import { append, groupBy } from '../../util/grouping';
import { remember } from '../../util/memo';
import { compareText, countBefore } from '../../util/sorted';
import type { Workspace } from '../workspace';
import { CHECKPOINTS, OUTSIDE } from './checkpoints';
import { digestOf, digestOfText } from './digest';
import { LOOK_UP, NONE, PLAIN, type SavedIndex, type Summary } from './format';

const MAX_CHANGED_SHARE = 0.1;
/** Where any edit reaches most objects, a new summary on each run would only cost time. */
const MAX_DRIFTED_PATHS = 10;

/**
 * Call it before any check. An outdated summary gives right findings too, but a new one would save much: many files that are
 * not asked about have changed, and many objects must be judged again.
 */
export function reuseSummary(
  workspace: Workspace,
  summary: Summary,
  concerns: (path: string) => boolean,
): { isOutdated: boolean } {
  const comparison = new Comparison(workspace.db, summary, workspace.files);
  workspace.db.savedIndexes = comparison;
  let [all, changed] = [0, 0];
  const unchanged = summary.files.filter((file, i) => {
    const isSame = workspace.files.has(file) && comparison.isUnchanged(summary.checks[i]!);
    all += summary.objects[i]! + 1;
    if (!isSame) changed += summary.objects[i]! + 1;
    return isSame && !concerns(file);
  });
  workspace.postpone(unchanged, summary.checkers);
  const { addedFiles, changedPaths } = comparison;
  const hasDrifted = [...addedFiles, ...changedPaths].filter((path) => !concerns(path)).length > MAX_DRIFTED_PATHS;
  return { isOutdated: hasDrifted && changed + addedFiles.length > all * MAX_CHANGED_SHARE };
}

const [UNKNOWN, UNCHANGED, CHANGED] = [0, 1, 2];

class Comparison implements SavedIndexes {
  readonly addedFiles: readonly string[];
  readonly changedPaths: string[] = [];
  private readonly verdicts: Uint8Array;
  private readonly indexes = new Map<Index<unknown>, UpdatedIndex | undefined>();

  constructor(
    readonly db: Database,
    readonly summary: Summary,
    readonly files: ReadonlySet<string>,
  ) {
    this.verdicts = new Uint8Array(summary.steps.kinds.length);
    const known = new Set(summary.files);
    this.addedFiles = [...files].filter((file) => !known.has(file));
  }

  itemsAt<Item>(index: Index<Item>, key: string): readonly Item[] | undefined {
    return this.updated(index)?.itemsAt(key) as Item[] | undefined;
  }

  isUnchanged(step: number): boolean {
    if (step === NONE) return true;
    if (this.verdicts[step] === UNKNOWN) this.verdicts[step] = this.compare(step) ? UNCHANGED : CHANGED;
    return this.verdicts[step] === UNCHANGED;
  }

  private compare(step: number): boolean {
    const { kinds, subjects, digests, ends, sources } = this.summary.steps;
    const kind = kinds[step]!;
    if (kind === LOOK_UP) return this.updated(allIndexes[subjects[step]!]!)?.changedKeys.has(digests[step]!) === false;
    // In order, and no further than the first change: after that, the query may read quite other things.
    let at = step === 0 ? 0 : ends[step - 1]!;
    while (at < ends[step]! && this.isUnchanged(sources[at]!)) at++;
    if (at === ends[step] && (kind === PLAIN || kind >= OUTSIDE.length)) return true;
    if (kind === PLAIN || Number.isNaN(digests[step])) return false;
    const key = this.summary.texts[subjects[step]!];
    const stamp = CHECKPOINTS[kind] === fileContent ? this.summary.stamps.get(key!) : undefined;
    if (stamp !== undefined && stamp === this.db.reader.stampOf?.(key!)) return true;
    try {
      const isSame = digestOf(this.db.get(CHECKPOINTS[kind]!, key)) === digests[step];
      if (!isSame && kind < OUTSIDE.length && key !== undefined) this.changedPaths.push(key);
      return isSame;
    } catch {
      // Whatever still reads it meets the same failure and reports it.
      return false;
    }
  }

  private updated(index: Index<unknown>): UpdatedIndex | undefined {
    if (!this.indexes.has(index)) {
      const saved = this.summary.indexes[allIndexes.indexOf(index)];
      this.indexes.set(index, saved && new UpdatedIndex(this, index, saved));
    }
    return this.indexes.get(index);
  }
}

/** A saved index, with the entries of some files made anew. */
class UpdatedIndex {
  readonly changedKeys = new Set<number>();
  /** By position in the summary, the files whose saved rows no longer count. */
  private readonly outdated = new Set<number>();
  private readonly renewedFilesByKey = new Map<string, string[]>();

  constructor(
    private readonly comparison: Comparison,
    private readonly index: Index<unknown>,
    private readonly saved: SavedIndex,
  ) {
    const { summary, files, addedFiles } = comparison;
    summary.files.forEach((file, i) => {
      if (!files.has(file) || !comparison.isUnchanged(saved.steps[i]!)) this.outdated.add(i);
    });
    const before = new Map<string, number[]>();
    const after = new Map<string, number[]>();
    if (this.outdated.size > 0)
      saved.files.forEach((file, row) => {
        if (this.outdated.has(file)) append(before, `${saved.keys[row]} ${summary.files[file]}`, saved.digests[row]!);
      });
    for (const file of [...[...this.outdated].map((i) => summary.files[i]!), ...addedFiles]) {
      for (const [key, entries] of files.has(file) ? this.entriesIn(file) : []) {
        append(this.renewedFilesByKey, key, file);
        for (const { item } of entries) append(after, `${digestOfText(key)} ${file}`, digestOf(item));
      }
    }
    for (const both of [...before.keys(), ...after.keys()]) {
      const [old = [], fresh = []] = [before.get(both), after.get(both)];
      if (old.length !== fresh.length || old.some((digest, i) => digest !== fresh[i]))
        this.changedKeys.add(Number.parseInt(both));
    }
  }

  readonly itemsAt = remember((key): readonly unknown[] => {
    const { saved, comparison } = this;
    const { files, texts } = comparison.summary;
    const digest = digestOfText(key);
    const savedItems = new Map<string, (string | undefined)[]>();
    for (let row = countBefore(saved.keys, (other) => other < digest); saved.keys[row] === digest; row++)
      if (!this.outdated.has(saved.files[row]!))
        append(savedItems, files[saved.files[row]!]!, texts[saved.items[row]!]);
    return [...savedItems.keys(), ...(this.renewedFilesByKey.get(key) ?? [])].sort(compareText).flatMap((file) => {
      const items = savedItems.get(file);
      if (items && !items.includes(undefined)) return items;
      return (this.entriesIn(file).get(key) ?? []).map(({ item }) => item);
    });
  }, Infinity);

  private readonly entriesIn = remember(
    (file) => groupBy(this.comparison.db.entriesIn(this.index, file), ({ key }) => key),
    Infinity,
  );
}
