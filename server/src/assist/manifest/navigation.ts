// Go to definition and find references.
import { resourcesOf } from '../../kubernetes/resource';
import type { Placement } from '../../kubernetes/scope/scope';
import { fileRange, type FileRange } from '../../text/source';
import { distinct, type Cursor } from '../assistant';
import { covers, cursorAt, documentAt } from './cursor';
import { edgesOf, placementsUsing, possibleReferrers } from './edges';

export function definition(cursor: Cursor): FileRange[] {
  const edges = placementsAt(cursor).flatMap((placement) => edgesOf(cursor.db, placement));
  return distinct(edges.filter(({ from }) => covers(from, cursor)).flatMap(({ to }) => to.map(fileRange)));
}

/** Of what is defined at the cursor, or of what the reference at the cursor leads to. */
export function references(cursor: Cursor): FileRange[] {
  const { db } = cursor;
  const definitions = [cursor, ...definition(cursor).map((place) => cursorAt(db, place))];
  return distinct(
    definitions.flatMap((place) => {
      const referrers = new Set(placementsAt(place).flatMap((own) => [own, ...possibleReferrers(db, own.resource)]));
      return [...referrers]
        .flatMap((referrer) => edgesOf(db, referrer))
        .filter(({ to }) => to.some((span) => covers(span, place)))
        .map(({ from }) => fileRange(from));
    }),
  );
}

export interface Places {
  readonly definitions: readonly FileRange[];
  readonly uses: readonly FileRange[];
}

/** A reference in a base may lead to another object in each overlay, and each of those has references of its own. */
export function everyPlace(cursor: Cursor): Places {
  const at = (place: FileRange) => cursorAt(cursor.db, place);
  const document = documentAt(cursor);
  const names = (document ? resourcesOf(document) : []).flatMap(({ root }) => root.at('metadata', 'name') ?? []);
  let definitions = distinct([
    ...definition(cursor),
    ...names.filter((name) => covers(name, cursor)).map(fileRange),
    ...references(cursor).flatMap((use) => definition(at(use))),
  ]);
  for (;;) {
    const uses = distinct(definitions.flatMap((place) => references(at(place))));
    const all = distinct([...definitions, ...uses.flatMap((use) => definition(at(use)))]);
    if (all.length === definitions.length) return { definitions, uses };
    definitions = all;
  }
}

export function placementsAt(cursor: Cursor): Placement[] {
  const document = documentAt(cursor);
  return document ? placementsUsing(cursor.db, document.source) : [];
}
