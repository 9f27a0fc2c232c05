// The files of group_vars and host_vars, and which of them Ansible reads.
import type { Database, FolderEntry } from '../../project/database';
import { defineQuery, sameData } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { extensionOf, visibleFilesBelow, visibleEntries } from '../folders';

export type Owner = 'group' | 'host';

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

/** For a path within group_vars or host_vars: the folder that holds that one, and whose variables these are. */
export function placeOfVars(path: string): { folder: string; owner: Owner; name: string } | undefined {
  const [start, folder, owner, entry] = VARS_PATH.exec(path) ?? [];
  return entry ? { folder: folder || '/', owner: owner as Owner, name: ownerName(entry, start !== path) } : undefined;
}

/** By the name of the group or host. `folder` ends in group_vars or host_vars. */
export const varsEntries = defineQuery(
  'entries of a vars folder',
  (db, folder: string): ReadonlyMap<string, VarsEntry> => {
    const namesakes = groupBy(visibleEntries(db, folder), ({ name, isFolder }) => ownerName(name, isFolder));
    return new Map([...namesakes].map(([name, entries]) => [name, entryOf(db, folder, name, entries)]));
  },
  (a, b) => sameData([...a], [...b]),
);

function entryOf(db: Database, folder: string, name: string, namesakes: readonly FolderEntry[]): VarsEntry {
  const read = (entry: FolderEntry) =>
    entry.isFolder ? visibleFilesBelow(db, `${folder}/${entry.name}`) : [`${folder}/${entry.name}`];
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

function ownerName(entryName: string, isFolder: boolean): string {
  return isFolder ? entryName : entryName.replace(/(\.sops)?\.(ya?ml|json)$/, '');
}

/** The extension of another settings format, or a misspelling of YAML's. Any other, such as .bak, sets a file aside on purpose. */
export const MISTAKEN_EXTENSION = /\.(ini|toml|cfg|conf(ig)?|txt|vars|y[aml]{1,3})$/i;

/** Whether the name alone shows a file of variables, and not a note, a backup or a template. */
export function hasVarsExtension(path: string): boolean {
  return EXTENSIONS.includes(extensionOf(path)) && !/\/(README|LICENSE|OWNERS)$/.test(path);
}
