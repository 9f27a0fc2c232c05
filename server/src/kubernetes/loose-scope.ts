// The scope of a file that nothing builds: the nearest candidates, from its own file outwards.
import type { Database } from '../project/database';
import { chartOfTemplate } from '../project/documents';
import { foldersUpToRoot, rootOf } from '../project/files';
import { folderOf, foldersAbove, isWithin } from '../project/paths';
import { defineIndex, defineQuery, sameItems, type IndexEntry } from '../project/query';
import { templatedObjects } from './chart-objects';
import { offeredResources } from './offered';
import type { Resource } from './resource';
import { mayShareNamespace, MOST_NEIGHBOURS, NO_MATCH, Scope, UNKNOWN_MATCH, type Match, type Placement, type Reach } from './scope';
import { keysOf, kindKey } from './scope-keys';

/** Up to this many candidates are searched one by one; more are first sorted by place. */
const FEW = 8;
/** More distant candidates than this cannot all be meant, and telling their environments apart would take quadratic time. */
const MOST_DISTANT = 100;
/** A near miss in a sibling folder counts only among this few objects of its kind. */
const MOST_AROUND = 30;

const folderKey = (folder: string) => `in ${folder}`;
const entriesByResource = new WeakMap<Resource, readonly IndexEntry<Resource>[]>();

const resourcesByKey = defineIndex('resources by key', (db, path) =>
  (chartOfTemplate(db, path) === undefined ? offeredResources(db, path) : templatedObjects(db, path)).flatMap((item) => {
    let entries = entriesByResource.get(item);
    if (!entries) entriesByResource.set(item, (entries = [...keysOf(item), ...(item.isBuilt ? [] : [folderKey(folderOf(path))])].map((key) => ({ key, item }))));
    return entries;
  }),
);

/** The objects that are written directly in a folder, by file name. */
export function resourcesInFolder(db: Database, folder: string): readonly Resource[] {
  return db.lookUp(resourcesByKey, folderKey(folder));
}

/** The objects under a key, by their file (`path`), their folder (`path/`) and each folder above them (`path/**`). */
const resourcesByPlace = defineQuery('resources by place', (db, key: string) => {
  const places = new Map<string, Resource[]>();
  for (const resource of db.lookUp(resourcesByKey, key)) {
    for (const place of [resource.home, `${folderOf(resource.home)}/`, ...foldersAbove(resource.home).map((folder) => `${folder}/**`)]) {
      const others = places.get(place);
      if (others) others.push(resource);
      else places.set(place, [resource]);
    }
  }
  return places;
});

/** The key is a kind and a place. Queries of their own keep an edit elsewhere from rerunning those who ask. */
const fewOfKindAt = defineQuery('few objects of a kind at a place', (db, key: string): readonly Resource[] => {
  const space = key.indexOf(' ');
  const [kind, place] = [key.slice(0, space), key.slice(space + 1)];
  const isFolder = place.endsWith('/');
  const found = isFolder ? resourcesInFolder(db, place.slice(0, -1)).filter((resource) => resource.kind === kind) : (db.get(resourcesByPlace, kindKey(kind)).get(place) ?? []);
  return found.length > (isFolder ? MOST_NEIGHBOURS : MOST_AROUND) ? [] : found.filter(({ isUnreadable }) => !isUnreadable);
}, sameItems);

const resourcesBelow = defineIndex('resources below a folder', (db, path) => {
  const named = offeredResources(db, path).filter(({ name }) => name !== undefined);
  return named.length === 0 ? [] : foldersUpToRoot(db, path).slice(0, -1).flatMap((key) => named.map((item) => ({ key, item })));
});

const identitiesBelow = defineQuery('identities below a folder', (db, folder: string) => {
  const identities = new Map<string, Resource[]>();
  for (const resource of db.lookUp(resourcesBelow, folder)) {
    const identity = `${resource.kind} ${resource.writtenName}`;
    const namesakes = identities.get(identity);
    if (!namesakes) identities.set(identity, [resource]);
    else if (namesakes.length < MOST_DISTANT) namesakes.push(resource);
  }
  return identities;
});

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
    const places = all.length > FEW ? db.get(resourcesByPlace, key) : undefined;
    const at = (place: string, holds: (path: string) => boolean) => (places ? (places.get(place) ?? []) : all.filter((candidate) => holds(candidate.home)));
    const below = (folder: string) => at(`${folder}/**`, (path) => isWithin(folder, path));
    const own = folderOf(file);
    const near = [() => at(file, (path) => path === file), () => at(`${own}/`, (path) => folderOf(path) === own), () => below(own)];
    for (const [distance, candidates] of near.entries()) {
      const resources = candidates().filter(accepts);
      if (resources.length > 0) return { resources, isUnknown: false, isDistant: false, distance };
    }
    let branch = own;
    for (const [steps, folder] of foldersUpToRoot(db, file).slice(1).entries()) {
      const distance = near.length + steps;
      const candidates = below(folder).filter((candidate) => !isWithin(branch, candidate.home) && accepts(candidate));
      if (candidates.length > MOST_DISTANT) return { ...UNKNOWN_MATCH, isDistant: true, distance };
      const resources = candidates.filter((candidate) => !this.areSeparateEnvironments(branch, candidate.home));
      if (resources.length > 0) return { resources, isUnknown: false, isDistant: true, distance };
      branch = folder;
    }
    return NO_MATCH;
  }

  override neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const { db, file } = this;
    const own = folderOf(file);
    if (reach === 'beside') return db.get(fewOfKindAt, `${kind} ${own}/`);
    const around = db.get(fewOfKindAt, `${kind} ${own === rootOf(db, file) ? own : folderOf(own)}/**`);
    return around.filter((other) => folderOf(other.home) !== own && (isWithin(own, other.home) || !this.areSeparateEnvironments(own, other.home)));
  }

  override companions(of?: Resource): readonly Resource[] {
    return of?.isBuilt ? offeredResources(this.db, of.home) : resourcesInFolder(this.db, folderOf(of?.file ?? this.file));
  }

  /** Sibling folders that define the same object are alternatives, as `dev` and `prod` are. */
  private areSeparateEnvironments(branch: string, otherFile: string): boolean {
    const parent = folderOf(branch);
    const sibling = foldersAbove(otherFile).find((folder) => folderOf(folder) === parent && folder !== parent);
    if (sibling === undefined) return false;
    const [ours, theirs] = [this.db.get(identitiesBelow, branch), this.db.get(identitiesBelow, sibling)];
    const [fewer, more] = ours.size < theirs.size ? [ours, theirs] : [theirs, ours];
    for (const [identity, namesakes] of fewer) {
      if (more.get(identity)?.some((other) => namesakes.some(({ namespace }) => mayShareNamespace(other, namespace)))) return true;
    }
    return false;
  }
}

const placements = new WeakMap<Resource, Placement>();

export function loosePlacement(resource: Resource): Placement {
  let placement = placements.get(resource);
  if (!placement) placements.set(resource, (placement = { resource, scopeIn: (db) => new LooseScope(db, resource.file) }));
  return placement;
}
