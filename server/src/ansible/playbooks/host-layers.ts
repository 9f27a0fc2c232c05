// The files that give a host its variables when a playbook is run.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { folderAndAbove } from '../../project/folders';
import { baseName, folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { pathsIn } from '../folders';
import { GroupTree, type Host } from '../inventory/groups';
import { varsEntries, type Owner } from '../inventory/vars-files';
import { ansibleKindOf, filesOfKind, projectOf } from '../readers/project';
import { fileLayer, inlineLayers, inOrderOfPrecedence, type Layer } from '../variables/precedence';
import { ansibleYaml } from '../yaml';

/** With this many `vault_*` names read and not set in view, the vaults evidently follow that convention. */
const CONVENTIONAL_NAMES = 10;
export const VAULT_NAME = /^_*vault_|_vault$/;
const EXTRA_VARS_OPTION = /(?<![\w-])(-e|--extra-vars)\b.*/g;

/** Whether the encrypted files hold only names such as `vault_password`, which plain files give their real names. */
const keepsVaultConvention = defineQuery('vaults hold only vault_ names', (db) => {
  const { reads, definitions } = projectOf(db);
  const unset = [...reads.keys()].filter((name) => VAULT_NAME.test(name) && !definitions.has(name));
  return unset.length >= CONVENTIONAL_NAMES;
});

const EMPTY: Layer = new Map();

/** The variables of a file, as far as they can be read. */
export function layerAt(db: Database, path: string): Layer {
  const hasOnlyVaultNames = db.get(ansibleYaml, path).isEncrypted && db.get(keepsVaultConvention, undefined);
  return hasOnlyVaultNames ? EMPTY : db.get(fileLayer, path);
}

/** The vars files for some groups and a host, lowest precedence first. */
export function varsFilesFor(
  db: Database,
  folders: readonly string[],
  owner: Owner,
  names: readonly string[],
): string[] {
  const filesOf = (some: readonly string[]) =>
    folders.flatMap((folder) =>
      some.flatMap((name) => db.get(varsEntries, `${folder}/${owner}_vars`).get(name)?.files ?? []),
    );
  return [...filesOf(names.filter((name) => name === 'all')), ...filesOf(names.filter((name) => name !== 'all'))];
}

/** `folders` hold group_vars and host_vars: first those of the inventory, then that of the playbook. */
export function layersOfHost(
  db: Database,
  tree: GroupTree,
  folders: readonly string[],
  groups: ReadonlySet<string>,
  host: Pick<Host, 'name' | 'variables'>,
  read = layerAt,
): Layer[] {
  const ordered = inOrderOfPrecedence(tree, groups);
  const layers = (owner: Owner, names: readonly string[]) =>
    varsFilesFor(db, folders, owner, names).map((path) => read(db, path));
  return [...inlineLayers(tree, ordered), ...layers('group', ordered), host.variables, ...layers('host', [host.name])];
}

/** Mappings beside an inventory or a playbook that no play loads, and that may be given with `-e @FILE`. */
export const looseVarsFiles = defineQuery(
  'loose vars files',
  (db, folder: string): string[] =>
    [folder, `${folder}/vars`]
      .flatMap((parent) => pathsIn(db, parent, /^[^.].*\.(ya?ml|json)$/))
      .filter((path) => !ansibleKindOf(db, path) && !db.get(namesInPlays, undefined).has(baseName(path)))
      .filter((path) => db.get(ansibleYaml, path).root ?? db.get(ansibleYaml, path).isEncrypted),
  sameItems,
);

const namesInPlays = defineQuery('files that plays name', (db) => {
  const texts = filesOfKind(db, 'playbook').map((path) => textOf(db, path)?.replace(/#.*/g, '') ?? '');
  return new Set(texts.flatMap((text) => text.match(/[\w.-]+\.(ya?ml|json)\b/g) ?? []));
});

/** Names that the comments of a playbook, or a README or script beside or above it, pass with `-e`. */
export const documentedExtraVars = defineQuery(
  'names that are given with -e',
  (db, folder: string): string[] => {
    const playbooks = filesOfKind(db, 'playbook').filter((path) => folderOf(path) === folder);
    const guides = folderAndAbove(db, folder).flatMap((above) => pathsIn(db, above, /^(README|Makefile)|\.sh$/i));
    const options = [...playbooks, ...guides].flatMap((path) => textOf(db, path)?.match(EXTRA_VARS_OPTION) ?? []);
    return [...new Set(options.flatMap((option) => option.match(/\w+(?==|"? ?:)/g) ?? []))];
  },
  sameItems,
);
