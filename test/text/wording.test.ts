import assert from 'node:assert/strict';
import { quote } from '../../server/src/text/wording';

describe('a quoted name', () => {
  it('shows the characters that an editor hides', () =>
    assert.equal(quote('da\u200bta\u00a0'), '"da\\u200bta\\u00a0"'));
  it('keeps other scripts and emoji as they are', () => assert.equal(quote('名前 👩‍💻'), '"名前 👩‍💻"'));
});
