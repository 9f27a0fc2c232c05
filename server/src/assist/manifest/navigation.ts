// Go to definition and find references.
import type { Placement } from '../../kubernetes/scope/scope';
import { fileRange, type FileRange } from '../../text/source';
import { distinct, type Cursor } from '../assistant';
import { covers, documentAt } from './cursor';
import { edgesOf, placementsUsing, possibleReferrers } from './edges';

export function definition(cursor: Cursor): FileRange[] {
  const edges = placementsAt(cursor).flatMap((placement) => edgesOf(cursor.db, placement));
  return distinct(edges.filter(({ from }) => covers(from, cursor)).flatMap(({ to }) => to.map(fileRange)));
}

/** Of what is defined at the cursor, or of what the reference at the cursor leads to. */
export function references(cursor: Cursor): FileRange[] {
  const { db } = cursor;
  const definitions = [cursor, ...definition(cursor).map(({ file, start }) => ({ db, file, offset: start }))];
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

export function placementsAt(cursor: Cursor): Placement[] {
  const document = documentAt(cursor);
  return document ? placementsUsing(cursor.db, document.source) : [];
}
