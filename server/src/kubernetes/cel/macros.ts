import type { Call, Expression } from './syntax';

/** A call that binds variables, such as `list.all(x, x > 0)`. */
export interface Macro {
  readonly name: string;
  readonly range: Expression;
  /** One for the item or key; or two, for the index or key and the value. */
  readonly variables: readonly string[];
  readonly filter: Expression | undefined;
  readonly body: Expression;
}

/** The number of variables, by name and number of arguments. */
const VARIABLES = new Map([
  ...['all', 'exists', 'exists_one', 'filter', 'map', 'optFlatMap', 'optMap', 'sortBy'].map(
    (name) => [`${name} 2`, 1] as const,
  ),
  ['map 3', 1],
  ...['all', 'exists', 'exists_one', 'existsOne', 'transformList', 'transformMap', 'transformMapEntry'].map(
    (name) => [`${name} 3`, 2] as const,
  ),
  ...['transformList', 'transformMap', 'transformMapEntry'].map((name) => [`${name} 4`, 2] as const),
]);

export const MACRO_NAMES: readonly string[] = [...new Set([...VARIABLES.keys()].map((key) => key.slice(0, -2)))];

export function macroOf({ name, target, args }: Call): Macro | undefined {
  const count = VARIABLES.get(`${name} ${args.length}`);
  const variables = args.slice(0, count).flatMap((arg) => (arg.kind === 'name' ? [arg.name] : []));
  if (!target || variables.length !== count) return undefined;
  return {
    name,
    range: target,
    variables,
    filter: args.length > count + 1 ? args[count] : undefined,
    body: args.at(-1)!,
  };
}
