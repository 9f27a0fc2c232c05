// The built-in kinds of each Kubernetes release that we know.
import { onFirstUse } from '../libraries';
import { groupBy } from '../util/grouping';
import { interned } from '../util/interning';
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
  const variants = pack().types[typeName] ?? [];
  return releasesIn(
    variants.reduce(
      (mask, [releases, { fields }]) => (fields && Object.hasOwn(fields, field) ? mask | releases : mask),
      0,
    ),
  );
}

type Linker = (name: string) => Schema | undefined;

const linkers = new Map<string, Linker>();

/** A type as one release has it. */
export function builtInType(name: string, release: string): Schema | undefined {
  let linker = linkers.get(release);
  if (!linker) {
    const bit = 1 << knownReleases().indexOf(release);
    linkers.set(
      release,
      (linker = typeLinker((typeName) => pack().types[typeName]?.find(([releases]) => releases & bit)?.[1])),
    );
  }
  return linker(name);
}

/** The `metadata` of any kind. */
export const objectMeta = (): Schema => builtInType('meta.v1.ObjectMeta', knownReleases().at(-1)!)!;

/** Gives types by name. Their parts are linked on first use, which keeps start-up short and allows cycles. */
export function typeLinker(packedType: (name: string) => PackedSchema | undefined): Linker {
  const linked = new Map<string, Schema | undefined>();
  const linker: Linker = (name) => {
    if (!linked.has(name)) {
      const packed = packedType(name);
      linked.set(name, packed && link(packed, linker, name));
    }
    return linked.get(name);
  };
  return linker;
}

function link(packed: PackedSchema, linker: Linker, name?: string): Schema {
  const named = packed.ref === undefined ? undefined : linker(packed.ref);
  const ownFields =
    packed.fields &&
    onFirstUse(() =>
      Object.fromEntries(Object.entries(packed.fields!).map(([key, field]) => [key, link(field, linker)])),
    );
  return new LinkedSchema(
    packed,
    named,
    name,
    ownFields,
    packed.values && link(packed.values, linker),
    packed.items && link(packed.items, linker),
  );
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
  private linkedFields: Schema['fields'] = undefined;
  private fieldTable: Schema['fieldsByName'] = undefined;

  constructor(
    packed: PackedSchema,
    private readonly named: Schema | undefined,
    name: string | undefined,
    private readonly ownFields: (() => Schema['fields']) | undefined,
    readonly values: Schema | undefined,
    readonly items: Schema | undefined,
  ) {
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
    return (this.linkedFields ??= this.ownFields ? this.ownFields() : this.named?.fields);
  }

  get fieldsByName(): ReadonlyMap<string, Schema> {
    return (this.fieldTable ??= this.named?.fieldsByName ?? new Map(Object.entries(this.fields ?? {})));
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
