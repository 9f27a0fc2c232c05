// How two forms of an object differ, field by field, with secrets masked.
import { diffLibrary } from '../libraries';
import { REDACTED, redactText, shownData } from '../text/redactor';
import type { Node } from '../text/tree';
import { sameValue } from './pairs';

/** A side that lacks the field has no key. */
export interface FieldChange {
  /** Such as `spec.containers[web].image`. */
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** A value beside what may be shown of it, which depends on the whole object. */
interface Value {
  readonly node: Node;
  readonly shown: unknown;
}

export function changedFields(before: Node | undefined, after: Node): FieldChange[] {
  const valueOf = (node: Node) => ({ node, shown: shownData(node) });
  // SOPS rewrites its own fields with every change.
  return compare('', before && valueOf(before), valueOf(after)).filter(({ path }) => !/^sops\b/.test(path));
}

function compare(path: string, before: Value | undefined, after: Value | undefined): FieldChange[] {
  if (sameValue(before?.node, after?.node)) return [];
  const sides = [before, after].filter((side) => side !== undefined);
  const { kind } = sides[0]!.node;
  if (sides.every(({ node }) => node.kind === kind) && sides.some(({ node }) => node.children.length > 0))
    return kind === 'map' ? compareMaps(path, before, after) : compareLists(path, before, after);
  // What one side hides whole is a secret on the other too.
  const isHidden = sides.some(({ shown }) => shown === REDACTED);
  const shown = (side: Value) => (isHidden ? REDACTED : side.shown);
  return [{ path, ...(before && { before: shown(before) }), ...(after && { after: shown(after) }) }];
}

function compareMaps(path: string, before: Value | undefined, after: Value | undefined): FieldChange[] {
  const names = new Set([after, before].flatMap((side) => side?.node.fields.map(({ name }) => name) ?? []));
  return [...names].flatMap((name) => {
    const key = redactText(name);
    const fieldOf = (side: Value | undefined) => {
      const node = side?.node.field(name);
      return node && { node, shown: (side!.shown as Record<string, unknown>)[key] };
    };
    const step = /^[\w-]+$/.test(key) ? `${path && '.'}${key}` : `[${JSON.stringify(key)}]`;
    return compare(path + step, fieldOf(before), fieldOf(after));
  });
}

/** Items are paired by their names if they have such, and else by content, so that one insertion is one change. */
function compareLists(path: string, before: Value | undefined, after: Value | undefined): FieldChange[] {
  const [old, fresh] = [itemsOf(before), itemsOf(after)];
  const areNamed = hasDistinctNames(old) && hasDistinctNames(fresh);
  const keyOf = (item: Value) => (areNamed ? String(nameOf(item)) : JSON.stringify(item.node));
  const runs = diffLibrary().diffArrays(old.map(keyOf), fresh.map(keyOf));
  const changes: FieldChange[] = [];
  let [from, to, end] = [0, 0, 0];
  const pair = (a: Value | undefined, b: Value | undefined) =>
    changes.push(...compare(`${path}[${areNamed ? keyOf((b ?? a)!) : (b ? to : from) - 1}]`, a, b));
  for (const [index, { count, added, removed }] of runs.entries()) {
    if (removed) {
      // Unnamed items that give way to others are taken to be edited.
      const edited = !areNamed && runs[index + 1]?.added ? runs[index + 1]!.count : 0;
      for (let i = 0; i < count; i++) pair(old[from++], i < edited ? fresh[to++] : undefined);
    } else {
      end += count;
      while (to < end) pair(added ? undefined : old[from++], fresh[to++]);
    }
  }
  return changes;
}

function itemsOf(list: Value | undefined): Value[] {
  return list?.node.items.map((node, index) => ({ node, shown: (list.shown as unknown[])[index] })) ?? [];
}

const nameOf = ({ shown }: Value) => (shown as { name?: unknown } | null)?.name;

function hasDistinctNames(items: readonly Value[]): boolean {
  return new Set(items.map(nameOf).filter((name) => typeof name === 'string')).size === items.length;
}
