// A CRD's `openAPIV3Schema`, read in place so that every demand knows where it is written.
import { ANY, STRING } from '../../schema/compact';
import { builtInType, knownReleases } from '../../schema/pack';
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

const textsIn = (list: Node | undefined) =>
  list?.kind === 'list' && !list.holdsUnknown ? list.items.map(({ text }) => text) : undefined;

export class CustomSchema implements Schema {
  readonly type: SchemaType;
  /** It describes a whole object, which has `apiVersion`, `kind` and `metadata` without saying so. */
  readonly isResource: boolean;
  readonly keepsUnknownFields: boolean;
  readonly rules: readonly Node[];
  /** It has `allOf`, `anyOf`, `oneOf` or `not`. */
  readonly hasBranches: boolean;
  private parts: Parts | undefined = undefined;

  constructor(
    readonly node: Node,
    { isRoot = false, keepsUnknownFields = false } = {},
  ) {
    const type = node.get('type')?.string ?? '';
    const isIntOrString = this.flag('x-kubernetes-int-or-string') && /^(string|integer|)$/.test(type);
    this.type = isIntOrString ? 'int-or-string' : TYPES.has(type) ? (type as SchemaType) : 'any';
    this.isResource = isRoot || this.flag('x-kubernetes-embedded-resource');
    const hidesFields =
      node.kind !== 'map' ||
      ['properties', 'x-kubernetes-preserve-unknown-fields'].some((name) => node.get(name)?.isUnknown);
    this.keepsUnknownFields = keepsUnknownFields || hidesFields || this.flag('x-kubernetes-preserve-unknown-fields');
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
    const written = this.node.get(keyword);
    if (written && !branches.has(keyword)) {
      branches.set(
        keyword,
        (written.kind === 'map' ? [written] : written.items).map((branch) => new CustomSchema(branch)),
      );
    }
    return branches.get(keyword) ?? [];
  }

  private read(): Parts {
    if (this.parts) return this.parts;
    const { node, keepsUnknownFields } = this;
    const properties = new Map(node.get('properties')?.fields.map((field) => [field.name, new CustomSchema(field)]));
    const [additional, items] = [node.get('additionalProperties'), node.get('items')];
    const header = this.isResource ? { apiVersion: STRING, kind: STRING, metadata: objectMeta() } : {};
    return (this.parts = {
      properties,
      additionalProperties: additional?.kind === 'map' ? new CustomSchema(additional) : undefined,
      items: items?.kind === 'map' ? new CustomSchema(items, { keepsUnknownFields }) : undefined,
      fields:
        this.type === 'object'
          ? { ...Object.fromEntries(properties), ...(header as Record<string, Schema>) }
          : undefined,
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

const objectMeta = () => builtInType('meta.v1.ObjectMeta', knownReleases().at(-1)!)!;

/** The values that the server decodes into Go types: all of a built-in object, but only the metadata of a custom one. */
export function decodedSitesOf(root: Node, schema: Schema): Site[] {
  const sites = sitesOf(root, schema);
  if (!(schema instanceof CustomSchema)) return sites;
  const isMetadata = (site: Site | undefined): boolean =>
    site !== undefined &&
    !(site.schema instanceof CustomSchema) &&
    (site.schema.name !== undefined || isMetadata(site.parent));
  const header: Schema = { type: 'object', fields: { metadata: objectMeta() }, values: ANY };
  return [{ node: root, schema: header, parent: undefined }, ...sites.filter(isMetadata)];
}
