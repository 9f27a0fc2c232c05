// Takes the facts of the catalog from published schemas: names, types, required fields, choices and bounds.
import { BOUNDS, type Bound, type PackedType } from '../../server/src/schema/catalog-format';
import type { SchemaType } from '../../server/src/schema/schema';
import { literalDialect } from '../../server/src/text/dialects';
import { parseYaml } from '../../server/src/text/yaml/parse';
import type { ProjectRow } from './projects';

export interface PublishedSchema extends Partial<Record<Bound, number>> {
  readonly $ref?: string;
  readonly type?: SchemaType;
  readonly properties?: Readonly<Record<string, PublishedSchema | null>>;
  readonly additionalProperties?: PublishedSchema | boolean;
  readonly items?: PublishedSchema;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
}

/** One served version of a kind. */
export interface ServedKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly schema: PublishedSchema;
}

export interface Crd {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly spec: {
    readonly group: string;
    readonly scope: string;
    readonly names: { readonly kind: string; readonly plural: string };
    readonly versions: readonly { name: string; served: boolean; schema?: { openAPIV3Schema?: PublishedSchema } }[];
  };
}

/** Most of a CRD's text, and none of its facts. A field named "description" has a mapping for its value. */
const DESCRIPTION = /^( +)description: (?:'(?:[^']|'')*'|[^\s{]).*\n(?:(?:\1 .*)?\n)*/gm;

export function crdsIn(path: string, text: string): Crd[] {
  return parseYaml(path, text.replace(DESCRIPTION, ''), literalDialect).flatMap(({ root, problems, source }) => {
    if (problems[0] && /^kind: "?CustomResourceDefinition/m.test(source.text))
      throw new Error(`${path}: ${problems[0].message}`);
    const crd = root?.toJSON() as Crd | undefined;
    return crd?.kind === 'CustomResourceDefinition' && crd.apiVersion === 'apiextensions.k8s.io/v1' ? crd : [];
  });
}

export function kindsInCrds(path: string, text: string): ServedKind[] {
  return crdsIn(path, text).flatMap((crd) => {
    const { group, scope, names, versions } = crd.spec;
    return versions
      .filter(({ served }) => served)
      .map(({ name, schema }) => ({
        group,
        version: name,
        kind: names.kind,
        plural: names.plural,
        namespaced: scope === 'Namespaced',
        schema: schema?.openAPIV3Schema ?? {},
      }));
  });
}

/** The types that decode themselves, of which an OpenAPI file says too little. */
const SELF_DECODING = /\.(IntOrString|Quantity|RawExtension|Time|Duration)$/;

/** An aggregated server marks fields as required that it never asks for, so those marks are left out. */
export function kindsInOpenApi(text: string, rows: readonly string[]): ServedKind[] {
  const { definitions } = JSON.parse(text) as { definitions: Record<string, PublishedSchema | undefined> };
  const inlined = (schema: PublishedSchema): PublishedSchema => {
    const { $ref, properties, items, additionalProperties: values } = schema;
    if ($ref) return SELF_DECODING.test($ref) ? {} : inlined(definitions[$ref.split('/').at(-1)!] ?? {});
    return {
      type: schema.type,
      properties: properties && mapValues(properties, (field) => inlined(field ?? {})),
      items: items && inlined(items),
      additionalProperties: typeof values === 'object' ? inlined(values) : values,
    };
  };
  return rows.map((row) => {
    const [group = '', version = '', kind = '', plural = '', scope, $ref] = row.split(/[ /]/);
    return { group, version, kind, plural, namespaced: scope === 'Namespaced', schema: inlined({ $ref }) };
  });
}

const HEADER = ['apiVersion', 'kind', 'metadata'];
/** Fewer fields than this are shorter spelt out than as a difference from another type. */
const MIN_SHARED_FIELDS = 4;

/** The types of one API group. Equal types are stored once, whichever kinds and releases have them. */
export class TypeTable {
  private readonly whole: PackedType[] = [];
  private readonly positions = new Map<string, number>();

  constructor(private readonly addedChoices: NonNullable<ProjectRow['addedChoices']> = {}) {}

  /** Every kind has the same header, and `status` is the operator's to write. */
  addRoot({ properties = {}, required, ...rest }: PublishedSchema): number {
    const own = Object.entries(properties).filter(([name]) => !HEADER.includes(name));
    return this.add({
      ...rest,
      type: 'object',
      properties: own.length > 0 ? { ...Object.fromEntries(own), status: {} } : undefined,
      required: required?.filter((name) => name !== 'status' && !HEADER.includes(name)),
    });
  }

  /** Each type as what it adds to the earlier one that shares most fields with it. */
  packed(): PackedType[] {
    return this.whole.map((type, position) => {
      const { fields } = type;
      if (!fields) return type;
      let best = { base: -1, shared: MIN_SHARED_FIELDS - 1 };
      for (const [base, other] of this.whole.slice(0, position).entries()) {
        const names = Object.keys(other.fields ?? {});
        if (names.length <= best.shared || !names.every((name) => Object.hasOwn(fields, name))) continue;
        const shared = names.filter((name) => fields[name] === other.fields![name]).length;
        if (shared > best.shared) best = { base, shared };
      }
      const inherited = this.whole[best.base]?.fields;
      const own = Object.entries(fields).filter(([name, field]) => inherited?.[name] !== field);
      return inherited ? { ...type, extends: best.base, fields: Object.fromEntries(own) } : type;
    });
  }

  private add(schema: PublishedSchema, isInOpenList = false): number {
    const { properties, additionalProperties: values, items } = schema;
    const isOpen = isInOpenList || schema['x-kubernetes-preserve-unknown-fields'] || values === true;
    const header = schema['x-kubernetes-embedded-resource'] ? HEADER.map((name) => [name, {}] as const) : [];
    const fields = properties && Object.keys(properties).length > 0 && { ...properties, ...Object.fromEntries(header) };
    const isFilledIn = (field?: PublishedSchema | null) => field?.default !== undefined || field?.nullable;
    const required = schema.required?.filter((name) => !isFilledIn(properties?.[name])).toSorted();
    const added = Object.entries(this.addedChoices).flatMap(([beside, more]) =>
      schema.enum?.includes(beside) ? more : [],
    );
    const type: PackedType = {
      type: schema['x-kubernetes-int-or-string'] ? 'int-or-string' : (schema.type ?? 'any'),
      fields: fields ? mapValues(fields, (field) => this.add(field ?? {})) : undefined,
      isOpen: fields && isOpen ? true : undefined,
      values: values && typeof values === 'object' ? this.add(values) : undefined,
      items: items ? this.add(items, isOpen) : undefined,
      required: required?.length ? required : undefined,
      enum: schema.enum?.every((choice) => typeof choice !== 'object') ? [...schema.enum, ...added] : undefined,
      ...Object.fromEntries(BOUNDS.map((bound) => [bound, schema[bound]])),
    };
    const key = JSON.stringify(type);
    if (!this.positions.has(key)) this.positions.set(key, this.whole.push(type) - 1);
    return this.positions.get(key)!;
  }
}

function mapValues<From, To>(record: Readonly<Record<string, From>>, change: (value: From) => To): Record<string, To> {
  const names = Object.keys(record).sort();
  return Object.fromEntries(names.map((name) => [name, change(record[name]!)]));
}
