import type { Node } from '../../text/tree';

/** Whether a list in a role's rule has one of these entries, or `*`. */
export function covers(rule: Node, list: 'apiGroups' | 'resources' | 'verbs', ...wanted: string[]): boolean {
  return rule.select(`${list}[]`).some(({ text }) => text === '*' || wanted.includes(text));
}
