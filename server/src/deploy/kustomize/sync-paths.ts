// The paths that Flux and Argo CD objects write.
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot } from '../../project/files';
import { joinPath } from '../../project/paths';
import type { Node } from '../../text/tree';
import { locate } from './kustomization';
import { itemsAt } from './trees';

/** The folder that a path from a repository's top leads to. The workspace may hold several repositories, or begin above one. */
export function folderAt(db: Database, path: Node | undefined, mayBeTop: boolean): string | undefined {
  const relative = path?.string?.replace(/^\.?\/+|^\.$/, '');
  if (!path || relative === undefined || relative.includes('..') || (relative === '' && !mayBeTop)) return undefined;
  const outermostFirst = foldersUpToRoot(db, path.source.file).reverse();
  // A single word is too likely to name a folder by chance.
  const tops = relative.includes('/') ? outermostFirst : outermostFirst.slice(0, 1);
  return tops.map((top) => joinPath(top, relative || '.')).find((folder) => db.get(folderEntries, folder));
}

export function componentsOf(db: Database, holder: Node | undefined, folder: string): readonly Node[] {
  const components = itemsAt(holder, 'components');
  const skipsMissing = holder?.get('ignoreMissingComponents')?.boolean === true;
  return skipsMissing ? components.filter((entry) => locate(db, folder, entry).is !== 'missing') : components;
}
