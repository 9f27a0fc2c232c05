// Where applying a written value would change a stored one. The server adds defaults, so only what is written counts.
import type { Node } from '../../text/tree';
import { parseQuantity, UNIT } from '../../values/quantity';

export interface Change {
  readonly written: Node;
  /** Absent where the stored object has no such value. */
  readonly stored: Node | undefined;
  /** A stored member that the written collection would remove. */
  readonly removed?: Node;
}

const QUANTITY_HOLDERS = ['requests', 'limits', 'overhead'];
/** Lists to which admission adds items, so that theirs are paired by content and not by position. */
const EXTENDED_LISTS = [
  'containers',
  'initContainers',
  'env',
  'volumes',
  'volumeMounts',
  'tolerations',
  'imagePullSecrets',
  'ports',
];
/** What tells their items apart; the first that an item has. */
const ITEM_KEYS = ['mountPath', 'containerPort', 'name', 'key'];

/** The first value that differs. Whatever `written` leaves out stays as it is. */
export function firstChange(written: Node, stored: Node | undefined): Change | undefined {
  if (written.isUnknown || written.isNull || written.hasUnknownName || stored?.isUnknown) return undefined;
  if (written.kind === 'map') return firstOf(written.fields, (field) => firstChange(field, stored?.get(field.name)));
  if (written.kind === 'list') return changeInList(written, stored);
  // An empty string asks for the default, and the server leaves out what is zero.
  if ((written.value === '' && written.name !== 'value') || (!stored && !written.value)) return undefined;
  return stored && isSameScalar(written, stored) ? undefined : { written, stored };
}

/** For a value that is replaced whole, such as a selector: a member that is left out is a change too. */
export function firstDifference(written: Node, stored: Node | undefined): Change | undefined {
  if (written.holdsUnknown) return firstChange(written, stored);
  if (written.kind === 'scalar')
    return firstChange(written, stored) ?? (written.value === '' && stored?.value ? { written, stored } : undefined);
  const counterpart = (of: Node | undefined, member: Node, index: number) =>
    member.name === undefined ? of?.items[index] : of?.get(member.name);
  const removed = stored?.children.find((member, index) => !counterpart(written, member, index));
  const change = firstOf(written.children, (member, index) =>
    firstDifference(member, counterpart(stored, member, index)),
  );
  return change ?? (removed && { written, stored, removed });
}

/** What stands for a stored member in the written collection. */
export function counterpartOf(member: Node, index: number, written: Node): Node | undefined {
  if (member.name !== undefined) return written.get(member.name);
  if (!EXTENDED_LISTS.includes(written.name ?? '')) return written.items[index];
  const key = ITEM_KEYS.find((name) => member.get(name)) ?? '';
  const namesakes = written.items.filter((item) => item.get(key)?.text === member.get(key)?.text);
  return namesakes.findLast((item) => !firstChange(item, member)) ?? namesakes[0];
}

function changeInList(written: Node, stored: Node | undefined): Change | undefined {
  const storedItems = stored?.items ?? [];
  if (written.items.some(({ isUnknown }) => isUnknown)) return undefined;
  if (EXTENDED_LISTS.includes(written.name ?? '')) {
    return firstOf(written.items, (item) => {
      if (storedItems.some((other) => !firstChange(item, other))) return undefined;
      const namesake =
        item.get('name') && storedItems.find((other) => other.get('name')?.text === item.get('name')?.text);
      return namesake ? firstChange(item, namesake) : { written: item, stored: undefined };
    });
  }
  const removed = written.items.length > 0 ? storedItems[written.items.length] : undefined;
  return (
    firstOf(written.items, (item, index) => firstChange(item, storedItems[index])) ??
    (removed && { written, stored, removed })
  );
}

function isSameScalar(written: Node, stored: Node): boolean {
  if (written.value === stored.value || written.text === stored.text) return true;
  const isQuantity =
    QUANTITY_HOLDERS.includes(written.parent?.name ?? '') || written.name === 'sizeLimit' || written.name === 'divisor';
  return isQuantity && compareQuantities(written, stored) === 0;
}

/** Negative if the first is the smaller. Zero also where either cannot be read. */
export function compareQuantities(a: Node, b: Node): number {
  const [first, second] = [a, b].map(({ value }) => parseQuantity(String(value)));
  if (first === undefined || second === undefined) return 0;
  // The server rounds up to thousandths.
  const thousandths = (quantity: bigint) => (quantity * 1000n + UNIT - 1n) / UNIT;
  return Number(thousandths(first) - thousandths(second));
}

function firstOf<Item>(
  items: readonly Item[],
  find: (item: Item, index: number) => Change | undefined,
): Change | undefined {
  for (const [index, item] of items.entries()) {
    const change = find(item, index);
    if (change) return change;
  }
  return undefined;
}
