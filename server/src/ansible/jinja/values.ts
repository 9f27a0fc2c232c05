// What an expression comes to, as far as the files tell.
import type { ScalarValue } from '../../text/dialects';
import type { Node } from '../../text/tree';
import type { Operand } from './operands';
import type { Expression } from './syntax';
import type { Template } from './template';

export type Value =
  | { readonly type: 'unknown' }
  /** It fails with these faults as soon as something uses it, unless a default comes first. */
  | { readonly type: 'undefined'; readonly faults: readonly Fault[] }
  | { readonly type: 'scalar'; readonly value: ScalarValue; readonly node?: Node }
  | (Collection & { readonly type: 'list'; readonly items: readonly Lazy[] })
  | (Collection & { readonly type: 'map'; readonly fields: ReadonlyMap<string, Lazy> });

interface Collection {
  readonly node?: Node;
  /** It may have more members than those in view. */
  readonly isOpen?: boolean;
}

export type Lazy = () => Value;

interface Reading {
  readonly template: Template;
  readonly expression: Expression;
}

export type Fault = Reading &
  (
    | { readonly kind: 'variable' | 'group'; readonly name: string }
    | { readonly kind: 'key'; readonly node: Node; readonly key: string }
    /** With `key`, the reader looks that up in it. */
    | { readonly kind: 'shape'; readonly node: Node; readonly wanted: Operand; readonly key?: string }
  );

export type ShapeFault = Extract<Fault, { kind: 'shape' }>;

export const UNKNOWN_VALUE: Value = { type: 'unknown' };

/** Variables that each repeat the last would double in size without end. */
export const LARGEST_VALUE = 10_000;

export const known = (value: ScalarValue | undefined): Value =>
  value === undefined || (typeof value === 'string' && value.length > LARGEST_VALUE)
    ? UNKNOWN_VALUE
    : { type: 'scalar', value };

export const listOf = (items: readonly Value[], isOpen = false): Value => ({
  type: 'list',
  items: items.map((item) => () => item),
  isOpen,
});

export function lazy(compute: Lazy): Lazy {
  let value: Value | undefined;
  return () => {
    if (value) return value;
    // A value that needs itself stays unknown.
    value = UNKNOWN_VALUE;
    return (value = compute());
  };
}

export const nodeOf = (value: Value): Node | undefined => ('node' in value ? value.node : undefined);

export const scalarOf = (value: Value | undefined): ScalarValue | undefined =>
  value?.type === 'scalar' ? value.value : undefined;

export function sizeOf(value: Value): number | undefined {
  if (value.type === 'scalar') return typeof value.value === 'string' ? value.value.length : undefined;
  if (value.type !== 'list' && value.type !== 'map') return undefined;
  return value.isOpen ? undefined : value.type === 'list' ? value.items.length : value.fields.size;
}

export function truthOf(value: Value): boolean | undefined {
  if (value.type === 'scalar') return Boolean(value.value);
  const size = sizeOf(value);
  return size === undefined ? undefined : size > 0;
}

/** What a loop goes through: the items of a list, or the keys of a mapping. */
export function membersOf(value: Value): Value[] | undefined {
  if (value.type === 'list' && !value.isOpen) return value.items.map((item) => item());
  return value.type === 'map' && !value.isOpen ? [...value.fields.keys()].map(known) : undefined;
}

/** The faults of a value and of all within it. */
export function faultsWithin(value: Value, seen = new Set<Value>()): readonly Fault[] {
  if (value.type === 'undefined') return value.faults;
  if ((value.type !== 'list' && value.type !== 'map') || !value.node?.holdsUnknown || seen.has(value)) return [];
  seen.add(value);
  const parts = value.type === 'list' ? value.items : [...value.fields.values()];
  return parts.flatMap((part) => faultsWithin(part(), seen));
}

/** As Python prints it. Whether a number was a float is not kept, so only whole ones are told. */
export function printed(value: Value): string | undefined {
  const scalar = scalarOf(value);
  if (typeof scalar === 'boolean') return scalar ? 'True' : 'False';
  return typeof scalar === 'string' || Number.isInteger(scalar) ? String(scalar) : undefined;
}
