// The places that ask for labels, beyond the selectors of the reference table.
import { selectAll } from '../../kubernetes/references/rows';
import type { Resource } from '../../kubernetes/resource';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';

/** A value that a selector asks of a label: a field of `matchLabels`, or one of an expression's `values`. */
interface Term {
  readonly key: string;
  readonly value: Node;
}

const SELECTORS_IN_PODS =
  'spec.{topologySpreadConstraints[],affinity.*.*[],affinity.*.*[].podAffinityTerm}.labelSelector';

/** Those by which a workload finds, spreads or gathers pods, mostly its own. */
export function ownSelectorsOf(workload: Resource): Node[] {
  const template = podTemplateOf(workload);
  return template ? [...workload.root.select('spec.selector'), ...selectAll(template, SELECTORS_IN_PODS)] : [];
}

/** Of all selectors at or below a node, whatever they select, but for namespaces and nodes. */
export function termsIn(node: Node): Term[] {
  if (node.kind === 'scalar' || node.traits?.aliasOf || /^(namespace|node)[A-Z]/.test(node.name ?? '')) return [];
  if (node.name === 'matchExpressions')
    return node.items.flatMap((item) =>
      item.select('values[]').map((value) => ({ key: item.get('key')?.text ?? '', value })),
    );
  const isOfLabels = /^matchLabels$|[sS]elector$/.test(node.name ?? '');
  return node.children.flatMap((child) =>
    isOfLabels && child.kind === 'scalar' && child.name ? [{ key: child.name, value: child }] : termsIn(child),
  );
}
