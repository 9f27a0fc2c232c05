// Which kustomizations name a file.
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { defineIndex } from '../../project/query';
import { filesOf, isComponent, isKustomizationFile, planOf, reachedFrom } from './kustomization';

const ALL = 'kustomizations';
const usedFilesKey = (folder: string) => `used in ${folder}`;

const users = defineIndex<string>('users of a file', (db, kustomization) => {
  if (!isKustomizationFile(kustomization) || !db.get(planOf, kustomization)) return [];
  const uses = db.get(filesOf, kustomization).flatMap((file) => [
    { key: file, item: kustomization },
    { key: usedFilesKey(folderOf(file)), item: file },
  ]);
  return [{ key: ALL, item: kustomization }, ...uses];
});

export function allKustomizations(db: Database): readonly string[] {
  return db.lookUp(users, ALL);
}

export function isListed(db: Database, file: string): boolean {
  return db.lookUp(users, file).length > 0;
}

export function listedFilesIn(db: Database, folder: string): readonly string[] {
  return db.lookUp(users, usedFilesKey(folder));
}

/** A file, the kustomizations that name it, those that name them, and so on. */
export function withItsUsers(db: Database, file: string): string[] {
  const above = new Set([file]);
  for (const each of above) for (const user of db.lookUp(users, each)) above.add(user);
  return [...above];
}

/** The outermost kustomization of a build that can stand alone, as a component cannot. */
export function isOverlay(db: Database, file: string): boolean {
  return isOutermost(db, file) && !isComponent(db.get(planOf, file)!);
}

/** A kustomization that no other builds on, other than in a cycle. */
export function isOutermost(db: Database, file: string): boolean {
  if (!isKustomizationFile(file) || !db.get(planOf, file)) return false;
  return db.lookUp(users, file).every((user) => db.get(reachedFrom, file).has(user));
}
