// The files that give a host its variables when a playbook is run.
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { baseName, folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import type { Host } from '../inventory/groups';
import { ansibleYaml, varsEntries } from '../inventory/vars-files';
import { ansibleKindOf, filesOfKind, projectOf } from '../readers/project';
import { fileLayer, inlineLayers, inOrderOfPrecedence, type Layer } from '../variables/precedence';
import type { Environment } from './environments';

/** With this many `vault_*` names read and not set in view, the vaults evidently follow that convention. */
const CONVENTIONAL_NAMES = 10;
export const VAULT_NAME = /^_*vault_|_vault$/;

/** Whether the encrypted files hold only names such as `vault_password`, which plain files give their real names. */
const keepsVaultConvention = defineQuery('vaults hold only vault_ names', (db) => {
  const { reads, definitions } = projectOf(db);
  return (
    [...reads.keys()].filter((name) => VAULT_NAME.test(name) && !definitions.has(name)).length >= CONVENTIONAL_NAMES
  );
});

const EMPTY: Layer = new Map();

/** The variables of a file, as far as they can be read. */
export function layerAt(db: Database, path: string): Layer {
  return db.get(ansibleYaml, path).isEncrypted && db.get(keepsVaultConvention, undefined)
    ? EMPTY
    : db.get(fileLayer, path);
}

/** The vars files for some groups and a host, lowest precedence first. */
export function varsFilesFor(
  db: Database,
  folders: readonly string[],
  owner: 'group' | 'host',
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
  { tree }: Environment,
  folders: readonly string[],
  groups: ReadonlySet<string>,
  host: Pick<Host, 'name' | 'variables'>,
  read = layerAt,
): Layer[] {
  const ordered = inOrderOfPrecedence(tree, groups);
  const layers = (owner: 'group' | 'host', names: readonly string[]) =>
    varsFilesFor(db, folders, owner, names).map((path) => read(db, path));
  return [...inlineLayers(tree, ordered), ...layers('group', ordered), host.variables, ...layers('host', [host.name])];
}

/** Mappings beside an inventory or a playbook that no play loads, and that may be given with `-e @FILE`. */
export const looseVarsFiles = defineQuery(
  'loose vars files',
  (db, folder: string): string[] =>
    [folder, `${folder}/vars`].flatMap((parent) =>
      (db.get(folderEntries, parent) ?? []).flatMap(({ name, isFolder }) => {
        const path = `${parent}/${name}`;
        const isCandidate = !isFolder && /^[^.].*\.(ya?ml|json)$/.test(name) && ansibleKindOf(db, path) === undefined;
        const yaml =
          isCandidate && !db.get(namesInPlays, undefined).has(baseName(path)) ? db.get(ansibleYaml, path) : undefined;
        return yaml?.root || yaml?.isEncrypted ? [path] : [];
      }),
    ),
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
    const guides = foldersUpToRoot(db, `${folder}/site.yml`).flatMap((above) =>
      (db.get(folderEntries, above) ?? []).flatMap(({ name }) =>
        /^(README|Makefile)|\.sh$/i.test(name) ? `${above}/${name}` : [],
      ),
    );
    const texts = [...filesOfKind(db, 'playbook').filter((path) => folderOf(path) === folder), ...guides].map(
      (path) => textOf(db, path) ?? '',
    );
    const options = texts.flatMap((text) => text.match(/(?<![\w-])(-e|--extra-vars)\b.*/g) ?? []);
    return [...new Set(options.flatMap((option) => option.match(/\w+(?==|"? ?:)/g) ?? []))];
  },
  sameItems,
);
