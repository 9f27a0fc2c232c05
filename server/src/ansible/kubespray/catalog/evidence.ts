// What the text of Kubespray's roles, playbooks and sample shows about each name.
import type { Node } from '../../../text/tree';
import { COMPUTED, EACH, readsIn, type Read, type Use } from '../../jinja/reads';
import { templateOf } from '../../jinja/template';
import { mentionsInTasks, mentionsInVariables } from '../../readers/mentions';
import { treeOf } from '../../yaml';
import { demandsIn, type Demand } from './asserts';
import type { Shape } from './release';

export class Evidence {
  readonly defaults: Node[] = [];
  readonly samples: Node[] = [];
  /** The files that read it. */
  readonly readers = new Set<string>();
  /** What they do with the whole of it. */
  readonly uses = new Set<Use>();
  /** The shapes that they need. */
  readonly needed = new Set<Shape>();
  /** What asserts demand of it. */
  readonly demands = new Set<Demand['kind']>();
  /** Keys within it, as paths such as `[].name`: those read with no default or test, and the others. */
  readonly demandedKeys = new Set<string>();
  readonly optionalKeys = new Set<string>();
  values: (string | number)[] | undefined;
  /** A role's vars set it. */
  isFixed = false;
  /** A task sets it. */
  isAssigned = false;
  isSetBySample = false;
  isReadThroughHostvars = false;
  isPrefixedWithV = false;
}

const PREFIXED_WITH_V = /\bv\{\{ *(\w+_version) *\}\}/g;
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

  writtenValue(name: string): Node | undefined {
    const evidence = this.names.get(name);
    return evidence?.defaults[0] ?? evidence?.samples[0];
  }

  readRoleFile(path: string, written: string): void {
    const isYaml = /\.ya?ml$/.test(path);
    const text = isYaml ? written.replace(/^[ \t]*#.*$/gm, '') : written;
    for (const word of text.match(/[A-Za-z_]\w*/g) ?? []) this.words.add(word);
    for (const [, name] of text.matchAll(PREFIXED_WITH_V)) this.of(name!).isPrefixedWithV = true;
    const root = isYaml && !path.includes('/templates/') ? treeOf(path, written) : undefined;
    const folder = ROLE_VARIABLES.exec(path)?.[1];
    const mentions = root && (folder === undefined ? mentionsInTasks(root) : mentionsInVariables(root.fields));
    for (const read of mentions?.reads ?? readsIn(templateOf(path, written))) this.readUse(path, read);
    for (const { name, isRunTime } of mentions?.definitions ?? []) if (isRunTime) this.of(name).isAssigned = true;
    if (folder !== undefined) this.readRoleVariables(folder, root);
    else for (const demand of demandsIn(root)) this.readDemand(demand);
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

  private readUse(path: string, read: Read): void {
    const { name, keys, use, hasDefault } = read;
    const evidence = this.of(name);
    if (read.isIndirect) evidence.isReadThroughHostvars = true;
    else evidence.readers.add(path);
    if (keys.length > 0) return this.readKey(evidence, read);
    if (use === 'map' || use === 'list' || use === 'text') evidence.needed.add(use === 'text' ? 'string' : use);
    evidence.uses.add(use);
    if (hasDefault) evidence.uses.add('presence');
  }

  /** A key is optional if a condition around its reader looks into the same value. */
  private readKey(evidence: Evidence, { name, keys, use, hasDefault, guards, expression }: Read): void {
    const isByNumber = expression.kind === 'member' && expression.key.kind === 'literal' && keys[0] === COMPUTED;
    if (keys[0] !== EACH && !isByNumber) evidence.needed.add('map');
    evidence.uses.add('other');
    const isGuarded = guards.some((guard) => guard.name === name && guard.keys.length > 0 && guard.keys[0] === keys[0]);
    const isOptional = hasDefault || use === 'presence' || isGuarded;
    for (const [index, key] of keys.entries()) {
      if (key === COMPUTED) break;
      if (key !== EACH)
        (isOptional ? evidence.optionalKeys : evidence.demandedKeys).add(keys.slice(0, index + 1).join('.'));
    }
  }

  private readDemand(demand: Demand): void {
    const evidence = this.of(demand.name);
    evidence.demands.add(demand.kind);
    // Narrower lists hold only under some condition.
    if (demand.kind === 'one of' && demand.values.length > (evidence.values?.length ?? 0))
      evidence.values = demand.values;
  }
}
