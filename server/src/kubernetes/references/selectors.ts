// Reads the label selectors of an object, as the table describes them.
import type { Node } from '../../text/tree';
import type { Resource } from '../resource';
import type { Label } from '../workloads/pods';
import { byKind, referringKinds, selectAll, type SelectorRow } from './rows';
import { SUBJECTS } from './table';

export interface Selector {
  readonly row: SelectorRow;
  /** The map of labels. */
  readonly node: Node;
  readonly labels: readonly Label[];
}

const ROWS = SUBJECTS.flatMap(({ selectors = [] }) => selectors);
const rowsOf = byKind(ROWS);

export const SELECTING_KINDS = referringKinds(ROWS);

/** Those whose labels are all known. A Service's is none of them: see `selectorOf`. */
export function selectorsOf(referrer: Resource): Selector[] {
  return rowsOf(referrer).flatMap((row) =>
    selectAll(referrer.root, row.at)
      .filter((node) => node.fields.length > 0 && !node.holdsUnknown && (row.when?.(node, referrer) ?? true))
      .map((node) => ({ row, node, labels: node.fields.map(({ name, text }): Label => [name, text]) })),
  );
}
