// What a manifest is to the tools that deploy: part of a build, a fragment such as a patch that is switched off, or nothing.
import { writtenResources, type Resource } from '../kubernetes/resource';
import type { Database } from '../project/database';
import { indexIsComplete, textOf } from '../project/files';
import { rootAround } from '../project/folders';
import { folderOf, relativePath } from '../project/paths';
import { defineQuery, sameItems } from '../project/query';
import { buildOf } from './kustomize/build';
import { kustomizationIn } from './kustomize/kustomization';
import { identitiesOf } from './kustomize/object';
import { listedFilesIn } from './kustomize/usage';
import { isUsedInPart } from './partial-files';
import { lacksSelector } from './partial-objects';
import { isUsed } from './units/deployments';

/** `built`: judged within its builds. `fragment`: may be part of an object. `loose`: applied as it stands. */
export type FileUsage = 'built' | 'fragment' | 'loose';

export const fileUsageOf = (db: Database, file: string): FileUsage => db.get(fileUsages, file);

export const fileUsages = defineQuery('usage of a file', (db, file: string): FileUsage => {
  const above = db.get(kustomizationAbove, folderOf(file));
  // Any file may yet turn out to be a patch.
  if (above !== undefined && !db.read(indexIsComplete)) return 'fragment';
  if (isUsed(db, file)) return 'built';
  if (textOf(db, file)?.includes('$patch:') || repeatsListedSibling(db, file) || isUsedInPart(db, file))
    return 'fragment';
  const isClose = above !== undefined && [folderOf(file), folderOf(folderOf(file))].includes(folderOf(above));
  if (!isClose) return 'loose';
  const isCommentedOut = textOf(db, above)?.includes(relativePath(folderOf(above), file));
  const looksLikePatch = (resource: Resource) =>
    lacksSelector(resource) || db.get(namesInBuild, above).has(keyOf(resource));
  return isCommentedOut || db.get(writtenResources, file).some(looksLikePatch) ? 'fragment' : 'loose';
});

const keyOf = ({ kind, name }: Pick<Resource, 'kind' | 'name'>) => `${kind} ${name}`;

/** Where kustomizations of other folders pick single files, one that none picks is a patch for an environment that is gone. */
function repeatsListedSibling(db: Database, file: string): boolean {
  const listed = db.get(namesListedIn, folderOf(file));
  return listed.length > 0 && db.get(writtenResources, file).some((resource) => listed.includes(keyOf(resource)));
}

const namesListedIn = defineQuery<string, readonly string[]>(
  'names in the listed files of a folder',
  (db, folder) => [...new Set(listedFilesIn(db, folder))].flatMap((file) => db.get(writtenResources, file).map(keyOf)),
  sameItems,
);

const kustomizationAbove = defineQuery('nearest kustomization', (db, folder: string): string | undefined => {
  const own = db.get(kustomizationIn, folder);
  return own !== undefined || folder === rootAround(db, folder) ? own : db.get(kustomizationAbove, folderOf(folder));
});

const namesInBuild = defineQuery(
  'names in a build',
  (db, file: string) => new Set(db.get(buildOf, file)?.objects.flatMap(identitiesOf).map(keyOf)),
);
