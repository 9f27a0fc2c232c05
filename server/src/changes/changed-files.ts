import { earlierSide } from '../project/earlier-side';
import { textOf } from '../project/files';
import { defineIndex, defineQuery, sameItems } from '../project/query';

const differing = defineIndex<string>('files that differ from the earlier side', (db, file) => {
  const earlier = db.read(earlierSide);
  return earlier && textOf(db, file) !== textOf(earlier.db, file) ? [{ key: '', item: file }] : [];
});

/** Those that are added, edited or deleted. */
export const changedFiles = defineQuery<'', readonly string[]>(
  'changed files',
  (db) => {
    const deleted = db.read(earlierSide)?.files.filter((file) => textOf(db, file) === undefined) ?? [];
    return [...new Set([...db.lookUp(differing, ''), ...deleted])].sort();
  },
  sameItems,
);
