// Turns what an API server publishes at /openapi/v3 into the pack's form.
import type { PackedSchema } from './pack-format';
import type { SchemaType } from './schema';

export interface OpenApiSchema {
  readonly $ref?: string;
  readonly allOf?: readonly OpenApiSchema[];
  readonly type?: SchemaType;
  readonly format?: string;
  readonly properties?: Readonly<Record<string, OpenApiSchema>>;
  readonly additionalProperties?: OpenApiSchema | boolean;
  readonly items?: OpenApiSchema;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly 'x-kubernetes-group-version-kind'?: readonly { group: string; version: string; kind: string }[];
  readonly 'x-kubernetes-list-type'?: 'atomic' | 'set' | 'map';
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-patch-strategy'?: string;
  readonly 'x-kubernetes-patch-merge-key'?: string;
}

/** Types that decode themselves, so that their published schema says too little. */
export const SELF_DECODING: Readonly<Record<string, PackedSchema>> = {
  'util.intstr.IntOrString': { type: 'int-or-string' },
  'api.resource.Quantity': { type: 'quantity' },
  'meta.v1.Time': { type: 'string', format: 'date-time' },
  'meta.v1.MicroTime': { type: 'string', format: 'date-time-micro' },
};

/** `io.k8s.api.core.v1.Pod` becomes `core.v1.Pod`. */
export function shortTypeName(longName: string): string {
  return longName.split('.').slice(-3).join('.');
}

/** `onReference` is told the full name of each type that the result refers to. */
export function packOpenApiSchema(schema: OpenApiSchema, onReference: (longName: string) => void): PackedSchema {
  const pack = (part: OpenApiSchema) => packOpenApiSchema(part, onReference);
  const { properties, additionalProperties, items } = schema;
  const longName = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split('/').at(-1);
  const selfDecoding = longName === undefined ? undefined : SELF_DECODING[shortTypeName(longName)];
  if (longName && !selfDecoding) onReference(longName);
  const isZeroValue = ['{}', '""', '0', 'false'].includes(JSON.stringify(schema.default));
  return {
    ...(selfDecoding ??
      (longName ? { ref: shortTypeName(longName) } : { type: schema.type ?? 'any', format: schema.format })),
    fields: properties && Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, pack(field)])),
    values: typeof additionalProperties === 'object' ? pack(additionalProperties) : undefined,
    items: items && pack(items),
    required: schema.required,
    enum: schema.enum,
    default: isZeroValue ? undefined : schema.default,
    listType: schema['x-kubernetes-list-type'],
    listKeys: schema['x-kubernetes-list-map-keys'],
    patchStrategy: schema['x-kubernetes-patch-strategy'],
    mergeKey: schema['x-kubernetes-patch-merge-key'],
  };
}
