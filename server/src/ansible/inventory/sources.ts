// Finds and reads the files that declare groups and hosts.
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { folderEntries, textOf } from '../../project/files';
import { defineQuery } from '../../project/query';
import { parseIni } from '../../text/ini/parse';
import type { YamlDocument } from '../../text/yaml/document';
import { Declarations } from './declarations';
import { isDynamicInventory, isIniInventory, isYamlInventory, likelyFormat } from './recognition';
import { ansibleYaml, extensionOf } from './vars-files';

export interface InventorySource {
  readonly path: string;
  /** `misnamed` is YAML under a name that only the INI reader accepts; `dynamic` is a script, a plugin's settings or a vault. */
  readonly format: 'ini' | 'yaml' | 'misnamed' | 'dynamic';
  readonly documents: readonly YamlDocument[];
  readonly declared: Declarations;
  /** Ansible reads all of it, and so do we. */
  readonly isWhole: boolean;
}

/** A static inventory file. */
export const inventorySource = defineQuery('inventory file', (db, path: string): InventorySource | undefined => {
  const text = textOf(db, path);
  if (text === undefined) return undefined;
  const format = likelyFormat(path, text);
  return format && (format === 'yaml' ? yamlSource(db, path, text) : iniSource(db, path, text));
});

/** The inventory files of a folder, in the order in which Ansible would read them. */
export function sourcesIn(db: Database, folder: string): InventorySource[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
    const path = `${folder}/${name}`;
    const isScript = /\.(py|sh)$/.test(name);
    const isCandidate =
      isScript ||
      kindByName(path) !== undefined ||
      !name.includes('.') ||
      /^(hosts|inventory)\.(txt|cfg|toml)$/.test(name);
    if (isFolder || name.startsWith('.') || !isCandidate) return [];
    if (isDynamicInventory(path, textOf(db, path) ?? '')) return [unseenSource(path)];
    return isScript ? [] : (db.get(inventorySource, path) ?? []);
  });
}

/** A source whose groups and hosts are out of view. */
export function unseenSource(path: string): InventorySource {
  return { path, format: 'dynamic', documents: [], declared: new Declarations(), isWhole: false };
}

/** Files that fill the same group are alternatives, such as staging and production. Others are parts of one inventory. */
export function areAlternatives(sources: readonly InventorySource[]): boolean {
  const groupsFilledBy = ({ declared }: InventorySource) =>
    new Set(declared.groups.filter(({ hosts }) => hosts.length > 0).map(({ name }) => name));
  const filled = sources
    .flatMap((source) => [...groupsFilledBy(source)])
    .filter((name) => name !== 'all' && name !== 'ungrouped');
  return new Set(filled).size < filled.length;
}

function iniSource(db: Database, path: string, text: string): InventorySource | undefined {
  const document = parseIni(path, text);
  if (!isIniInventory(db, document)) return undefined;
  const declared = Declarations.ofIni(document);
  return {
    path,
    format: 'ini',
    documents: [document],
    declared,
    isWhole: document.problems.length === 0 && isReadToTheEnd(declared),
  };
}

function yamlSource(db: Database, path: string, text: string): InventorySource | undefined {
  const yaml = db.get(ansibleYaml, path);
  if (!isYamlInventory(db, path, text, yaml)) return undefined;
  const { documents, root, isOpaque } = yaml;
  const isReadAsYaml = /^(\.ya?ml|\.json|)$/.test(extensionOf(path));
  if (!isReadAsYaml) return { path, format: 'misnamed', documents, declared: new Declarations(), isWhole: false };
  const declared = Declarations.ofYaml(root);
  return { path, format: 'yaml', documents, declared, isWhole: !isOpaque && isReadToTheEnd(declared) };
}

const isReadToTheEnd = ({ flaws }: Declarations) => flaws.every(({ effect }) => effect === 'skipped');
