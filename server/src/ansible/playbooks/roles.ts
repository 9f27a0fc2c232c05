// Finds roles and the files that tasks name, where Ansible looks for them.
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { folderAndAbove } from '../../project/folders';
import { baseName, folderOf } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import { filesIn, pathFrom } from '../folders';
import { configsAround } from '../inventory/config';
import { varsEntries } from '../inventory/vars-files';
import { isKubespraysOwn } from '../kubespray/own-files';
import { isRole } from '../readers/project';
import type { Layer } from '../variables/precedence';
import { ansibleYaml } from '../yaml';
import { layerAt } from './host-layers';

export interface Role {
  readonly folder: string;
  /** One layer for each file, in the order of reading. */
  readonly defaults: readonly Layer[];
  readonly vars: readonly Layer[];
  readonly dependencies: readonly Node[];
}

/** Undefined for a role that is not in view. `near` is the role that names it, if one does. */
export const findRole = (db: Database, name: string, playbookFolder: string, near?: Role): Role | undefined =>
  db.get(roleNamed, `${playbookFolder}\0${near ? folderOf(near.folder) : playbookFolder}\0${name}`);

const roleNamed = defineQuery('role by name', (db, key: string): Role | undefined => {
  const [playbookFolder, neighbours, name] = key.split('\0') as [string, string, string];
  const places = [...db.get(rolePaths, playbookFolder), neighbours, playbookFolder];
  const candidates = [...places.map((place) => pathFrom(place, name)), ...inCollections(db, playbookFolder, name)];
  const folder = candidates.find((each) => db.get(folderEntries, each) && db.get(isRole, each));
  return folder === undefined || isKubespraysOwn(db, `${folder}/tasks`) ? undefined : db.get(roleIn, folder);
});

/** For a name such as `namespace.collection.role`. */
function inCollections(db: Database, playbookFolder: string, name: string): string[] {
  const [, namespace, collection, role] = /^(\w+)\.(\w+)\.(\w+)$/.exec(name) ?? [];
  if (!role) return [];
  const path = `ansible_collections/${namespace}/${collection}/roles/${role}`;
  return folderAndAbove(db, playbookFolder).flatMap((above) => [`${above}/${path}`, `${above}/collections/${path}`]);
}

/** Ansible also looks in the folder that it is run from, and a `roles` further up is as a rule linked or on its path. */
const rolePaths = defineQuery('places of roles', (db, folder: string) => [
  `${folder}/roles`,
  ...configsAround(db, folder).flatMap(({ rolePaths: paths }) => paths),
  ...foldersUpToRoot(db, folder).flatMap((above) => [`${above}/roles`, above]),
]);

const roleIn = defineQuery('role', (db, folder: string): Role => {
  const layersOf = (part: string) => roleFiles(db, folder, part).map((path) => layerAt(db, path));
  const meta = roleFiles(db, folder, 'meta').flatMap((path) => db.get(ansibleYaml, path).root ?? []);
  const dependencies = meta.flatMap((root) => root.select('dependencies[]'));
  return { folder, defaults: layersOf('defaults'), vars: layersOf('vars'), dependencies };
});

/** `main.yml`, or all of a folder `main`. */
export function roleFiles(db: Database, folder: string, part: string, name = 'main'): readonly string[] {
  const path = `${folder}/${part}/${name.replace(/\.ya?ml$/, '')}`;
  return db.get(varsEntries, folderOf(path)).get(baseName(path))?.files ?? [];
}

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
