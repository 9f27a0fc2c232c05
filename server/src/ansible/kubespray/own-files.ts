// A copy of Kubespray in the workspace: a clone, a submodule or an installed collection.
import type { Database } from '../../project/database';
import { entryIn, foldersUpToRoot, textOf } from '../../project/files';
import { defineQuery } from '../../project/query';
import { pathsIn } from '../folders';

const OWN_FOLDERS =
  /^(roles|playbooks|extra_playbooks|tests|test-infra|contrib|docs|scripts|library|plugins|meta|\.github|\.gitlab-ci)\//;

export const isCheckout = defineQuery('is a Kubespray checkout', (db, folder: string): boolean => {
  if (entryIn(db, folder, 'roles') && pathsIn(db, `${folder}/roles`, /^kubespray[-_]defaults$/).length > 0) return true;
  const galaxy = entryIn(db, folder, 'galaxy.yml') ? (textOf(db, `${folder}/galaxy.yml`) ?? '') : '';
  return /^namespace: *["']?kubernetes_sigs\b/m.test(galaxy) && /^name: *["']?kubespray\b/m.test(galaxy);
});

/** Whether a file is part of Kubespray itself, and not an inventory that someone keeps in the checkout. */
export function isKubespraysOwn(db: Database, path: string): boolean {
  return foldersUpToRoot(db, path).some(
    (folder) => OWN_FOLDERS.test(path.slice(folder.length + 1)) && db.get(isCheckout, folder),
  );
}
