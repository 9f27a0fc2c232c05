import assert from 'node:assert/strict';
import { Database } from '../../server/src/project/database';
import { fileContent, textOf } from '../../server/src/project/files';
import { defineIndex, defineQuery } from '../../server/src/project/query';
import { memoryReader } from '../support/workspace';

function setUp(files) {
  const disk = new Map(Object.entries(files));
  const db = new Database(memoryReader(disk), true);
  for (const path of disk.keys()) db.setIndexed(path, true);
  const write = (path, text) => {
    disk.set(path, text);
    db.setIndexed(path, true);
    db.invalidate(fileContent, path);
  };
  return { db, write };
}

describe('recorded queries', () => {
  it('stop a change at a result that comes out equal', () => {
    let runs = 0;
    const length = defineQuery('length', (db, path) => textOf(db, path).length);
    const doubled = defineQuery('doubled', (db, path) => (runs++, db.get(length, path) * 2));
    const { db, write } = setUp({ '/a': 'one' });
    db.get(doubled, '/a');
    write('/a', 'two');
    assert.deepEqual([db.get(doubled, '/a'), runs], [6, 1]);
    write('/a', 'three');
    assert.deepEqual([db.get(doubled, '/a'), runs], [10, 2]);
  });

  it('record a miss in an index, and tell only the readers of that key', () => {
    const words = defineIndex('words', (db, path) =>
      textOf(db, path)
        .split(' ')
        .map((key) => ({ key, item: path })),
    );
    const filesWith = defineQuery('files with', (db, word) => db.lookUp(words, word));
    const { db, write } = setUp({ '/b': 'red' });
    const told: string[] = [];
    for (const word of ['red', 'green']) {
      db.watch(filesWith, word, () => told.push(word));
      db.get(filesWith, word);
    }
    write('/a', 'green');
    db.settle();
    assert.deepEqual([told, db.get(filesWith, 'green')], [['green'], ['/a']]);
  });

  it('retry a failure once what it read has changed', () => {
    const parsed = defineQuery('parsed', (db, path) => JSON.parse(textOf(db, path)));
    const { db, write } = setUp({ '/a': '{' });
    assert.throws(() => db.get(parsed, '/a'), SyntaxError);
    write('/a', '1');
    assert.equal(db.get(parsed, '/a'), 1);
  });

  it('free what nothing reads', () => {
    const { db } = setUp({ '/a': 'one' });
    textOf(db, '/a');
    db.collectGarbage();
    assert.deepEqual(db.keysOf(fileContent), []);
  });
});
