// What `loop` and the common `with_*` keywords go through.
import type { Field } from '../../text/tree';
import { entriesOf } from '../jinja/builtins';
import { templateIn } from '../jinja/template';
import { membersOf, nodeOf, type Fault, type Value } from '../jinja/values';

const MAX_ITEMS = 100;

/** Undefined where the items are not known. */
export function itemsOf(keyword: string, value: Value): Value[] | undefined {
  const list =
    keyword === 'with_dict' ? entriesOf(value) : /^(loop|with_list|with_items)$/.test(keyword) ? value : undefined;
  const items = list?.type === 'list' ? membersOf(list) : undefined;
  // `with_items` flattens one level, so an unknown item may be an empty list.
  if (keyword === 'with_items' && items?.some(({ type }) => type === 'unknown')) return undefined;
  return items
    ?.flatMap((item) => (keyword === 'with_items' && item.type === 'list' ? (membersOf(item) ?? []) : [item]))
    .slice(0, MAX_ITEMS);
}

/** `with_items` takes a single value too, and `with_dict` a list of mappings. */
export function loopFaults(loop: Field, value: Value): Fault[] {
  const wanted =
    loop.name === 'loop' && value.type !== 'list'
      ? 'list'
      : loop.name === 'with_dict' && value.type === 'scalar'
        ? 'map'
        : undefined;
  const [node, template] = [nodeOf(value), templateIn(loop)];
  const [statement] = template?.body ?? [];
  return wanted && node && statement?.kind === 'print'
    ? [{ kind: 'shape', node, wanted, template: template!, expression: statement.value }]
    : [];
}
