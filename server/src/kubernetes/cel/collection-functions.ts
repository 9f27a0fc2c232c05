// Kubernetes' functions on lists, sets, optional values and patterns.
import type { CelList } from '@bufbuild/cel';
import { goPattern } from '../../values/re2';
import { standard } from './library';
import { contentOf, itemsOf, listOf, optional, refuse, typeNameOf, type Implementations, type Value } from './values';

const LONGEST_RANGE = 100_000n;

const equals = (a: Value, b: Value) => standard('_==_', a, b) === true;
const compare = (a: Value, b: Value) => (standard('_<_', a, b) ? -1 : standard('_<_', b, a) ? 1 : 0);
const holds = (list: CelList, item: Value) => standard('@in', item, list) === true;
const holdsAll = (list: CelList, other: CelList) => itemsOf(other).every((item) => holds(list, item));
const isFirstOfItsValue = (item: Value, index: number, items: Value[]) =>
  items.findIndex((other) => equals(item, other)) === index;
const sorted = (list: CelList) => itemsOf(list).sort(compare);
const unwrap = (list: CelList) => listOf(itemsOf(list).flatMap((item) => itemsOf(contentOf(item))));

export const collectionFunctions = (): Implementations => ({
  'list.isSorted': (list: CelList) =>
    itemsOf(list).every((item, index, items) => index === 0 || compare(items[index - 1]!, item) <= 0),
  'list.min': (list: CelList) => sorted(list)[0] ?? refuse('min called on empty list'),
  'list.max': (list: CelList) => sorted(list).at(-1) ?? refuse('max called on empty list'),
  'list.sum': (list: CelList) =>
    list.size === 0 ? 0n : itemsOf(list).reduce((sum, item) => standard('_+_', sum, item)),
  'list.indexOf': (list: CelList, wanted: Value) => BigInt(itemsOf(list).findIndex((item) => equals(item, wanted))),
  'list.lastIndexOf': (list: CelList, wanted: Value) =>
    BigInt(itemsOf(list).findLastIndex((item) => equals(item, wanted))),
  'list.first': (list: CelList) => optional(list.get(0)),
  'list.last': (list: CelList) => optional(list.get(list.size - 1)),
  'list.sort': (list: CelList) => listOf(sorted(list)),
  'list.reverse': (list: CelList) => listOf(itemsOf(list).reverse()),
  'list.distinct': (list: CelList) => listOf(itemsOf(list).filter(isFirstOfItsValue)),
  'list.flatten': (list: CelList, depth = 1n) => listOf(flattened(list, depth)),
  'list.slice': (list: CelList, from: bigint, to: bigint) =>
    from < 0n || from > to || to > list.size
      ? refuse('cannot slice the list there')
      : listOf(itemsOf(list).slice(Number(from), Number(to))),
  'list.unwrapOpt': unwrap,
  'lists.range': (length: bigint) => {
    if (length > LONGEST_RANGE) throw new Error('a range is too long');
    return listOf(Array.from({ length: Number(length) }, (_, index) => BigInt(index)));
  },
  '@sortBy': (keyedItems: CelList) => {
    const pairs = itemsOf(keyedItems).map(itemsOf);
    return listOf(pairs.sort(([a], [b]) => compare(a!, b!)).map(([, item]) => item!));
  },

  'sets.contains': holdsAll,
  'sets.equivalent': (a: CelList, b: CelList) => holdsAll(a, b) && holdsAll(b, a),
  'sets.intersects': (a: CelList, b: CelList) => itemsOf(b).some((item) => holds(a, item)),

  'optional.of': optional,
  'optional.none': () => optional(undefined),
  'optional.ofNonZeroValue': (value: Value) => optional(isZero(value) ? undefined : value),
  'optional.unwrap': unwrap,
  'optional.hasValue': (content: CelList) => content.size > 0,
  'optional.value': (content: CelList) => (content.size > 0 ? content.get(0)! : refuse('optional.none() dereference')),

  matches: (text: string, pattern: string) => compiled(pattern).test(text),
  'string.matches': (text: string, pattern: string) => compiled(pattern).test(text),
  'string.find': (text: string, pattern: string) => found(text, pattern, 1n)[0] ?? '',
  'string.findAll': (text: string, pattern: string, most = -1n) => listOf(found(text, pattern, most)),
});

function flattened(list: Value, depth: bigint): Value[] {
  return itemsOf(list).flatMap((item) =>
    depth > 0n && typeNameOf(item) === 'list' ? flattened(item, depth - 1n) : [item],
  );
}

function isZero(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return !value;
  return ('size' in value && value.size === 0) || ('length' in value && value.length === 0);
}

function compiled(source: string) {
  const pattern = goPattern(source);
  return typeof pattern === 'string' ? refuse('a regular expression is not valid') : pattern;
}

function found(text: string, pattern: string, most: bigint): string[] {
  const matcher = compiled(pattern).matcher(text);
  const matches: string[] = [];
  let end = -1;
  while ((most < 0n || matches.length < most) && matcher.find()) {
    // Go passes over an empty match that touches the one before it.
    if (matcher.end() > end) matches.push(matcher.group() ?? '');
    end = matcher.end();
  }
  return matches;
}
