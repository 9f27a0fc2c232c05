// Flux's `postBuild`: the variables of a Kustomization, and its objects with them filled in.
import { outputsOf } from '../../kubernetes/references/outputs';
import type { Resource } from '../../kubernetes/resource';
import { derive, renamed, unknownValue } from '../../text/derive';
import { literalDialect } from '../../text/dialects';
import type { Field, Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseYaml } from '../../text/yaml/parse';
import { changeChildren, itemsAt, nodesFrom, plainScalar, textAt } from '../trees';
import { expand, type Expansion } from './envsubst';

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const SWITCH = 'kustomize.toolkit.fluxcd.io/substitute';
/** Flux writes an object out anew, and puts only such strings in quotes or a block. */
const NEEDS_QUOTES = /^[\s!"#%&'*,>@[\]`{|}]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|\n/;
const NEEDS_PARSING = /^[\s"'[{]|\s$|\s#/;

export interface Variables {
  /** Where each is defined. */
  readonly definitions: ReadonlyMap<string, Node>;
  /** Those whose values are in view. A Secret's never are, so that no message or build shows them. */
  readonly values: ReadonlyMap<string, string>;
  /** A source is out of view, so any other name may be defined too. */
  readonly isOpen: boolean;
}

/** A scalar or key that holds a variable, and what became of it. */
export interface Substitution extends Expansion {
  readonly at: Node;
}

/** Undefined if Flux fills in nothing. `find` gives the ConfigMap or Secret of that name, or the object that makes it. */
export function variablesOf(
  { root }: Resource,
  find: (kind: string, name: string) => Resource | undefined,
): Variables | undefined {
  const postBuild = root.at('spec', 'postBuild');
  if (!postBuild) return undefined;
  const [definitions, values] = [new Map<string, Node>(), new Map<string, string>()];
  const define = (field: Field, isInView: boolean) => {
    definitions.set(field.name, field);
    if (isInView && !field.isUnknown) values.set(field.name, field.text.replaceAll('\n', ''));
    else values.delete(field.name);
  };
  let isOpen = postBuild.isUnknown || postBuild.fields.some((field) => field.isUnknown);
  for (const entry of itemsAt(postBuild, 'substituteFrom')) {
    const kind = textAt(entry, 'kind');
    const holder = find(kind, textAt(entry, 'name'));
    const maps = holder?.kind === kind ? ['data', 'stringData'].flatMap((name) => holder.root.get(name) ?? []) : [];
    if (holder?.kind !== kind || holder.isUnreadable || maps.length === 0 || maps.some((map) => map.isUnknown)) {
      // It may also set anew what came before it.
      isOpen = true;
      values.clear();
    }
    for (const field of maps.flatMap((map) => map.fields)) define(field, kind === 'ConfigMap');
  }
  for (const field of postBuild.get('substitute')?.fields ?? []) define(field, true);
  const isAlways = textAt(postBuild, 'substituteStrategy') === 'Always';
  if (definitions.size === 0 && !isOpen && !isAlways) return undefined;
  // A variable that is left in its own patches is one that its parent fills with a value out of view.
  for (const name of variableNamesIn(root.get('spec')!)) if (!definitions.has(name)) definitions.set(name, postBuild);
  return { definitions, values, isOpen };
}

/** The variables that are used anywhere in a tree. */
export function variableNamesIn(root: Node): string[] {
  return nodesFrom(root).flatMap(({ text }) => text.match(/(?<=\$\{)\w+/g) ?? []);
}

/** The names under which `substituteFrom` finds an object. */
export function variableSourceKeys(resource: Resource): string[] {
  const { kind, name, namespace = '' } = resource;
  const own = (kind === 'ConfigMap' || kind === 'Secret') && name !== undefined ? [{ kind, name }] : [];
  return [...own, ...outputsOf(resource)].map((each) => `${each.kind} ${namespace}/${each.name}`);
}

export function isExemptFromSubstitution(root: Node): boolean {
  return ['labels', 'annotations'].some((map) => textAt(root, 'metadata', map, SWITCH) === 'disabled');
}

/** Adds what it does to `log`. */
export function withVariablesFilled(root: Node, variables: Variables, log: Substitution[]): Node {
  const { definitions, values, isOpen } = variables;
  const valueOf = (name: string) => values.get(name) ?? (isOpen || definitions.has(name) ? null : undefined);
  const expanded = (text: string, at: Node) => {
    if (!text.includes('${') && !text.includes('$$')) return undefined;
    const expansion = expand(text, valueOf);
    log.push({ ...expansion, at });
    return expansion;
  };
  const fill = (node: Node): Node => {
    const value = node.kind === 'scalar' ? expanded(node.text, node) : undefined;
    const filled = value ? filledScalar(node, value) : changeChildren(node, fill);
    const key = node.name === undefined ? undefined : expanded(node.name, node);
    return key ? renamed(filled, key.text) : filled;
  };
  return isExemptFromSubstitution(root) ? root : fill(root);
}

function filledScalar(node: Node, { text, isUnknown, variables }: Expansion): Node {
  // A variable that is not set is reported as such, and not again for the gap that it leaves.
  const hasGap = variables.some(({ isUnset, hasDefault }) => isUnset && !hasDefault);
  const result = isUnknown || hasGap ? unknownValue(node, text) : reread(text, node);
  return Object.assign(result, { parent: node.parent, name: node.name, keyStart: node.keyStart, keyEnd: node.keyEnd });
}

/** Where the text stands without quotes, it may be read as a number, a list or a quoted string. */
function reread(text: string, origin: Node): Node {
  if (NEEDS_QUOTES.test(origin.text)) return derive(text, origin);
  if (!NEEDS_PARSING.test(text)) return plainScalar(text, origin);
  const [document] = parseYaml(origin.source.file, `value: ${text}`, literalDialect);
  const value = document && isSound(document) ? document.root?.field('value') : undefined;
  return value ? derive(value.toJSON(), origin) : unknownValue(origin, text);
}
