// The built-in kinds of each Kubernetes release that we know.
import { onFirstUse } from '../libraries';
import { groupBy } from '../util/grouping';
import { interned } from '../util/interning';
import { remember } from '../util/memo';
import type { PackedKind, PackedSchema, SchemaPack } from './pack-format';
import type { Schema } from './schema';

const pack = onFirstUse(() => require('../../data/kubernetes.json') as SchemaPack);

export interface BuiltInKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Releases that serve it by default, oldest first. */
  readonly servedIn: readonly string[];
  /** Releases that serve it only when it is switched on. */
  readonly optionalIn: readonly string[];
  readonly typeName: string;
}

/** Oldest first. */
export function knownReleases(): readonly string[] {
  return pack().releases;
}

export const builtInKinds = onFirstUse((): readonly BuiltInKind[] =>
  Object.entries(pack().kinds).map(([key, packed]) => unpackKind(key, packed)),
);

const kindsByName = onFirstUse(() => groupBy(builtInKinds(), ({ kind }) => kind));

/** Every API version that has a kind of this name. */
export function builtInKindsNamed(kind: string): readonly BuiltInKind[] {
  return kindsByName().get(kind) ?? [];
}

export function builtInKind(apiVersion: string, kind: string): BuiltInKind | undefined {
  return builtInKindsNamed(kind).find((entry) => entry.apiVersion === apiVersion);
}

/** The releases in which a type has a field. */
export function releasesWithField(typeName: string, field: string): string[] {
  const variants = (pack().types[typeName] ?? []).filter(([, { fields }]) => fields && Object.hasOwn(fields, field));
  return releasesIn(variants.reduce((mask, [releases]) => mask | releases, 0));
}

type Linker = (name: string) => Schema | undefined;

const typesOfRelease = remember((release) => {
  const bit = 1 << knownReleases().indexOf(release);
  return typeLinker((name) => pack().types[name]?.find(([releases]) => releases & bit)?.[1]);
});

/** A type as one release has it. */
export function builtInType(name: string, release: string): Schema | undefined {
  return typesOfRelease(release)(name);
}

/** The `metadata` of any kind. */
export const objectMeta = (): Schema => builtInType('meta.v1.ObjectMeta', knownReleases().at(-1)!)!;

/** Gives types by name. Their parts are linked on first use, which keeps start-up short and allows cycles. */
export function typeLinker(packedType: (name: string) => PackedSchema | undefined): Linker {
  const linker: Linker = remember((name) => {
    const packed = packedType(name);
    return packed && new LinkedSchema(packed, linker, name);
  }, Infinity);
  return linker;
}

class LinkedSchema implements Schema {
  readonly type: Schema['type'];
  readonly name: Schema['name'];
  readonly format: Schema['format'];
  readonly required: Schema['required'];
  readonly enum: Schema['enum'];
  readonly default: unknown;
  readonly listType: Schema['listType'];
  readonly listKeys: Schema['listKeys'];
  readonly patchStrategy: Schema['patchStrategy'];
  readonly mergeKey: Schema['mergeKey'];
  readonly values: Schema | undefined;
  readonly items: Schema | undefined;
  /** The type that this one refers to, and adds to. */
  private readonly named: Schema | undefined;
  private linkedFields: Schema['fields'] = undefined;
  private fieldTable: Schema['fieldsByName'] = undefined;

  constructor(
    private readonly packed: PackedSchema,
    private readonly linker: Linker,
    name?: string,
  ) {
    const named = (this.named = packed.ref === undefined ? undefined : linker(packed.ref));
    this.values = packed.values && new LinkedSchema(packed.values, linker);
    this.items = packed.items && new LinkedSchema(packed.items, linker);
    this.type = packed.type ?? named?.type ?? 'any';
    this.name = name ?? named?.name;
    this.format = packed.format ?? named?.format;
    this.required = packed.required ?? named?.required;
    this.enum = packed.enum;
    this.default = packed.default;
    this.listType = packed.listType;
    this.listKeys = packed.listKeys;
    this.patchStrategy = packed.patchStrategy;
    this.mergeKey = packed.mergeKey;
  }

  get fields(): Schema['fields'] {
    return (this.linkedFields ??= this.linkFields());
  }

  get fieldsByName(): ReadonlyMap<string, Schema> {
    return (this.fieldTable ??= this.named?.fieldsByName ?? new Map(Object.entries(this.fields ?? {})));
  }

  private linkFields(): Schema['fields'] {
    if (!this.packed.fields) return this.named?.fields;
    const entries = Object.entries(this.packed.fields);
    return Object.fromEntries(entries.map(([key, field]) => [key, new LinkedSchema(field, this.linker)]));
  }
}

function unpackKind(key: string, { type, plural, namespaced, served, optional }: PackedKind): BuiltInKind {
  const [apiVersion = '', kind = ''] = key.split(' ');
  return {
    apiVersion: interned(apiVersion),
    kind: interned(kind),
    plural,
    namespaced,
    typeName: type,
    servedIn: releasesIn(served),
    optionalIn: releasesIn(optional),
  };
}

function releasesIn(mask: number): string[] {
  return knownReleases().filter((_, index) => mask & (1 << index));
}
