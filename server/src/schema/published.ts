// The types of one API version, as one cluster publishes them.
import { rememberEach } from '../util/memo';
import { packOpenApiSchema, shortTypeName, type OpenApiSchema } from './openapi';
import { typeLinker } from './pack';
import type { PackedSchema } from './pack-format';
import type { Schema } from './schema';

export interface PublishedTypes {
  /** Each kind's type name. */
  readonly kinds: Readonly<Record<string, string>>;
  readonly types: Readonly<Record<string, PackedSchema>>;
}

export interface OpenApiDocument {
  readonly components?: { readonly schemas?: Readonly<Record<string, OpenApiSchema>> };
}

/** The types of some kinds and of all that they hold, without descriptions. */
export function packPublishedTypes(
  { components }: OpenApiDocument,
  apiVersion: string,
  wantedKinds: readonly string[],
): PublishedTypes {
  const schemas = new Map(Object.entries(components?.schemas ?? {}));
  const kinds = new Map<string, string>();
  const types = new Map<string, PackedSchema>();
  const seen = new Set<string>();
  const addType = (longName: string): void => {
    const schema = schemas.get(longName);
    if (!schema || seen.has(longName)) return;
    seen.add(longName);
    const packed = packOpenApiSchema(schema, addType);
    // Aggregated servers mark fields as required that they never ask for.
    types.set(shortTypeName(longName), longName.startsWith('io.k8s.') ? packed : { ...packed, required: undefined });
  };
  for (const [longName, schema] of schemas) {
    for (const { group, version, kind } of schema['x-kubernetes-group-version-kind'] ?? []) {
      if ((group ? `${group}/${version}` : version) !== apiVersion || !wantedKinds.includes(kind)) continue;
      kinds.set(kind, shortTypeName(longName));
      addType(longName);
    }
  }
  return { kinds: Object.fromEntries(kinds), types: Object.fromEntries(types) };
}

const linkerOf = rememberEach(({ types }: PublishedTypes) =>
  typeLinker((name) => (Object.hasOwn(types, name) ? types[name] : undefined)),
);

export function publishedSchema(published: PublishedTypes, kind: string): Schema | undefined {
  return Object.hasOwn(published.kinds, kind) ? linkerOf(published)(published.kinds[kind]!) : undefined;
}
