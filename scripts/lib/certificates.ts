// Makes throwaway certificates from a table, for the tests and the example workspace.
// It shares no code with the product, so a fault in the product's X.509 reader cannot hide here.
import {
  constants,
  createHash,
  generateKeyPairSync,
  randomBytes,
  sign,
  type KeyPairKeyObjectResult as Keys,
} from 'node:crypto';

export interface CertificateSpec {
  /** Such as `O=shop,CN=web`. */
  readonly subject: string;
  /** An earlier entry. Without one it is self-signed. */
  readonly issuer?: string;
  /** The issuer's name as this certificate spells it, if not as the issuer does. */
  readonly issuerName?: string;
  readonly ca?: boolean;
  /** Whether the key usage has certSign. It follows `ca` unless given. */
  readonly certSign?: boolean;
  readonly pathLength?: number;
  /** DNS names, IP addresses (IPv6 in eight groups), e-mail addresses and URIs. */
  readonly san?: readonly string[];
  readonly usages?: readonly (keyof typeof USAGES)[];
  /** Name constraints: domains, `10.0.0.0/8`, `email:DOMAIN` and `uri:DOMAIN`. */
  readonly permitted?: readonly string[];
  readonly excluded?: readonly string[];
  /** Days from now: -400 and 3000 unless given. */
  readonly fromDay?: number;
  readonly toDay?: number;
  readonly key?: 'ec' | 'p384' | 'secp256k1' | 'rsa' | 'rsa1024' | 'ed25519' | 'ed448' | Keys;
  /** An earlier entry whose key it shares. */
  readonly keyOf?: string;
  readonly pkcs8?: boolean;
  readonly hash?: 'md5' | 'sha1' | 'sha256' | 'sha384';
  readonly pss?: boolean;
  readonly v1?: boolean;
  readonly without?: readonly ('basicConstraints' | 'keyUsage' | 'keyIds')[];
  readonly wrongKeyId?: boolean;
  readonly unknownCritical?: boolean;
  readonly negativeSerial?: boolean;
}

interface Made {
  readonly spec: CertificateSpec;
  readonly keys: Keys;
}

type KeyTexts = Readonly<Record<'pkcs8' | 'traditional' | 'public', string>>;
type Bytes = Buffer | string | readonly number[];

const DAY = 86_400_000;
const ATTRIBUTES: Readonly<Record<string, string>> = { CN: '2.5.4.3', O: '2.5.4.10', OU: '2.5.4.11', C: '2.5.4.6' };
const USAGES = {
  serverAuth: '1.3.6.1.5.5.7.3.1',
  clientAuth: '1.3.6.1.5.5.7.3.2',
  codeSigning: '1.3.6.1.5.5.7.3.3',
  any: '2.5.29.37.0',
};
const SIGNATURES: Readonly<Record<string, string>> = {
  'rsa/md5': '1.2.840.113549.1.1.4',
  'rsa/sha1': '1.2.840.113549.1.1.5',
  'rsa/sha256': '1.2.840.113549.1.1.11',
  'rsa/sha384': '1.2.840.113549.1.1.12',
  'ec/sha1': '1.2.840.10045.4.1',
  'ec/sha256': '1.2.840.10045.4.3.2',
  'ec/sha384': '1.2.840.10045.4.3.3',
  ed25519: '1.3.101.112',
  ed448: '1.3.101.113',
};
const keyTexts = new WeakMap<Keys, KeyTexts>();

/** PEM text by name: NAME.crt, NAME.key and NAME.pub. */
export function makeCertificates(
  table: Readonly<Record<string, CertificateSpec>>,
  now = Date.now(),
): Record<string, string> {
  const made: Record<string, Made> = {};
  const pem: Record<string, string> = {};
  for (const [name, spec] of Object.entries(table)) {
    const keys = spec.keyOf ? made[spec.keyOf]!.keys : makeKeys(spec.key);
    made[name] = { spec, keys };
    const lines = certificate(made[name], made[spec.issuer ?? name]!, now)
      .toString('base64')
      .replace(/.{1,64}/g, '$&\n');
    pem[`${name}.crt`] = `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
    pem[`${name}.key`] = exportsOf(keys)[spec.pkcs8 ? 'pkcs8' : 'traditional'];
    pem[`${name}.pub`] = exportsOf(keys).public;
  }
  return pem;
}

export function makeKeys(type: CertificateSpec['key'] = 'ec'): Keys {
  if (typeof type !== 'string') return type;
  if (type === 'rsa' || type === 'rsa1024')
    return generateKeyPairSync('rsa', { modulusLength: type === 'rsa' ? 2048 : 1024 });
  if (type === 'ed25519') return generateKeyPairSync(type);
  if (type === 'ed448') return generateKeyPairSync(type);
  return generateKeyPairSync('ec', { namedCurve: { ec: 'P-256', p384: 'P-384', secp256k1: 'secp256k1' }[type] });
}

function certificate({ spec, keys }: Made, issuer: Made, now: number): Buffer {
  const key = issuer.keys.privateKey;
  const keyType = key.asymmetricKeyType!;
  const isPss = keyType === 'rsa' && spec.pss;
  const hash = keyType.startsWith('ed') ? null : isPss ? 'sha256' : (spec.hash ?? 'sha256');
  const algorithm = isPss
    ? pssAlgorithm()
    : sequence(oid(SIGNATURES[hash ? `${keyType}/${hash}` : keyType]!), keyType === 'rsa' ? der(0x05) : []);
  const signed = sequence(
    spec.v1 ? [] : der(0xa0, der(0x02, [2])),
    der(0x02, [spec.negativeSerial ? 0x90 : 0x10], randomBytes(8)),
    algorithm,
    distinguishedName(spec.issuerName ?? issuer.spec.subject),
    sequence(time(now + (spec.fromDay ?? -400) * DAY), time(now + (spec.toDay ?? 3000) * DAY)),
    distinguishedName(spec.subject),
    publicKeyInfo(keys),
    spec.v1 ? [] : der(0xa3, sequence(...extensions(spec, keys, issuer.keys))),
  );
  const signature = sign(hash, signed, isPss ? { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 } : key);
  return sequence(signed, algorithm, der(0x03, [0], signature));
}

function extensions(spec: CertificateSpec, keys: Keys, issuerKeys: Keys): Buffer[] {
  const { ca, pathLength, san, usages, permitted, excluded, without = [] } = spec;
  const list: Buffer[] = [];
  const add = (id: string, isCritical: boolean, value: Buffer) =>
    list.push(sequence(oid(id), isCritical ? der(0x01, [0xff]) : [], der(0x04, value)));
  const keyId = (of: Keys) => createHash('sha1').update(publicKeyInfo(of)).digest();
  const subtrees = (tag: number, names?: readonly string[]) =>
    names ? der(tag, ...names.map((name) => sequence(constraint(name)))) : [];
  const authority = ca ? [der(0x01, [0xff]), pathLength === undefined ? [] : der(0x02, [pathLength])] : [];
  if (!without.includes('basicConstraints')) add('2.5.29.19', true, sequence(...authority));
  if (!without.includes('keyUsage')) add('2.5.29.15', true, der(0x03, (spec.certSign ?? ca) ? [2, 0xa4] : [5, 0xa0]));
  if (!without.includes('keyIds') && ca) add('2.5.29.14', false, der(0x04, keyId(keys)));
  if (!without.includes('keyIds') && spec.issuer)
    add('2.5.29.35', false, sequence(der(0x80, spec.wrongKeyId ? Buffer.alloc(20, 7) : keyId(issuerKeys))));
  if (san) add('2.5.29.17', false, sequence(...san.map(generalName)));
  if (usages) add('2.5.29.37', false, sequence(...usages.map((usage) => oid(USAGES[usage]))));
  if (permitted ?? excluded) add('2.5.29.30', true, sequence(subtrees(0xa0, permitted), subtrees(0xa1, excluded)));
  if (spec.unknownCritical) add('1.3.6.1.4.1.32473.1', true, der(0x05));
  return list;
}

function generalName(name: string): Buffer {
  if (name.includes('://')) return der(0x86, name);
  if (name.includes('@')) return der(0x81, name);
  if (name.includes(':'))
    return der(
      0x87,
      Buffer.from(
        name
          .split(':')
          .map((group) => group.padStart(4, '0'))
          .join(''),
        'hex',
      ),
    );
  return /^[\d.]+$/.test(name) ? der(0x87, name.split('.').map(Number)) : der(0x82, name);
}

function constraint(text: string): Buffer {
  const [type, domain] = text.split(':');
  if (domain !== undefined) return der(type === 'email' ? 0x81 : 0x86, domain);
  const [address = '', bits] = text.split('/');
  if (bits === undefined) return der(0x82, text);
  return der(
    0x87,
    address.split('.').map(Number),
    [0, 8, 16, 24].map((skipped) => (0xff00 >> Math.min(8, Math.max(0, Number(bits) - skipped))) & 0xff),
  );
}

function pssAlgorithm(): Buffer {
  const sha256 = sequence(oid('2.16.840.1.101.3.4.2.1'), der(0x05));
  const mask = sequence(oid('1.2.840.113549.1.1.8'), sha256);
  return sequence(
    oid('1.2.840.113549.1.1.10'),
    sequence(der(0xa0, sha256), der(0xa1, mask), der(0xa2, der(0x02, [32]))),
  );
}

function distinguishedName(text: string): Buffer {
  const pairs = text.split(',').map((pair) => pair.trim().split('='));
  return sequence(
    ...pairs.map(([key = '', value = '']) => der(0x31, sequence(oid(ATTRIBUTES[key]!), der(0x0c, value)))),
  );
}

function time(milliseconds: number): Buffer {
  const date = new Date(milliseconds);
  const digits = date.toISOString().replace(/[-:T]|\.\d+/g, '');
  return date.getUTCFullYear() < 2050 ? der(0x17, digits.slice(2)) : der(0x18, digits);
}

function publicKeyInfo(keys: Keys): Buffer {
  return Buffer.from(exportsOf(keys).public.replace(/-----.*-----/g, ''), 'base64');
}

/** OpenSSL is slow to export a key, and thousands of chains share a few. */
function exportsOf(keys: Keys): KeyTexts {
  const { privateKey, publicKey } = keys;
  const privateAs = (type: 'pkcs1' | 'sec1' | 'pkcs8' = 'pkcs8') =>
    privateKey.export({ type, format: 'pem' }).toString();
  const texts = keyTexts.get(keys) ?? {
    pkcs8: privateAs('pkcs8'),
    traditional: privateAs(({ rsa: 'pkcs1', ec: 'sec1' } as const)[privateKey.asymmetricKeyType as string]),
    public: publicKey.export({ type: 'spki', format: 'pem' }).toString(),
  };
  keyTexts.set(keys, texts);
  return texts;
}

function oid(text: string): Buffer {
  const [first = 0, second = 0, ...rest] = text.split('.').map(Number);
  const base128 = (n: number, flag = 0): number[] => [...(n > 127 ? base128(n >> 7, 128) : []), (n & 127) | flag];
  return der(0x06, [first * 40 + second, ...rest.flatMap((n) => base128(n))]);
}

function sequence(...parts: Bytes[]): Buffer {
  return der(0x30, ...parts);
}

function der(tag: number, ...parts: Bytes[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part as string)));
  const n = body.length;
  return Buffer.concat([Buffer.from([tag, ...(n < 128 ? [n] : n < 256 ? [0x81, n] : [0x82, n >> 8, n & 255])]), body]);
}
