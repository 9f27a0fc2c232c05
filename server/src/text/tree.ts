import { remember, rememberEach } from '../util/memo';
import { UNKNOWN, type ScalarValue } from './dialects';
import type { Source, Span } from './source';

export type NodeKind = 'map' | 'list' | 'scalar';
export type Style = 'plain' | 'single' | 'double' | 'literal' | 'folded' | 'block' | 'flow';
export type ValueType = 'map' | 'list' | 'string' | 'number' | 'boolean' | 'null' | 'unknown';

/** What few nodes have, kept aside so that the rest stay small. */
export interface Traits {
  readonly tag?: string;
  /** Aliases refer to this node, so an edit inside it changes them too. */
  readonly anchored?: boolean;
  /** For an alias, the node that it repeats. */
  readonly aliasOf?: Node;
  /** The value was computed. Its span shows what supplied it and cannot be edited as the value. */
  readonly derived?: boolean;
  /** The value is unknown whatever its text looks like. */
  readonly unknown?: boolean;
  /** Whether Kustomize holds it in quotes, where that differs from how it is written. */
  readonly quotedInBuild?: boolean;
}

const NONE: readonly Node[] = Object.freeze([]);
const LARGEST_SCANNED_MAP = 32;
const fieldsByName = rememberEach((map: Node) => new Map(map.fields.map((field) => [field.name, field])));

/**
 * One value, with the place where it is written. A field of a map is its value node, which carries the key.
 * The typed accessors give undefined for any other type and for unknown values, so rules are quiet about both.
 * Nodes never change once their tree is built.
 */
export class Node implements Span {
  /** The collection in which this is written. A built overlay shares nodes, so it may also stand in others. */
  parent: Node | undefined = undefined;
  /** The key, when this is a field of a map. */
  name: string | undefined = undefined;
  keyStart = -1;
  keyEnd = -1;
  children: readonly Node[] = NONE;
  traits: Traits | undefined = undefined;
  private typed: ScalarValue | typeof UNKNOWN | undefined = undefined;

  constructor(
    readonly kind: NodeKind,
    readonly style: Style,
    readonly source: Source,
    readonly start: number,
    public end: number,
    /** A scalar's text with quotes and escapes resolved, before any typing. */
    readonly text = '',
  ) {}

  get type(): ValueType {
    if (this.kind !== 'scalar') return this.kind;
    const value = this.scalar;
    if (typeof value === 'string') return 'string';
    if (value === UNKNOWN) return 'unknown';
    if (value === null) return 'null';
    return typeof value === 'number' ? 'number' : 'boolean';
  }

  get string(): string | undefined {
    const value = this.scalar;
    return typeof value === 'string' ? value : undefined;
  }

  get number(): number | undefined {
    const value = this.scalar;
    return typeof value === 'number' ? value : undefined;
  }

  get boolean(): boolean | undefined {
    const value = this.scalar;
    return typeof value === 'boolean' ? value : undefined;
  }

  /** A known scalar's value. */
  get value(): ScalarValue | undefined {
    const value = this.scalar;
    return value === UNKNOWN ? undefined : value;
  }

  get isNull(): boolean {
    return this.scalar === null;
  }

  get isUnknown(): boolean {
    return this.scalar === UNKNOWN;
  }

  /** Whether this value, or any key or value below it, is unknown. */
  get holdsUnknown(): boolean {
    return this.isUnknown || this.children.some((child) => child.hasUnknownName || child.holdsUnknown);
  }

  get hasUnknownName(): boolean {
    return (
      this.name !== undefined &&
      (this.source.mayHoldPlaceholder || this.keyStart < 0) &&
      this.source.dialect.isPlaceholder(this.name)
    );
  }

  get hasUnknownKey(): boolean {
    return this.fields.some((field) => field.hasUnknownName);
  }

  get items(): readonly Node[] {
    return this.kind === 'list' ? this.children : NONE;
  }

  /** A map's fields after merge keys; of a repeated key, the last. */
  get fields(): readonly Field[] {
    return (this.kind === 'map' ? this.children : NONE) as readonly Field[];
  }

  /** Where the key is written; the value's place if there is no key. */
  get key(): Span {
    return this.keyStart < 0 ? this : this.source.span(this.keyStart, this.keyEnd);
  }

  /** The smallest text that stands for this value: a scalar itself, else its key or its first line. */
  get focus(): Span {
    if (this.kind === 'scalar' && this.end > this.start) return this;
    if (this.keyStart >= 0) return this.key;
    if (this.end === this.start) return this.source.span(Math.max(0, this.start - 1), this.end);
    const [first] = this.fields;
    if (first?.parent === this && first.keyStart >= 0) return first.key;
    const lineLength = this.source.text.slice(this.start, this.end).search(/[\r\n]|$/);
    return this.source.span(this.start, this.start + lineLength);
  }

  /** The way to this value where it is written, such as `spec.ports[0].name`. */
  get path(): string {
    if (!this.parent) return this.name ?? '';
    const above = this.parent.path;
    if (this.name === undefined) return `${above}[${this.parent.children.indexOf(this)}]`;
    return above === '' ? this.name : `${above}.${this.name}`;
  }

  /** A map's field, even one with no value. */
  field(name: string): Field | undefined {
    if (this.kind !== 'map') return undefined;
    const fields = this.children as readonly Field[];
    if (fields.length > LARGEST_SCANNED_MAP) return fieldsByName(this).get(name);
    for (let i = 0; i < fields.length; i++) if (fields[i]!.name === name) return fields[i];
    return undefined;
  }

  /** A map's field. One with no value counts as absent, as it does for kubectl. */
  get(name: string): Field | undefined {
    const field = this.field(name);
    return field?.kind === 'scalar' && field.isNull ? undefined : field;
  }

  at(...names: string[]): Node | undefined {
    let node: Node | undefined = names.length === 0 ? this : this.get(names[0]!);
    for (let i = 1; node && i < names.length; i++) node = node.get(names[i]!);
    return node;
  }

  /** Everything at a path such as `spec.containers[].env[].name`; `*` stands for every field, and `\.` for a dot in a key. */
  select(path: string): Node[] {
    const found: Node[] = [];
    collect(this, stepsOf(path), 0, found);
    return found;
  }

  /** Plain data. An unknown scalar gives its text. */
  toJSON(): unknown {
    if (this.kind === 'list') return this.children.map((item) => item.toJSON());
    if (this.kind === 'map') return Object.fromEntries(this.fields.map((field) => [field.name, field.toJSON()]));
    return this.isUnknown ? this.text : this.value;
  }

  private get scalar(): ScalarValue | typeof UNKNOWN | undefined {
    return this.typed ?? this.readScalar();
  }

  private readScalar(): ScalarValue | typeof UNKNOWN | undefined {
    if (this.typed === undefined && this.kind === 'scalar')
      this.typed = this.traits?.unknown ? UNKNOWN : this.source.dialect.read(this);
    return this.typed;
  }
}

export type Field = Node & { readonly name: string };

const stepsOf = remember(
  (path) => path.match(/\[\]|(?:\\\.|[^.[\]])+/g)?.map((step) => step.replaceAll('\\.', '.')) ?? [],
);

function collect(node: Node | undefined, steps: string[], depth: number, found: Node[]): void {
  if (!node) return;
  const step = steps[depth];
  if (step === undefined) found.push(node);
  else if (step === '[]') for (const item of node.items) collect(item, steps, depth + 1, found);
  else if (step === '*') for (const field of node.fields) collect(field, steps, depth + 1, found);
  else collect(node.get(step), steps, depth + 1, found);
}

/** The innermost node whose key or value covers an offset of its source. */
export function nodeAt(root: Node, offset: number): Node | undefined {
  if (offset < (root.keyStart < 0 ? root.start : root.keyStart) || offset > root.end) return undefined;
  for (const child of root.children) {
    const found = child.parent === root && nodeAt(child, offset);
    if (found) return found;
  }
  return root;
}
