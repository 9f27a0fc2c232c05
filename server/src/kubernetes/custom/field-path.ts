import type { CustomSchema } from './schema';

const STEP = /\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/gy;

/** The names in a path such as `.spec.labels['a.b']`; undefined if it is not one. */
export function parseFieldPath(path: string): string[] | undefined {
  if (path.replace(STEP, '') !== '') return undefined;
  return [...path.matchAll(STEP)].map(([, plain, quoted]) => plain ?? quoted!.replace(/\\(.)/g, '$1'));
}

export function schemaAtPath(schema: CustomSchema, path: string): CustomSchema | undefined {
  return parseFieldPath(path)?.reduce<CustomSchema | undefined>((above, name) => above?.member(name), schema);
}
