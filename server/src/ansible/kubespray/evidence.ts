// What the text of Kubespray's roles, playbooks and sample shows about each name.
import { ansibleDialect } from '../../text/ansible-dialect';
import type { Node } from '../../text/tree';
import { parseYaml } from '../../text/yaml/parse';
import { conditionsIn, convertsToBoolean, templatesIn, usesIn, type Use } from '../jinja';
import { valuesWithin } from '../variables';
import type { Shape } from './release';

export class Evidence {
  readonly defaults: Node[] = [];
  readonly samples: Node[] = [];
  /** The files that read it. */
  readonly readers = new Set<string>();
  /** Shapes that its uses need, and further ones that they test for. */
  readonly needed = new Set<Shape>();
  readonly tolerated = new Set<Shape>();
  values: (string | number)[] | undefined;
  isFixed = false;
  isAssigned = false;
  isSetBySample = false;
  isTestedForPresence = false;
  isTestedForTruth = false;
  isReadThroughHostvars = false;
  isIterated = false;
  isLoopedOver = false;
  isPrefixedWithV = false;
  isComparedWithWords = false;
  isReadUnconverted = false;
  isAssertedBoolean = false;
  isRefused = false;
}

const FILTERED = String.raw`^\s*(\|\s*(d|default)\([^)]*\)\s*)?\|\s*`;
const AS_MAP = new RegExp(String.raw`^\.(items|keys|values|get)\(|${FILTERED}(dict2items|dictsort|combine)\b`);
const AS_LIST = new RegExp(String.raw`${FILTERED}(join|map|select|reject|selectattr|rejectattr|union|unique|difference)\b|^\s*\+\s*\[`);
const MEMBER = /^\.[a-z_]\w*\b(?!\()|^\[['"a-z]/i;
const ASSIGNMENT = /\b(?:register|loop_var|index_var): *(\w+)|\{%-? *for +(\w+)/g;
const THROUGH_HOSTVARS = /hostvars\[[^\n]*?\](?:\.(\w+)|\[['"](\w+)['"]\])|hostvars, *\[?['"](\w+)['"]/g;

export class Survey {
  readonly names = new Map<string, Evidence>();
  /** Every word of the roles and playbooks, outside comments. */
  readonly words = new Set<string>();

  of(name: string): Evidence {
    let evidence = this.names.get(name);
    if (!evidence) this.names.set(name, (evidence = new Evidence()));
    return evidence;
  }

  readRoleFile(path: string, written: string): void {
    const isYaml = /\.ya?ml$/.test(path);
    const text = isYaml ? written.replace(/^[ \t]*#.*$/gm, '') : written;
    for (const word of text.match(/[A-Za-z_]\w*/g) ?? []) this.words.add(word);
    for (const expression of [...templatesIn(text), ...(isYaml ? conditionsIn(text) : [])])
      for (const use of usesIn(expression)) this.readUse(path, use);
    for (const match of text.matchAll(ASSIGNMENT)) this.of(match[1] ?? match[2]!).isAssigned = true;
    for (const [, name] of text.matchAll(/\bv\{\{ *(\w+_version) *\}\}/g)) this.of(name!).isPrefixedWithV = true;
    for (const match of text.matchAll(THROUGH_HOSTVARS)) this.of(match[1] ?? match[2] ?? match[3]!).isReadThroughHostvars = true;
    for (const [, keyword, name] of text.matchAll(/\b(loop|with_dict): *["']\{\{ *(\w+) *(?:\| *(?:d|default)\([^)]*\) *)?\}\}["']/g)) {
      this.of(name!).needed.add(keyword === 'loop' ? 'list' : 'map');
      this.of(name!).isIterated = true;
    }
    const kind = isYaml ? /^roles\/.*\/(defaults|vars)\/(main\.ya?ml$|main\/)/.exec(path)?.[1] : undefined;
    if (kind === 'defaults') for (const field of treeOf(path, written)?.fields ?? []) this.of(field.name).defaults.push(field);
    if (kind === 'vars')
      for (const field of treeOf(path, written)?.fields ?? []) Object.assign(this.of(field.name), { isFixed: true }).samples.push(field);
    if (isYaml && !kind && /\b(assert|fail):/.test(text)) this.readTasks(treeOf(path, written));
    if (isYaml && !kind) for (const [, name] of text.matchAll(/\bset_fact:.*\n\s+(\w+):/g)) this.of(name!).isAssigned = true;
  }

  /** Most of the sample is examples in comments, each a key with the indented lines below it. */
  readSampleFile(path: string, text: string): void {
    for (const field of treeOf(path, text)?.fields ?? []) Object.assign(this.of(field.name), { isSetBySample: true }).samples.push(field);
    for (const [example] of text.matchAll(/^# ?[a-z]\w*_\w*:( .*)?(\n#(  +| ?- ).*)*/gm)) {
      const [field] = treeOf(path, example.replace(/^# ?/gm, ''))?.fields ?? [];
      if (field) this.of(field.name).samples.push(field);
    }
  }

  private readUse(path: string, use: Use): void {
    const { name, before, after } = use;
    const evidence = this.of(name);
    const isLooped = /\bfor [\w, ()]+ in \(?\s*$/.test(before) && /^\s*-?$/.test(after);
    const testsPresence = /^\s+is (not )?(un)?defined/.test(after);
    evidence.readers.add(path);
    if (AS_MAP.test(after) || MEMBER.test(after)) evidence.needed.add('map');
    if (AS_LIST.test(after)) evidence.needed.add('list');
    if (/^\s+is string/.test(after)) evidence.tolerated.add('string');
    evidence.isLoopedOver ||= isLooped;
    evidence.isIterated ||= isLooped || AS_MAP.test(after) || AS_LIST.test(after) || /^\s*\|\s*length/.test(after);
    evidence.isTestedForPresence ||= testsPresence || /^\s*\|\s*(d|default)\(/.test(after);
    evidence.isTestedForTruth ||=
      (/\b(if|and|or|not)\s+\(?$/.test(before) && /^\s*(-?$|\)|(and|or|else)\b)/.test(after)) || /^\s*(is (not )?none|!= None)/i.test(after);
    evidence.isComparedWithWords ||= /^\s*(\|\s*\w+\s*)*([=!]=\s*['"]|(not )?in \[['"])/.test(after);
    evidence.isReadUnconverted ||= !testsPresence && !convertsToBoolean(use);
  }

  private readTasks(root: Node | undefined): void {
    const texts = (node: Node | undefined) => (node?.kind === 'list' ? node.items : node ? [node] : []).map(({ text }) => text.trim());
    for (const task of root ? valuesWithin(root) : []) {
      const demands = texts((task.get('assert') ?? task.get('ansible.builtin.assert'))?.get('that'));
      const failures = (task.get('fail') ?? task.get('ansible.builtin.fail')) ? texts(task.get('when')) : [];
      for (const demand of demands) this.readDemand(demand, task);
      if (failures.length === 1) this.readDemand(failures[0]!.replace(/^(\w+) (?:not (in .*)|is (defined))$|^[^]*$/, negated), task);
    }
  }

  private readDemand(demand: string, task: Node): void {
    const [, name = '', test = ''] = /^([\w.]+)\s*(?:\|\s*d\([^)]*\)\s*)?(.*)$/.exec(demand) ?? [];
    const conditions = JSON.stringify(task.get('when') ?? '');
    const listed =
      /^in (\[[^\]]*\])$/.exec(test)?.[1] ??
      (conditions.includes(`"${name}"`) ? /^== ('\w+')$/.exec(test)?.[1]?.replace(/.+/, "[$&, '']") : undefined);
    if (listed !== undefined) {
      const values = treeOf('', listed)?.items.flatMap((item) => item.string ?? item.number ?? []) ?? [];
      // Narrower lists hold only under some condition.
      if (values.length > (this.of(name).values?.length ?? 0)) this.of(name).values = values;
    }
    if (test === 'is not defined') this.of(name).isRefused = true;
    if (/^\|\s*type_debug == 'bool'$/.test(test)) {
      const names = name === 'item.value' ? task.select('with_items[].name').map(({ text }) => text) : [name];
      for (const each of names) this.of(each).isAssertedBoolean = true;
    }
    for (const { text } of task.select('vars.removed_vars[]')) this.of(text).isRefused = true;
  }
}

function negated(_: string, name?: string, membership?: string, presence?: string): string {
  return name === undefined ? '' : `${name} ${presence ? 'is not defined' : membership}`;
}

export function treeOf(path: string, text: string): Node | undefined {
  return parseYaml(path, text, ansibleDialect).find(({ root, problems }) => root && problems.length === 0)?.root;
}
