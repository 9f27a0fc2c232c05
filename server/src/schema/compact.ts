// A short way to write the schemas of files that have no published one.
import type { Schema } from './schema';

type Fields = Readonly<Record<string, Schema>>;

export const STRING: Schema = { type: 'string' };
export const BOOLEAN: Schema = { type: 'boolean' };
export const INT32: Schema = { type: 'integer', format: 'int32' };
export const INT64: Schema = { type: 'integer', format: 'int64' };
export const DURATION: Schema = { type: 'string', format: 'duration' };
export const ANY: Schema = { type: 'any' };
/** A mapping whose content is not checked. */
export const MAPPING: Schema = { type: 'object' };
export const STRINGS: Schema = { type: 'array', items: STRING };

export const listOf = (items: Schema): Schema => ({ type: 'array', items });
export const mapOf = (values: Schema): Schema => ({ type: 'object', values });

/** Fields of one type, from their names with white space between. */
export function all(schema: Schema, names: string): Fields {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, schema]),
  );
}

/** An object with these fields and no others. */
export function object(...groups: Fields[]): Schema {
  return { type: 'object', fields: Object.assign({}, ...groups) as Fields };
}

/** An object with these fields and any others. */
export function openObject(...groups: Fields[]): Schema {
  return { ...object(...groups), values: ANY };
}
