import type { CustomSchema } from './schema';

const STEP = /\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/y;

/** The names in a path such as `.spec.labels['a.b']`; undefined if it is not one. */
export function parseFieldPath(path: string): string[] | undefined {
  const names: string[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < path.length;) {
    const step = STEP.exec(path);
    if (!step) return undefined;
    names.push(step[1] ?? step[2]!.replace(/\\(.)/g, '$1'));
  }
  return names;
}

export function schemaAtPath(schema: CustomSchema, path: string): CustomSchema | undefined {
  return parseFieldPath(path)?.reduce<CustomSchema | undefined>((above, name) => above?.member(name), schema);
}
