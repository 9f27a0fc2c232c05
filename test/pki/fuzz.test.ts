// Damaged certificates, keys and the YAML around them make no rule fail and print no key. SEED and ROUNDS widen the search.
import assert from 'node:assert/strict';
import { listCertificates } from '../../server/src/assist/certificates/listing';
import { allRules } from '../../server/src/rules';
import { base64, withCertificates } from '../support/pki';
import { dice } from '../support/random';
import { ROOT, workspaceOf } from '../support/workspace';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 12);
const PEM = /(?<=-----BEGIN [A-Z ]+-----(?:\s|\\n)+)[A-Za-z\d+/=](?:[A-Za-z\d+/=\s]|\\n)+(?=-----END)/g;
const ENCODED_PEM = /LS0tLS1CRUdJTi[A-Za-z\d+/=]+/g;
const ODD_VALUES = [
  '',
  'null',
  '[]',
  '{}',
  '[{}]',
  '[null]',
  '1',
  '""',
  '/',
  '..',
  '${X}',
  'https://',
  '"https://["',
  '--=',
  '"\\0"',
];

function damagedDer(body, { below, pick }) {
  const der = Buffer.from(body.replace(/\\n/g, ''), 'base64');
  const at = below(der.length);
  return pick([
    () => der.fill(der[at] ^ (1 << below(8)), at, at + 1),
    () => der.fill(pick([0, 0x30, 0x80, 0x84, 0xff]), at, at + 1),
    () => der.subarray(0, at),
    () => Buffer.concat([der.subarray(0, at), der.subarray(below(der.length))]),
  ])().toString('base64');
}

/** One of the matches changes, if there is any. */
function withOne(text, pattern, { below }, change) {
  let left = below(text.match(pattern)?.length || 1);
  return text.replace(pattern, (match) => (left-- === 0 ? change(match) : match));
}

function damaged(text, random) {
  const inPem = (pem) => withOne(pem, PEM, random, (body) => damagedDer(body, random) + /(\s|\\n)*$/.exec(body)[0]);
  const inBase64 = () => withOne(text, ENCODED_PEM, random, (value) => base64(inPem(atob(value))));
  const inYaml = () => withOne(text, /(?<=: |- ).+/g, random, () => random.pick(ODD_VALUES));
  return random.pick([() => inPem(text), inBase64, inBase64, inYaml])();
}

/** The start of each key's body, which holds its private part, in both encodings. */
function keysIn(text) {
  const encoded = (text.match(ENCODED_PEM) ?? []).filter((value) => atob(value).includes('PRIVATE KEY'));
  const plain = [text, ...encoded.map(atob)].flatMap((pem) => pem.match(/(?<=PRIVATE KEY-----\s+)\S{48}/g) ?? []);
  return [...plain.map((body) => body.slice(16)), ...encoded.map((value) => value.slice(64, 96))];
}

describe('damaged certificates', () => {
  for (const { id, example } of allRules.filter((rule) => rule.example.certificates)) {
    it(`in the example of ${id} break nothing`, () => {
      const random = dice(SEED);
      const sound = Object.entries<string>(withCertificates(example.files, example.certificates));
      const keys = sound.flatMap(([, text]) => keysIn(text.replace(/[«»]/g, '')));
      for (let round = 0; round < ROUNDS; round++) {
        const files = Object.fromEntries(
          sound.map(([name, text]) => [name, damaged(text.replace(/[«»]/g, ''), random)]),
        );
        const workspace = workspaceOf(files);
        for (const name of Object.keys(files)) workspace.add(`${ROOT}/${name}`);
        const findings = workspace.allFindings();
        const listed = listCertificates(workspace.db, [...workspace.files]);
        const output = JSON.stringify([
          findings.map(({ message, related }) => [message, related]),
          listed.map(({ certificate: { subject, issuer, notAfter } }) => [
            subject,
            issuer,
            new Date(notAfter).toISOString(),
          ]),
        ]);
        const failures = findings.filter(({ rule }) => rule === 'kubeproof/rule-failed').map(({ message }) => message);
        assert.deepEqual([failures, keys.filter((key) => output.includes(key))], [[], []], JSON.stringify(files));
      }
    });
  }
});
