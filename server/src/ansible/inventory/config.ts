// The few settings of ansible.cfg that change how an inventory is read.
import type { Database } from '../../project/database';
import { entryIn, textOf } from '../../project/files';
import { folderAndAbove } from '../../project/folders';
import { joinPath } from '../../project/paths';
import { defineQuery, sameData } from '../../project/query';

export interface AnsibleConfig {
  /** The files and folders that are read together when no `-i` is given. */
  readonly inventoryPaths: readonly string[];
  readonly rolePaths: readonly string[];
  /** Whether `*.ini` is passed over in a folder, as ansible-core 2.16 and 2.17 do unless told otherwise. */
  readonly skipsIniFiles: boolean;
  /** Whether a mapping adds to one of lower precedence, and does not replace it. */
  readonly mergesMappings: boolean;
}

/** Ansible reads the one in the folder that it is run from, which may be any of these. */
export function configsAround(db: Database, folder: string): AnsibleConfig[] {
  return folderAndAbove(db, folder)
    .filter((above) => entryIn(db, above, 'ansible.cfg'))
    .map((above) => db.get(configIn, above));
}

export const mergesMappings = (db: Database, folder: string): boolean =>
  configsAround(db, folder).some((config) => config.mergesMappings);

const configIn = defineQuery(
  'ansible.cfg of a folder',
  (db, folder: string): AnsibleConfig => {
    const text = textOf(db, `${folder}/ansible.cfg`) ?? '';
    const valuesOf = (name: string) =>
      new RegExp(`^${name}[ \t]*[=:]([^;\n]*)`, 'm').exec(text)?.[1]?.match(/[^,\s]+/g);
    return {
      inventoryPaths: valuesOf('inventory')?.map((path) => joinPath(folder, path)) ?? [],
      rolePaths:
        valuesOf('roles_path')?.flatMap((paths) => paths.split(':').map((path) => joinPath(folder, path))) ?? [],
      skipsIniFiles: valuesOf('(?:inventory_)?ignore_extensions')?.includes('.ini') ?? true,
      mergesMappings: valuesOf('hash_behaviour')?.[0] === 'merge',
    };
  },
  sameData,
);
