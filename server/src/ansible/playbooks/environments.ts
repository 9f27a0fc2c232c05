// The inventories that a playbook may be run with, each as a whole.
import type { Database } from '../../project/database';
import { entryIn, folderEntries } from '../../project/files';
import { folderAndAbove, pathInRoot } from '../../project/folders';
import { folderOf, isWithin } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { configuredPaths } from '../inventory/configured-sources';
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
  const { folder, sources, otherSources } = inventory;
  const all = [...sources, ...otherSources].sort((a, b) => (a.path < b.path ? -1 : 1));
  const tree = otherSources.length > 0 ? new GroupTree(all) : inventory.tree;
  const path = pathOf(db, inventory);
  return {
    path,
    label: pathInRoot(db, path) || '.',
    tree,
    inventory,
    folders: otherSources.length > 0 ? configuredFolders(db, inventory) : [folder],
    hasSources: all.length > 0,
    isComplete: tree.hosts.size > 0 && all.every(({ isWhole }) => isWhole),
  };
});

function pathOf(db: Database, inventory: Inventory): string {
  const { folder, sources, otherSources } = inventory;
  if (otherSources.length > 0) return configuredFolders(db, inventory)[0]!;
  return sources.length === 1 ? sources[0]!.path : folder;
}

function configuredFolders(db: Database, { folder, sources }: Inventory): string[] {
  const paths = configuredPaths(db, folder, sources);
  return [...new Set(paths.map((path) => (db.get(folderEntries, path) ? path : folderOf(path))))];
}

/** Tests bring their own playbooks and inventories, which are fixtures and make no claim to be whole. */
export const isInTests = (db: Database, path: string): boolean =>
  /(^|\/)(molecule|\.?tests)\//.test(pathInRoot(db, path));

export const playbooksOutsideTests = (db: Database): string[] =>
  filesOfKind(db, 'playbook').filter((path) => !isInTests(db, path));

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
        // The folders that ansible.cfg names together are all parts of one environment.
        const path = pathOf(db, inventory);
        if (inventory.otherSources.length === 0 || !found.has(path)) found.set(path, db.get(environmentOf, inventory));
      }
    }
    return [...found.values()];
  },
  sameItems,
);

/** Those below the nearest folder that has any with hosts, except for other projects'. Failing that, those without hosts. */
export const environmentsFor = defineQuery(
  'inventories for the playbooks of a folder',
  (db, folder: string): readonly Environment[] => {
    const belongsElsewhere = ({ path }: Environment) =>
      folderAndAbove(db, path).some((above) => !isWithin(above, folder) && db.get(isProject, above));
    const own = db.get(allEnvironments, undefined).filter((each) => !belongsElsewhere(each));
    const candidates = folderAndAbove(db, folder).map((above) => own.filter(({ path }) => isWithin(above, path)));
    const hasHosts = ({ tree }: Environment) => tree.hosts.size > 0;
    const found = candidates.find((near) => near.some(hasHosts))?.filter(hasHosts) ?? candidates.at(-1) ?? [];
    return found.length > 0 ? found : [NO_HOSTS];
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
