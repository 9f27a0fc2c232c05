// A CRD's `openAPIV3Schema` or a JSON Schema, read in place so that every demand knows where it is written.
import { CatalogSchema } from '../../schema/catalog-schema';
import { ANY, STRING } from '../../schema/compact';
import { objectMeta } from '../../schema/pack';
import type { Schema, SchemaType } from '../../schema/schema';
import { sitesOf, type Site } from '../../schema/walk';
import type { Node } from '../../text/tree';

export const JUNCTORS = ['allOf', 'anyOf', 'oneOf', 'not'];

const TYPES = new Set(['object', 'array', 'string', 'integer', 'number', 'boolean']);
const roots = new WeakMap<Node, CustomSchema>();

/** The same node always gives the same schema, so its parts are read once. */
export function customSchemaOf(openAPIV3Schema: Node): CustomSchema {
  let schema = roots.get(openAPIV3Schema);
  if (!schema) roots.set(openAPIV3Schema, (schema = new CustomSchema(openAPIV3Schema, { isRoot: true })));
  return schema;
}

/** A JSON Schema differs: objects are open unless they say otherwise, a type may be a list, and `$ref` names another part. */
export function jsonSchemaOf(document: Node, isResource = true): CustomSchema {
  let schema = roots.get(document);
  if (!schema) roots.set(document, (schema = new CustomSchema(document, { isRoot: isResource, document })));
  return schema;
}

/** A `$ref` to another file, or one that leads nowhere, stays as it is and so allows anything. */
function dereferenced(node: Node, document: Node, seen: readonly Node[] = []): Node {
  const [start, ...steps] = node.get('$ref')?.string?.split('/') ?? [];
  const names = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = start === '#' ? document.at(...names) : undefined;
  return target && !seen.includes(target) ? dereferenced(target, document, [...seen, node]) : node;
}

function jsonTypeOf(node: Node): string {
  const written = node.get('type');
  const types = (textsIn(written) ?? [written?.text ?? (node.get('properties') ? 'object' : '')]).filter(
    (type) => type !== 'null',
  );
  return types.toSorted().join() === 'integer,string' ? 'int-or-string' : types.join();
}

interface Options {
  readonly isRoot?: boolean;
  readonly keepsUnknownFields?: boolean;
  /** The JSON Schema that this is a part of. */
  readonly document?: Node | undefined;
}

const textsIn = (list: Node | undefined) =>
  list?.kind === 'list' && !list.holdsUnknown ? list.items.map(({ text }) => text) : undefined;

export class CustomSchema implements Schema {
  readonly node: Node;
  readonly type: SchemaType;
  /** It describes a whole object, which has `apiVersion`, `kind` and `metadata` without saying so. */
  readonly isResource: boolean;
  readonly keepsUnknownFields: boolean;
  readonly rules: readonly Node[];
  /** It has `allOf`, `anyOf`, `oneOf` or `not`. */
  readonly hasBranches: boolean;
  private readonly document: Node | undefined;
  private parts: Parts | undefined = undefined;

  constructor(written: Node, { isRoot = false, keepsUnknownFields = false, document }: Options = {}) {
    const node = (this.node = document ? dereferenced(written, document) : written);
    this.document = document;
    const type = document ? jsonTypeOf(node) : (node.get('type')?.string ?? '');
    const isIntOrString =
      type === 'int-or-string' || (this.flag('x-kubernetes-int-or-string') && /^(string|integer|)$/.test(type));
    this.type = isIntOrString ? 'int-or-string' : TYPES.has(type) ? (type as SchemaType) : 'any';
    this.isResource = isRoot || this.flag('x-kubernetes-embedded-resource');
    const hidesFields =
      node.kind !== 'map' ||
      ['properties', 'x-kubernetes-preserve-unknown-fields'].some((name) => node.get(name)?.isUnknown);
    this.keepsUnknownFields = document
      ? node.get('additionalProperties')?.boolean !== false || node.get('patternProperties') !== undefined
      : keepsUnknownFields || hidesFields || this.flag('x-kubernetes-preserve-unknown-fields');
    this.rules = node.get('x-kubernetes-validations')?.items ?? [];
    this.hasBranches = JUNCTORS.some((keyword) => node.field(keyword));
  }

  flag(keyword: string): boolean {
    return this.node.get(keyword)?.boolean === true;
  }

  get description(): string | undefined {
    return this.node.get('description')?.text;
  }

  get format(): string | undefined {
    return this.node.get('format')?.string;
  }

  get required(): readonly string[] | undefined {
    return textsIn(this.node.get('required'));
  }

  get enum(): readonly unknown[] | undefined {
    const only = this.document && this.node.get('const');
    if (only) return [only.toJSON()];
    const choices = this.node.get('enum');
    return choices?.items.length && !choices.holdsUnknown ? (choices.toJSON() as unknown[]) : undefined;
  }

  get default(): unknown {
    return this.node.get('default')?.toJSON();
  }

  get listType(): Schema['listType'] {
    return this.node.get('x-kubernetes-list-type')?.string as Schema['listType'];
  }

  get listKeys(): readonly string[] | undefined {
    return textsIn(this.node.get('x-kubernetes-list-map-keys'));
  }

  /** The fields that the CRD itself spells out. */
  get properties(): ReadonlyMap<string, CustomSchema> {
    return this.read().properties;
  }

  get additionalProperties(): CustomSchema | undefined {
    return this.read().additionalProperties;
  }

  get items(): CustomSchema | undefined {
    return this.read().items;
  }

  get fields(): Schema['fields'] {
    return this.read().fields;
  }

  get values(): Schema | undefined {
    const isOpen = this.keepsUnknownFields || this.flag('additionalProperties');
    return this.additionalProperties ?? (isOpen ? ANY : undefined);
  }

  /** The schema of a field or, without a name, of an item. */
  member(name: string | undefined): CustomSchema | undefined {
    return name === undefined ? this.items : (this.properties.get(name) ?? this.additionalProperties);
  }

  /** The schemas under `allOf`, `anyOf`, `oneOf` or `not`. */
  branches(keyword: string): readonly CustomSchema[] {
    const { branches } = this.read();
    if (!branches.has(keyword)) {
      const written = this.node.get(keyword);
      const nodes = written?.kind === 'map' ? [written] : (written?.items ?? []);
      const schemas = nodes.map((branch) => new CustomSchema(branch, { document: this.document }));
      branches.set(keyword, schemas);
    }
    return branches.get(keyword)!;
  }

  private read(): Parts {
    if (this.parts) return this.parts;
    const { node, keepsUnknownFields, document } = this;
    const properties = new Map(
      node.get('properties')?.fields.map((field) => [field.name, new CustomSchema(field, { document })]),
    );
    const [additional, items] = [node.get('additionalProperties'), node.get('items')];
    const header: Schema['fields'] = this.isResource
      ? { apiVersion: STRING, kind: STRING, metadata: objectMeta() }
      : {};
    const hasValueSchema = additional?.kind === 'map' && !node.get('patternProperties');
    return (this.parts = {
      properties,
      additionalProperties: hasValueSchema ? new CustomSchema(additional, { document }) : undefined,
      items: items?.kind === 'map' ? new CustomSchema(items, { keepsUnknownFields, document }) : undefined,
      fields: this.type === 'object' ? { ...Object.fromEntries(properties), ...header } : undefined,
      branches: new Map(),
    });
  }
}

interface Parts {
  readonly properties: ReadonlyMap<string, CustomSchema>;
  readonly additionalProperties: CustomSchema | undefined;
  readonly items: CustomSchema | undefined;
  readonly fields: Schema['fields'];
  readonly branches: Map<string, readonly CustomSchema[]>;
}

export const isCustom = (schema: Schema): boolean => schema instanceof CustomSchema || schema instanceof CatalogSchema;

/** The values that the server decodes into Go types: all of a built-in object, but only the metadata of a custom one. */
export function decodedSitesOf(root: Node, schema: Schema): Site[] {
  const sites = sitesOf(root, schema);
  if (!isCustom(schema)) return sites;
  const isMetadata = (site: Site | undefined): boolean =>
    site !== undefined && !isCustom(site.schema) && (site.schema.name !== undefined || isMetadata(site.parent));
  const header: Schema = { type: 'object', fields: { metadata: objectMeta() }, values: ANY };
  return [{ node: root, schema: header, parent: undefined }, ...sites.filter(isMetadata)];
}
