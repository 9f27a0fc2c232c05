// What the text of Kubespray's roles, playbooks and sample shows about each name.
import type { Node } from '../../../text/tree';
import { conditionsIn, convertsToBoolean, templatesIn, usesIn, type Use } from '../../jinja/reads';
import { treeOf } from '../../inventory/vars-files';
import { demandsIn, type Demand } from './asserts';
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
  isRequired = false;
  isAsserted = false;
}

const FILTERED = String.raw`^\s*(\|\s*(d|default)\([^)]*\)\s*)?\|\s*`;
const AS_MAP = new RegExp(String.raw`^\.(items|keys|values|get)\(|${FILTERED}(dict2items|dictsort|combine)\b`);
const AS_LIST = new RegExp(
  String.raw`${FILTERED}(join|map|select|reject|selectattr|rejectattr|union|unique|difference)\b|^\s*\+\s*\[`,
);
const MEMBER = /^\.[a-z_]\w*\b(?!\()|^\[['"a-z]/i;
const ASSIGNMENT = /\b(?:register|loop_var|index_var): *(\w+)|\{%-? *for +(\w+)|\bset_fact:.*\n\s+(\w+):/g;
const THROUGH_HOSTVARS = /hostvars\[[^\n]*?\](?:\.(\w+)|\[['"](\w+)['"]\])|hostvars, *\[?['"](\w+)['"]/g;
const PREFIXED_WITH_V = /\bv\{\{ *(\w+_version) *\}\}/g;
const TASK_LOOP = /\b(loop|with_dict): *["']\{\{ *(\w+) *(?:\| *(?:d|default)\([^)]*\) *)?\}\}["']/g;
const ROLE_VARIABLES = /^roles\/.*\/(defaults|vars)\/(main\.ya?ml$|main\/)/;
/** A key in a comment, with the indented lines below it. */
const COMMENTED_EXAMPLE = /^# ?[a-z]\w*_\w*:( .*)?(\n#(  +| ?- ).*)*/gm;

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
    const expressions = [...templatesIn(text), ...(isYaml ? conditionsIn(text) : [])];
    for (const use of expressions.flatMap(usesIn)) this.readUse(path, use);
    for (const name of captured(text, ASSIGNMENT)) this.of(name).isAssigned = true;
    for (const name of captured(text, PREFIXED_WITH_V)) this.of(name).isPrefixedWithV = true;
    for (const name of captured(text, THROUGH_HOSTVARS)) this.of(name).isReadThroughHostvars = true;
    for (const [, keyword, name] of text.matchAll(TASK_LOOP)) {
      this.of(name!).needed.add(keyword === 'loop' ? 'list' : 'map');
      this.of(name!).isIterated = true;
    }
    if (!isYaml) return;
    const folder = ROLE_VARIABLES.exec(path)?.[1];
    if (folder !== undefined) this.readRoleVariables(folder, treeOf(path, written));
    else if (/\b(assert|fail):/.test(text))
      for (const demand of demandsIn(treeOf(path, written))) this.readDemand(demand);
  }

  /** Most of the sample is examples in comments. */
  readSampleFile(path: string, text: string): void {
    for (const field of treeOf(path, text)?.fields ?? []) {
      this.of(field.name).isSetBySample = true;
      this.of(field.name).samples.push(field);
    }
    for (const [example] of text.matchAll(COMMENTED_EXAMPLE)) {
      const [field] = treeOf(path, example.replace(/^# ?/gm, ''))?.fields ?? [];
      if (field) this.of(field.name).samples.push(field);
    }
  }

  private readRoleVariables(folder: string, root: Node | undefined): void {
    for (const field of root?.fields ?? []) {
      const evidence = this.of(field.name);
      evidence.isFixed ||= folder === 'vars';
      (folder === 'vars' ? evidence.samples : evidence.defaults).push(field);
    }
  }

  private readUse(path: string, use: Use): void {
    const { name, before } = use;
    // A fallback, as in `a | default(b) | join`, meets the same fate as what it stands in for.
    const after = /\b(d|default)\($/.test(before) ? use.after.replace(/^(, *true)?\)/, '') : use.after;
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
      (/\b(if|and|or|not)\s+\(?$/.test(before) && /^\s*(-?$|\)|(and|or|else)\b)/.test(after)) ||
      /^\s*(is (not )?none|!= None)/i.test(after);
    evidence.isComparedWithWords ||= /^\s*(\|\s*\w+\s*)*([=!]=\s*['"]|(not )?in \[['"])/.test(after);
    evidence.isReadUnconverted ||= !testsPresence && !convertsToBoolean(use);
  }

  private readDemand(demand: Demand): void {
    const evidence = this.of(demand.name);
    evidence.isRefused ||= demand.kind === 'absent';
    evidence.isAssertedBoolean ||= demand.kind === 'boolean';
    evidence.isRequired ||= demand.kind === 'filled';
    evidence.isAsserted ||= demand.kind === 'read';
    // Narrower lists hold only under some condition.
    if (demand.kind === 'one of' && demand.values.length > (evidence.values?.length ?? 0))
      evidence.values = demand.values;
  }
}

/** For each match, the one group that took part. */
function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean)!);
}
