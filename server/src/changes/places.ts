// Where the finding about a removed object goes.
import { deployerOf } from '../deploy/units/builds';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { rootOf, textOf } from '../project/files';
import { folderOf, foldersAbove, joinPath } from '../project/paths';
import { defineQuery } from '../project/query';
import { literalDialect } from '../text/dialects';
import { Source, type Span } from '../text/source';
import { changedFiles } from './changed-files';
import { placeOfRemoved, removalsIn } from './changed-lines';
import { presentUnitOf } from './deletions';
import type { Deployed } from './deployed';
import type { ChangedDestination } from './pairs';

/** Where its own lines were; else where its file or folder was listed; else the path of the unit that deployed it. */
export function placeOfRemoval(db: Database, change: ChangedDestination, object: Deployed): Span {
  const { location, file } = object.resource;
  const listing = [file, ...foldersAbove(file)].map((path) => db.get(removedPaths, '').get(path)).find(Boolean);
  const unit = presentUnitOf(db, change, object);
  const deployer = unit?.label ? db.get(deployerOf, unit.id) : undefined;
  const [path] = ['path', 'source.path', 'generators'].flatMap((field) => deployer?.root.select(`spec.${field}`) ?? []);
  const home =
    textOf(db, object.resource.home) === undefined
      ? change.after?.objects[0]?.resource.location
      : topOf(object.resource.home);
  return placeOfRemoved(db, location) ?? listing ?? path?.focus ?? deployer?.location ?? home ?? topOf(file);
}

/** The line that gives a successor its other name or namespace. */
export function placeOfRenaming({ resource: old }: Deployed, { resource }: Deployed): Span {
  const namespace =
    old.name === resource.name && old.namespace !== resource.namespace && resource.root.at('metadata', 'namespace');
  return namespace ? namespace.focus : resource.location;
}

const topOf = (file: string) => new Source(file, '', literalDialect).span(0, 0);

/** By each path that a removed line names, from its file's folder or from the top, where that line was. */
const removedPaths = defineQuery('paths in removed lines', (db) => {
  const earlier = db.read(earlierSide)!.db;
  const places = new Map<string, Span>();
  for (const file of db.get(changedFiles, '')) {
    const top = rootOf(earlier, file);
    for (const { text, at } of db.get(removalsIn, file))
      for (const [, word] of text.matchAll(/(?:- +|path: +|[[,] *)["']?([\w./-]+)/g))
        for (const path of [joinPath(folderOf(file), word!), joinPath(top, word!)])
          if (path !== top) places.set(path, at);
  }
  return places;
});
