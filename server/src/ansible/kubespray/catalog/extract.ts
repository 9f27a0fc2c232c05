// Reads the facts of a Kubespray source tree. The catalog's generator and a workspace's checkout both go through this.
import type { FileReader } from '../../../project/database';
import type { Node } from '../../../text/tree';
import { compareVersions } from '../../../values/versions';
import { referenceIn } from '../../variables/precedence';
import { treeOf } from '../../inventory/vars-files';
import { Survey, type Evidence } from './evidence';
import type { Checksums, Facts, Plain, Shape, Variable } from './release';

const LONGEST_DEFAULT = 400;
const DEEPEST_FOLDER = 12;
const SHARED_DEFAULTS = /^roles\/kubespray[-_]defaults\//;
const MINOR_LOOKUP = /^\{\{ *(\w+)\[kube_major_version\] *\}\}$/;
const CHECKSUM_LOOKUP = /^\{\{ *(\w+_checksums)(?:\.no_arch|\[\w+\])*\[(\w+_version)\] *\}\}$/;

/** A name of `earlierNames` stays known for as long as any role mentions it. */
export function extractFacts(
  reader: Omit<FileReader, 'resolve'>,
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
      return name === 'molecule' || depth > DEEPEST_FOLDER ? [] : below(`${folder}/${name}`, depth + 1);
    });
  const topPlaybooks = (reader.list(root) ?? [])
    .map(({ name }) => name)
    .filter((name) => /^(?!galaxy)[a-z][\w-]*\.yml$/.test(name));
  let buildsClusterGroup = false;
  for (const path of [...below('roles'), ...below('playbooks'), ...topPlaybooks].filter(
    (name) => !name.endsWith('.md'),
  )) {
    const text = read(path);
    survey.readRoleFile(path, text);
    buildsClusterGroup ||=
      text.includes('group_by') && /k8s_cluster:\s+- kube_|hosts: kube_node:kube_control_plane/.test(text);
  }
  for (const path of below('inventory/sample/group_vars')) survey.readSampleFile(path, read(path));
  for (const name of earlierNames) if (survey.words.has(name)) survey.of(name);

  const checksums = checksumsByVersionName(survey);
  for (const name of checksums.keys()) survey.of(name);
  const variables = new Map<string, Variable>();
  for (const [name, evidence] of [...survey.names].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const found = originOf(name, evidence, survey.words.has(name), earlierNames.has(name));
    const origin = checksums.has(name) && found !== 'default' ? 'optional' : found;
    if (origin) variables.set(name, variableOf(name, origin, survey, checksums));
  }
  return { variables, buildsClusterGroup, galaxyVersion: treeOf('', read('galaxy.yml'))?.get('version')?.text };
}

function originOf(
  name: string,
  evidence: Evidence,
  isMentioned: boolean,
  wasKnown: boolean,
): Variable['origin'] | undefined {
  if (
    !/^[a-z]\w*$/i.test(name) ||
    /^ansible_|^(item|groups|group_names|hostvars|inventory_\w+|playbook_dir|role_\w+)$/.test(name)
  )
    return undefined;
  if (evidence.isRefused) return 'internal';
  if (evidence.defaults.length > 0) return 'default';
  if (evidence.isFixed) return 'fixed';
  if (!isMentioned) return evidence.isSetBySample ? 'unread' : undefined;
  const isRead = evidence.readers.size > 0 || evidence.isReadThroughHostvars;
  const isAskedFor = evidence.isTestedForPresence || (wasKnown && evidence.needed.size > 0);
  if (isRead && (evidence.samples.length > 0 || (isAskedFor && !evidence.isAssigned))) return 'optional';
  return wasKnown ||
    evidence.isSetBySample ||
    (isRead && name.includes('_') && (!evidence.isAssigned || evidence.isTestedForPresence))
    ? 'internal'
    : undefined;
}

function variableOf(
  name: string,
  origin: Variable['origin'],
  survey: Survey,
  tables: ReadonlyMap<string, Checksums>,
): Variable {
  const evidence = survey.of(name);
  const flag = (holds: boolean) => (holds ? true : undefined);
  if (origin !== 'default' && origin !== 'optional')
    return evidence.isRefused ? { origin, isRefused: true } : { origin };
  const shapes = shapesOf(evidence);
  const keys = [...evidence.demandedKeys].filter((key) => !evidence.optionalKeys.has(key)).sort();
  const checksums = tables.get(name);
  const isNewest = /\| *dict2items\)\[0\]\.key/.test(evidence.defaults[0]?.text ?? '') && checksums !== undefined;
  const plain = isNewest ? checksums.versions[0] : plainDefault(evidence);
  const mayBeNull =
    evidence.isTestedForTruth || [...evidence.defaults, ...evidence.samples].some((node) => node.isNull);
  const variable: Variable = {
    origin,
    shapes: shapes.length > 0 ? shapes : undefined,
    keys: keys.length > 0 ? keys : undefined,
    default: plain,
    isDefaultLocal: flag(plain !== undefined && isDefaultLocal(evidence)),
    values: evidence.values,
    isAssertedBoolean: flag(evidence.isAssertedBoolean),
    isRequired: flag(evidence.isRequired),
    isAsserted: flag(evidence.isAsserted),
    takesWords: flag(shapes.includes('boolean') && (evidence.isComparedWithWords || !evidence.isReadUnconverted)),
    failsOnNull: flag(evidence.isIterated && !mayBeNull && shapes.length === 1 && isCollection(shapes[0])),
    hasV: name.endsWith('_version') ? hasV(name, survey, tables) : undefined,
    checksums,
    byMinor: minorVersionsOf(evidence, survey),
  };
  return JSON.parse(JSON.stringify(variable)) as Variable;
}

/** For a default that looks Kubernetes' minor version up in a table: the versions that the table has. */
function minorVersionsOf({ defaults }: Evidence, survey: Survey): Variable['byMinor'] {
  const table = MINOR_LOOKUP.exec(defaults[0]?.text ?? '')?.[1] ?? '';
  const evidence = survey.names.get(table);
  const versions = (evidence?.defaults[0] ?? evidence?.samples[0])?.fields.map(({ name }) => name);
  return versions && { table, versions };
}

const isCollection = (shape: Shape | undefined) => shape === 'list' || shape === 'map';

/** Uses outrank the rest. An empty default says least, as `{}` and `[]` are mixed up freely. */
function shapesOf({
  defaults,
  samples,
  needed,
  tolerated,
  readers,
  isAssertedBoolean,
  isLoopedOver,
}: Evidence): Shape[] {
  if (isAssertedBoolean) return ['boolean'];
  const shapesIn = (nodes: readonly Node[]) =>
    nodes.flatMap((node) => (node.type === 'null' || node.type === 'unknown' ? [] : [node.type]));
  const isFilled = (node: Node) => node.children.length > 0 || node.text !== '';
  const firm = shapesIn(defaults.filter(isFilled));
  const shown = shapesIn(samples.filter(isFilled));
  // A mapping can be joined or filtered as the list of its keys.
  const used: Shape[] = needed.has('map') && ![...firm, ...shown].includes('list') ? ['map'] : [...needed];
  const shapes = used.length > 0 ? [...used, ...firm] : [...firm, ...shown];
  if (shapes.length === 0 && isLoopedOver) shapes.push('list');
  if (shapes.length === 0 && readers.size > 0 && shapesIn([...defaults, ...samples]).some(isCollection))
    shapes.push('list', 'map');
  return shapes.length === 0 ? [] : [...new Set([...shapes, ...tolerated])].sort();
}

function plainDefault({ defaults, isFixed }: Evidence): Plain | undefined {
  const spellings = new Set(defaults.map((node) => (node.holdsUnknown ? undefined : JSON.stringify(node))));
  const [spelling] = spellings;
  const isPlain =
    spellings.size === 1 &&
    spelling !== undefined &&
    spelling.length <= LONGEST_DEFAULT &&
    !/\\n|\{[{%]/.test(spelling);
  return isPlain && !isFixed ? (JSON.parse(spelling) as Plain) : undefined;
}

/** Role defaults are seen only in plays that have the role, and never through `hostvars`. */
function isDefaultLocal({ defaults, readers, isReadThroughHostvars }: Evidence): boolean {
  const files = defaults.map(({ source }) => source.file);
  const roles = files.map((file) => file.slice(0, file.lastIndexOf('/defaults/') + 1));
  return (
    isReadThroughHostvars ||
    (!files.some((file) => SHARED_DEFAULTS.test(file)) &&
      [...readers].some((path) => !roles.some((role) => path.startsWith(role))))
  );
}

function hasV(name: string, survey: Survey, tables: ReadonlyMap<string, Checksums>, hops = 0): boolean | undefined {
  const [written] = survey.names.get(name)?.defaults ?? [];
  const other = written && referenceIn(written);
  const example =
    tables.get(name)?.versions[0] ?? written?.string ?? /^\{\{ *['"]([^'"]+)['"] if /.exec(written?.text ?? '')?.[1];
  if (example !== undefined) return /^v?\d+\.\d/.test(example) ? example.startsWith('v') : undefined;
  if (survey.names.get(name)?.isPrefixedWithV) return false;
  return other !== undefined && hops < 3 ? hasV(other, survey, tables, hops + 1) : undefined;
}

/** The tables have moved between files and changed their depth, so they are found through the defaults that look them up. */
function checksumsByVersionName(survey: Survey): Map<string, Checksums> {
  const lookups = [...survey.names].flatMap(([entry, { defaults }]) => {
    const [, table, version] = CHECKSUM_LOOKUP.exec(defaults[0]?.text ?? '') ?? [];
    return table && version && version !== 'kube_version' && version !== 'calico_version'
      ? [{ version, table, entry }]
      : [];
  });
  lookups.push({ version: 'kube_version', table: 'kubelet_checksums', entry: 'kubelet_binary_checksum' });
  for (const stem of ['calico_crds', 'calico_crds_archive'])
    lookups.push({ version: 'calico_version', table: `${stem}_checksums`, entry: `${stem}_checksum` });
  return new Map(
    lookups.flatMap(({ version, table, entry }) => {
      const evidence = survey.names.get(table);
      const versions = versionsIn(evidence?.defaults[0] ?? evidence?.samples[0]);
      return versions.length > 0 ? [[version, { table, entry, versions }]] : [];
    }),
  );
}

/** The versions that have a checksum for some architecture, newest first. A checksum of 0 stands for none. */
export function versionsIn(table: Node | undefined): string[] {
  const keys = (map: Node): string[] =>
    map.fields.flatMap((field) => (field.kind === 'map' ? keys(field) : field.value === 0 ? [] : [field.name]));
  return [...new Set(table ? keys(table) : [])].sort((a, b) => compareVersions(b, a));
}
