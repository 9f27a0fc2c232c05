import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fingerprintOf, isCertificate, parseCertificate } from '../../server/src/pki/certificate';
import { judgePair } from '../../server/src/pki/pair';
import { readPem, writePem } from '../../server/src/pki/pem';
import { repairOf } from '../../server/src/pki/repair';
import { encoded, Pem } from '../../server/src/pki/value';
import { describeFailure, isFailure } from '../../server/src/pki/verdict';
import { verify } from '../../server/src/pki/verify';
import { makeCertificates } from '../support/pki';
import { mangledPem } from '../support/random-pki';

const SEED = Number(process.env.SEED ?? 1);

describe('the PEM reader', () => {
  const pem = makeCertificates({
    ca: { subject: 'CN=ca', ca: true, permitted: ['svc', '10.0.0.0/8'] },
    leaf: { subject: 'CN=leaf', issuer: 'ca', san: ['a.svc', '10.0.0.1'], usages: ['serverAuth'] },
  });
  const sound = pem['leaf.crt'] + pem['leaf.key'] + pem['ca.crt'];

  it('survives mangled text, and a repair loses no block and leaves nothing to repair', () => {
    let repairs = 0;
    for (const text of mangledPem(SEED, 3000, sound)) {
      const read = new Pem(text);
      judgePair(read, read);
      for (const encoding of ['pem', 'base64']) {
        const repair = repairOf(encoded(text, encoding), encoding);
        if (!repair) continue;
        repairs++;
        const after = readPem(repair.pem);
        assert.ok(
          after.length > 0 && read.blocks.every(({ bytes }) => after.some((block) => block.bytes.equals(bytes))),
          JSON.stringify(text),
        );
        assert.equal(repairOf(encoded(repair.pem, encoding), encoding), undefined, JSON.stringify(text));
      }
    }
    assert.ok(repairs > 500);
  });

  it('survives damaged DER, and never trusts a certificate whose signed bytes changed', () => {
    const [leaf, ca] = new Pem(sound).certificates;
    const damage = fc.array(fc.tuple(fc.nat(leaf.der.length - 1), fc.integer({ min: 1, max: 255 })), {
      minLength: 1,
      maxLength: 3,
    });
    const damaged = (der, changes) =>
      Buffer.from(der.map((byte, at) => byte ^ (changes.find(([where]) => where === at)?.[1] ?? 0)));
    fc.assert(
      fc.property(damage, (changes) => {
        const [bad, badCa] = [leaf, ca].map(({ der }) => parseCertificate(damaged(der, changes)));
        if (isCertificate(badCa)) verify([leaf], [badCa], { now: Date.now() });
        if (!isCertificate(bad)) return;
        const verdict = verify([bad], [ca], { now: Date.now(), host: 'a.svc', usage: 'serverAuth' });
        assert.ok(verdict.kind !== 'trusted' || bad.signature.signed.equals(leaf.signature.signed));
        assert.ok(fingerprintOf(bad) && (!isFailure(verdict) || describeFailure(verdict, 'caBundle')));
        judgePair(new Pem(writePem('CERTIFICATE', bad.der)), new Pem(pem['leaf.key']));
      }),
      { seed: SEED, numRuns: 600 },
    );
  });

  // Quadratic work on any of these would take far longer than the test's timeout.
  for (const piece of [
    '-----BEGIN ',
    '-----BEGIN CERTIFICATE-----',
    '-----BEGIN CERTIFICATE-----\n',
    '\n-----END ',
    ' ',
    '\n',
    '\\n',
    'A',
    '=',
    'a: b\n',
    '\x30\x00',
  ]) {
    it(`comes to an end on four megabytes of ${JSON.stringify(piece)}`, () => {
      const flood = piece.repeat(2 ** 22 / piece.length);
      for (const text of [flood, `-----BEGIN CERTIFICATE-----\n${flood}x\n`, `${flood}x\n ${pem['ca.crt']}${flood}x`]) {
        assert.deepEqual(new Pem(text).certificates, []);
        repairOf(text, 'pem');
        repairOf(text, 'base64');
      }
    });
  }
});
