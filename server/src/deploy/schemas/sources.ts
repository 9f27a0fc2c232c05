// Where a custom resource's schema comes from.
import { ownDefinition, ownType } from '../../kubernetes/cluster/own-schemas';
import { jsonSchemaOf, type CustomSchema } from '../../kubernetes/custom/schema';
import type { Resource } from '../../kubernetes/resource';
import { found, type Match, type Scope } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { catalogKind, type CatalogKind } from '../../schema/catalog';
import { catalogSchemaOf, type CatalogSchema } from '../../schema/catalog-schema';
import type { Schema } from '../../schema/schema';
import { definedKindOf, definitionsIn, findCrds } from './definitions';
import { commentedSchema, folderSchema, type JsonSchemaFile } from './json-schemas';
import { pinOf, type Pin } from './pins';

/** `schema` is absent where the source cannot be read or lacks the object's version. */
export type SchemaSource =
  | { readonly is: 'crds'; readonly match: Match; readonly schema: CustomSchema | undefined }
  | { readonly is: 'json-schema'; readonly schema: CustomSchema }
  | { readonly is: 'aggregated'; readonly schema: Schema }
  | CatalogSource;

export interface CatalogSource {
  readonly is: 'catalog';
  readonly kind: CatalogKind;
  readonly pin: Pin | undefined;
  readonly schema: CatalogSchema | undefined;
}

/** Without a scope, CRDs are looked for from the object's file outwards. */
export function schemaSourceOf(db: Database, resource: Resource, scope?: Scope): SchemaSource | undefined {
  const { file, group, kind } = resource;
  if (!group || !kind) return undefined;
  const inFiles = findCrds(db, resource, scope, (crd) => definedKindOf(crd) === kind);
  const crds = (match: Match): SchemaSource | undefined =>
    match.is === 'found'
      ? { is: 'crds', match, schema: definitionsIn(match.resources, resource)[0]?.schema }
      : undefined;
  const stored = () => {
    const crd = ownDefinition(db, file, group, kind);
    return crd && crds(found([crd], 0, inFiles.is === 'unknown'));
  };
  const aggregated = (schema: Schema | undefined) => schema && { is: 'aggregated' as const, schema };
  // The cluster comes after the files, which are about to replace what it has.
  return (
    (inFiles.isDistant ? undefined : crds(inFiles)) ??
    jsonSchema(commentedSchema(db, resource)) ??
    jsonSchema(folderSchema(db, resource)) ??
    crds(inFiles) ??
    stored() ??
    aggregated(ownType(db, resource)) ??
    catalogSourceOf(db, resource)
  );
}

/** The CRDs that an object is judged by, if that is its source. */
export function crdsOf(db: Database, resource: Resource, scope?: Scope): readonly Resource[] {
  const source = schemaSourceOf(db, resource, scope);
  return source?.is === 'crds' ? source.match.resources : [];
}

function jsonSchema(file: JsonSchemaFile | undefined): SchemaSource | undefined {
  return file?.root && { is: 'json-schema', schema: jsonSchemaOf(file.root) };
}

function catalogSourceOf(db: Database, resource: Resource): CatalogSource | undefined {
  const kind = catalogKind(resource.group, resource.kind);
  if (!kind) return undefined;
  const pin = pinOf(db, kind.project, resource.home);
  const schema = catalogSchemaOf(kind, resource.apiVersion!.split('/')[1]!, pin?.releases);
  return { is: 'catalog', kind, pin, schema };
}
