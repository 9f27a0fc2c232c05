// Seeded chains and mangled PEM. The seed decides every choice; only the keys and serial numbers are new on each run.
import fc from 'fast-check';
import { makeCertificates, makeKeys } from '../../scripts/lib/certificates';

/** Mostly nothing; one time in `odds`, one of the values. */
const rarely = (odds, ...values) =>
  fc.oneof(
    { weight: odds - 1, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary: fc.constantFrom(...values) },
  );

const HOST = 'hook.shop.svc';
const KEY_TYPES = ['ec', 'ec', 'ec', 'p384', 'rsa', 'rsa1024', 'ed25519'];
const CONSTRAINTS = [
  ['svc'],
  ['.svc'],
  ['shop.svc'],
  ['.hook.shop.svc'],
  ['SHOP.svc', 'example.com'],
  ['other.shop.svc'],
  ['op.svc'],
  ['10.0.0.0/8'],
  ['10.9.0.0/17'],
  ['email:example.com'],
  ['email:ops@example.com'],
  ['uri:.local'],
];
const EXTRA_NAMES = [
  'www.example.com',
  '10.1.2.3',
  '192.168.0.1',
  'fd00:0:0:0:0:0:0:1',
  'ops@example.com',
  'dev@example.org',
  'spiffe://cluster.local/ns/shop',
  'https://10.0.0.1/',
];

const anyCertificate = {
  type: fc.constantFrom(...KEY_TYPES),
  hash: rarely(8, 'sha1', 'sha384'),
  pss: rarely(6, true),
  fromDay: rarely(40, 2),
  toDay: rarely(20, -2),
  v1: rarely(20, true),
  usages: rarely(6, ['serverAuth'], ['clientAuth'], ['clientAuth', 'serverAuth'], ['any'], ['codeSigning']),
  without: rarely(10, ['basicConstraints'], ['keyUsage'], ['keyIds']),
  wrongKeyId: rarely(10, true),
  unknownCritical: rarely(50, true),
  negativeSerial: rarely(80, true),
  changesCase: rarely(40, true),
};

const authority = fc.record({
  ...anyCertificate,
  ca: rarely(25, false),
  certSign: rarely(25, false),
  pathLength: rarely(5, 0, 1, 2),
  permitted: rarely(6, ...CONSTRAINTS),
  excluded: rarely(10, ...CONSTRAINTS),
  /** A second certificate of this name. */
  double: rarely(3, 'other key', 'other key', 'renewed', 'expired', 'cross-signed'),
  /** Which of the two the bundle holds, and which the server sends. */
  trusted: fc.constantFrom(['own'], ['own'], ['own', 'double'], ['double', 'own'], ['double'], ['double']),
  sent: fc.constantFrom(['own'], ['own'], ['own'], ['own', 'double'], ['double', 'own'], ['double'], []),
});

const scenario = fc.record({
  authorities: fc.array(authority, { maxLength: 4 }),
  leaf: fc.record({
    ...anyCertificate,
    ca: rarely(8, true),
    pkcs8: fc.boolean(),
    name: rarely(
      6,
      '*.shop.svc',
      '*.svc',
      '*.*.svc',
      'h*.shop.svc',
      'HOOK.Shop.svc',
      `${HOST}.`,
      `${HOST}.cluster.local`,
      'hook.other.svc',
      'none',
    ),
    extra: rarely(3, ...EXTRA_NAMES),
    subject: fc.constantFrom(`CN=${HOST}`, 'O=shop,CN=hook'),
  }),
  host: rarely(14, `${HOST}.`, 'Hook.shop.svc', 'a.hook.shop.svc', '10.1.2.3', 'fd00::1', '::ffff:10.1.2.3'),
  anchor: rarely(4, 'leaf', 'reissued leaf', 'signer'),
  sendsRoot: fc.boolean(),
  order: rarely(6, 'intermediates reversed', 'intermediates reversed', 'leaf last'),
  key: rarely(8, 'other', 'signer', 'swapped', 'mislabelled', 'with certificate'),
});

/** Each has `chain`, `key` and `bundle` as PEM text, and the `host` that is asked for. */
export function randomChains(seed, count, now) {
  const keys = new Map();
  const keysOf = (type, owner) =>
    keys.get(`${type} ${owner}`) ?? keys.set(`${type} ${owner}`, makeKeys(type)).get(`${type} ${owner}`);
  return fc.sample(scenario, { seed, numRuns: count, unbiased: true }).map((choices) => build(choices, keysOf, now));
}

function build(choices, keysOf, now) {
  const { authorities, leaf, anchor } = choices;
  const table = { elsewhere: { subject: 'CN=elsewhere', ca: true, key: keysOf('ec', 'elsewhere') } };
  const signedBy = (level, { changesCase }) =>
    level < 0 ? {} : { issuer: `own${level}`, issuerName: changesCase && `CN=CA-${level}` };
  for (const [level, spec] of authorities.entries()) {
    const own = {
      ...spec,
      subject: `CN=ca-${level}`,
      ca: spec.ca ?? true,
      key: keysOf(spec.type, level),
      ...signedBy(level - 1, spec),
    };
    const difference = {
      'other key': { key: keysOf(spec.type, 'double') },
      renewed: { toDay: 900, v1: false },
      expired: { toDay: -9 },
      'cross-signed': { issuer: 'elsewhere', issuerName: undefined },
    };
    Object.assign(
      table,
      { [`own${level}`]: own },
      spec.double && { [`double${level}`]: { ...own, ...difference[spec.double] } },
    );
  }
  const top = authorities.length - 1;
  const san = leaf.name === 'none' ? undefined : [leaf.name ?? HOST, ...(leaf.extra ? [leaf.extra] : [])];
  table.leaf = { ...leaf, san, key: keysOf(leaf.type, 'leaf'), ...signedBy(top, leaf) };
  table.reissued = table.leaf;
  table.other = { subject: 'CN=other', key: keysOf(leaf.type, 'other') };

  const pem = makeCertificates(table, now);
  const pick = (which, level) => which.map((name) => pem[`${name}${level}.crt`] ?? pem[`own${level}.crt`]);
  const sent = authorities.flatMap((spec, level) => (level > 0 || choices.sendsRoot ? pick(spec.sent, level) : []));
  const chain =
    choices.order === 'leaf last'
      ? [...sent, pem['leaf.crt']]
      : [pem['leaf.crt'], ...(choices.order ? sent : sent.toReversed())];
  const level = anchor === 'signer' ? top : 0;
  const bundle =
    anchor === 'reissued leaf'
      ? [pem['reissued.crt']]
      : anchor === 'leaf' || top < 0
        ? [pem['leaf.crt']]
        : pick(authorities[level].trusted, level);
  const key =
    {
      other: pem['other.key'],
      signer: pem[`own${top}.key`],
      swapped: pem['leaf.crt'],
      mislabelled: pem['leaf.key'].replace(
        /(BEGIN|END) (\w+ )?PRIVATE/g,
        (_, edge, type) => `${edge} ${type ? '' : 'RSA '}PRIVATE`,
      ),
      'with certificate': pem['leaf.crt'] + pem['leaf.key'],
    }[choices.key] ?? pem['leaf.key'];
  return {
    chain: chain.join(''),
    key,
    bundle: pem['elsewhere.crt'].repeat(Number(choices.sendsRoot)) + bundle.join(''),
    host: choices.host ?? HOST,
    choices,
  };
}

const SCRAPS = [
  '\n',
  '\r\n',
  '\r',
  ' ',
  '\t',
  '\\n',
  '=',
  '-',
  '-----',
  ':',
  'Name: value\n',
  '\xef\xbb\xbf',
  '# comment\n',
  '\0',
  'A',
  '-----BEGIN ',
  '-----BEGIN CERTIFICATE-----\n',
  '-----END CERTIFICATE-----\n',
];

/** Texts made from sound PEM by a few cuts and insertions, most of them at the ends of lines. */
export function mangledPem(seed, count, sound) {
  const edges = [...sound.matchAll(/^|$/gm)].map(({ index }) => index);
  const change = fc.record({
    at: fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...edges) }, { weight: 1, arbitrary: fc.nat(sound.length) }),
    cut: fc.constantFrom(0, 0, 0, 1, 1, 4, 65, 400),
    scrap: fc.constantFrom('', ...SCRAPS),
  });
  const lineEnds = rarely(5, '\r\n', ' \n', '\n\n', '\n  ', ' ', '\\n');
  return fc
    .sample(fc.tuple(fc.array(change, { maxLength: 4 }), lineEnds), { seed, numRuns: count, unbiased: true })
    .map(([changes, lineEnd = '\n']) =>
      changes
        .sort((a, b) => b.at - a.at)
        .reduce((text, { at, cut, scrap }) => text.slice(0, at) + scrap + text.slice(at + cut), sound)
        .replaceAll('\n', lineEnd),
    );
}
