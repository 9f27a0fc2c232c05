// A kustomization as a controller edits it before the build.
import { derive, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { itemsAt } from '../trees';
import type { Plan } from './kustomization';

/** Fields of a kustomization. A list is appended to the plan's own; any other value takes the place of its namesake. */
export type Changes = Readonly<Record<string, Node | readonly unknown[] | undefined>>;

export function changesAnything(changes: Changes): boolean {
  return Object.values(changes).some((change) => (Array.isArray(change) ? change.length > 0 : change !== undefined));
}

/** `origin` is where the changes are written. `isApproximate` says that there may be further ones. */
export function withChanges(plan: Plan, changes: Changes, origin: Node, isApproximate: boolean): Plan {
  let { root } = plan;
  for (const [name, change] of Object.entries(changes)) {
    const value = Array.isArray(change) ? change.length > 0 && [...itemsAt(root, name), ...change] : change;
    if (value) root = withField(root, name, derive(value, origin.focus));
  }
  return { ...plan, root, isApproximate: plan.isApproximate || isApproximate };
}
