// Extra command-line arguments: a mapping in older API versions, a list of names and values in newer ones. Cluster API has both too.
import { combine, declaring, replaceValue, type Edits } from '../../text/edit/edits';
import { columnOf } from '../../text/lines';
import { shiftLines } from '../../text/edit/render';
import type { Span } from '../../text/source';
import type { Field, Node } from '../../text/tree';

const PLACES = [
  'apiServer.extraArgs',
  'controllerManager.extraArgs',
  'scheduler.extraArgs',
  'etcd.local.extraArgs',
  'nodeRegistration.kubeletExtraArgs',
];

export interface Argument {
  /** Undefined if it is unknown. */
  readonly name: string | undefined;
  readonly nameAt: Span;
  readonly value: Node | undefined;
  /** The field or the item. */
  readonly node: Node;
}

/** Where an Init, Join or Cluster configuration has extra arguments. */
export function argumentHolders(configuration: Node): Node[] {
  return PLACES.flatMap((path) => configuration.select(path));
}

export function argumentsIn(holder: Node | undefined): Argument[] {
  return holder?.kind === 'map' ? holder.fields.map(argumentOfField) : (holder?.items ?? []).map(argumentOfItem);
}

function argumentOfField(node: Field): Argument {
  return { name: node.hasUnknownName ? undefined : node.name, nameAt: node.key, value: node, node };
}

function argumentOfItem(node: Node): Argument {
  const name = node.get('name');
  return { name: name?.string, nameAt: name ?? node.focus, value: node.get('value'), node };
}

/** The value that wins. */
export function argumentValue(holder: Node | undefined, wanted: string): Node | undefined {
  return argumentsIn(holder).findLast(({ name }) => name === wanted)?.value;
}

/** Rewrites a mapping entry by entry, so that its comments stay. */
export function argumentsAsList(map: Node): Edits {
  if (map.traits?.aliasOf || map.traits?.derived || map.fields.some((field) => field.kind !== 'scalar'))
    return undefined;
  const value = map.fields.map((field) => ({ name: field.name, value: field.isNull ? '' : field.text }));
  if (map.style === 'flow') return replaceValue(map, value);
  return declaring({ is: 'replace', node: map, value }, combine(...map.fields.map(entryAsItem)));
}

function entryAsItem(field: Field): Edits {
  const { source, keyStart, keyEnd, start, end } = field;
  if (keyStart < 0 || field.traits?.derived) return undefined;
  const afterColon = source.text.indexOf(':', keyEnd) + 1;
  const isString = field.type === 'string' || field.isUnknown;
  const value = isString
    ? shiftLines(source.text.slice(afterColon, end), 2)
    : ` ${JSON.stringify(field.isNull ? '' : field.text)}`;
  const text = `- name: ${source.text.slice(keyStart, keyEnd)}\n${' '.repeat(columnOf(source.text, keyStart) + 2)}value:${value}`;
  return [{ source, start: keyStart, end: end > start ? end : afterColon, text }];
}

/** Not where a repeated name would be lost. */
export function argumentsAsMap(list: Node): Edits {
  const entries = argumentsIn(list).flatMap(({ name, value }) => (name ? [[name, value ?? ''] as const] : []));
  const isLossless = new Map(entries).size === list.items.length;
  return isLossless && !list.traits?.aliasOf ? replaceValue(list, Object.fromEntries(entries)) : undefined;
}
