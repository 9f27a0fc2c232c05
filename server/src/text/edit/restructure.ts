// Regroups the fields of a map, as when an API version renames and nests them.
import { declaring, renameKey, type Edits } from './edits';
import { columnOf, lineEnd } from '../lines';
import { entriesOf, renderBlock, renderFlow, renderString, shiftLines, type Data } from './render';
import type { Field, Node } from '../tree';

export interface Restructuring {
  /** A field's new path below the map, such as `service.port.number`, by its name; `null` drops it. Other fields stay. */
  readonly moves: Readonly<Record<string, string | null>>;
  /** New values by path. */
  readonly additions?: Readonly<Record<string, Data | undefined>>;
}

type Entry = Group | { readonly field: Field } | { readonly data: Data };
type Group = Map<string, Entry>;

/** Each field keeps its comments and the spelling of its value. */
export function restructure(given: Node, { moves, additions = {} }: Restructuring): Edits {
  const map = asWritten(given);
  const added = entriesOf(additions);
  if (added.length === 0 && !map.fields.some(({ name }) => Object.hasOwn(moves, name))) return [];
  const top: Group = new Map();
  const placed = [
    ...map.fields.map((field) => {
      const path = Object.hasOwn(moves, field.name) ? moves[field.name]?.split('.') : [field.name];
      return !path || place(top, path, { field });
    }),
    ...added.map(([path, data]) => place(top, path.split('.'), { data })),
  ];
  const [first, last] = [map.fields[0], map.fields.at(-1)];
  const isWrittenHere = map.fields.every(
    (field) => field.parent === map && field.keyStart >= map.start && field.end <= map.end,
  );
  if (!first || !last || !isWrittenHere || placed.includes(false) || map.traits?.derived) return undefined;
  const { text, dialect } = map.source;
  const rewrite = (start: number, end: number, written: string) =>
    declaring(
      { is: 'replace', node: map, value: dataOf(top) },
      renameKey(first, first.name)?.map((edit) => ({ ...edit, start, end, text: written })),
    );
  if (map.style === 'flow' || top.size === 0)
    return rewrite(map.start, map.end, renderFlow(dataOf(top), dialect, text[first.keyStart] === '"'));
  if (text.slice(map.start, first.keyStart).includes('<<') || last.end < map.end) return undefined;
  return rewrite(first.keyStart, lineEnd(text, last.end), render(top, columnOf(text, first.keyStart), map));
}

/** An overlay copies a map to change a value in it, as when it renames a Service. */
function asWritten(map: Node): Node {
  const original = map.fields
    .map(({ parent }) => parent)
    .find((parent) => parent?.source === map.source && parent.start === map.start);
  return original && map.fields.every(({ name }) => original.field(name)) ? original : map;
}

/** False if something else is there already. */
function place(group: Group, [name = '', ...rest]: readonly string[], entry: Entry): boolean {
  const present = group.get(name);
  if (present) return rest.length > 0 && present instanceof Map && place(present, rest, entry);
  group.set(name, rest.length === 0 ? entry : new Map());
  return rest.length === 0 || place(group, [name, ...rest], entry);
}

function dataOf(entry: Entry): Data {
  if (entry instanceof Map) return Object.fromEntries([...entry].map(([name, inner]) => [name, dataOf(inner)]));
  return 'field' in entry ? entry.field : entry.data;
}

function render(group: Group, column: number, map: Node): string {
  const { text, dialect } = map.source;
  const newLine = `\n${' '.repeat(column)}`;
  const rendered = [...group].map(([name, entry]) => {
    if (entry instanceof Map) return `${renderString(name, dialect)}:${newLine}  ${render(entry, column + 2, map)}`;
    if ('data' in entry) return renderBlock({ [name]: entry.data }, dialect, column);
    const { field } = entry;
    const above = map.fields[map.fields.indexOf(field) - 1];
    const comments = above ? (text.slice(lineEnd(text, above.end), field.keyStart).match(/#.*/g) ?? []) : [];
    const key = name === field.name ? text.slice(field.keyStart, field.keyEnd) : renderString(name, dialect);
    const value = shiftLines(
      text.slice(field.keyEnd, lineEnd(text, field.end)),
      column - columnOf(text, field.keyStart),
    );
    return [...comments, key + value].join(newLine);
  });
  return rendered.join(newLine);
}
