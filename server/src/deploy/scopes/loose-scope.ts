// The scope of a file that nothing builds: the nearest candidates, from its own file outwards.
import type { Database } from '../../project/database';
import { chartOfTemplate } from '../../project/documents';
import { foldersUpToRoot, rootOf } from '../../project/files';
import { baseName, folderOf, isWithin } from '../../project/paths';
import { defineIndex, defineQuery, defineSlice, sameItems, type IndexEntry } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { countBefore } from '../../util/sorted';
import { visibleResources } from './visible-resources';
import { isClusterWide } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import {
  found,
  MAX_NEIGHBOURS,
  NO_MATCH,
  Scope,
  SIBLINGS,
  UNKNOWN_MATCH,
  type Match,
  type Placement,
  type Reach,
} from '../../kubernetes/scope/scope';
import { keysOf, kindKey } from '../../kubernetes/scope/keys';
import { templatedObjects } from '../helm/chart/templated-objects';

/** More distant candidates than this cannot all be meant, and telling their environments apart would take quadratic time. */
const MAX_DISTANT = 100;
/** Nor are more than this even looked at, whether they fit or not; except in a search by kind, which is rare and proves absence. */
const MAX_EXAMINED = 400;
/** A near miss in a sibling folder counts only among this few objects of its kind. */
const MAX_AROUND = 30;

const folderKey = (folder: string) => `in ${folder}`;

const resourcesByKey = defineIndex('resources by key', (db, path) => {
  const resources = chartOfTemplate(db, path) === undefined ? visibleResources(db, path) : templatedObjects(db, path);
  // A keystroke in a long file should not work out the keys of all its objects again.
  return resources.length === 1 ? entriesOf(resources[0]!) : resources.flatMap(keptEntriesOf);
});

function entriesOf(item: Resource): IndexEntry<Resource>[] {
  const keys = keysOf(item);
  if (!item.isBuilt) keys.push(folderKey(folderOf(item.file)));
  return keys.map((key) => ({ key, item }));
}

const keptEntriesOf = rememberEach(entriesOf);

/** The objects that are written directly in a folder, by file name. */
export function resourcesInFolder(db: Database, folder: string): readonly Resource[] {
  return db.lookUp(resourcesByKey, folderKey(folder));
}

/** An index gives its items in the order of their files, so those below a folder stand together. */
function rangeBelow(sorted: readonly Resource[], folder: string): [start: number, end: number] {
  const stem = folder === '/' ? '' : folder;
  return [positionOf(sorted, `${stem}/`), positionOf(sorted, `${stem}0`)];
}

function positionOf(sorted: readonly Resource[], path: string): number {
  return countBefore(sorted, ({ home }) => home < path);
}

const NONE: readonly Resource[] = [];

const readableByKindIn = defineQuery('objects of a folder by kind', (db, folder: string) =>
  groupBy(
    resourcesInFolder(db, folder).filter(({ isUnreadable }) => !isUnreadable),
    ({ kind }) => kind,
  ),
);

const fewOfKindIn = defineSlice('few objects of a kind in a folder', (db, folder, kind) => {
  const all = db.get(readableByKindIn, folder).get(kind) ?? NONE;
  return all.length > MAX_NEIGHBOURS ? NONE : all;
});

export const fewOfKindBelow = defineSlice('few objects of a kind below a folder', (db, folder, kind) => {
  const all = db.lookUp(resourcesByKey, kindKey(kind));
  if (all.length === 0) return NONE;
  const [start, end] = rangeBelow(all, folder);
  return end - start > MAX_AROUND ? NONE : all.slice(start, end).filter(({ isUnreadable }) => !isUnreadable);
});

const surroundingFolder = defineQuery('surrounding folder', (db, folder: string) =>
  rootOf(db, `${folder}/file`) === folder ? folder : folderOf(folder),
);

/** An item is an object's kind and name, its namespace and the name of its file. As text, a summary can keep it. */
const namesBelow = defineIndex<string>('names below a folder', (db, path) => {
  const items = visibleResources(db, path).flatMap(({ kind = '', name, writtenName, namespace = '', file }) =>
    name === undefined ? [] : `${kind} ${writtenName}\0${isClusterWide(kind) ? '' : namespace}\0${baseName(file)}`,
  );
  return items.length === 0
    ? []
    : foldersUpToRoot(db, path)
        .slice(0, -1)
        .flatMap((key) => items.map((item) => ({ key, item })));
});

const namesakesBelow = defineQuery('namesakes below a folder', (db, folder: string) =>
  groupBy(new Set(db.lookUp(namesBelow, folder)), (item) => item.slice(0, item.indexOf('\0'))),
);

/** Sibling folders that define the same object are alternatives, as `dev` and `prod` are. The key holds both. */
export const areAlternatives = defineQuery('folders are alternatives', (db, both: string) => {
  const [fewer, more] = both
    .split('\0')
    .map((folder) => db.get(namesakesBelow, folder))
    .sort((a, b) => a.size - b.size);
  for (const [identity, namesakes] of fewer!) {
    const others = more!.get(identity)?.slice(0, MAX_DISTANT);
    if (others?.some((other) => namesakes.slice(0, MAX_DISTANT).some((own) => isSameObject(own, other)))) return true;
  }
  return false;
});

/** Of two with one kind and name. Environments often differ in their namespace, and then still keep it in files of one name. */
function isSameObject(a: string, b: string): boolean {
  const [[, namespace, file], [, otherNamespace, otherFile]] = [a.split('\0'), b.split('\0')];
  return !namespace || !otherNamespace || namespace === otherNamespace || file === otherFile;
}

const deployedBy = defineQuery('objects that a file deploys', visibleResources, sameItems);

export class LooseScope extends Scope {
  readonly name = undefined;

  constructor(
    private readonly db: Database,
    private readonly file: string,
  ) {
    super();
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    const { db, file } = this;
    const all = db.lookUp(resourcesByKey, key);
    if (all.length === 0) return NO_MATCH;
    const inFile = all.slice(positionOf(all, file), positionOf(all, `${file}\0`)).filter(accepts);
    if (inFile.length > 0) return found(inFile, 0);
    let branch = folderOf(file);
    let [start, end] = rangeBelow(all, branch);
    const below = all.slice(start, end).filter(accepts);
    const inFolder = below.filter(({ home }) => folderOf(home) === branch);
    if (inFolder.length > 0) return found(inFolder, 1);
    if (below.length > 0) return found(below, 2);
    for (const [steps, folder] of foldersUpToRoot(db, file).slice(1).entries()) {
      const distance = SIBLINGS + steps;
      const [outerStart, outerEnd] = rangeBelow(all, folder);
      const count = outerEnd - outerStart - (end - start);
      const candidates =
        count > MAX_EXAMINED && !key.startsWith(kindKey(''))
          ? undefined
          : all.slice(outerStart, start).concat(all.slice(end, outerEnd)).filter(accepts);
      if (!candidates || candidates.length > MAX_DISTANT) return { ...UNKNOWN_MATCH, isDistant: true, distance };
      const resources = candidates.filter((candidate) => !this.areSeparateEnvironments(branch, candidate.home));
      if (resources.length > 0) return found(resources, distance, true);
      [branch, start, end] = [folder, outerStart, outerEnd];
    }
    return NO_MATCH;
  }

  override neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const { db, file } = this;
    const own = folderOf(file);
    if (reach === 'beside') return fewOfKindIn.of(db, own, kind);
    const around = fewOfKindBelow.of(db, db.get(surroundingFolder, own), kind);
    return around.filter(
      ({ home }) => folderOf(home) !== own && (isWithin(own, home) || !this.areSeparateEnvironments(own, home)),
    );
  }

  override companions(of?: Resource): readonly Resource[] {
    return of?.isBuilt ? this.db.get(deployedBy, of.home) : resourcesInFolder(this.db, folderOf(of?.file ?? this.file));
  }

  /** The other file lies somewhere below the parent of `branch`. */
  private areSeparateEnvironments(branch: string, otherFile: string): boolean {
    const siblingEnd = otherFile.indexOf('/', branch.lastIndexOf('/') + 1);
    return siblingEnd !== -1 && this.db.get(areAlternatives, `${branch}\0${otherFile.slice(0, siblingEnd)}`);
  }
}

export const loosePlacement = rememberEach((resource: Resource): Placement => ({
  resource,
  scopeIn: (db) => new LooseScope(db, resource.file),
}));
