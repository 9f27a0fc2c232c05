import assert from 'node:assert/strict';
import { base64Fault, decodeBase64 } from '../../server/src/values/base64';

describe('base64', () => {
  it('passes over line breaks', () => assert.equal(decodeBase64('aGVs\r\nbG8=\n')?.toString(), 'hello'));

  it('finds spaces, missing padding, the URL alphabet and text after the padding', () => {
    assert.deepEqual(['aGVs bG8=', 'aGVsbG8', 'aGV-bG8=', 'aA==aA==', 'aA=', '', 'aA=='].map(base64Fault), [
      4,
      4,
      3,
      4,
      3,
      undefined,
      undefined,
    ]);
  });
});
