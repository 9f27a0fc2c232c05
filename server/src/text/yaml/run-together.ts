// Tells a forgotten `---` or `-` from keys that are merely repeated.
import { groupBy } from '../../util/grouping';
import type { Field, Node } from '../tree';
import type { YamlDocument } from './document';

/** One mapping that was meant as several documents, or as several items of a list. */
export interface RunTogether {
  readonly map: Node;
  readonly separator: '---' | '-';
  /** The fields of each, in the order in which they are written. */
  readonly parts: readonly (readonly Field[])[];
}

export function runTogetherIn({ repeatedKeys }: YamlDocument): RunTogether[] {
  if (repeatedKeys.length === 0) return [];
  return [...groupBy(repeatedKeys, ({ earlier }) => earlier.parent!)].flatMap(([map, repeats]): RunTogether | [] => {
    const isCopied = repeats.every(({ earlier, later }) => haveSameValue(earlier, later));
    if (map.style !== 'block' || isCopied) return [];
    const written = [...repeats.map(({ earlier }) => earlier), ...map.fields.filter(({ parent }) => parent === map)];
    const parts = partsOf(written.sort((a, b) => a.keyStart - b.keyStart));
    if (!map.parent) return parts.every(isObject) ? { map, separator: '---', parts } : [];
    const isItem = map.parent.kind === 'list' && map.parent.style === 'block';
    return isItem && areItems(parts, new Set(repeats.map(({ later }) => later.name)).size)
      ? { map, separator: '-', parts }
      : [];
  });
}

export function haveSameValue(a: Node, b: Node): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A part ends before the first key that it has already. */
function partsOf(fields: readonly Field[]): Field[][] {
  const parts = [new Map<string, Field>()];
  for (const field of fields) {
    if (parts.at(-1)!.has(field.name)) parts.push(new Map());
    parts.at(-1)!.set(field.name, field);
  }
  return parts.map((part) => [...part.values()]);
}

function isObject(fields: readonly Field[]): boolean {
  return fields.length > 2 && ['apiVersion', 'kind'].every((key) => fields.some(({ name }) => name === key));
}

/** One repeated key is enough only where it starts every part, and does not trail alone behind a full item. */
function areItems(parts: readonly (readonly Field[])[], repeatedNames: number): boolean {
  const [first = []] = parts;
  const isLikeFirst = (part: readonly Field[]) =>
    part[0]!.name === first[0]!.name && part.length > 1 === first.length > 1;
  return repeatedNames > 1 || parts.every(isLikeFirst);
}
