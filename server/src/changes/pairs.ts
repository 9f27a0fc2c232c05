// Pairs the objects of the two sides by destination and identity, wherever their files have moved.
import { isUndeployed } from '../deploy/units/undeployed';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { defineQuery } from '../project/query';
import type { Node } from '../text/tree';
import { groupBy } from '../util/grouping';
import { changedFiles } from './changed-files';
import { builtDestinations, looseDestination, type Deployed, type Destination } from './deployed';

/** An object that is added, removed, edited or handed to another unit. */
export interface Pair {
  readonly before: Deployed | undefined;
  readonly after: Deployed | undefined;
}

export interface ChangedDestination {
  readonly before: Destination | undefined;
  readonly after: Destination | undefined;
  readonly pairs: readonly Pair[];
}

export const changedDestinations = defineQuery('changed destinations', (db): readonly ChangedDestination[] => {
  const files = db.get(changedFiles, '');
  const destinations = pairDestinations(destinationsOf(db.read(earlierSide)!.db, files), destinationsOf(db, files));
  const changes = destinations.map(([before, after]) => ({ before, after, pairs: pairObjects(before, after) }));
  followMoves(changes);
  return changes
    .map((change) => ({ ...change, pairs: change.pairs.filter(differs) }))
    .filter(({ pairs }) => pairs.length > 0);
});

/** The changed objects that both sides have, and show in full. */
export function editedObjects(db: Database): { before: Deployed; after: Deployed }[] {
  return db
    .get(changedDestinations, '')
    .flatMap(({ pairs }) => pairs)
    .flatMap(({ before, after }) => (before?.isWhole && after?.isWhole ? { before, after } : []));
}

function destinationsOf(db: Database, files: readonly string[]): Destination[] {
  const all = [...db.get(builtDestinations, ''), ...files.flatMap((file) => looseDestination(db, file) ?? [])];
  return all.filter(({ is, id }) => is === 'root' || !isUndeployed(db, id));
}

type Both<Item> = [before: Item | undefined, after: Item | undefined];

/** A root or overlay that has moved is the one that has most of its objects. */
function pairDestinations(old: readonly Destination[], fresh: readonly Destination[]): Both<Destination>[] {
  const waiting = new Map(old.map((destination) => [destination.id, destination]));
  const take = (before: Destination | undefined) => (before && waiting.delete(before.id) ? before : undefined);
  const pairs = fresh.map((after): Both<Destination> => [take(waiting.get(after.id)), after]);
  const unpaired = [...waiting.values()].flatMap(({ is, objects }) => (is === 'file' ? [] : objects));
  const owners = groupBy(unpaired, ({ identity }) => identity);
  for (const pair of pairs.filter(([before, after]) => !before && after!.is !== 'file')) {
    const common = pair[1]!.objects.flatMap(({ identity }) => owners.get(identity) ?? []);
    const shared = groupBy(common, ({ destination }) => destination);
    const [best, second] = [...shared]
      .filter(([{ id }]) => waiting.has(id))
      .sort(([, a], [, b]) => b.length - a.length);
    if (best && best[1].length * 2 > best[0].objects.length && best[1].length !== second?.[1].length)
      pair[0] = take(best[0]);
  }
  return [...pairs, ...[...waiting.values()].map((before): Both<Destination> => [before, undefined])];
}

function pairObjects(before: Destination | undefined, after: Destination | undefined): Pair[] {
  const waiting = groupBy(before?.objects ?? [], ({ identity }) => identity);
  const take = (object: Deployed, fits: (namesake: Deployed) => boolean) => {
    const namesakes = waiting.get(object.identity) ?? [];
    const index = namesakes.findIndex(fits);
    return index < 0 ? undefined : namesakes.splice(index, 1)[0];
  };
  // An object that two units deploy stays with its own.
  const pairs = (after?.objects ?? [])
    .map((object) => ({ before: take(object, ({ unit }) => unit?.label === object.unit?.label), after: object }))
    .map((pair) => (pair.before ? pair : { ...pair, before: take(pair.after, () => true) }));
  return [...pairs, ...[...waiting.values()].flat().map((object) => ({ before: object, after: undefined }))];
}

/** What was applied by hand may go to another file or overlay, or to a root, if only one object can be meant. */
function followMoves(changes: { pairs: Pair[] }[]): void {
  const all = changes.flatMap(({ pairs }) => pairs);
  const byIdentity = (pairs: Pair[]) => groupBy(pairs, ({ before, after }) => (before ?? after)!.identity);
  const gone = byIdentity(all.filter(({ before, after }) => !after && before!.destination.is !== 'root'));
  if (gone.size === 0) return;
  const replaced = new Map<Pair, Pair[]>();
  for (const [identity, added] of byIdentity(all.filter(({ before }) => !before))) {
    const removed = gone.get(identity);
    if (removed?.length !== 1 || added.length !== 1) continue;
    replaced.set(removed[0]!, []).set(added[0]!, [{ before: removed[0]!.before, after: added[0]!.after }]);
  }
  for (const change of changes) change.pairs = change.pairs.flatMap((pair) => replaced.get(pair) ?? pair);
}

function differs(pair: Pair): boolean {
  const { before, after } = pair;
  return !before || !after || changesUnit(pair) || !sameValue(before.resource.root, after.resource.root);
}

export function changesUnit({ before, after }: Pair): boolean {
  return !!before?.deployer && !!after && before.unit!.label !== after.unit?.label;
}

/** Whatever their place, their quotes and the order of their keys. */
export function sameValue(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  if (a.kind !== b.kind || a.children.length !== b.children.length) return false;
  if (a.kind === 'scalar') return a.toJSON() === b.toJSON();
  return a.children.every(
    (child, i) => child === b.children[i] || sameValue(child, a.kind === 'map' ? b.field(child.name!) : b.children[i]),
  );
}
