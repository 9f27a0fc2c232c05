// The deprecated `vars`. We do not fill them in, so `$(NAME)` is an unknown value.
import { renamed, unknownValue, withChildren } from '../../text/derive';
import type { Node } from '../../text/tree';
import { changeChildren, textAt } from '../trees';
import type { Workbench } from './builder';
import { anyIdentityPicker, explainMiss } from './selector';

export function declareVariable(bench: Workbench, entry: Node): void {
  bench.variables = [...bench.variables, textAt(entry, 'name')];
  const reference = entry.get('objref');
  if (!reference) return;
  const selector = withChildren(
    reference,
    reference.fields.filter(({ name }) => name === 'kind' || name === 'name'),
  );
  const picks = anyIdentityPicker(selector);
  if (!picks || bench.objects.some(picks)) return;
  const miss = explainMiss(selector, bench.objects);
  bench.reportAbsence({
    ...miss,
    kind: 'no match',
    message: `This variable has no object (cannot be mapped to a field). ${miss.message}`,
  });
}

export function withVariablesUnknown(node: Node, names: readonly string[]): Node {
  if (node.kind !== 'scalar') return changeChildren(node, (child) => withVariablesUnknown(child, names));
  const holdsVariable = node.text.includes('$(') && names.some((name) => node.text.includes(`$(${name})`));
  return holdsVariable ? renamed(unknownValue(node, node.text), node.name) : node;
}
