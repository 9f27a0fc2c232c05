// Edits of a variable that suit whichever format it is written in.
import { combine, declaring, remove, renameKey, replaceSpan, replaceValue, type Edits } from '../../text/edit/edits';
import { isIni, pythonValue } from '../../text/ini/python';
import { lineStart, nextLineStart } from '../../text/lines';
import type { Node } from '../../text/tree';
import type { Group } from '../inventory/groups';

export const isOnHostLine = (node: Node): boolean => isIni(node) && node.parent?.style === 'flow' && node.keyStart >= 0;

export function setValue(node: Node, value: string | number | boolean | readonly []): Edits {
  if (!isIni(node)) return replaceValue(node, value);
  if (node.traits?.derived) return undefined;
  if (typeof value === 'boolean') return replaceSpan(node, value ? 'True' : 'False');
  if (typeof value !== 'string') return replaceSpan(node, JSON.stringify(value));
  if (!/^[\w./:-]+$/.test(value)) return undefined;
  if (node.keyStart >= 0 && pythonValue(value, node).string === value) return replaceSpan(node, value);
  return replaceSpan(node, isOnHostLine(node) ? `"'${value}'"` : `'${value}'`);
}

/** Gives undefined where the new name is taken. */
export function renameVariable(field: Node, name: string): Edits {
  if (field.parent?.field(name) || field.traits?.derived) return undefined;
  return isIni(field)
    ? declaring({ is: 'rename', node: field, name }, replaceSpan(field.key, name))
    : renameKey(field, name);
}

export function renameGroup({ mentions }: Group, name: string): Edits {
  return combine(...[...mentions.values()].map((at) => replaceSpan(at, name)));
}

export function removeVariable(field: Node): Edits {
  const { source, keyStart, end } = field;
  if (!isIni(field)) return holdsAnchor(field) ? undefined : remove(field);
  if (field.traits?.derived) return undefined;
  const [from, to] = isOnHostLine(field)
    ? [keyStart - 1, end]
    : [lineStart(source.text, keyStart), nextLineStart(source.text, end)];
  return declaring({ is: 'remove', node: field }, replaceSpan(source.span(from, to), ''));
}

function holdsAnchor(node: Node): boolean {
  return node.traits?.anchored === true || (!node.traits?.aliasOf && node.children.some(holdsAnchor));
}
