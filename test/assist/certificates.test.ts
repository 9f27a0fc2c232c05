import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { certificateAssistant } from '../../server/src/assist/certificates';
import { bundleFromFile } from '../../server/src/assist/certificates/bundle-from-file';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { pemsOf, withCertificates } from '../support/pki';
import {
  apiService,
  certificates,
  certManagerCertificate,
  crd,
  HOST,
  pod,
  server,
  service,
  together,
  webhook,
} from '../support/webhooks';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

const table = { ...certificates, sly: { subject: 'CN=[a](command:x) $(bug)' } };

/** The cursor stands at the `‸` of the first file. */
function cursorIn(marked) {
  const texts = withCertificates(marked, table);
  const [name] = Object.keys(texts);
  const files = { ...texts, [name]: texts[name].replace('‸', '') };
  return {
    db: workspaceOf(files).db,
    file: `${ROOT}/${name}`,
    offset: texts[name].indexOf('‸'),
    files,
    text: files[name],
  };
}

const hoverText = (value, name = 'values.yaml') =>
  certificateAssistant.hover(cursorIn({ [name]: value }))?.markdown.replaceAll('\\', '');
const textAt = ({ files }, { file, start, end }) => `${nameOf(file)} ${files[nameOf(file)].slice(start, end)}`;

describe('hover on a certificate', () => {
  it('describes each one of a bundle', () => {
    const text = hoverText('chain: ‸<<b64 leaf.crt ca.crt>>');
    const { fingerprint256, validTo } = new X509Certificate(pemsOf(table)['leaf.crt']);
    const parts = [
      'Certificate 1 of 2',
      'Subject: CN=policy\n',
      'Issuer: CN=policy-ca',
      `SANs: ${HOST}`,
      'ECDSA P-256',
      'CA certificate 2 of 2',
      'expires in 8 years',
    ];
    for (const part of [...parts, fingerprint256, new Date(validTo).toISOString().slice(0, 10)])
      assert.ok(text.includes(part), `${part} is missing from ${text}`);
  });

  for (const value of [
    '<<json ca.crt>>',
    '<<b64x2 ca.crt>>',
    '|\n  <<pem ca.crt>>',
    '>\n  <<pem ca.crt>>',
    'data:text/plain;base64,<<b64 ca.crt>>',
  ]) {
    it(`reads ${JSON.stringify(value)}`, () => assert.match(hoverText(`c‸a: ${value}`), /Subject: CN=policy-ca/));
  }

  it('shows nothing of a key', () => {
    assert.equal(hoverText('key: ‸<<b64 leaf.key>>'), undefined);
    assert.equal(hoverText('both: ‸<<b64 leaf.key leaf.crt>>'), hoverText('both: ‸<<b64 leaf.crt>>'));
  });

  it('keeps a name from becoming a link', () => {
    assert.doesNotMatch(
      certificateAssistant.hover(cursorIn({ 'a.yaml': 'a: ‸<<b64 sly.crt>>' })).markdown,
      /\]\(command/,
    );
  });
});

describe('the CodeLens of a certificate', () => {
  function lensesOf(files) {
    const cursor = cursorIn(files);
    return certificateAssistant
      .lenses(cursor.db, cursor.file)
      .map(({ title, target }) => title.replace(/ \([\d-]+\)/, '') + (target ? ` → ${textAt(cursor, target)}` : ''));
  }

  it('links a Secret’s certificate and its CA', () => {
    assert.deepEqual(lensesOf({ 'server.yaml': server('expired.crt', 'ca.crt') }), [
      '"policy-ca" expires in 8 years',
      'signs "policy" in tls.crt → server.yaml tls.crt',
      '"policy" expired 30 days ago',
      'signed by "policy-ca" in ca.crt → server.yaml ca.crt',
    ]);
  });

  for (const [bundle, verb] of [
    ['ca', 'signs'],
    ['twin', 'does not sign'],
    ['leaf', 'pins'],
  ]) {
    it(`says that a caBundle ${verb} the served certificate`, () => {
      const [, relation] = lensesOf({
        'webhook.yaml': webhook(`<<b64 ${bundle}.crt>>`),
        'server.yaml': server('leaf.crt'),
      });
      assert.equal(relation, `${verb} "policy" in Secret "shop/tls" → server.yaml tls.crt`);
    });
  }

  it('names the first of a bundle to expire', () => {
    assert.deepEqual(lensesOf({ 'a.yaml': 'a: <<b64 stranger.crt expiring-ca.crt>>' }), [
      '2 certificates; "policy-ca" expires in 10 days',
      '2 self-signed',
    ]);
  });

  it('keeps a name from becoming an icon', () =>
    assert.doesNotMatch(lensesOf({ 'a.yaml': 'a: <<b64 sly.crt>>' })[0], /\$\(/));
});

describe('go to definition on a caBundle', () => {
  function targets(behind) {
    const cursor = cursorIn({ 'webhook.yaml': webhook('‸""'), 'server.yaml': behind });
    return certificateAssistant.definition(cursor).map((range) => textAt(cursor, range));
  }

  it('leads to the serving Secret', () => assert.deepEqual(targets(server('leaf.crt')), ['server.yaml tls.crt']));
  it('leads to the Certificate that makes it', () =>
    assert.deepEqual(targets(together(service(), pod('tls'), certManagerCertificate(HOST))), ['server.yaml serving']));
});

describe('replacing a caBundle from a file', () => {
  const contentsOf = (...names) => Buffer.from(names.map((name) => pemsOf(table)[name]).join(''));
  const filled = (text) => withCertificates({ text }, table).text;
  function replace(manifest, contents) {
    const cursor = cursorIn({ 'manifest.yaml': manifest, 'server.yaml': server('leaf.crt') });
    const result = bundleFromFile(cursor, contents);
    return { ...result, text: result.edits && applyEdits(cursor.text, result.edits) };
  }

  for (const make of [webhook, crd, apiService]) {
    it(`takes the certificates and never the key, in ${make.name}`, () => {
      const { text, summary, objection } = replace(make('‸Cg=='), contentsOf('ca.key', 'ca.crt'));
      assert.deepEqual({ text, objection }, { text: filled(make('<<b64 ca.crt>>')), objection: undefined });
      assert.match(summary, /private key in the file was left out/);
    });
  }

  it('reads DER, and adds a caBundle that is missing', () => {
    assert.equal(
      replace(`‸${webhook('')}`, new X509Certificate(contentsOf('ca.crt')).raw).text,
      filled(webhook('<<b64 ca.crt>>')),
    );
  });

  it('changes only the webhook under the cursor', () => {
    const second = (bundle) =>
      webhook('Cg==') + webhook(bundle).split('webhooks:\n')[1].replace('policy.example', 'second.example');
    assert.equal(replace(second('‸Cg=='), contentsOf('ca.crt')).text, filled(second('<<b64 ca.crt>>')));
    assert.match(replace(`‸${second('Cg==')}`, contentsOf('ca.crt')).refusal, /Put the cursor/);
  });

  it('objects to a CA that does not verify the server', () =>
    assert.match(replace(webhook('‸Cg=='), contentsOf('twin.crt')).objection, /another key/));
  it('refuses a key', () =>
    assert.match(replace(webhook('‸Cg=='), contentsOf('ca.key')).refusal, /private key and no certificate/));
});
