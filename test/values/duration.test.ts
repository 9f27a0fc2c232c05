import assert from 'node:assert/strict';
import { inHours, parseDuration } from '../../server/src/values/duration';

describe('Go durations', () => {
  it('reads every unit, fractions, signs and a bare zero', () => {
    assert.deepEqual(
      ['0', '1h30m', '1.5h', '.5s', '-2m', '+500ms', '2160h0m0s'].map(parseDuration),
      [0, 5400, 5400, 0.5, -120, 0.5, 7776000],
    );
  });

  it('refuses days, bare numbers, spaces and overflow', () => {
    const texts = ['', '90d', '10', '1h 30m', 'h', '1H', '1h5', '9999999h'];
    assert.deepEqual(
      texts.filter((text) => parseDuration(text) !== undefined),
      [],
    );
  });

  it('respells days, weeks and years in hours', () => {
    assert.deepEqual(['90d', '2w', '1y', '1h'].map(inHours), ['2160h', '336h', '8760h', undefined]);
  });
});
