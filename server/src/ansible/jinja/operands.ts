// What filters and methods need of the value that they work on.

export type Operand = 'list' | 'map' | 'text';

const tableOf = (names: Record<Operand, string>) =>
  new Map(
    Object.entries(names).flatMap(([operand, list]) => list.split(' ').map((name) => [name, operand as Operand])),
  );

/** Only those that fail or give nonsense on another shape. `lower` and `replace`, for example, print a list first. */
export const FILTER_OPERANDS: ReadonlyMap<string, Operand> = tableOf({
  list: 'join map select reject selectattr rejectattr union unique difference intersect sort sum items2dict',
  map: 'dict2items dictsort combine',
  text: 'indent split wordwrap basename dirname',
});

export const METHOD_OPERANDS: ReadonlyMap<string, Operand> = tableOf({
  list: 'append extend',
  map: 'items keys values get iteritems',
  text: 'split rsplit splitlines startswith endswith strip lstrip rstrip lower upper replace',
});

export const isDefaultFilter = (name: string): boolean => name === 'default' || name === 'd';
