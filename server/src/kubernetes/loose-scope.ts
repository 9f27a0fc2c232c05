// The scope of a file that nothing builds: the nearest candidates, from its own file outwards.
import type { Database } from '../project/database';
import { foldersUpToRoot } from '../project/files';
import { folderOf, foldersAbove, isWithin } from '../project/paths';
import { defineIndex, defineQuery, type IndexEntry } from '../project/query';
import { writtenResources, type Resource } from './resource';
import { keysOf, NO_MATCH, Scope, type Match, type Placement } from './scope';

const entriesByResource = new WeakMap<Resource, readonly IndexEntry<Resource>[]>();

const resourcesByKey = defineIndex('resources by key', (db, path) =>
  db.get(writtenResources, path).flatMap((item) => {
    let entries = entriesByResource.get(item);
    if (!entries) entriesByResource.set(item, (entries = keysOf(item).map((key) => ({ key, item }))));
    return entries;
  }),
);

const identitiesByFolder = defineIndex('identities by folder', (db, path) => {
  const identities = db.get(writtenResources, path).flatMap(({ kind, namespace = '', name }) => (name === undefined ? [] : [`${kind} ${namespace}/${name}`]));
  return foldersUpToRoot(db, path).slice(0, -1).flatMap((key) => identities.map((item) => ({ key, item })));
});

const identitiesBelow = defineQuery('identities below a folder', (db, folder: string) => new Set(db.lookUp(identitiesByFolder, folder)));

/** The objects under a key, by their file (`path`), their folder (`path/`) and each folder above them (`path/**`). */
const resourcesByPlace = defineQuery('resources by place', (db, key: string) => {
  const places = new Map<string, Resource[]>();
  for (const resource of db.lookUp(resourcesByKey, key)) {
    for (const place of [resource.file, `${folderOf(resource.file)}/`, ...foldersAbove(resource.file).map((folder) => `${folder}/**`)]) {
      const others = places.get(place);
      if (others) others.push(resource);
      else places.set(place, [resource]);
    }
  }
  return places;
});

export class LooseScope extends Scope {
  readonly name = undefined;

  constructor(
    private readonly db: Database,
    private readonly file: string,
  ) {
    super();
  }

  protected nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    const places = this.db.get(resourcesByPlace, key);
    if (places.size === 0) return NO_MATCH;
    const [own = '', ...outer] = foldersUpToRoot(this.db, this.file);
    for (const place of [this.file, `${own}/`, `${own}/**`]) {
      const resources = places.get(place)?.filter(accepts);
      if (resources?.length) return { resources, isUnknown: false, isDistant: false };
    }
    let branch = own;
    for (const folder of outer) {
      const answers = (candidate: Resource) => !isWithin(branch, candidate.file) && accepts(candidate) && !this.areSeparateEnvironments(branch, folder, candidate.file);
      const resources = places.get(`${folder}/**`)?.filter(answers);
      if (resources?.length) return { resources, isUnknown: false, isDistant: true };
      branch = folder;
    }
    return NO_MATCH;
  }

  /** Sibling folders that define the same object are alternatives, as `dev` and `prod` are. */
  private areSeparateEnvironments(branch: string, parent: string, otherFile: string): boolean {
    const sibling = foldersAbove(otherFile).find((folder) => folderOf(folder) === parent && folder !== parent);
    if (sibling === undefined) return false;
    const [ours, theirs] = [this.db.get(identitiesBelow, branch), this.db.get(identitiesBelow, sibling)];
    const [fewer, more] = ours.size < theirs.size ? [ours, theirs] : [theirs, ours];
    for (const identity of fewer) if (more.has(identity)) return true;
    return false;
  }
}

const placements = new WeakMap<Resource, Placement>();

export function loosePlacement(resource: Resource): Placement {
  let placement = placements.get(resource);
  if (!placement) placements.set(resource, (placement = { resource, scopeIn: (db) => new LooseScope(db, resource.file) }));
  return placement;
}
