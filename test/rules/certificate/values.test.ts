// The rules that judge one value or one pair.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { chainOrder } from '../../../server/src/rules/certificate/chain-order';
import { encoding } from '../../../server/src/rules/certificate/encoding';
import { exposedKey } from '../../../server/src/rules/certificate/exposed-key';
import { keyMismatch } from '../../../server/src/rules/certificate/key-mismatch';
import { unreadableCertificate } from '../../../server/src/rules/certificate/unreadable';
import { base64, pemsOf } from '../../support/pki';
import { testRule } from '../../support/rule-tester';
import { certificates, configMap, route, secret, server, sharing, tlsSecret, webhook } from '../../support/webhooks';

const table = {
  ...certificates,
  rsa: { subject: 'CN=rsa', key: 'rsa' },
  rsa8: { subject: 'CN=rsa', keyOf: 'rsa', pkcs8: true },
  ed: { subject: 'CN=ed', key: 'ed25519' },
  odd: { subject: 'CN=odd', key: 'ed448' },
  negative: { subject: 'CN=negative', negativeSerial: true },
};
const { 'ca.crt': CA, 'twin.crt': TWIN, 'leaf.crt': LEAF, 'leaf.key': KEY } = pemsOf(table);
const [CERTIFICATE64, KEY64] = ['<<b64 leaf.crt>>', '<<b64 leaf.key>>'];
const DER = new X509Certificate(CA).raw;

const bundleCase = (written, message, fixed = CA) => ({
  files: { 'webhook.yaml': webhook(`«${written}»`) },
  message,
  severity: 'error',
  safe: true,
  fixed: { 'webhook.yaml': webhook(written.startsWith('"') ? `"${base64(fixed)}"` : base64(fixed)) },
});

testRule(
  encoding,
  sharing(table, {
    'PEM where base64 belongs': bundleCase(JSON.stringify(CA), /PEM text where its base64 belongs.*input byte 0/),
    'base64 with spaces': bundleCase(base64(CA).replace(/.{76}(?!$)/g, '$& '), /spaces.*input byte 76/),
    'base64 twice': bundleCase('<<b64x2 ca.crt>>', /encoded twice/),
    'bare DER': bundleCase(base64(DER), /binary DER/),
    'a body without BEGIN and END': bundleCase(base64(base64(DER)), /lacks the BEGIN/),
    'a byte order mark': bundleCase(base64(`\ufeff${CA}`), /byte order mark/),
    'line breaks written out': bundleCase(base64(CA.replaceAll('\n', '\\n')), /written out/),
    'folded lines': bundleCase(base64(CA.replaceAll('\n', ' ')), /folded/),
    'lines that lost their breaks': bundleCase(base64(CA.replaceAll('\n', '')), /folded/),
    'an indented BEGIN': bundleCase(base64(`  ${CA}`), /spaces before BEGIN/),
    'a TRUSTED CERTIFICATE': bundleCase(base64(CA.replaceAll('CERTIFICATE', 'TRUSTED CERTIFICATE')), /only OpenSSL/),
    'joined blocks, keeping a comment': bundleCase(
      base64(`# ours\n${CA.trimEnd()}${TWIN}`),
      /joined/,
      `# ours\n${CA}${TWIN}`,
    ),
    'base64 in stringData': {
      files: { 'secret.yaml': tlsSecret(`«${CERTIFICATE64}»`, '<<json leaf.key>>', { field: 'stringData' }) },
      message: /nothing decodes it here/,
      fixed: {
        'secret.yaml': tlsSecret(`|\n    ${LEAF.trimEnd().replaceAll('\n', '\n    ')}`, '<<json leaf.key>>', {
          field: 'stringData',
        }),
      },
    },
    'base64 in a ConfigMap': {
      files: { 'trust.yaml': configMap('ca.crt: «<<b64 ca.crt>>»') },
      severity: 'warning',
      safe: true,
    },
    'a key in DER': {
      files: {
        'secret.yaml': tlsSecret(
          CERTIFICATE64,
          `«${base64(createPrivateKey(KEY).export({ format: 'der', type: 'sec1' }))}»`,
        ),
      },
      fixed: { 'secret.yaml': tlsSecret(CERTIFICATE64, KEY64) },
    },
    'a folded scalar in a Route': {
      files: { 'route.yaml': route('«certificate»: >', '  <<pem leaf.crt>>', 'key: <<json leaf.key>>') },
      fixed: { 'route.yaml': route('certificate: |', '  <<pem leaf.crt>>', 'key: <<json leaf.key>>') },
    },
    'PEM in data, under any name': {
      files: { 'secret.yaml': secret({ other: '«<<json ca.crt>>»' }) },
      severity: 'error',
    },
    'accepts what Go accepts': {
      files: {
        'a.yaml': webhook(base64(`subject=ca\r\n\r\n${CA.replaceAll('\n', ' \r\n').trimEnd()}`)),
        'b.yaml': configMap(`ca.crt: ${JSON.stringify(CA.replace(/\n(?=\w)/g, '\n  '))}`),
        'c.yaml': secret({ 'ca.crt': JSON.stringify(base64(CA).replace(/.{76}/g, '$&\r\n')) }),
      },
    },
    'leaves alone what other programs may want': {
      files: {
        'secret.yaml': secret({
          'root.crt': base64(DER),
          APP_KEY: base64(KEY.replaceAll('\n', '\\n')),
          'signing.key': '<<b64x2 leaf.key>>',
        }),
        'config.yaml': configMap('app.yaml: |', '  ca: |', '    <<pem ca.crt>>'),
      },
    },
  }),
);

testRule(
  unreadableCertificate,
  sharing(table, {
    'a certificate that was cut short': {
      files: { 'secret.yaml': tlsSecret(`«${base64(LEAF.slice(0, 200))}»`, KEY64) },
      message: /cut short/,
    },
    'a line that went missing': {
      files: { 'secret.yaml': tlsSecret(`«${base64(LEAF.split('\n').toSpliced(3, 1).join('\n'))}»`, KEY64) },
      message: /malformed certificate/,
    },
    'a damaged block beside a sound one': {
      files: { 'trust.yaml': configMap(`ca.crt: «${JSON.stringify(CA + TWIN.replace('MII', 'M?I'))}»`) },
      message: /1 damaged PEM block/,
    },
    'a negative serial number': {
      files: { 'secret.yaml': tlsSecret('«<<b64 negative.crt>>»', '<<b64 negative.key>>') },
      message: /negative serial/,
      severity: 'warning',
    },
    'a negative serial number among other roots': {
      files: { 'trust.yaml': configMap('ca.crt: «<<json ca.crt negative.crt>>»') },
      severity: 'info',
    },
    'a certificate in place of the key': {
      files: { 'secret.yaml': tlsSecret(CERTIFICATE64, `«${CERTIFICATE64}»`) },
      message: /no private key/,
    },
    'a key in place of caBundle': {
      files: { 'webhook.yaml': webhook('«<<b64 ca.key>>»'), 'server.yaml': server('leaf.crt', 'ca.crt') },
      fixed: { 'webhook.yaml': webhook('<<b64 ca.crt>>') },
    },
    'is quiet about values that are filled in later, or that are not ours': {
      files: {
        'empty.yaml': tlsSecret('""', '""'),
        'variables.yaml': tlsSecret('${CRT}', '${KEY}', { name: 'variables' }),
        'opaque.yaml': secret({ 'tls.crt': base64('test'), 'license.key': base64('1234') }, { name: 'opaque' }),
        'cluster-api.yaml': tlsSecret('<<b64 rsa.pub>>', '<<b64 rsa.key>>', { name: 'edge-sa' }),
      },
    },
  }),
);

const encrypted = createPrivateKey(KEY).export({
  format: 'pem',
  type: 'pkcs8',
  cipher: 'aes-128-cbc',
  passphrase: 'test',
});
const pairs = (...texts) =>
  Object.fromEntries(
    texts.map(([chain, key], index) => [
      `${index}.yaml`,
      tlsSecret(`<<b64 ${chain}>>`, `<<b64 ${key}>>`, { name: `s${index}` }),
    ]),
  );

testRule(
  keyMismatch,
  sharing(table, {
    'the key of another certificate': {
      files: { 'secret.yaml': tlsSecret(`«${CERTIFICATE64}»`, '<<b64 ca.key>>') },
      message: /private key does not match/,
      severity: 'error',
    },
    'a key of another type': {
      files: { 'secret.yaml': tlsSecret('«<<b64 ed.crt>>»', '<<b64 rsa.key>>') },
      message: /key is RSA 2048, the certificate Ed25519/,
    },
    'a pair under other names': {
      files: { 'secret.yaml': secret({ 'cert.pem': `«${CERTIFICATE64}»`, 'key.pem': '<<b64 ca.key>>' }) },
      severity: 'warning',
    },
    'a pair under bare names': {
      files: { 'secret.yaml': secret({ cert: `«${CERTIFICATE64}»`, key: '<<b64 ca.key>>' }) },
      severity: 'warning',
    },
    'a pair as certbot names it': {
      files: { 'secret.yaml': secret({ 'fullchain.pem': `«${CERTIFICATE64}»`, 'privkey.pem': '<<b64 ca.key>>' }) },
    },
    'pairs no CA with the key beside it': { files: { 'secret.yaml': secret({ ca: '<<b64 ca.crt>>', key: KEY64 }) } },
    'a key within a Route’s certificate': { files: { 'route.yaml': route('certificate: «<<json leaf.crt ca.key>>»') } },
    'stringData over data': {
      files: { 'secret.yaml': `${tlsSecret(`«${CERTIFICATE64}»`, KEY64)}stringData: { tls.key: <<json ca.key>> }\n` },
    },
    'an encrypted key': {
      files: {
        'secret.yaml': secret(
          { 'tls.crt': CERTIFICATE64, '«tls.key»': base64(encrypted) },
          { type: 'kubernetes.io/tls' },
        ),
      },
      message: /encrypted/,
    },
    'swapped values, mended without moving the key': {
      files: { 'secret.yaml': secret({ '«tls.crt»': KEY64, 'tls.key': CERTIFICATE64 }) },
      fixed: { 'secret.yaml': secret({ 'tls.key': KEY64, 'tls.crt': CERTIFICATE64 }) },
    },
    'accepts every format, and both in both': {
      files: pairs(
        ['rsa.crt', 'rsa.key'],
        ['rsa.crt', 'rsa8.key'],
        ['ed.crt', 'ed.key'],
        ['odd.crt', 'odd.key'],
        ['leaf.key leaf.crt', 'leaf.crt leaf.key'],
      ),
    },
    'accepts EC PARAMETERS first': {
      files: {
        'secret.yaml': tlsSecret(
          CERTIFICATE64,
          base64(`-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n${KEY}`),
        ),
      },
    },
  }),
);

testRule(
  chainOrder,
  sharing(table, {
    'a chain from the root down': {
      files: { 'secret.yaml': tlsSecret('«<<b64 ca.crt issuing.crt deep.crt>>»', '<<b64 deep.key>>') },
      fixed: { 'secret.yaml': tlsSecret('<<b64 deep.crt issuing.crt ca.crt>>', '<<b64 deep.key>>') },
      safe: true,
    },
    'moves comments with their certificates': {
      files: { 'secret.yaml': tlsSecret(`«${base64(`# CA\n${CA}# leaf\n${LEAF}`)}»`, KEY64) },
      fixed: { 'secret.yaml': tlsSecret(base64(`# leaf\n${LEAF}# CA\n${CA}`), KEY64) },
    },
    'only warns while the key is out of view': {
      files: { 'secret.yaml': tlsSecret('«<<b64 ca.crt leaf.crt>>»', '${KEY}') },
      severity: 'warning',
    },
    'accepts intermediates in any order': { files: pairs(['deep.crt ca.crt issuing.crt', 'deep.key']) },
  }),
);

testRule(
  exposedKey,
  sharing(table, {
    'a key in a caBundle': {
      files: { 'webhook.yaml': webhook('«<<b64 ca.crt ca.key>>»') },
      fixed: { 'webhook.yaml': webhook('<<b64 ca.crt>>') },
      safe: false,
    },
    'lets a Secret hold both in one value': { files: { 'secret.yaml': secret({ 'ca.pem': '<<b64 ca.crt ca.key>>' }) } },
  }),
);
