// Reads the facts of a Kubespray source tree. The catalog's generator and a workspace's checkout both go through this.
import type { FileReader } from '../../../project/database';
import type { Node } from '../../../text/tree';
import { compareVersions } from '../../../values/versions';
import { referenceIn } from '../../variables/precedence';
import { treeOf } from '../../yaml';
import { Survey, type Evidence } from './evidence';
import type { Checksums, Facts, Plain, Shape, Variable } from './release';

const LONGEST_DEFAULT = 400;
const MAX_DEPTH = 12;
const TOP_PLAYBOOK = /^(?!galaxy)[a-z][\w-]*\.yml$/;
const ANSIBLE_VARIABLE = /^ansible_|^(item|groups|group_names|hostvars|inventory_\w+|playbook_dir|role_\w+)$/;
const SHARED_DEFAULTS = /^roles\/kubespray[-_]defaults\//;
const MINOR_LOOKUP = /^\{\{ *(\w+)\[kube_major_version\] *\}\}$/;
const CHECKSUM_LOOKUP = /^\{\{ *(\w+_checksums)(?:\.no_arch|\[\w+\])*\[(\w+_version)\] *\}\}$/;

/** By the name of the version's variable. */
type ChecksumTables = ReadonlyMap<string, Checksums>;

/** A name of `earlierNames` stays known for as long as any role mentions it. */
export function extractFacts(
  reader: Pick<FileReader, 'read' | 'list'>,
  root: string,
  earlierNames: ReadonlySet<string>,
): Facts {
  const survey = new Survey();
  const read = (path: string) => {
    const content = reader.read(`${root}/${path}`);
    return typeof content === 'string' ? content.replaceAll('\r\n', '\n') : '';
  };
  const below = (folder: string, depth = 0): string[] =>
    (reader.list(`${root}/${folder}`) ?? []).flatMap(({ name, isFolder }) => {
      if (!isFolder) return [`${folder}/${name}`];
      return name === 'molecule' || depth > MAX_DEPTH ? [] : below(`${folder}/${name}`, depth + 1);
    });
  const topPlaybooks = (reader.list(root) ?? []).flatMap(({ name }) => (TOP_PLAYBOOK.test(name) ? name : []));
  const files = [...below('roles'), ...below('playbooks'), ...topPlaybooks].filter((path) => !path.endsWith('.md'));
  let buildsClusterGroup = false;
  for (const path of files) {
    const text = read(path);
    survey.readRoleFile(path, text);
    buildsClusterGroup ||=
      text.includes('group_by') && /k8s_cluster:\s+- kube_|hosts: kube_node:kube_control_plane/.test(text);
  }
  for (const path of below('inventory/sample/group_vars')) survey.readSampleFile(path, read(path));
  for (const name of earlierNames) if (survey.words.has(name)) survey.of(name);

  const checksums = checksumTablesIn(survey);
  for (const name of checksums.keys()) survey.of(name);
  const variables = new Map<string, Variable>();
  for (const name of [...survey.names.keys()].sort()) {
    const found = originOf(name, survey, earlierNames.has(name));
    const origin = checksums.has(name) && found !== 'default' ? 'optional' : found;
    if (origin) variables.set(name, variableOf(name, origin, survey, checksums));
  }
  return { variables, buildsClusterGroup, galaxyVersion: treeOf('', read('galaxy.yml'))?.get('version')?.text };
}

function originOf(name: string, survey: Survey, wasKnown: boolean): Variable['origin'] | undefined {
  const { defaults, samples, readers, uses, needed, demands, ...evidence } = survey.of(name);
  if (!/^[a-z]\w*$/i.test(name) || ANSIBLE_VARIABLE.test(name)) return undefined;
  if (demands.has('absent')) return 'internal';
  if (defaults.length > 0) return 'default';
  if (evidence.isFixed) return 'fixed';
  if (!survey.words.has(name)) return evidence.isSetBySample ? 'unread' : undefined;
  const isRead = readers.size > 0 || evidence.isReadThroughHostvars;
  const isAskedFor = uses.has('presence') || (wasKnown && needed.size > 0);
  if (isRead && (samples.length > 0 || (isAskedFor && !evidence.isAssigned))) return 'optional';
  const mayComeFromOutside = isRead && name.includes('_') && (!evidence.isAssigned || uses.has('presence'));
  return wasKnown || evidence.isSetBySample || mayComeFromOutside ? 'internal' : undefined;
}

function variableOf(name: string, origin: Variable['origin'], survey: Survey, tables: ChecksumTables): Variable {
  const evidence = survey.of(name);
  const { defaults, samples, uses, demands } = evidence;
  if (origin !== 'default' && origin !== 'optional')
    return demands.has('absent') ? { origin, isRefused: true } : { origin };
  const shapes = shapesOf(evidence);
  const keys = [...evidence.demandedKeys].filter((key) => !evidence.optionalKeys.has(key)).sort();
  const checksums = tables.get(name);
  const isNewest = /\| *dict2items\)\[0\]\.key/.test(defaults[0]?.text ?? '') && checksums !== undefined;
  const plain = isNewest ? checksums.versions[0] : plainDefault(evidence);
  const isAlwaysConverted = [...uses].every((use) => use === 'presence' || use === 'bool');
  const isIterated = uses.has('map') || uses.has('list') || uses.has('loop') || uses.has('size');
  const mayBeNull = uses.has('truth') || [...defaults, ...samples].some((node) => node.isNull);
  const flag = (holds: boolean) => (holds ? true : undefined);
  const variable: Variable = {
    origin,
    shapes: shapes.length > 0 ? shapes : undefined,
    keys: keys.length > 0 ? keys : undefined,
    default: plain,
    isDefaultLocal: flag(plain !== undefined && isDefaultLocal(evidence)),
    values: evidence.values,
    isAssertedBoolean: flag(demands.has('boolean')),
    isRequired: flag(demands.has('filled')),
    isAsserted: flag(demands.has('read')),
    takesWords: flag(shapes.includes('boolean') && (uses.has('words') || isAlwaysConverted)),
    failsOnNull: flag(isIterated && !mayBeNull && shapes.length === 1 && isCollection(shapes[0])),
    hasV: name.endsWith('_version') ? hasV(name, survey, tables) : undefined,
    checksums,
    byMinor: minorVersionsOf(evidence, survey),
  };
  // Without its undefined members, it equals what the catalog stores.
  return JSON.parse(JSON.stringify(variable)) as Variable;
}

/** For a default that looks Kubernetes' minor version up in a table: the versions that the table has. */
function minorVersionsOf({ defaults }: Evidence, survey: Survey): Variable['byMinor'] {
  const table = MINOR_LOOKUP.exec(defaults[0]?.text ?? '')?.[1] ?? '';
  const versions = survey.writtenValue(table)?.fields.map(({ name }) => name);
  return versions && { table, versions };
}

const isCollection = (shape: Shape | undefined) => shape === 'list' || shape === 'map';

/** Uses outrank the rest. An empty default says least, as `{}` and `[]` are mixed up freely. */
function shapesOf({ defaults, samples, needed, uses, demands, readers }: Evidence): Shape[] {
  if (demands.has('boolean')) return ['boolean'];
  const shapesIn = (nodes: readonly Node[]) =>
    nodes.flatMap((node) => (node.type === 'null' || node.type === 'unknown' ? [] : [node.type]));
  const isFilled = (node: Node) => node.children.length > 0 || node.text !== '';
  const firm = shapesIn(defaults.filter(isFilled));
  const shown = shapesIn(samples.filter(isFilled));
  // A mapping can be joined or filtered as the list of its keys.
  const used: Shape[] = needed.has('map') && ![...firm, ...shown].includes('list') ? ['map'] : [...needed];
  const shapes = used.length > 0 ? [...used, ...firm] : [...firm, ...shown];
  if (shapes.length === 0 && uses.has('loop')) shapes.push('list');
  if (shapes.length === 0 && readers.size > 0 && shapesIn([...defaults, ...samples]).some(isCollection))
    shapes.push('list', 'map');
  if (shapes.length > 0 && uses.has('type')) shapes.push('string');
  return [...new Set(shapes)].sort();
}

function plainDefault({ defaults, isFixed }: Evidence): Plain | undefined {
  const spellings = new Set(defaults.map((node) => (node.holdsUnknown ? undefined : JSON.stringify(node))));
  const [spelling] = spellings;
  if (isFixed || spellings.size > 1 || spelling === undefined) return undefined;
  return spelling.length > LONGEST_DEFAULT || /\\n|\{[{%]/.test(spelling) ? undefined : (JSON.parse(spelling) as Plain);
}

/** Role defaults are seen only in plays that have the role, and never through `hostvars`. */
function isDefaultLocal({ defaults, readers, isReadThroughHostvars }: Evidence): boolean {
  const files = defaults.map(({ source }) => source.file);
  const roles = files.map((file) => file.slice(0, file.lastIndexOf('/defaults/') + 1));
  const isReadElsewhere = [...readers].some((path) => !roles.some((role) => path.startsWith(role)));
  return isReadThroughHostvars || (isReadElsewhere && !files.some((file) => SHARED_DEFAULTS.test(file)));
}

function hasV(name: string, survey: Survey, tables: ChecksumTables, hops = 0): boolean | undefined {
  const [written] = survey.names.get(name)?.defaults ?? [];
  const other = written && referenceIn(written);
  const example =
    tables.get(name)?.versions[0] ?? written?.string ?? /^\{\{ *['"]([^'"]+)['"] if /.exec(written?.text ?? '')?.[1];
  if (example !== undefined) return /^v?\d+\.\d/.test(example) ? example.startsWith('v') : undefined;
  if (survey.names.get(name)?.isPrefixedWithV) return false;
  return other !== undefined && hops < 3 ? hasV(other, survey, tables, hops + 1) : undefined;
}

/** The tables have moved between files and changed their depth, so they are found through the defaults that look them up. */
function checksumTablesIn(survey: Survey): ChecksumTables {
  const tables = new Map<string, Checksums>();
  const add = (name: string, table: string, entry: string) => {
    const versions = versionsIn(survey.writtenValue(table));
    if (versions.length > 0) tables.set(name, { table, entry, versions });
  };
  for (const [entry, { defaults }] of survey.names) {
    const [, table, name] = CHECKSUM_LOOKUP.exec(defaults[0]?.text ?? '') ?? [];
    if (table && name && name !== 'kube_version' && name !== 'calico_version') add(name, table, entry);
  }
  // Several tables are looked up by these two.
  add('kube_version', 'kubelet_checksums', 'kubelet_binary_checksum');
  add('calico_version', 'calico_crds_checksums', 'calico_crds_checksum');
  add('calico_version', 'calico_crds_archive_checksums', 'calico_crds_archive_checksum');
  return tables;
}

/** The versions that have a checksum for some architecture, newest first. A checksum of 0 stands for none. */
export function versionsIn(table: Node | undefined): string[] {
  const keys = (map: Node): string[] =>
    map.fields.flatMap((field) => (field.kind === 'map' ? keys(field) : field.value === 0 ? [] : [field.name]));
  return [...new Set(table ? keys(table) : [])].sort((a, b) => compareVersions(b, a));
}
