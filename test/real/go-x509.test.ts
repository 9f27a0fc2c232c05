// Compares our verdicts with those of Go's crypto/x509, crypto/tls and encoding/pem.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { environmentWith, program, ROOT } from '../../scripts/lib/programs';
import { isCertificate } from '../../server/src/pki/certificate';
import { judgePair } from '../../server/src/pki/pair';
import { readPem } from '../../server/src/pki/pem';
import { Pem } from '../../server/src/pki/value';
import { explanationOf, isFailure } from '../../server/src/pki/verdict';
import { verify } from '../../server/src/pki/verify';
import { folderWith } from '../support/cli';
import { makeCertificates } from '../support/pki';
import { mangledPem, randomChains } from '../support/random-pki';

const SEED = Number(process.env.SEED ?? 1);
const CHAINS = 3000;
const TEXTS = 10_000;
const NOW = Date.UTC(2030, 0, 1);
const PAIR_ERRORS = {
  match: /^$/,
  'other-key': /does not match public key/,
  'wrong-order': /does not match public key/,
  incomplete: /rather than a key|negative serial/,
};
const KINDS =
  'critical-extension expired forbidden-name insecure-signature not-yet-valid old-intermediate other-key ' +
  'path-too-long refused signer-not-ca trusted unknown-authority wrong-name wrong-usage';

describe("Go's own libraries", () => {
  let binary;
  let chains;
  let answers;

  function ask(questions) {
    const bytes = (text = '') => Buffer.from(text, 'latin1').toString('base64');
    const input = JSON.stringify(
      questions.map(({ chain, key, bundle, host }) => ({
        Chain: bytes(chain),
        Key: bytes(key),
        Bundle: bytes(bundle),
        Host: host,
        Now: NOW,
      })),
    );
    return JSON.parse(execFileSync(binary, { input, encoding: 'utf8', maxBuffer: 2 ** 30 }));
  }

  before(() => {
    binary = join(folderWith(), 'verdicts');
    const env = {
      ...environmentWith('go'),
      GOCACHE: join(ROOT, '.tools/go-cache'),
      GOPROXY: 'off',
      GOTOOLCHAIN: 'local',
      CGO_ENABLED: '0',
    };
    execFileSync(program('go', 'go'), ['build', '-o', binary, join(__dirname, 'go/verdicts.go')], { env });
    chains = randomChains(SEED, CHAINS, NOW);
    answers = ask(chains);
  });

  it(`give our verdict, for our reason, on ${CHAINS} chains`, () => {
    const counts = {};
    const differences = chains.flatMap(({ chain, bundle, host, choices }, index) => {
      const { parsed, certificates } = new Pem(chain);
      const verdict = isCertificate(parsed[0])
        ? verify(certificates, new Pem(bundle).certificates, { now: NOW, host, usage: 'serverAuth' })
        : undefined;
      const phrases = !verdict
        ? [parsed[0].refusal]
        : isFailure(verdict)
          ? explanationOf(verdict, 'the bundle').phrases
          : [];
      const kind = verdict?.kind ?? 'refused';
      const go = answers[index].verify;
      counts[kind] = (counts[kind] ?? 0) + 1;
      const isWholeMessage = kind === 'trusted' || kind === 'unknown-authority';
      const agrees = isWholeMessage
        ? go.replace('x509: ', '') === phrases.join('')
        : phrases.length > 0 && phrases.every((phrase) => go.includes(phrase));
      return agrees ? [] : [`${kind}, but Go says "${go}" for ${JSON.stringify(choices)}`];
    });
    assert.deepEqual(differences.slice(0, 3), [], `${differences.length} verdicts differ`);
    assert.equal(
      Object.keys(counts)
        .filter((kind) => counts[kind] >= 5)
        .sort()
        .join(' '),
      KINDS,
      'every kind of verdict must be met',
    );
  });

  it('load the same key pairs', () => {
    const kinds = chains.map(({ chain, key }) => judgePair(new Pem(chain), new Pem(key)).kind);
    assert.deepEqual(
      kinds.flatMap((kind, index) =>
        PAIR_ERRORS[kind]?.test(answers[index].pair) ? [] : [`${kind}, but Go says "${answers[index].pair}"`],
      ),
      [],
    );
    assert.deepEqual(new Set(kinds), new Set(Object.keys(PAIR_ERRORS)));
  });

  it(`find the same blocks in ${TEXTS} mangled PEM texts`, () => {
    const pem = makeCertificates({ a: { subject: 'CN=a', key: 'ed25519' }, b: { subject: 'CN=b', key: 'ed25519' } });
    const texts = mangledPem(SEED, TEXTS, pem['a.crt'] + pem['a.key'] + pem['b.crt']);
    const theirs = ask(texts.map((chain) => ({ chain })));
    for (const [index, text] of texts.entries()) {
      assert.deepEqual(
        readPem(text).map(({ label, bytes }) => ({ label, bytes: bytes.toString('base64') })),
        theirs[index].blocks,
        JSON.stringify(text),
      );
    }
    assert.ok([0, 1, 2, 3].every((count) => theirs.some(({ blocks }) => blocks.length === count)));
  });
});
