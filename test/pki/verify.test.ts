import assert from 'node:assert/strict';
import { makeKeys } from '../../scripts/lib/certificates';
import { validityOf } from '../../server/src/pki/dates';
import { PKI_LIMITS } from '../../server/src/pki/limits';
import { Pem } from '../../server/src/pki/value';
import { verify } from '../../server/src/pki/verify';
import { makeCertificates } from '../support/pki';

const HOST = 'hook.shop.svc';
const DAY = 86_400_000;

function verdictOf(table, chain, bundle) {
  const pem = makeCertificates(table);
  const read = (names) => new Pem(names.map((name) => pem[`${name}.crt`]).join('')).certificates;
  return verify(read(chain), read(bundle), { now: Date.now(), host: HOST, usage: 'serverAuth' });
}

describe('the verifier', () => {
  // What differs in the root, the intermediate and the leaf; and Go's verdict.
  const situations: [string, object, object, object, string][] = [
    ['nothing', {}, {}, {}, 'trusted'],
    ['an issuer in other letter case', {}, {}, { issuerName: 'CN=MID' }, 'unknown-authority'],
    ['a wrong authority key id', {}, {}, { wrongKeyId: true }, 'trusted'],
    ['an expired anchor', { toDay: -1 }, {}, {}, 'expired'],
    ['a wildcard for one label', {}, {}, { san: ['*.SHOP.svc'] }, 'trusted'],
    ...['*.svc', '*.*.svc', 'h*.shop.svc', `${HOST}.`].map((name) => [
      `the SAN ${name}`,
      {},
      {},
      { san: [name] },
      'wrong-name',
    ]),
    ['SHA-1 on an intermediate', {}, { hash: 'sha1' }, {}, 'insecure-signature'],
    ['a version 1 root with SHA-1 and RSA 1024', { v1: true, hash: 'sha1', key: 'rsa1024' }, {}, {}, 'trusted'],
    ['a signer that is no CA', {}, { ca: false }, {}, 'signer-not-ca'],
    ['a signer without certSign', {}, { certSign: false }, {}, 'signer-not-ca'],
    ['a version 1 intermediate', {}, { v1: true }, {}, 'old-intermediate'],
    ['a CA for clients only', { usages: ['clientAuth'] }, {}, {}, 'wrong-usage'],
    ['a path length of 0', { pathLength: 0 }, {}, {}, 'path-too-long'],
    ['an unknown critical extension', {}, { unknownCritical: true }, {}, 'critical-extension'],
    [
      'a second SAN outside the constraints',
      { permitted: ['svc'] },
      {},
      { san: [HOST, 'example.com'] },
      'forbidden-name',
    ],
    ['a signer with an Ed448 key', {}, { key: 'ed448' }, {}, 'not-checked'],
    ['a signer on secp256k1', {}, { key: 'secp256k1' }, {}, 'not-checked'],
  ];
  for (const [title, root, mid, leaf, expected] of situations) {
    it(`finds ${expected} for ${title}`, () => {
      const table = {
        root: { subject: 'CN=root', ca: true, ...root },
        mid: { subject: 'CN=mid', ca: true, issuer: 'root', ...mid },
        leaf: { subject: 'CN=leaf', issuer: 'mid', san: [HOST], ...leaf },
      };
      assert.equal(verdictOf(table, ['leaf', 'mid'], ['root']).kind, expected);
    });
  }

  function ladder(rungs, width) {
    const table = { root: { subject: 'CN=root', ca: true }, stranger: { subject: 'CN=stranger', ca: true } };
    for (let rung = 0; rung < rungs; rung++) {
      const spec = { subject: `CN=${rung}`, ca: true, issuer: rung === 0 ? 'root' : `${rung - 1}-0`, key: makeKeys() };
      for (let copy = 0; copy < width; copy++) table[`${rung}-${copy}`] = spec;
    }
    const chain = ['leaf', ...Object.keys(table).slice(2)];
    return [{ ...table, leaf: { subject: 'CN=leaf', issuer: `${rungs - 1}-0`, san: [HOST] } }, chain];
  }

  it('follows a chain of the greatest length, and no longer one', () => {
    assert.equal(verdictOf(...ladder(PKI_LIMITS.chainLength - 1, 1), ['root']).kind, 'trusted');
    assert.match(verdictOf(...ladder(PKI_LIMITS.chainLength, 1), ['root']).reason, /more than 32 certificates/);
  });

  it('gives up on 59,049 possible paths without calling the chain wrong', () => {
    assert.match(verdictOf(...ladder(10, 3), ['stranger']).reason, /more than 100 possible signers/);
  });
});

describe('expiring soon', () => {
  for (const [lifetime, left, days, expected] of [
    [365, 29, undefined, 'expiring'],
    [365, 31, undefined, 'valid'],
    [7, 5, undefined, 'valid'],
    [7, 2, undefined, 'expiring'],
    [90, 40, 45, 'expiring'],
    [7, 5, 45, 'valid'],
    [365, 1, 0, 'valid'],
  ]) {
    it(`is ${expected} with ${left} of ${lifetime} days left and a setting of ${days}`, () => {
      assert.equal(validityOf({ notBefore: (left - lifetime) * DAY, notAfter: left * DAY }, 0, days), expected);
    });
  }
});
