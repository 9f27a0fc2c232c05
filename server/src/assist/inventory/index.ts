import { inventoriesOf, type Inventory } from '../../ansible/inventory/inventory';
import { fileKind } from '../../project/documents';
import { fileRange } from '../../text/source';
import type { Assistant, Cursor } from '../assistant';
import { completeVariable } from './complete';
import { definitionsOf, hoverVariable, variableUnder } from './hover';

export const inventoryAssistant: Assistant = {
  hover(cursor) {
    const inventory = inventoryAt(cursor);
    return inventory && hoverVariable(cursor, inventory);
  },
  complete(cursor) {
    const inventory = inventoryAt(cursor);
    return inventory ? completeVariable(cursor, inventory) : [];
  },
  definition(cursor) {
    const inventory = inventoryAt(cursor);
    const name = inventory && variableUnder(cursor, inventory)?.name;
    return name === undefined ? [] : definitionsOf(cursor.db, inventory!, name).map(({ key }) => fileRange(key));
  },
};

function inventoryAt({ db, file }: Cursor): Inventory | undefined {
  return fileKind(db, file) === 'helm-template' ? undefined : inventoriesOf(db, file)[0];
}
