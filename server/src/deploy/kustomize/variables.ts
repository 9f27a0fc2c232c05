// The deprecated `vars`. We do not fill them in, so `$(NAME)` is an unknown value.
import { renamed, unknownValue } from '../../text/derive';
import type { Node } from '../../text/tree';
import { changeScalars, keepChildren, textAt } from '../trees';
import type { Builder } from './builder';
import { anyIdentityPicker, explainMiss } from './selector';

export function declareVariable(builder: Builder, entry: Node): void {
  builder.variables = [...builder.variables, textAt(entry, 'name')];
  const reference = entry.get('objref');
  if (!reference) return;
  const selector = keepChildren(reference, ({ name }) => name === 'kind' || name === 'name');
  const picks = anyIdentityPicker(selector);
  if (!picks || builder.objects.some(picks)) return;
  const { at, message, ...details } = explainMiss(selector, builder.objects);
  builder.reportNoMatch(at, `This variable has no object (cannot be mapped to a field). ${message}`, details);
}

export function withVariablesUnknown(root: Node, names: readonly string[]): Node {
  if (names.length === 0) return root;
  return changeScalars(root, (node) => {
    const holdsVariable = node.text.includes('$(') && names.some((name) => node.text.includes(`$(${name})`));
    return holdsVariable ? renamed(unknownValue(node, node.text), node.name) : node;
  });
}
