// The inventories that a playbook may be run with, each as a whole.
import type { Database } from '../../project/database';
import { entryIn, folderEntries, foldersUpToRoot, rootOf } from '../../project/files';
import { folderOf, isWithin, relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { configuredPaths } from '../inventory/companions';
import { GroupTree } from '../inventory/groups';
import { inventoriesIn, type Inventory } from '../inventory/inventory';
import { placeOfVars } from '../inventory/vars-files';
import { filesOfKind } from '../readers/project';

/** What one run of Ansible is given with `-i`, or by ansible.cfg. */
export interface Environment {
  /** The file or folder. */
  readonly path: string;
  /** For messages. */
  readonly label: string;
  readonly tree: GroupTree;
  /** Its only part, or its first. */
  readonly inventory?: Inventory;
  /** Those whose group_vars and host_vars Ansible reads for it. */
  readonly folders: readonly string[];
  /** False for vars files with no inventory file beside them. */
  readonly hasSources: boolean;
  /** Every host, group and variable of its inventory files is in view. */
  readonly isComplete: boolean;
}

const environmentOf = defineQuery('an inventory as a whole', (db, inventory: Inventory): Environment => {
  const { folder, sources, companions, tree } = inventory;
  const configuredFolders = foldersOf(db, inventory);
  const all = [...sources, ...companions].sort((a, b) => (a.path < b.path ? -1 : 1));
  const path = companions.length > 0 ? configuredFolders[0]! : sources.length === 1 ? sources[0]!.path : folder;
  const whole = companions.length > 0 ? new GroupTree(all) : tree;
  return {
    path,
    label: relativePath(rootOf(db, path), path) || '.',
    tree: whole,
    inventory,
    folders: companions.length > 0 ? configuredFolders : [folder],
    hasSources: all.length > 0,
    isComplete: whole.hosts.size > 0 && all.every(({ isWhole }) => isWhole),
  };
});

function foldersOf(db: Database, { folder, sources }: Inventory): string[] {
  return [
    ...new Set(
      configuredPaths(db, folder, sources).map((path) => (db.get(folderEntries, path) ? path : folderOf(path))),
    ),
  ];
}

/** Tests bring their own playbooks and inventories, which are fixtures and make no claim to be whole. */
export const isInTests = (db: Database, path: string): boolean =>
  /(^|\/)(molecule|\.?tests)\//.test(relativePath(rootOf(db, path), path));

export const allEnvironments = defineQuery(
  'inventories of the workspace',
  (db): readonly Environment[] => {
    const folders = [
      ...filesOfKind(db, 'inventory').map(folderOf),
      ...filesOfKind(db, 'vars').map((path) => placeOfVars(path)!.folder),
    ];
    const found = new Map<string, Environment>();
    for (const folder of new Set(folders)) {
      for (const inventory of isInTests(db, `${folder}/hosts`) ? [] : db.get(inventoriesIn, folder)) {
        // The folders of a tree are all parts of one environment.
        const isRepeat = inventory.companions.length > 0 && found.has(foldersOf(db, inventory)[0]!);
        const environment = isRepeat ? undefined : db.get(environmentOf, inventory);
        if (environment) found.set(environment.path, environment);
      }
    }
    return [...found.values()];
  },
  sameItems,
);

/** Those below the nearest folder that has any with hosts, except for other projects that lie there. */
export const environmentsFor = defineQuery(
  'inventories for the playbooks of a folder',
  (db, folder: string): readonly Environment[] => {
    const all = db.get(allEnvironments, undefined);
    const belongsElsewhere = ({ path }: Environment) =>
      foldersUpToRoot(db, `${path}/hosts`).some((above) => !isWithin(above, folder) && db.get(isProject, above));
    for (const above of foldersUpToRoot(db, `${folder}/site.yml`)) {
      const near = all.filter(
        (each) => each.tree.hosts.size > 0 && isWithin(above, each.path) && !belongsElsewhere(each),
      );
      if (near.length > 0) return near;
    }
    const above = foldersUpToRoot(db, `${folder}/site.yml`);
    const varsOnly = all.filter((each) => !belongsElsewhere(each) && above.some((root) => isWithin(root, each.path)));
    return varsOnly.length > 0 ? varsOnly : [NO_HOSTS];
  },
  sameItems,
);

const NO_HOSTS: Environment = {
  path: '',
  label: '',
  tree: new GroupTree([]),
  folders: [],
  hasSources: false,
  isComplete: false,
};

const isProject = defineQuery(
  'has playbooks of its own',
  (db, folder: string) => entryIn(db, folder, 'roles') !== undefined || db.get(playbookFolders, undefined).has(folder),
);

const playbookFolders = defineQuery('folders of playbooks', (db) => new Set(filesOfKind(db, 'playbook').map(folderOf)));
