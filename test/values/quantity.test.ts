import assert from 'node:assert/strict';
import { isQuantity, parseQuantity, UNIT } from '../../server/src/values/quantity';

describe('quantities', () => {
  it('reads decimal, binary and exponent suffixes exactly', () => {
    assert.deepEqual(['250m', '1.5Ki', '1e3', '2k', 0.5, '-1', ' 1 '].map(parseQuantity), [
      UNIT / 4n,
      1536n * UNIT,
      1000n * UNIT,
      2000n * UNIT,
      UNIT / 2n,
      -UNIT,
      UNIT,
    ]);
  });

  it('rounds away from zero', () =>
    assert.deepEqual(['0.1n', '-0.1n', '1e-999999999'].map(parseQuantity), [1n, -1n, 1n]));

  it('refuses what the server refuses', () =>
    assert.deepEqual(['', '512MB', '2gi', '1 Gi', '1,5', '100K', '1e'].filter(isQuantity), []));
});
