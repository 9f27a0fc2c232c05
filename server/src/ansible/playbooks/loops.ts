// What `loop` and the common `with_*` keywords go through.
import type { Field } from '../../text/tree';
import { entriesOf } from '../jinja/builtins';
import { templateIn } from '../jinja/template';
import { membersOf, nodeOf, type Fault, type Value } from '../jinja/values';

const MAX_ITEMS = 100;

/** Undefined where the items are not known. */
export function itemsOf(keyword: string, value: Value): Value[] | undefined {
  if (!/^(loop|with_list|with_items|with_dict)$/.test(keyword)) return undefined;
  const list = keyword === 'with_dict' ? entriesOf(value) : value;
  const items = list.type === 'list' ? membersOf(list) : undefined;
  if (keyword !== 'with_items') return items?.slice(0, MAX_ITEMS);
  // `with_items` flattens one level, so an unknown item may be an empty list.
  if (!items || items.some(({ type }) => type === 'unknown')) return undefined;
  return items.flatMap((item) => (item.type === 'list' ? (membersOf(item) ?? []) : [item])).slice(0, MAX_ITEMS);
}

/** `with_items` takes a single value too, and `with_dict` a list of mappings. */
export function loopFaults(loop: Field, value: Value): Fault[] {
  const fails = loop.name === 'loop' ? value.type !== 'list' : loop.name === 'with_dict' && value.type === 'scalar';
  const [node, template] = [nodeOf(value), templateIn(loop)];
  if (!fails || !node || !template?.expression) return [];
  const wanted = loop.name === 'loop' ? 'list' : 'map';
  return [{ kind: 'shape', node, wanted, template, expression: template.expression }];
}
