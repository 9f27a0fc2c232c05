// Finds and reads the files that declare groups and hosts.
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { textOf } from '../../project/files';
import { entriesIn } from '../../project/folders';
import { defineQuery } from '../../project/query';
import { parseIni } from '../../text/ini/parse';
import type { YamlDocument } from '../../text/yaml/document';
import { extensionOf } from '../folders';
import { ansibleYaml } from '../yaml';
import { Declarations, declaredInIni, declaredInYaml, type InventoryProblem } from './declarations';
import { isDynamicInventory, isIniInventory, isYamlInventory, likelyFormat } from './recognition';

export interface InventorySource extends Declarations {
  readonly path: string;
  /** `misnamed` is YAML under a name that only the INI reader accepts; `dynamic` is a script, a plugin's settings or a vault. */
  readonly format: 'ini' | 'yaml' | 'misnamed' | 'dynamic';
  readonly documents: readonly YamlDocument[];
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
  return entriesIn(db, folder).flatMap(({ name, isFolder }) => {
    const path = `${folder}/${name}`;
    const isScript = /\.(py|sh)$/.test(name);
    const isCandidate = isScript || kindByName(path) || /^([^.]*|(hosts|inventory)\.(txt|cfg|toml))$/.test(name);
    if (isFolder || name.startsWith('.') || !isCandidate) return [];
    if (isDynamicInventory(path, textOf(db, path) ?? '')) return [unseenSource(path)];
    return isScript ? [] : (db.get(inventorySource, path) ?? []);
  });
}

/** A source whose groups and hosts are out of view. */
export function unseenSource(path: string): InventorySource {
  return { path, format: 'dynamic', documents: [], groups: [], problems: [], isWhole: false };
}

/** Files that fill the same group are alternatives, such as staging and production. Others are parts of one inventory. */
export function areAlternatives(sources: readonly InventorySource[]): boolean {
  const filled = sources
    .flatMap(({ groups }) => [...new Set(groups.filter(({ hosts }) => hosts.length > 0).map(({ name }) => name))])
    .filter((name) => name !== 'all' && name !== 'ungrouped');
  return new Set(filled).size < filled.length;
}

function iniSource(db: Database, path: string, text: string): InventorySource | undefined {
  const document = parseIni(path, text);
  if (!isIniInventory(db, document)) return undefined;
  const { groups, problems } = declaredInIni(document);
  const isWhole = document.problems.length === 0 && problems.every(isSkipped);
  return { path, format: 'ini', documents: [document], groups, problems, isWhole };
}

function yamlSource(db: Database, path: string, text: string): InventorySource | undefined {
  const yaml = db.get(ansibleYaml, path);
  if (!isYamlInventory(db, path, text, yaml)) return undefined;
  const { documents, root, isOpaque } = yaml;
  const isReadAsYaml = /^(\.ya?ml|\.json|)$/.test(extensionOf(path));
  if (!isReadAsYaml) return { ...unseenSource(path), format: 'misnamed', documents };
  const { groups, problems } = declaredInYaml(root);
  return { path, format: 'yaml', documents, groups, problems, isWhole: !isOpaque && problems.every(isSkipped) };
}

const isSkipped = ({ effect }: InventoryProblem) => effect === 'skipped';
