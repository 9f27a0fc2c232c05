import assert from 'node:assert/strict';
import { isIP } from 'node:net';
import fc from 'fast-check';
import {
  contains,
  formatAddress,
  formatCidr,
  hasHostBits,
  lastAddress,
  networkOf,
  overlaps,
  parseAddress,
  parseCidr,
  sizeOf,
  unmapped,
} from '../../server/src/values/addresses';

const cidr = (text: string) => parseCidr(text)!;

describe('addresses', () => {
  it('accepts what Node accepts', () => {
    const piece = fc.constantFrom(
      ':',
      ':',
      '::',
      '.',
      '0',
      '1',
      '01',
      'ffff',
      '12345',
      '256',
      'g',
      '1.2.3.4',
      '1:2:3:',
    );
    const texts = fc.oneof(
      fc.ipV4(),
      fc.ipV4Extended(),
      fc.ipV6(),
      fc.array(piece).map((pieces) => pieces.join('')),
    );
    fc.assert(
      fc.property(texts, (text) => assert.equal(parseAddress(text)?.family ?? 0, isIP(text))),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('spells IPv6 as a URL does', () => {
    const texts = fc
      .array(fc.constantFrom('0', '0', '00A0', '10'), { minLength: 8, maxLength: 8 })
      .map((groups) => groups.join(':'));
    const agrees = (text: string) =>
      assert.equal(`[${formatAddress(parseAddress(text)!)}]`, new URL(`http://[${text}]`).host);
    fc.assert(fc.property(texts, agrees), { seed: 1, numRuns: 1000 });
  });

  it('takes leading zeros only when asked', () => {
    assert.equal(parseCidr('010.0.0.0/8'), undefined);
    assert.equal(formatCidr(parseCidr('010.0.0.0/8', { leadingZeros: true })!), '10.0.0.0/8');
  });

  it('refuses a missing or impossible prefix', () => {
    for (const text of ['10.0.0.0', '10.0.0.0/', '10.0.0.0/33', '::/129', '10.0.0.0/-1', '/8'])
      assert.equal(parseCidr(text), undefined, text);
  });

  it('computes with ranges', () => {
    const range = cidr('10.233.64.5/18');
    assert.deepEqual([hasHostBits(range), hasHostBits(networkOf(range)), sizeOf(range)], [true, false, 16384n]);
    assert.deepEqual(
      [formatCidr(networkOf(range)), formatAddress(lastAddress(range))],
      ['10.233.64.0/18', '10.233.127.255'],
    );
    assert.deepEqual([contains(cidr('10.0.0.0/8'), range), contains(range, cidr('10.233.64.0/17'))], [true, false]);
    assert.deepEqual(
      ['10.0.0.0/8', '10.233.0.0/18', '::/0'].map((other) => overlaps(range, cidr(other))),
      [true, false, false],
    );
    assert.equal(contains(range, unmapped(parseAddress('::ffff:10.233.70.1')!)), true);
  });
});
