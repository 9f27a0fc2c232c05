// Flags, feature gates and admission plugins, in the shapes in which installers take them.
import type { Component, Section } from '../../kubernetes/components/table-format';
import { remove, replaceValue, type Edits } from '../../text/edit/edits';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { argumentsIn } from '../kubeadm/arguments';

export interface ComponentSetting {
  /** Undefined for a gate that is given to all. */
  readonly component: Component | undefined;
  readonly section: Section;
  readonly name: string;
  /** Undefined if there is none, or it is unknown. For a plugin, `enable` or `disable`. */
  readonly value: string | undefined;
  /** The name as it is written, or else the value that holds it. */
  readonly at: Span;
  /** The scalar that holds the value. */
  readonly valueNode?: Node | undefined;
  /** It must be `NAME=VALUE`, and is only a name. */
  readonly lacksValue?: boolean;
  readonly removal: () => Edits;
}

type Flag = Omit<ComponentSetting, 'section' | 'component'>;

const PLUGIN_FLAG = /^(enable|disable)-admission-plugins$/;

/** kubeadm's `extraArgs`, as a mapping or as a list of names and values. */
export function settingsOfArguments(component: Component, holder: Node): ComponentSetting[] {
  return argumentsIn(holder).flatMap(({ name, nameAt, value: valueNode, node }) => {
    // Names with dashes before them have a rule of their own.
    if (!name || !/^\w/.test(name)) return [];
    const at = wordIn(nameAt, name);
    return settingsOfFlag(component, { name, value: valueNode?.string, at, valueNode, removal: () => remove(node) });
  });
}

/** The words of a command line: `--name=value`, or `--name` and then the value. */
export function settingsOfCommand(component: Component, words: readonly Node[]): ComponentSetting[] {
  return words.flatMap((node, index) => {
    const [, name, value] = /^--(\w[\w-]*)(?:=([^]*))?$/.exec(node.text) ?? [];
    if (!name) return [];
    const next = value === undefined && !words[index + 1]?.text.startsWith('-') ? words[index + 1] : undefined;
    return settingsOfFlag(component, {
      name,
      value: next ? next.string : node.isUnknown ? undefined : value,
      at: wordIn(node, name),
      valueNode: next ?? node,
      removal: () => (next ? undefined : remove(node)),
    });
  });
}

/** One string or a list of them, each `name=value` with or without dashes, as k3s and RKE2 take them. */
export function settingsOfPairs(component: Component, holder: Node): ComponentSetting[] {
  return scalarsOf(holder).flatMap((node) => {
    // `name+=value` and `name-=value` add to the distribution's own value.
    const [, name, value] = /^-{0,2}(\w[\w-]*?)(?:[+-]?=([^]*))?$/.exec(node.text) ?? [];
    if (!name || (node.isUnknown && value === undefined)) return [];
    const isPlain = !node.isUnknown && !value?.includes(' --');
    return settingsOfFlag(component, {
      name,
      value: isPlain ? value : undefined,
      at: wordIn(node, name),
      valueNode: node,
      removal: () => (value?.includes(' --') ? undefined : remove(node)),
    });
  });
}

/** A mapping of gates to booleans, or a list of `Name=true`. */
export function settingsOfGates(component: Component | undefined, holder: Node): ComponentSetting[] {
  if (holder.kind !== 'map') return gatesIn(component, scalarsOf(holder).flatMap(partsOfString));
  return holder.fields
    .filter((field) => !field.hasUnknownName)
    .map((field) => ({
      component,
      section: 'gates',
      name: field.name,
      value: field.boolean?.toString(),
      at: wordIn(field.key, field.name),
      removal: () => remove(field),
    }));
}

export function settingsOfPlugins(action: 'enable' | 'disable', holder: Node): ComponentSetting[] {
  return pluginsIn(action, holder.items.flatMap(partsOfString));
}

function settingsOfFlag(component: Component, flag: Flag): ComponentSetting[] {
  // The components read `_` in a flag's name as `-`.
  const name = flag.name.replaceAll('_', '-');
  const own: ComponentSetting = { ...flag, name, component, section: component };
  const parts = () => (flag.valueNode ? partsOf(flag.valueNode, flag.value, flag.removal) : []);
  if (name === 'feature-gates') return [own, ...gatesIn(component, parts())];
  const action = component === 'kube-apiserver' ? PLUGIN_FLAG.exec(name)?.[1] : undefined;
  return action ? [own, ...pluginsIn(action, parts())] : [own];
}

interface Part {
  readonly text: string;
  readonly node: Node;
  readonly removal: () => Edits;
}

/** The entries of a comma-separated value, which is the end of the node's text. */
function partsOf(node: Node, value: string | undefined, removeAll: () => Edits): Part[] {
  const texts = (value ?? '').split(',').filter((text) => text.trim() !== '');
  const without = (index: number) => node.text.slice(0, -value!.length) + texts.toSpliced(index, 1).join(',');
  return texts.map((text, index) => ({
    text,
    node,
    removal: () => (texts.length === 1 ? removeAll() : replaceValue(node, without(index))),
  }));
}

const partsOfString = (node: Node) => partsOf(node, node.string, () => remove(node));

function gatesIn(component: Component | undefined, parts: readonly Part[]): ComponentSetting[] {
  return parts.flatMap(({ text, node, removal }) => {
    const [, name, value] = /^\s*(?:kube:)?(\w+)\s*(?:=\s*(\w*)\s*)?$/.exec(text) ?? [];
    if (!name) return [];
    const lacksValue = value === undefined;
    return { component, section: 'gates', name, value, at: wordIn(node, name), lacksValue, removal };
  });
}

function pluginsIn(action: string, parts: readonly Part[]): ComponentSetting[] {
  return parts.flatMap(({ text, node, removal }) => {
    const name = text.trim();
    if (!/^\w+$/.test(name)) return [];
    return { component: 'kube-apiserver', section: 'plugins', name, value: action, at: wordIn(node, name), removal };
  });
}

const scalarsOf = (holder: Node) =>
  (holder.kind === 'list' ? holder.items : [holder]).filter(({ type }) => type === 'string' || type === 'unknown');

/** `word` is made of letters, digits and dashes, or is all of the span. */
function wordIn(span: Span, word: string): Span {
  const { source, start, end } = span;
  const offset = /^[\w-]+$/.test(word) ? source.text.slice(start, end).search(`(?<!\\w)${word}(?!\\w)`) : -1;
  return offset < 0 ? span : source.span(start + offset, start + offset + word.length);
}
