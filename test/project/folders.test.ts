import assert from 'node:assert/strict';
import { Database } from '../../server/src/project/database';
import { filesBelow } from '../../server/src/project/folders';

describe('the files below a folder', () => {
  it('are few where several links lead back to that folder', () => {
    const links = ['x', 'y', 'z'].map((name) => ({ name, isFolder: true, isLink: true }));
    const list = () => [{ name: 'a.yaml', isFolder: false }, ...links];
    const db = new Database({ list, read: () => '', resolve: (path) => path }, false);
    assert.equal(filesBelow(db, '/templates', () => true).length, 1 + 3 + 9);
  });
});
