// Tells inventory files from other tools' INI and YAML, and reads them.
import type { Database } from '../project/database';
import { kindByName } from '../project/documents';
import { folderEntries, textOf } from '../project/files';
import { baseName, folderOf } from '../project/paths';
import { defineQuery } from '../project/query';
import { parseIni } from '../text/ini/parse';
import type { Node } from '../text/tree';
import type { YamlDocument } from '../text/yaml/document';
import { Declarations } from './declarations';
import { ansibleYaml, extensionOf, isEncrypted } from './vars-files';

export interface InventorySource {
  readonly path: string;
  /** `misnamed` is YAML under a name that only the INI reader accepts; `dynamic` is a script, a plugin's settings or a vault. */
  readonly format: 'ini' | 'yaml' | 'misnamed' | 'dynamic';
  readonly documents: readonly YamlDocument[];
  readonly declared: Declarations;
  /** Ansible reads all of it, and so do we. */
  readonly isWhole: boolean;
}

const INVENTORY_NAME = /^(.*[-_.])?(hosts|inventory)([-_.].*)?$/i;
const INVENTORY_SCRIPT = /^(hosts|inventory)(\.py)?$|dynamic|^(?!gen|make|create|build|update).*inventory\.py$/;
const INVENTORY_FOLDER = /\/inventor(y|ies)(\/[^/]+)?$/i;
const CONNECTION_VARIABLE = /\bansible_(ssh_)?(host|user|port|connection|become|python_interpreter)\b/;
const CLUSTER_GROUP = /^(kube[-_](control[-_]plane|master|node)|k8s[-_]cluster)$/;
const TEMPLATE_LOGIC = /^[ \t]*(\{%|\{\{|%\{|\$\{|<%)/m;
const INI_HEADER = /^[ \t]*\[([^\]\s"',]+)\]/m;
const YAML_SIGN = /^[ \t{]*["']?(hosts|children|ansible_host)["']?[ \t]*:|"(hosts|children)"\s*:|[{,] *(hosts|children):/m;
const GROUP_PARTS = new Set(['hosts', 'children', 'vars']);

/** A quick test, which nearly every other tool's file fails. */
export function mayBeInventory(path: string, text: string): boolean {
  if (!/\.(ya?ml|json)$/i.test(path)) return true;
  return !/^apiVersion:/m.test(text) && (YAML_SIGN.test(text) || INVENTORY_NAME.test(baseName(path)));
}

/** A static inventory file. */
export const inventorySource = defineQuery('inventory file', (db, path: string): InventorySource | undefined => {
  const text = textOf(db, path);
  if (text === undefined || !mayBeInventory(path, text) || text.startsWith('#!') || path.includes('/templates/')) return undefined;
  const firstLine = /^[ \t]*([^\s#;].*)/m.exec(text)?.[1] ?? '';
  const isYaml = /^(---|%YAML|\{|["']?[\w.-]+["']?:(\s|$))/.test(firstLine) && !(path.endsWith('.ini') && INI_HEADER.test(text));
  return isYaml ? yamlSource(db, path, text) : iniSource(db, path, text);
});

/** The inventory files of a folder, in the order in which Ansible would read them. */
export function sourcesIn(db: Database, folder: string): InventorySource[] {
  return (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => {
    const path = `${folder}/${name}`;
    const isScript = /\.(py|sh)$/.test(name);
    const isCandidate = isScript || kindByName(path) !== undefined || !name.includes('.') || /^(hosts|inventory)\.(txt|cfg|toml)$/.test(name);
    if (isFolder || name.startsWith('.') || !isCandidate) return [];
    if (isDynamic(path, textOf(db, path) ?? '')) return [unseenSource(path)];
    return isScript ? [] : (db.get(inventorySource, path) ?? []);
  });
}

/** A source whose groups and hosts are out of view. */
export function unseenSource(path: string): InventorySource {
  return { path, format: 'dynamic', documents: [], declared: new Declarations(), isWhole: false };
}

/** Files that fill the same group are alternatives, such as staging and production. Others are parts of one inventory. */
export function areAlternatives(sources: readonly InventorySource[]): boolean {
  const groupsFilledBy = ({ declared }: InventorySource) => new Set(declared.groups.filter(({ hosts }) => hosts.length > 0).map(({ name }) => name));
  const filled = sources.flatMap((source) => [...groupsFilledBy(source)]).filter((name) => name !== 'all' && name !== 'ungrouped');
  return new Set(filled).size < filled.length;
}

function isDynamic(path: string, text: string): boolean {
  if (text.startsWith('#!')) return text.includes('--list') || text.includes('_meta') || INVENTORY_SCRIPT.test(baseName(path));
  if (isEncrypted(text) || TEMPLATE_LOGIC.test(text) || path.endsWith('.toml')) return INVENTORY_NAME.test(baseName(path));
  return /\.ya?ml$/.test(path) && /^plugin: *\S/m.test(text);
}

function isPlacedAsInventory(db: Database, path: string): boolean {
  const folder = folderOf(path);
  return INVENTORY_FOLDER.test(folder) || (db.get(folderEntries, folder) ?? []).some(({ name }) => name === 'group_vars' || name === 'host_vars');
}

function iniSource(db: Database, path: string, text: string): InventorySource | undefined {
  const isNamed = INVENTORY_NAME.test(baseName(path));
  const hasHeader = INI_HEADER.test(text);
  if ((!hasHeader && !CONNECTION_VARIABLE.test(text) && !isNamed) || TEMPLATE_LOGIC.test(text) || isEncrypted(text)) return undefined;
  if (!isNamed && !/^(\.ini|\.ya?ml|)$/.test(extensionOf(path))) return undefined;
  const document = parseIni(path, text);
  const lines = document.sections.flatMap(({ type, node }) => (type === 'hosts' ? node.fields : []));
  const settings = lines.filter(({ name, keyEnd }) => /=|:$/.test(name) || /^[ \t]*=/.test(text.slice(keyEnd, keyEnd + 40))).length;
  const wordy = document.problems.length;
  const hasOwnSections = document.sections.some(
    ({ type, node }) => type === 'children' || CLUSTER_GROUP.test(node.name) || (type === 'vars' && node.name === 'all'),
  );
  const connects = lines.some(
    ({ name, keyEnd, end }) =>
      !name.includes('=') && /^[ \t]+\w+ ?=/.test(text.slice(keyEnd, end)) && CONNECTION_VARIABLE.test(text.slice(keyEnd, end)),
  );
  const isPlain = settings * 2 < Math.max(lines.length, 1) && (wordy * 2 <= lines.length || (isNamed && hasHeader));
  const isPlaced = () => isPlacedAsInventory(db, path);
  const isInventory = hasOwnSections || connects || (isPlain && (hasHeader ? isNamed || isPlaced() : isNamed && wordy === 0 && isPlaced()));
  if (!isInventory) return undefined;
  return sourceOf(path, 'ini', [document], Declarations.ofIni(document), document.problems.length === 0);
}

function yamlSource(db: Database, path: string, text: string): InventorySource | undefined {
  if (!YAML_SIGN.test(text) || /^(\{%|%\{)/m.test(text)) return undefined;
  const { documents, root, isOpaque } = db.get(ansibleYaml, path);
  const isNamed = INVENTORY_NAME.test(baseName(path));
  const isInventory = root
    ? holdsGroups(root, CONNECTION_VARIABLE.test(text), () => isNamed || isPlacedAsInventory(db, path))
    : isOpaque && /^(all|kube_control_plane):\s*$/m.test(text) && (isNamed || CONNECTION_VARIABLE.test(text));
  if (!isInventory) return undefined;
  const isReadAsYaml = /^(\.ya?ml|\.json|)$/.test(extensionOf(path));
  return isReadAsYaml
    ? sourceOf(path, 'yaml', documents, Declarations.ofYaml(root), !isOpaque)
    : sourceOf(path, 'misnamed', documents, new Declarations(), false);
}

function holdsGroups(root: Node, connects: boolean, isPlaced: () => boolean): boolean {
  if (root.field('_meta')) return false;
  const isGroup = (node: Node) => node.field('hosts') !== undefined || node.field('children') !== undefined;
  const isPure = (node: Node) => node.isNull || (node.kind === 'map' && node.fields.every(({ name }) => GROUP_PARTS.has(name)));
  const all = root.get('all');
  if (all?.kind === 'map' && (all.get('hosts')?.kind === 'map' || all.get('children')?.kind === 'map' || connects || (isGroup(all) && isPlaced())))
    return true;
  if (!root.fields.some(isGroup) || root.field('plugin')) return false;
  if (root.fields.some((group) => CLUSTER_GROUP.test(group.name) && isGroup(group) && isPure(group))) return true;
  const namesHosts = root.fields.some((group) => group.get('hosts')?.kind === 'map' || group.get('children')?.kind === 'map');
  return root.fields.every(isPure) && (connects || ((namesHosts || INVENTORY_NAME.test(baseName(root.source.file))) && isPlaced()));
}

function sourceOf(
  path: string,
  format: InventorySource['format'],
  documents: readonly YamlDocument[],
  declared: Declarations,
  isSound: boolean,
): InventorySource {
  return { path, format, documents, declared, isWhole: isSound && declared.flaws.every(({ effect }) => effect === 'skipped') };
}
