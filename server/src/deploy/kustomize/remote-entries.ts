import type { Database } from '../../project/database';
import type { Node } from '../../text/tree';
import { append } from '../../util/grouping';
import { buildOf } from './build';
import { isKustomizationFile } from './kustomization';

/** The remote entries of some files and of all that they build on, by address. The nearest come first. */
export function remoteEntriesIn(db: Database, files: readonly string[]): Map<string, Node[]> {
  const entries = new Map<string, Node[]>();
  const reached = new Set(files.filter(isKustomizationFile));
  for (const file of reached) {
    for (const { entry, found } of db.get(buildOf, file)?.links ?? []) {
      if (found.address !== undefined) append(entries, found.address, entry);
      if (found.is === 'kustomization') reached.add(found.path);
    }
  }
  return entries;
}
