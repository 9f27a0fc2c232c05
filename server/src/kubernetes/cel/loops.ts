// Runs a macro such as `list.all(x, …)` over its range.
import type { CelMap } from '@bufbuild/cel';
import { celLibrary } from '../../libraries';
import type { Budget } from './budget';
import { call } from './calls';
import { junction, truthOf } from './logic';
import { contentOf, itemsOf, listOf, mapOf, optional, tagOf, typeNameOf, unknownValue, type Value } from './values';

/** The values of a macro's one or two variables. */
export type Iteration = readonly Value[];

export interface Loop {
  readonly name: string;
  readonly iterations: readonly Iteration[];
  readonly filter: ((iteration: Iteration) => Value) | undefined;
  readonly body: (iteration: Iteration) => Value;
}

export function iterationsOver(range: Value, variableCount: number): Iteration[] {
  const { isCelList, isCelMap } = celLibrary();
  const collection = tagOf(range) === 'optional' ? contentOf(range) : range;
  if (isCelList(collection))
    return itemsOf(collection).map((item, index) => (variableCount === 1 ? [item] : [BigInt(index), item]));
  if (isCelMap(collection)) return [...collection].map((entry) => entry.slice(0, variableCount));
  throw new Error(`it loops over a ${typeNameOf(range)}`);
}

export function runLoop({ name, iterations, filter, body }: Loop, budget: Budget): Value {
  if (name === 'all' || name === 'exists') return junction(name === 'exists', iterations, body);
  const counts = name === 'exists_one' || name === 'existsOne';
  const test = counts || name === 'filter' ? body : filter;
  const truths = iterations.map((iteration) => !test || truthOf(test(iteration)));
  if (truths.includes(undefined)) return unknownValue();
  const chosen = iterations.filter((_, index) => truths[index]);
  if (counts) return chosen.length === 1;
  if (name === 'filter') return listOf(chosen.map(([item]) => item!));

  const results = chosen.map(body);
  switch (name) {
    case 'transformMap':
      return mapOf(chosen.map(([key], index) => [key!, results[index]!]));
    case 'transformMapEntry':
      return results.includes(unknownValue())
        ? unknownValue()
        : mapOf(results.flatMap((entries) => [...(entries as CelMap)]));
    case 'sortBy':
      return call('@sortBy', [listOf(chosen.map(([item], index) => listOf([results[index]!, item!])))], budget);
    case 'optMap':
      return optional(results[0]);
    case 'optFlatMap':
      return results[0] ?? optional(undefined);
    default:
      return listOf(results);
  }
}
