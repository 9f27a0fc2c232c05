// Values whose shape does not fit a reader. That is a fault even where we cannot tell that the reader runs.
import type { Node } from '../../text/tree';
import type { ShapeFault } from './values';

export class ShapeNotes {
  readonly misshapen: ShapeFault[] = [];
  /** The reader looks a key up with a default, so it silently does without the value. */
  readonly passedOver: ShapeFault[] = [];
  /** Values that a condition of unknown outcome looks at, perhaps to tell their shape. */
  readonly inspected = new Set<Node>();
  /** Values that some reader takes as they are, as in `item.name | default(item)`. */
  readonly accepted = new Set<Node>();

  get faults(): ShapeFault[] {
    const faults = [...this.misshapen, ...this.passedOver.filter(({ node }) => !this.accepted.has(node))];
    return faults.filter(({ node }) => !this.inspected.has(node));
  }
}

/** An empty value or a boolean is a common way to switch something off or on. */
export const isFilled = (node: Node): boolean => node.children.length > 0 || Boolean(node.string ?? node.number);
