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

/** How many variables a macro may bind, and whether a filter may stand between them and its body. */
const MACROS = new Map<string, { counts: readonly number[]; takesFilter?: true }>([
  ['all', { counts: [1, 2] }],
  ['exists', { counts: [1, 2] }],
  ['exists_one', { counts: [1, 2] }],
  ['existsOne', { counts: [2] }],
  ['filter', { counts: [1] }],
  ['map', { counts: [1], takesFilter: true }],
  ['optFlatMap', { counts: [1] }],
  ['optMap', { counts: [1] }],
  ['sortBy', { counts: [1] }],
  ['transformList', { counts: [2], takesFilter: true }],
  ['transformMap', { counts: [2], takesFilter: true }],
  ['transformMapEntry', { counts: [2], takesFilter: true }],
]);

export const MACRO_NAMES: readonly string[] = [...MACROS.keys()];

export function macroOf({ name, target, args }: Call): Macro | undefined {
  const { counts, takesFilter } = MACROS.get(name) ?? {};
  const count = counts?.find((each) => args.length === each + 1 || (takesFilter && args.length === each + 2));
  const variables = args.slice(0, count).flatMap((arg) => (arg.kind === 'name' ? [arg.name] : []));
  if (!target || variables.length !== count) return undefined;
  const filter = args.length > count + 1 ? args[count] : undefined;
  return { name, range: target, variables, filter, body: args.at(-1)! };
}
