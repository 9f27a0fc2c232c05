// The filters, tests and operators that decide everyday conditions. Any other gives an unknown value.
import {
  known,
  LARGEST_VALUE,
  listOf,
  membersOf,
  printed,
  scalarOf,
  sizeOf,
  truthOf,
  UNKNOWN_VALUE,
  type Lazy,
  type Value,
} from './values';

type Builtin = (subject: Value, ...args: Value[]) => Value;

const tableOf = (builtins: Record<string, Builtin>): ReadonlyMap<string, Builtin> => new Map(Object.entries(builtins));
const isKnown = ({ type }: Value) => type !== 'unknown' && type !== 'undefined';
const holds =
  (test: (value: Value) => boolean): Builtin =>
  (subject) =>
    isKnown(subject) ? known(test(subject)) : UNKNOWN_VALUE;
const isText = (value: Value) => typeof scalarOf(value) === 'string';

export const FILTERS = tableOf({
  bool: (subject) =>
    subject.type === 'scalar' ? known(/^(true|yes|on|1)$/i.test(String(subject.value))) : UNKNOWN_VALUE,
  length: (subject) => known(sizeOf(subject)),
  count: (subject) => known(sizeOf(subject)),
  string: (subject) => known(printed(subject)),
  lower: (subject) => known(printed(subject)?.toLowerCase()),
  int: (subject) => (/^\d+$/.test(printed(subject) ?? '') ? known(Number(printed(subject))) : UNKNOWN_VALUE),
  list: (subject) => (subject.type === 'list' ? subject : UNKNOWN_VALUE),
  mandatory: (subject) => (isKnown(subject) ? subject : UNKNOWN_VALUE),
  first: (subject) => membersOf(subject)?.[0] ?? UNKNOWN_VALUE,
  dict2items: (subject, ...args) => (args.length === 0 ? entriesOf(subject) : UNKNOWN_VALUE),
});

export const TESTS = tableOf({
  string: holds(isText),
  mapping: holds(({ type }) => type === 'map'),
  iterable: holds((value) => value.type !== 'scalar' || isText(value)),
  sequence: holds((value) => value.type !== 'scalar' || isText(value)),
  none: holds((value) => scalarOf(value) === null),
  true: holds((value) => scalarOf(value) === true),
  false: holds((value) => scalarOf(value) === false),
  truthy: (subject, ...args) => known(args.length === 0 ? truthOf(subject) : undefined),
});

const compares =
  (test: (a: number, b: number) => boolean): Builtin =>
  (left, right) => {
    const [a, b] = [scalarOf(left), scalarOf(right)];
    return known(typeof a === 'number' && typeof b === 'number' ? test(a, b) : undefined);
  };

export const OPERATORS = tableOf({
  '==': (left, right) => known(equals(left, right)),
  '!=': (left, right) => known(negation(equals(left, right))),
  '<': compares((a, b) => a < b),
  '<=': compares((a, b) => a <= b),
  '>': compares((a, b) => a > b),
  '>=': compares((a, b) => a >= b),
  in: (left, right) => known(contains(right, left)),
  '~': joined,
  '+': (left, right) => {
    if (left.type !== 'list' || right.type !== 'list')
      return isText(left) && isText(right) ? joined(left, right) : UNKNOWN_VALUE;
    if (left.items.length + right.items.length > LARGEST_VALUE) return UNKNOWN_VALUE;
    return { type: 'list', items: [...left.items, ...right.items], isOpen: left.isOpen || right.isOpen };
  },
});

export const negation = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth);

/** A mapping as the list of its `key` and `value`. */
export function entriesOf(value: Value): Value {
  if (value.type !== 'map' || value.isOpen) return UNKNOWN_VALUE;
  const entryOf = (key: string, field: Lazy) => new Map(Object.entries({ key: () => known(key), value: field }));
  return listOf([...value.fields].map(([key, field]) => ({ type: 'map', fields: entryOf(key, field) })));
}

function joined(left: Value, right: Value): Value {
  const [a, b] = [printed(left), printed(right)];
  return known(a === undefined || b === undefined ? undefined : a + b);
}

/** In Python a boolean equals its number. */
function equals(left: Value, right: Value): boolean | undefined {
  if (!isKnown(left) || !isKnown(right)) return undefined;
  if (left.type !== right.type) return false;
  if (left.type !== 'scalar')
    return sizeOf(left) === 0 || sizeOf(right) === 0 ? negation(truthOf(sizeOf(left) === 0 ? right : left)) : undefined;
  const [a, b] = [left, right].map(scalarOf).map((value) => (typeof value === 'boolean' ? Number(value) : value));
  return a === b;
}

function contains(whole: Value, part: Value): boolean | undefined {
  const [text, word] = [scalarOf(whole), scalarOf(part)];
  if (typeof text === 'string') return typeof word === 'string' ? text.includes(word) : undefined;
  if (word === undefined || (whole.type !== 'list' && whole.type !== 'map')) return undefined;
  const matches =
    whole.type === 'map' ? [whole.fields.has(String(word))] : whole.items.map((item) => equals(item(), part));
  return matches.includes(true) || (whole.isOpen || matches.includes(undefined) ? undefined : false);
}
