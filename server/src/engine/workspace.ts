import { clusterSnapshot } from '../kubernetes/cluster/questions';
import type { Snapshot } from '../kubernetes/cluster/snapshot';
import { writtenResources } from '../kubernetes/resource';
import { Database, type FileReader } from '../project/database';
import {
  clock,
  CLUSTER_FOLDER,
  fileContent,
  folderEntries,
  indexIsComplete,
  remoteTexts,
  textOf,
  workspaceRoots,
} from '../project/files';
import { foldersAbove, isWithin } from '../project/paths';
import { givenSettings, type Settings } from '../project/settings';
import type { Rule } from '../rules/rule';
import { groupBy } from '../util/grouping';
import { checkChange, THE_CHANGE } from './change-check';
import { checkFile } from './checks';
import { withDownloadedFaultsOnEntries } from './downloaded-faults';
import { NOTHING, type Diagnosis, type Finding, type Outcome } from './finding';
import { withProvenFixes } from './fix-proof';
import { mergeReports } from './merge';
import { OverlayReader } from './overlay-reader';
import { ReportStore } from './report-store';
import { ruleSet, RuleSet } from './rule-set';

/** After more edits than this, searching the reports for each would cost more than showing all again. */
const MAX_TRACED_EDITS = 20;

export interface WorkspaceOptions {
  readonly reader: FileReader;
  readonly roots: readonly string[];
  /** Milliseconds since 1970. */
  readonly now: number;
  readonly settings?: Settings;
  /** Nothing changes after the first check, so no dependency need be recorded. */
  readonly isSingleRun?: boolean;
  /** All, if left out. */
  readonly rules?: readonly Rule[];
}

/** Documents in, findings out. It does no IO of its own and knows no protocol. */
export class Workspace {
  readonly db: Database;
  private readonly reader: OverlayReader;
  private readonly store = new ReportStore();
  private readonly members = new Set<string>();
  private readonly unchecked = new Set<string>();
  private readonly changed = new Set<string>();
  private readonly edited = new Set<string>();
  /** Files whose checks would give what they gave in an earlier run, and by file those that gave reports there. */
  private unchanged: { files: Set<string>; checkers: ReadonlyMap<string, readonly string[]> } | undefined;

  constructor({ reader, roots, now, settings = {}, isSingleRun = false, rules }: WorkspaceOptions) {
    this.reader = new OverlayReader(reader);
    this.db = new Database(this.reader, !isSingleRun);
    this.db.set(workspaceRoots, roots);
    this.db.set(clock, now);
    this.db.set(givenSettings, settings);
    if (rules) this.db.set(ruleSet, new RuleSet(rules));
    this.keepChecked(THE_CHANGE);
  }

  get files(): ReadonlySet<string> {
    return this.members;
  }

  get isIndexed(): boolean {
    return this.db.read(indexIsComplete);
  }

  /** Makes a file one that is checked and that others can find. */
  add(path: string): void {
    if (this.members.has(path)) return;
    this.members.add(path);
    this.db.setIndexed(path, true);
    this.keepChecked(path);
  }

  /** Reads and parses a file ahead of the first look-up, which would otherwise do so for all files at once. */
  prepare(path: string): void {
    this.db.get(writtenResources, path);
  }

  remove(path: string): void {
    if (!this.members.delete(path)) return;
    this.unchecked.delete(path);
    this.db.setIndexed(path, false);
    this.db.unwatch(checkFile, path);
    this.record(path, NOTHING);
  }

  /** Lays a text over the disk's, or with undefined takes it away. */
  setText(path: string, text: string | undefined): void {
    const isNewOrGone = this.reader.texts.has(path) === (text === undefined);
    if (text === undefined) this.reader.texts.delete(path);
    else this.reader.texts.set(path, text);
    this.invalidateFile(path);
    if (isNewOrGone) for (const folder of foldersAbove(path)) this.db.invalidate(folderEntries, folder);
  }

  /** Checks the files against a cluster, and its objects too. `kubeconfigs` are texts, by path, that a finding may lie in. */
  setCluster(snapshot: Snapshot, kubeconfigs?: ReadonlyMap<string, string>): void {
    this.db.set(clusterSnapshot, snapshot);
    this.db.set(remoteTexts, (path) => snapshot.objects.get(path)?.text ?? kubeconfigs?.get(path));
    this.keepChecked(CLUSTER_FOLDER);
  }

  /** Says that a file, or anything in a folder, was made, changed or deleted on disk. */
  changedOnDisk(path: string): void {
    this.invalidateFile(path);
    for (const folder of foldersAbove(path)) this.db.invalidate(folderEntries, folder);
    if (this.members.has(path)) return;
    for (const file of this.db.keysOf(fileContent)) if (isWithin(path, file)) this.invalidateFile(file);
    for (const folder of this.db.keysOf(folderEntries))
      if (isWithin(path, folder)) this.db.invalidate(folderEntries, folder);
  }

  textOf(path: string): string | undefined {
    return textOf(this.db, path);
  }

  /** In a single run, leaves files unchecked until the findings are asked for of a file that their reports lie in. */
  postpone(files: readonly string[], checkers: ReadonlyMap<string, readonly string[]>): void {
    for (const file of files) this.unchecked.delete(file);
    this.unchanged = { files: new Set(files), checkers };
  }

  /** Checks one file that needs it, one of `first` if there is any. Returns false when none is left. */
  checkNext(first: Iterable<string> = []): boolean {
    this.db.settle();
    const path = [...first].find((candidate) => this.unchecked.has(candidate)) ?? this.unchecked.values().next().value;
    if (path !== undefined) this.check(path);
    return path !== undefined;
  }

  checkAll(onProgress?: (filesLeft: number) => void): void {
    this.db.settle();
    for (const path of this.byKind(this.unchecked)) {
      this.check(path);
      onProgress?.(this.unchecked.size);
    }
    this.db.collectGarbage();
  }

  /** Brings what is known to lie in one file up to date, and leaves the rest for later. */
  checkOnly(path: string): void {
    this.db.settle();
    for (const checker of [path, ...this.store.checkersOf(path)]) if (this.unchecked.has(checker)) this.check(checker);
    for (const checker of this.unchanged?.checkers.get(path) ?? [])
      if (this.unchanged!.files.delete(checker)) this.check(checker);
  }

  diagnosesIn(path: string): Diagnosis[] {
    return this.unprovenIn(path);
  }

  findingsIn(path: string, isWanted: (finding: Diagnosis) => boolean = () => true): Finding[] {
    return withProvenFixes(this.db, this.unprovenIn(path).filter(isWanted));
  }

  allDiagnoses(): Diagnosis[] {
    return this.allUnproven(() => true);
  }

  /** By file, then by position. With `concerns`, those in the files that pass it and in what they build on. */
  allFindings(concerns: (path: string) => boolean = () => true, choose = (all: Finding[]) => all): Finding[] {
    return withProvenFixes(this.db, choose(this.allUnproven(concerns)));
  }

  filesWithReports(): string[] {
    return this.store.filesWithReports();
  }

  /** The files on whose behalf something was found in a file. */
  checkersOf(path: string): string[] {
    return this.store.checkersOf(path);
  }

  /** What could not be checked, with the files concerned. */
  notChecked(): Map<string, string[]> {
    return this.store.notChecked();
  }

  /** How many objects were judged on behalf of some files, and how many of them in full. */
  objectCounts(files: Iterable<string>): { objects: number; inFull: number } {
    const counts = { objects: 0, inFull: 0 };
    for (const file of files) {
      const { objects = 0, objectsInFull = 0 } = this.store.outcomeOf(file);
      counts.objects += objects;
      counts.inFull += objectsInFull;
    }
    return counts;
  }

  /** The files whose findings may have changed or moved since the last call. */
  takeChangedFiles(): string[] {
    const moved =
      this.edited.size > MAX_TRACED_EDITS
        ? this.store.filesWithReports()
        : [...this.edited].flatMap((path) => this.store.filesMentioning(path));
    const files = [...new Set([...this.edited, ...this.changed, ...moved])];
    this.edited.clear();
    this.changed.clear();
    return files;
  }

  private unprovenIn(path: string): Finding[] {
    this.checkOnly(path);
    return mergeReports(this.db, path, this.store.reportsIn(path));
  }

  private allUnproven(concerns: (path: string) => boolean): Finding[] {
    this.checkAll();
    for (const path of this.unchanged?.checkers.keys() ?? []) if (concerns(path)) this.checkOnly(path);
    const files = this.store
      .filesWithReports()
      .filter((path) => concerns(path) || this.store.ownersOf(path).some(concerns));
    return files.flatMap((path) => this.unprovenIn(path));
  }

  /** Objects of one kind need the same rules and schemas, which then stay in the processor's caches. */
  private byKind(paths: Iterable<string>): string[] {
    const kindOf = (path: string) => {
      try {
        return this.db.get(writtenResources, path)[0]?.kind;
      } catch {
        // Checking the file meets the same failure and reports it.
        return undefined;
      }
    };
    return [...groupBy(paths, kindOf).values()].flat();
  }

  /** Has a file checked, and checked again whenever something that its check read has changed. */
  private keepChecked(path: string): void {
    this.unchecked.add(path);
    if (this.db.isIncremental) this.db.watch(checkOf(path), path, () => this.unchecked.add(path));
  }

  private check(path: string): void {
    this.unchecked.delete(path);
    this.record(path, withDownloadedFaultsOnEntries(this.db, path, this.db.getOnce(checkOf(path), path)));
  }

  private record(path: string, outcome: Outcome): void {
    for (const file of this.store.replace(path, outcome)) this.changed.add(file);
  }

  private invalidateFile(path: string): void {
    this.db.invalidate(fileContent, path);
    this.edited.add(path);
  }
}

const checkOf = (path: string) => (path === THE_CHANGE ? checkChange : checkFile);
