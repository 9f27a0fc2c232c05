// The files of group_vars and host_vars, and which of them Ansible reads.
import type { Database, FolderEntry } from '../../project/database';
import { folderEntries, textOf } from '../../project/files';
import { defineQuery, sameData } from '../../project/query';
import { ansibleDialect } from '../../text/ansible-dialect';
import { append } from '../../util/grouping';
import type { Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { parseYaml } from '../../text/yaml/parse';

export interface AnsibleYaml {
  /** Those that PyYAML would count. Ansible refuses a second one. */
  readonly documents: readonly YamlDocument[];
  /** The mapping at the top, unless the file is empty or opaque. */
  readonly root: Node | undefined;
  readonly isEncrypted: boolean;
  /** Encrypted or broken, so it may define any name. */
  readonly isOpaque: boolean;
}

/** What lies in group_vars or host_vars under one name. */
export interface VarsEntry {
  /** What Ansible opens: a folder or a file. */
  readonly path: string;
  /** In the order of reading. */
  readonly files: readonly string[];
  /** Namesakes that `path` hides. */
  readonly hidden: readonly string[];
  /** Files in the folder that are passed over for their extension. */
  readonly skipped: readonly string[];
}

const EXTENSIONS = ['', '.yml', '.yaml', '.json'];
const VARS_PATH = /^(.*)\/(group|host)_vars\/([^/]+)/;
const DEEPEST_FOLDER = 20;

export const isEncrypted = (text: string): boolean =>
  text.startsWith('$ANSIBLE_VAULT;') || text.startsWith('\0GITCRYPT');

export const ansibleYaml = defineQuery('YAML as Ansible reads it', (db, path: string): AnsibleYaml => {
  const text = textOf(db, path);
  if (text === undefined || isEncrypted(text))
    return { documents: [], root: undefined, isEncrypted: text !== undefined, isOpaque: true };
  const documents = parseYaml(path, text, ansibleDialect).filter(isDocument);
  const [first] = documents;
  const isOpaque = documents.length > 1 || documents.some(({ problems }) => problems.length > 0);
  return {
    documents,
    root: !isOpaque && first?.root?.kind === 'map' ? first.root : undefined,
    isEncrypted: false,
    isOpaque,
  };
});

/** Comments above the first marker are none, but a marker with nothing after it is one. */
const isDocument = ({ root, problems, source }: YamlDocument) =>
  root !== undefined || problems.length > 0 || /^---(\s|$)/.test(source.text);

/** The first sound document of a text that is no part of an inventory. */
export function treeOf(path: string, text: string): Node | undefined {
  return parseYaml(path, text, ansibleDialect).find(({ root, problems }) => root && problems.length === 0)?.root;
}

/** For a path within group_vars or host_vars: the folder that holds that one, and whose variables these are. */
export function placeOfVars(path: string): { folder: string; owner: 'group' | 'host'; name: string } | undefined {
  const match = VARS_PATH.exec(path);
  return match
    ? { folder: match[1] || '/', owner: match[2] as 'group' | 'host', name: ownerName(match[3]!, match[0] !== path) }
    : undefined;
}

/** By the name of the group or host. `folder` ends in group_vars or host_vars. */
export const varsEntries = defineQuery(
  'entries of a vars folder',
  (db, folder: string): ReadonlyMap<string, VarsEntry> => {
    const namesakes = new Map<string, FolderEntry[]>();
    for (const entry of visibleEntries(db, folder)) {
      const name = ownerName(entry.name, entry.isFolder);
      append(namesakes, name, entry);
    }
    return new Map([...namesakes].map(([name, entries]) => [name, entryOf(db, folder, name, entries)]));
  },
  (a, b) => sameData([...a], [...b]),
);

function entryOf(db: Database, folder: string, name: string, namesakes: readonly FolderEntry[]): VarsEntry {
  const read = (entry: FolderEntry) =>
    entry.isFolder ? filesBelow(db, `${folder}/${entry.name}`) : [`${folder}/${entry.name}`];
  const [first, ...others] = EXTENSIONS.flatMap((extension) =>
    namesakes.filter((entry) => entry.name === name + extension),
  );
  // The vars plugin of community.sops reads NAME.sops.yml besides.
  const sops = namesakes.filter((entry) => entry !== first && !others.includes(entry));
  const found = first ? read(first) : [];
  const isRead = (path: string) => !first?.isFolder || EXTENSIONS.includes(extensionOf(path));
  return {
    path: `${folder}/${(first ?? sops[0]!).name}`,
    files: [...found.filter(isRead), ...sops.flatMap(read)],
    hidden: others.flatMap(read),
    skipped: found.filter((path) => !isRead(path)),
  };
}

export function filesBelow(db: Database, folder: string, depth = 0): string[] {
  return visibleEntries(db, folder).flatMap(({ name, isFolder }) => {
    if (!isFolder) return [`${folder}/${name}`];
    return (name.includes('.') && !folder.includes('/templates')) || depth >= DEEPEST_FOLDER
      ? []
      : filesBelow(db, `${folder}/${name}`, depth + 1);
  });
}

function visibleEntries(db: Database, folder: string): readonly FolderEntry[] {
  return db.get(folderEntries, folder)?.filter(({ name }) => !name.startsWith('.') && !name.endsWith('~')) ?? [];
}

function ownerName(entryName: string, isFolder: boolean): string {
  return isFolder ? entryName : entryName.replace(/(\.sops)?\.(ya?ml|json)$/, '');
}

/** That of another format for settings, or a slip for YAML's. Any other, such as .bak, sets a file aside on purpose. */
export const MISTAKEN_EXTENSION = /\.(ini|toml|cfg|conf(ig)?|txt|vars|y[aml]{1,3})$/i;

export function extensionOf(path: string): string {
  return /\.[^./]*$/.exec(path)?.[0] ?? '';
}

/** Whether the name alone shows a file of variables, and not a note, a backup or a template. */
export function hasVarsExtension(path: string): boolean {
  return EXTENSIONS.includes(extensionOf(path)) && !/\/(README|LICENSE|OWNERS)$/.test(path);
}
