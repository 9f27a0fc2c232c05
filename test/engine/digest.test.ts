import assert from 'node:assert/strict';
import { digestOf } from '../../server/src/engine/summary/digest';
import { Resource } from '../../server/src/kubernetes/resource';
import { kubectlDialect } from '../../server/src/text/dialects';
import { parseYaml } from '../../server/src/text/yaml/parse';

describe('the digest of a result', () => {
  const tree = (text, file = '/a.yaml') => parseYaml(file, text, kubectlDialect)[0].root;
  const values = () =>
    [
      [undefined, 1, '1', '[1]', [1], { a: 1 }, { a: [2] }, { a: null }],
      [tree('a: 1'), tree('a: 2'), tree('a: 1 # why'), tree('a: 1', '/b.yaml')],
      [{ a: tree('a: 1') }, { a: tree('a: 2') }, ...tree('[x, x]').items],
      [new Resource(tree('a: 1')), new Resource(tree('a: 2')), new Resource(tree('a: 1'), true)],
    ].flat();

  it('is the same for equal values, and differs between others', () => {
    const digests = values().map(digestOf);
    assert.deepEqual(values().map(digestOf), digests);
    assert.equal(new Set(digests.filter(Number.isInteger)).size, digests.length);
  });

  it('tells equal scalars of different files apart', () =>
    assert.notEqual(digestOf(tree('x')), digestOf(tree('x', '/b.yaml'))));

  it('equals nothing for what it cannot see into', () => {
    for (const value of [new Map(), () => 1, [new Set()], { a: () => 1, b: tree('a: 1') }])
      assert.equal(digestOf(value), Number.NaN);
  });
});
