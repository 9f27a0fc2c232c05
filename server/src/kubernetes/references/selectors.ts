// Reads the label selectors of an object, as the table describes them, and finds what they pick.
import type { Node } from '../../text/tree';
import type { Resource } from '../resource';
import { podLabelKey, serviceLabelKey } from '../scope/keys';
import { mayShareNamespace, type Match, type Scope } from '../scope/scope';
import { mayCarry, podLabelsOf, rarestLabelOf, type Label } from '../workloads/pods';
import { portNamesOf } from '../workloads/ports';
import { byKind, referringKinds, selectAll, type SelectorRow } from './rows';
import { SUBJECTS } from './table';

export interface Selector {
  readonly row: SelectorRow;
  readonly picks: Selectable;
  /** The map of labels. */
  readonly node: Node;
  readonly labels: readonly Label[];
  /** The ports that the object expects of what it picks. */
  readonly ports: readonly Node[];
}

export interface Selection extends Selector {
  readonly match: Match;
}

/** How to read what a selector picks: the pods of a workload, or a Service. */
export interface Selectable {
  readonly labelsOf: (target: Resource) => Node | undefined;
  readonly mayHave: (target: Resource, label: Label) => boolean;
  readonly portNamesOf: (target: Resource) => Node[];
  /** The key under which a scope files those with a label. */
  readonly keyOf: (...label: Label) => string;
}

export const WORKLOADS: Selectable = { labelsOf: podLabelsOf, mayHave: mayCarry, portNamesOf, keyOf: podLabelKey };

export const SERVICES: Selectable = {
  labelsOf: ({ root }) => root.at('metadata', 'labels'),
  mayHave: hasLabel,
  portNamesOf: ({ root }) => root.select('spec.ports[].name'),
  keyOf: serviceLabelKey,
};

/** Whether an object's own labels may include one. */
export function hasLabel({ root }: Resource, [key, value]: Label): boolean {
  const labels = root.at('metadata', 'labels');
  const own = labels?.get(key);
  return own ? own.isUnknown || own.text === value : labels?.holdsUnknown === true;
}

const ROWS = SUBJECTS.flatMap(({ selectors = [] }) => selectors);
const rowsOf = byKind(ROWS);

/** Those that have no rules of their own for their selectors. */
export const SELECTING_KINDS = referringKinds(ROWS.filter(({ effect }) => effect));

/** Those whose labels are all known. */
export function selectorsOf(referrer: Resource): Selector[] {
  return rowsOf(referrer).flatMap((row) =>
    selectAll(referrer.root, row.at)
      .filter((node) => node.fields.length > 0 && !node.holdsUnknown && (row.when?.(node, referrer) ?? true))
      .map((node) => ({
        row,
        picks: row.selects === 'pods' ? WORKLOADS : SERVICES,
        node,
        labels: node.fields.map(({ name, text }): Label => [name, text]),
        ports: selectAll(referrer.root, row.portsAt),
      })),
  );
}

export function selections({ resource, scope }: { resource: Resource; scope: Scope }): Selection[] {
  const { namespace } = resource;
  return selectorsOf(resource).map((selector) => {
    const { picks, labels } = selector;
    if (picks === WORKLOADS) return { ...selector, match: scope.podsWith(labels, namespace) };
    const accepts = (service: Resource) =>
      mayShareNamespace(service, namespace) && labels.every((label) => picks.mayHave(service, label));
    return { ...selector, match: scope.nearest(picks.keyOf(...rarestLabelOf(labels)!), accepts) };
  });
}
