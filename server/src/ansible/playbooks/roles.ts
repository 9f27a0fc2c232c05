// Finds roles and the files that tasks name, where Ansible looks for them.
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { baseName, folderOf, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import { configsAround } from '../inventory/config';
import { ansibleYaml, varsEntries } from '../inventory/vars-files';
import { isKubespraysOwn } from '../kubespray/own-files';
import { filesIn, isRole } from '../readers/project';

export interface Role {
  readonly folder: string;
  /** The files of each, in the order of reading. */
  readonly defaults: readonly string[];
  readonly vars: readonly string[];
  readonly dependencies: readonly Node[];
}

/** Undefined for a role that is not in view. `near` is the role that names it, if one does. */
export const findRole = (db: Database, name: string, playbookFolder: string, near?: Role): Role | undefined =>
  db.get(roleNamed, `${playbookFolder}\0${near ? folderOf(near.folder) : playbookFolder}\0${name}`);

const roleNamed = defineQuery('role by name', (db, key: string): Role | undefined => {
  const [playbookFolder, neighbours, name] = key.split('\0') as [string, string, string];
  const [, namespace, collection, inner] = /^(\w+)\.(\w+)\.(\w+)$/.exec(name) ?? [];
  const places = [...db.get(rolePaths, playbookFolder), neighbours, playbookFolder];
  const inCollections = foldersUpToRoot(db, `${playbookFolder}/site.yml`).flatMap((above) =>
    inner
      ? ['', '/collections'].map(
          (below) => `${above}${below}/ansible_collections/${namespace}/${collection}/roles/${inner}`,
        )
      : [],
  );
  const folder = [...places.map((place) => pathFrom(place, name)), ...inCollections].find(
    (each) => db.get(folderEntries, each) && db.get(isRole, each),
  );
  return folder === undefined || isKubespraysOwn(db, `${folder}/tasks`) ? undefined : db.get(roleIn, folder);
});

/** Ansible also looks in the folder that it is run from, and a `roles` further up is as a rule linked or on its path. */
const rolePaths = defineQuery('places of roles', (db, folder: string) => [
  `${folder}/roles`,
  ...configsAround(db, folder).flatMap(({ rolePaths: paths }) => paths),
  ...foldersUpToRoot(db, folder).flatMap((above) => [`${above}/roles`, above]),
]);

const roleIn = defineQuery('role', (db, folder: string): Role => ({
  folder,
  defaults: roleFiles(db, folder, 'defaults'),
  vars: roleFiles(db, folder, 'vars'),
  dependencies: roleFiles(db, folder, 'meta').flatMap(
    (path) => db.get(ansibleYaml, path).root?.get('dependencies')?.items ?? [],
  ),
}));

/** `main.yml`, or all of a folder `main`. */
export function roleFiles(db: Database, folder: string, part: string, name = 'main'): readonly string[] {
  const path = `${folder}/${part}/${name.replace(/\.ya?ml$/, '')}`;
  return db.get(varsEntries, folderOf(path)).get(baseName(path))?.files ?? [];
}

export const pathFrom = (folder: string, name: string): string => joinPath(name.startsWith('/') ? '/' : folder, name);

/** The first that exists below one of `folders`. */
export function findFile(db: Database, folders: readonly string[], name: string): string | undefined {
  for (const folder of folders) {
    const path = /^\w[\w.-]*$/.test(name) ? `${folder}/${name}` : pathFrom(folder, name);
    if (textOf(db, path) !== undefined) return path;
  }
  return undefined;
}

/** Those that a name with templates in it may stand for. */
export function filesLike(db: Database, folders: readonly string[], written: string): string[] {
  const [head = '', ...rest] = written.replace(/^\{\{ *(role_path|playbook_dir) *\}\}\//, '').split(/\{[{%][^]*[%}]\}/);
  const found = folders.flatMap((folder) => {
    const start = pathFrom(folder, `${head}_`).slice(0, -1);
    return db.get(filesIn, folderOf(start)).filter((path) => path.startsWith(start) && path.endsWith(rest[0] ?? ''));
  });
  return [...new Set(found)];
}
