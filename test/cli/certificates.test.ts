import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { base64, pemsOf, withCertificates } from '../support/pki';
import { certificates, configMap, route, server, tlsSecret, webhook } from '../support/webhooks';

const folderOf = (files) => folderWith(withCertificates(files, certificates));

describe('kubeproof check on certificates', () => {
  it('applies a fix that re-encodes a key, and never prints the key', () => {
    const key = pemsOf(certificates)['leaf.key'];
    const folder = folderOf({
      'twice.yaml': tlsSecret('<<b64 leaf.crt>>', '<<b64x2 leaf.key>>'),
      'raw.yaml': tlsSecret('<<b64 leaf.crt>>', '<<json leaf.key>>', { name: 'raw' }),
      'der.yaml': tlsSecret('<<b64 leaf.crt>>', key.replace(/-.*-|\n/g, ''), { name: 'der' }),
      'route.yaml': route('certificate: <<json leaf.crt>>', 'key: >', '  <<pem leaf.key>>'),
      'route-der.yaml': route('certificate: <<json leaf.crt>>', `key: ${key.replace(/-.*-|\n/g, '')}`).replace(
        'name: policy',
        'name: der',
      ),
    });
    const printed = [[], ['--format', 'json'], ['--format', 'sarif'], ['--diff'], ['--fix']]
      .map((args) => kubeproof(folder, ['check', ...args]).stdout)
      .join('');
    assert.match(printed, /encoded twice/);
    for (const secret of [
      key.split('\n')[1].slice(8, 40),
      base64(key).slice(56, 84),
      base64(base64(key)).slice(72, 92),
    ])
      assert.ok(!printed.includes(secret), printed);
    assert.ok(readFileSync(join(folder, 'twice.yaml'), 'utf8').includes(base64(key)));
    assert.deepEqual(
      checkJson(folder).findings.map(({ message }) => message),
      [],
    );
  });

  it('says with --now what will have expired', () => {
    const folder = folderOf({ 'secret.yaml': tlsSecret('<<b64 leaf.crt>>', '<<b64 leaf.key>>') });
    assert.deepEqual(
      [[], ['--now', '2200-01-01']].map((args) => checkJson(folder, args).findings.map(({ rule }) => rule)),
      [[], ['certificate/expired']],
    );
  });

  it('loads the X.509 library only to follow a chain or to name a certificate', () => {
    const probe = join(
      folderWith({
        'probe.js': "process.on('exit', () => console.error([...process.mainModule.exports.scripts.keys()].join()));",
      }),
      'probe.js',
    );
    const loads = (files) =>
      kubeproof(folderOf(files), ['check'], {
        env: { ...process.env, NODE_OPTIONS: `--require "${probe}"` },
      }).stderr.includes('x509.js');
    assert.equal(
      loads({ 'a.yaml': configMap('a: b'), 'c.yaml': tlsSecret('<<b64 leaf.crt>>', '<<b64 leaf.key>>') }),
      false,
    );
    assert.equal(loads({ 'webhook.yaml': webhook('<<b64 ca.crt>>'), 'server.yaml': server('leaf.crt') }), true);
  });
});
