// A value's schema across several releases of its operator. It allows what any of them allows.
import { groupBy } from '../util/grouping';
import { newestOf, packedGroupOf, releaseNames, type CatalogKind } from './catalog';
import type { Bound, PackedType } from './catalog-format';
import { ANY, STRING } from './compact';
import { objectMeta } from './pack';
import type { Schema, SchemaType } from './schema';

/** The type that a value has in some releases. */
interface Variant {
  readonly releases: number;
  readonly type: PackedType;
}

interface Origin {
  readonly kind: CatalogKind;
  readonly types: readonly PackedType[];
  /** The releases that count. */
  readonly chosen: number;
}

const roots = new Map<string, CatalogSchema>();

/** If none of the chosen releases serves the version, all that do count. */
export function catalogSchemaOf(kind: CatalogKind, version: string, chosen = -1): CatalogSchema | undefined {
  const served = kind.versions.get(version);
  if (served === undefined) return undefined;
  const key = `${kind.group} ${kind.kind} ${version} ${chosen}`;
  if (!roots.has(key)) {
    const { roots: byKind, types } = packedGroupOf(kind);
    const variants = byKind[`${kind.kind} ${version}`]!.map(([releases, at]) => ({ releases, type: types[at]! }));
    roots.set(key, new CatalogSchema({ kind, types, chosen: served & chosen || served }, variants));
  }
  return roots.get(key);
}

const releasesOf = (variants: readonly { releases: number }[]) =>
  variants.reduce((all, { releases }) => all | releases, 0);

const takesAnyField = ({ type, fields, values, isOpen }: PackedType) =>
  isOpen === true || type === 'any' || (type === 'object' && !fields && values === undefined);

export class CatalogSchema implements Schema {
  readonly type: SchemaType;
  /** Its type in each release that counts. */
  readonly types: readonly PackedType[];
  /** Some release that counts takes anything here, as it does not describe the value around this one. */
  readonly isUndescribedInSome: boolean;
  readonly required: readonly string[] | undefined;
  readonly enum: readonly unknown[] | undefined;
  private readonly newestRelease: number;
  private readonly newest: readonly PackedType[];
  private parts: Parts | undefined = undefined;

  constructor(
    private readonly origin: Origin,
    /** In every release of the catalog. */
    private readonly variants: readonly Variant[],
    private readonly parent?: CatalogSchema,
  ) {
    const counted = variants.filter(({ releases }) => releases & origin.chosen);
    this.newestRelease = newestOf(releasesOf(counted) & origin.chosen);
    this.types = counted.map(({ type }) => type);
    this.newest = counted.filter(({ releases }) => releases & this.newestRelease).map(({ type }) => type);
    this.type = this.newest[0]!.type;
    this.isUndescribedInSome = parent !== undefined && parent.isOpenInSome;
    const { types } = this;
    this.required = this.isUndescribedInSome
      ? undefined
      : types[0]!.required?.filter((name) => types.every(({ required }) => required?.includes(name)));
    this.enum = types.every((type) => type.enum) ? [...new Set(types.flatMap((type) => type.enum))] : undefined;
  }

  /** Some release that counts takes fields here that it does not name. */
  get isOpenInSome(): boolean {
    return this.isUndescribedInSome || this.types.some(takesAnyField);
  }

  /** Those of the newest release, which are the ones to suggest. */
  get fields(): Schema['fields'] {
    return this.read().fields;
  }

  /** Those of any release. */
  get fieldsByName(): ReadonlyMap<string, Schema> {
    return this.read().fieldsByName;
  }

  get values(): Schema | undefined {
    return this.read().values;
  }

  get items(): CatalogSchema | undefined {
    return this.read().items;
  }

  get description(): string | undefined {
    const { project } = this.origin.kind;
    if (!this.parent)
      return `A kind of ${project.name}, as Kubeproof's catalog knows it up to release ${project.releases.at(-1)}.`;
    const own = releaseNames(project, releasesOf(this.variants));
    const around = releaseNames(project, releasesOf(this.parent.variants));
    if (own.at(-1) !== around.at(-1))
      return `The last release that is known to have it is ${project.name} ${own.at(-1)}.`;
    const without = around[around.indexOf(own[0]!) - 1];
    return without && !this.isUndescribedInSome ? `It came after ${project.name} ${without}.` : undefined;
  }

  /** The widest that any release allows. */
  bound(name: Bound): number | undefined {
    if (this.types.some((type) => type[name] === undefined)) return undefined;
    return Math[name.startsWith('min') ? 'min' : 'max'](...this.types.map((type) => type[name]!));
  }

  /** The releases of the whole catalog that have a field here, oldest first. */
  releasesWith(field: string): string[] {
    const having = this.variants.filter(({ type }) => Object.hasOwn(this.fieldsOf(type), field));
    return releaseNames(this.origin.kind.project, releasesOf(having));
  }

  private fieldsOf({ fields, extends: base }: PackedType): Readonly<Record<string, number>> {
    return base === undefined ? (fields ?? {}) : { ...this.fieldsOf(this.origin.types[base]!), ...fields };
  }

  private read(): Parts {
    if (this.parts) return this.parts;
    const entries = this.variants.flatMap(({ releases, type }) =>
      Object.entries(this.fieldsOf(type)).map(([name, position]) => ({ name, releases, position })),
    );
    const fieldsByName = new Map<string, Schema>();
    for (const [name, uses] of groupBy(entries, (entry) => entry.name)) {
      const field = this.part(uses);
      if (field) fieldsByName.set(name, field);
    }
    const header: Record<string, Schema> = this.parent
      ? {}
      : { apiVersion: STRING, kind: STRING, metadata: objectMeta() };
    const current = this.newest.flatMap((type) => Object.keys(this.fieldsOf(type)));
    const fields = { ...header, ...Object.fromEntries(current.map((name) => [name, fieldsByName.get(name)!])) };
    const inner = (key: 'values' | 'items') =>
      this.part(this.variants.map(({ releases, type }) => ({ releases, position: type[key] })));
    return (this.parts = {
      fields: Object.keys(fields).length > 0 ? fields : undefined,
      fieldsByName: new Map([...fieldsByName, ...Object.entries(header)]),
      values: this.newest.some(takesAnyField) ? ANY : inner('values'),
      items: inner('items'),
    });
  }

  private part(uses: readonly { releases: number; position: number | undefined }[]): CatalogSchema | undefined {
    const variants = [...groupBy(uses, ({ position }) => position)].flatMap(([position, same]) =>
      position === undefined ? [] : { releases: releasesOf(same), type: this.origin.types[position]! },
    );
    // What the newest release leaves free is free, whatever an older one demanded.
    const deciding = this.newest.some(takesAnyField) ? this.newestRelease : this.origin.chosen;
    return releasesOf(variants) & deciding ? new CatalogSchema(this.origin, variants, this) : undefined;
  }
}

interface Parts {
  readonly fields: Schema['fields'];
  readonly fieldsByName: ReadonlyMap<string, Schema>;
  readonly values: Schema | undefined;
  readonly items: CatalogSchema | undefined;
}
