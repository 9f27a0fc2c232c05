// Tells inventory files from other tools' INI and YAML, by their content, name and place.
import type { Database } from '../../project/database';
import { baseName, folderOf } from '../../project/paths';
import type { IniDocument } from '../../text/ini/parse';
import { TEMPLATE_LINE } from '../../text/placeholders';
import type { Field, Node } from '../../text/tree';
import { extensionOf, pathsIn } from '../folders';
import { isEncrypted, type AnsibleYaml } from '../yaml';

const INVENTORY_NAME = /^(.*[-_.])?(hosts|inventory)([-_.].*)?$/i;
const INVENTORY_FOLDER = /\/inventor(y|ies)(\/[^/]+)?$/i;
const CONNECTION_VARIABLE = /\bansible_(ssh_)?(host|user|port|connection|become|python_interpreter)\b/;
const CLUSTER_GROUP = /^(kube[-_](control[-_]plane|master|node)|k8s[-_]cluster)$/;

const INI_HEADER = /^[ \t]*\[([^\]\s"',]+)\]/m;
const YAML_START = /^(---|%YAML|\{|["']?[\w.-]+["']?:(\s|$))/;
const YAML_SIGN =
  /^[ \t{]*["']?(hosts|children|ansible_host)["']?[ \t]*:|"(hosts|children)"\s*:|[{,] *(hosts|children):/m;
/** A line of OpenSSH's known_hosts, whose `[address]:port` looks like a header. */
const SSH_KEY = /^(@\S+ )?\S+ (ssh|ecdsa|sk)-[\w@.-]+ AAAA/m;
const GROUP_PARTS = new Set(['hosts', 'children', 'vars']);

/** A quick test, which nearly every other tool's file fails. */
export function mayBeInventory(path: string, text: string): boolean {
  if (!/\.(ya?ml|json)$/i.test(path)) return true;
  return !/^apiVersion:/m.test(text) && (YAML_SIGN.test(text) || hasInventoryName(path));
}

/** The format in which a static inventory would be written, if the text is worth parsing as one. */
export function likelyFormat(path: string, text: string): 'ini' | 'yaml' | undefined {
  if (!mayBeInventory(path, text) || text.startsWith('#!') || path.includes('/templates/')) return undefined;
  const firstLine = /^[ \t]*([^\s#;].*)/m.exec(text)?.[1] ?? '';
  const isYaml = YAML_START.test(firstLine) && !(path.endsWith('.ini') && INI_HEADER.test(text));
  if (isYaml) return YAML_SIGN.test(text) && !/^(\{%|%\{)/m.test(text) ? 'yaml' : undefined;
  if (TEMPLATE_LINE.test(text) || isEncrypted(text) || SSH_KEY.test(text)) return undefined;
  const hasUsualExtension = /^(\.ini|\.ya?ml|)$/.test(extensionOf(path));
  return hasInventoryName(path) || (hasUsualExtension && (INI_HEADER.test(text) || CONNECTION_VARIABLE.test(text)))
    ? 'ini'
    : undefined;
}

/** A script, a plugin's settings, a vault or a template. */
export function isDynamicInventory(path: string, text: string): boolean {
  if (text.startsWith('#!'))
    // Ansible calls a script with `--list`. One that leaves its options to a library is known only by its name.
    return text.includes('--list') || text.includes('_meta') || (hasInventoryName(path) && !path.endsWith('.sh'));
  if (isEncrypted(text) || TEMPLATE_LINE.test(text) || path.endsWith('.toml')) return hasInventoryName(path);
  return /\.ya?ml$/.test(path) && /^plugin: *\S/m.test(text);
}

export function isIniInventory(db: Database, { source: { file, text }, sections, problems }: IniDocument): boolean {
  const hasInventorySection = sections.some(
    ({ type, node: { name } }) =>
      type === 'children' || CLUSTER_GROUP.test(name) || (type === 'vars' && name === 'all'),
  );
  const lines = sections.flatMap(({ type, node }) => (type === 'hosts' ? node.fields : []));
  if (hasInventorySection || lines.some(setsConnection)) return true;

  const isMostlySettings = lines.filter(isSetting).length * 2 >= Math.max(lines.length, 1);
  if (isMostlySettings) return false;
  // A bare list of names could be anything, such as a copy of /etc/hosts.
  if (!INI_HEADER.test(text)) return problems.length === 0 && hasInventoryName(file) && isPlacedAsInventory(db, file);
  const isMostlyProse = problems.length * 2 > lines.length;
  return hasInventoryName(file) || (!isMostlyProse && isPlacedAsInventory(db, file));
}

/** `name = value` or `name: value`, as other tools' INI files have. */
function isSetting({ name, source, keyEnd }: Field): boolean {
  return /=|:$/.test(name) || /^[ \t]*=/.test(source.text.slice(keyEnd, keyEnd + 40));
}

function setsConnection({ name, source, keyEnd, end }: Field): boolean {
  const assignments = source.text.slice(keyEnd, end);
  return !name.includes('=') && /^[ \t]+\w+ ?=/.test(assignments) && CONNECTION_VARIABLE.test(assignments);
}

export function isYamlInventory(db: Database, path: string, text: string, { root, isOpaque }: AnsibleYaml): boolean {
  const connects = CONNECTION_VARIABLE.test(text);
  if (!root) return isOpaque && /^(all|kube_control_plane):\s*$/m.test(text) && (connects || hasInventoryName(path));
  // What a script prints lists its hosts in another way.
  if (root.field('_meta')) return false;

  const all = root.get('all');
  const isNamedOrPlaced = () => hasInventoryName(path) || isPlacedAsInventory(db, path);
  if (all?.kind === 'map' && (namesMembers(all) || connects || (hasMembersKey(all) && isNamedOrPlaced()))) return true;

  const groups = root.fields;
  if (!groups.some(hasMembersKey) || root.field('plugin')) return false;
  if (groups.some((group) => CLUSTER_GROUP.test(group.name) && hasMembersKey(group) && hasOnlyGroupParts(group)))
    return true;
  if (!groups.every(hasOnlyGroupParts)) return false;
  return connects || hasInventoryName(path) || (groups.some(namesMembers) && isPlacedAsInventory(db, path));
}

const hasMembersKey = (group: Node) => group.field('hosts') !== undefined || group.field('children') !== undefined;
const namesMembers = (group: Node) => group.get('hosts')?.kind === 'map' || group.get('children')?.kind === 'map';
const hasOnlyGroupParts = (group: Node) =>
  group.isNull || (group.kind === 'map' && group.fields.every(({ name }) => GROUP_PARTS.has(name)));
const hasInventoryName = (path: string) => INVENTORY_NAME.test(baseName(path));

function isPlacedAsInventory(db: Database, path: string): boolean {
  return INVENTORY_FOLDER.test(folderOf(path)) || pathsIn(db, folderOf(path), /^(group|host)_vars$/).length > 0;
}
