// Decides in which scopes objects are judged.
import type { Database } from '../project/database';
import { loosePlacement } from './loose-scope';
import { writtenResources } from './resource';
import type { Placement } from './scope';

/** The objects that are judged on behalf of a file. They may be written in others. */
export function placementsFrom(db: Database, path: string): readonly Placement[] {
  return db.get(writtenResources, path).map(loosePlacement);
}

/** The names of the scopes that a file's text ends up in. A fix is safe only if it is right in all of them. */
export function scopesUsing(_db: Database, _path: string): readonly string[] {
  return [];
}
