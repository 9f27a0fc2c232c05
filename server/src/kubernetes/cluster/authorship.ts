// Which values of a stored object came from a file. Only those does an apply take away when the file drops them.
import type { Node } from '../../text/tree';

/** One manager's `fieldsV1`: `f:NAME` steps into a field, and `k:JSON` into the list item with those keys. */
export interface FieldSet {
  readonly [step: string]: FieldSet | undefined;
}

/** A manager that wrote every value. */
export const WHOLE: FieldSet = {};
const ATOMIC_MAPS = ['selector', 'nodeSelector'];

/** The managers that wrote some of what the file holds. Others, such as the controller that binds a claim, keep their part. */
export function authorsOf(written: Node, managers: readonly FieldSet[]): FieldSet[] {
  return managers.filter((fields) => overlaps(fields, written));
}

export function isWrittenBy(authors: readonly FieldSet[], stored: Node): boolean {
  return authors.some((fields) => fieldsAt(fields, stored) !== undefined);
}

function overlaps(fields: FieldSet | undefined, written: Node): boolean {
  return written.fields.some((field) => {
    if (field.name === 'spec') return overlaps(fields?.['f:spec'], field);
    const name = field.name === 'stringData' ? 'data' : field.name;
    return name !== 'metadata' && fields?.[`f:${name}`] !== undefined;
  });
}

function fieldsAt(fields: FieldSet, node: Node): FieldSet | undefined {
  if (!node.parent) return fields;
  const above = fieldsAt(fields, node.parent);
  if (!above || above === WHOLE) return above;
  const steps = Object.keys(above);
  // A value that is owned as a whole has no steps below it. Nor has a mapping that was written empty, and filled in by the server.
  if (steps.length === 0)
    return node.parent.kind === 'list' || ATOMIC_MAPS.includes(node.parent.name ?? '') ? WHOLE : undefined;
  if (node.name !== undefined) return above[`f:${node.name}`];
  return fieldsOfItem(above, node.toJSON());
}

/** A key that the item leaves out, such as a port's protocol, has its default. */
export function fieldsOfItem(list: FieldSet, item: unknown): FieldSet | undefined {
  const own = (key: string) => (item as Record<string, unknown> | null)?.[key];
  const hasKeys = (json: string) => {
    const keys = Object.entries(JSON.parse(json) as object).filter(([key]) => own(key) !== undefined);
    return keys.length > 0 && keys.every(([key, value]) => own(key) === value);
  };
  const step = Object.keys(list).find((each) => each.startsWith('k:') && hasKeys(each.slice('k:'.length)));
  return list[step ?? `v:${JSON.stringify(item)}`];
}
