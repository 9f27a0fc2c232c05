export type SchemaType =
  | 'object'
  | 'array'
  | 'string'
  | 'integer'
  | 'number'
  | 'boolean'
  | 'int-or-string'
  | 'quantity'
  | 'any';

/** The structure of a value. `Link` is how it refers to the schemas of its parts. */
export interface Shape<Link> {
  readonly type: SchemaType;
  readonly format?: string;
  /** An object's named fields. With neither these nor `values`, any content passes. */
  readonly fields?: Readonly<Record<string, Link>>;
  /** The values of an object whose keys are free. */
  readonly values?: Link;
  readonly items?: Link;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly listType?: 'atomic' | 'set' | 'map';
  readonly listKeys?: readonly string[];
  /** How a strategic merge patch treats the value: `merge`, `retainKeys` or both; and the key that pairs list items. */
  readonly patchStrategy?: string;
  readonly mergeKey?: string;
}

export interface Schema extends Shape<Schema> {
  /** A built-in type's name, such as `core.v1.PodSpec`. */
  readonly name?: string;
  readonly description?: string;
  /** `fields` again, where looking one up must be fast. */
  readonly fieldsByName?: ReadonlyMap<string, Schema>;
}

/** Safe for any key that a user may write, `constructor` included. */
export function fieldSchema(schema: Schema, name: string): Schema | undefined {
  const { fieldsByName } = schema;
  if (fieldsByName) return fieldsByName.get(name);
  const { fields } = schema;
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** The schema of an object's field, be its keys named or free. */
export function memberSchema(schema: Schema, name: string): Schema | undefined {
  return fieldSchema(schema, name) ?? schema.values;
}
