// What a manifest is to Kustomize: part of a build, a fragment such as a patch that is switched off, or nothing.
import type { Database } from '../../project/database';
import { foldersUpToRoot, indexIsComplete, textOf } from '../../project/files';
import { folderOf, relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { Resource, writtenResources } from '../../kubernetes/resource';
import { buildOf } from './build';
import { isFluxKustomization } from '../flux/syncs';
import { kustomizationIn } from './kustomization';
import { identitiesOf } from './object';
import { withoutOldBooleans, withStringAnnotations } from './reading';
import { withoutDirectives } from './strategic-merge';
import { isUsed, kindsWithUnseenDefaults, usedFilesIn } from './usage';

/** `built`: judged within its overlays. `fragment`: may be part of an object. `loose`: applied as it stands. */
export type FileUsage = 'built' | 'fragment' | 'loose';

const NAMED_AS_PATCH = /(^|[/_.-])patch(es)?([_.-][^/]*|\/[^/]*)$|[/_-]patches\//i;
const NAMED_AS_CHANGE = /[_.-]kustomization\.ya?ml$/;
/** The steps of kuttl and Chainsaw tests, which give only the fields to change or to compare. */
const NAMED_AS_TEST_STEP = /\/\.?(chainsaw|kuttl)(-tests?)?\/|[/-]assert([_.-][^/]*)?\.ya?ml$|\/\d+-errors\.ya?ml$/;
const NEEDS_SELECTOR = new Set(['Deployment', 'StatefulSet', 'DaemonSet']);

export const fileUsageOf = (db: Database, file: string): FileUsage => db.get(fileUsages, file);

const fileUsages = defineQuery('usage of a file', (db, file: string): FileUsage => {
  const above = db.get(kustomizationAbove, folderOf(file));
  // Any file may yet turn out to be a patch.
  if (above !== undefined && !db.read(indexIsComplete)) return 'fragment';
  if (isUsed(db, file)) return 'built';
  if (declaresItselfPartial(db, file) || repeatsUsedSibling(db, file) || mayGetDefaults(db, file)) return 'fragment';
  const isClose = above !== undefined && [folderOf(file), folderOf(folderOf(file))].includes(folderOf(above));
  if (!isClose) return 'loose';
  const isCommentedOut = textOf(db, above)?.includes(relativePath(folderOf(above), file));
  return isCommentedOut || db.get(writtenResources, file).some((resource) => looksLikePatch(db, resource, above))
    ? 'fragment'
    : 'loose';
});

function declaresItselfPartial(db: Database, file: string): boolean {
  const path = file.slice(db.get(rootLength, folderOf(file)));
  if (NAMED_AS_PATCH.test(path) || NAMED_AS_TEST_STEP.test(path) || textOf(db, file)?.includes('$patch:')) return true;
  return NAMED_AS_CHANGE.test(file) && !db.get(writtenResources, file).some(isFluxKustomization);
}

/** Where kustomizations of other folders pick single files, one that none picks is a patch for an environment that is gone. */
function repeatsUsedSibling(db: Database, file: string): boolean {
  const used = db.get(namesUsedIn, folderOf(file));
  return used.length > 0 && db.get(writtenResources, file).some(({ kind, name }) => used.includes(`${kind} ${name}`));
}

function mayGetDefaults(db: Database, file: string): boolean {
  const kinds = db.get(kindsWithUnseenDefaults, '');
  return kinds.length > 0 && db.get(writtenResources, file).every(({ kind = '' }) => kinds.includes(kind));
}

const namesUsedIn = defineQuery<string, readonly string[]>(
  'names in the used files of a folder',
  (db, folder) =>
    [...new Set(usedFilesIn(db, folder))]
      .flatMap((file) => db.get(writtenResources, file))
      .map(({ kind, name }) => `${kind} ${name}`),
  sameItems,
);

const rootLength = defineQuery(
  'length of the root',
  (db, folder: string) => foldersUpToRoot(db, `${folder}/_`).at(-1)?.length ?? 0,
);

const kustomizationAbove = defineQuery('nearest kustomization', (db, folder: string): string | undefined => {
  const own = db.get(kustomizationIn, folder);
  return own !== undefined || folder.length <= db.get(rootLength, folder)
    ? own
    : db.get(kustomizationAbove, folderOf(folder));
});

const namesInBuild = defineQuery('names in a build', (db, file: string) => {
  return new Set(
    db
      .get(buildOf, file)
      ?.objects.flatMap(identitiesOf)
      .map(({ kind, name }) => `${kind} ${name}`),
  );
});

function looksLikePatch(db: Database, { kind = '', name, root }: Resource, kustomization: string): boolean {
  return (
    (NEEDS_SELECTOR.has(kind) && !root.at('spec', 'selector')) ||
    db.get(namesInBuild, kustomization).has(`${kind} ${name}`)
  );
}

const fragments = new WeakMap<Node, Resource>();

/** What a patch would bring into an object. */
export function fragmentOf(root: Node): Resource {
  if (!fragments.has(root))
    fragments.set(root, new Resource(withStringAnnotations(withoutOldBooleans(withoutDirectives(root)))));
  return fragments.get(root)!;
}
