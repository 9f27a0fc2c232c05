import { inventoriesOf, type Inventory } from '../../ansible/inventory/inventory';
import { fileKind } from '../../project/documents';
import type { Assistant, Cursor } from '../assistant';
import { completeVariable } from './complete';
import { hoverVariable } from './hover';
import { placesOf, placeUnder, type Place } from './places';
import { renamingAt } from './rename';

export const inventoryAssistant: Assistant = {
  hover(cursor) {
    const inventory = inventoryAt(cursor);
    return inventory && hoverVariable(cursor, inventory);
  },
  complete(cursor) {
    const inventory = inventoryAt(cursor);
    return inventory ? completeVariable(cursor, inventory) : [];
  },
  definition: (cursor) => namesakes(cursor).flatMap(({ at, definition }) => (definition ? [at] : [])),
  references: (cursor) => namesakes(cursor).map(({ at }) => at),
  rename: renamingAt,
};

function inventoryAt({ db, file }: Cursor): Inventory | undefined {
  return fileKind(db, file) === 'helm-template' ? undefined : inventoriesOf(db, file)[0];
}

function namesakes(cursor: Cursor): Place[] {
  const place = placeUnder(cursor);
  return place ? placesOf(cursor.db, place.name) : [];
}
