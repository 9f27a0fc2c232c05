import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/cli';
import { base64, pemsOf, withCertificates } from '../support/pki';
import { certificates, server, webhook } from '../support/webhooks';
import { startEditor, until } from './support/editor';

describe('certificates in a real editor', () => {
  const [BUNDLE_LINE, BUNDLE_COLUMN] = [11, 22];
  let folder;
  let editor;
  const lens = (text) => editor.page.locator('.codelens-decoration', { hasText: text }).first().waitFor();

  before(async () => {
    const files = {
      'webhook.yaml': webhook('<<b64 twin.crt>>'),
      'server.yaml': server('leaf.crt'),
      'authority.pem': '<<pem ca.key ca.crt>>',
    };
    folder = folderWith(withCertificates(files, certificates));
    editor = await startEditor(folder);
    await editor.openFile('webhook.yaml');
    await editor.squiggle();
  });
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(() => editor?.stop());

  it('replaces the caBundle from a picked file, without its key, and the CodeLens follows', async () => {
    const { page } = editor;
    await lens(/expires.in.8.years.*does.not.sign/);
    await editor.goTo(BUNDLE_LINE, BUNDLE_COLUMN);
    await editor.quickFix('from a PEM file');
    await editor.pick('authority.pem');
    await editor.squiggle('error', 'detached');
    await lens(/\|.signs."policy"/);
    await page.locator('.editor-instance .view-lines').first().click();
    await page.keyboard.press('Control+s');
    const expected = webhook(base64(pemsOf(certificates)['ca.crt']));
    await until(() => readFileSync(join(folder, 'webhook.yaml'), 'utf8') === expected, 'the new caBundle on disk');
  });

  it('describes the certificate on hover', async () => {
    await editor.goTo(BUNDLE_LINE, BUNDLE_COLUMN);
    await editor.runCommand('Show or Focus Hover');
    await editor.page.locator('.monaco-hover', { hasText: 'Subject: CN=policy-ca' }).first().waitFor();
    await editor.screenshot('certificate-hover', { forDocs: true });
    await editor.page.keyboard.press('Escape');
  });

  it('goes from the caBundle to the serving Secret', async () => {
    await editor.goTo(BUNDLE_LINE, BUNDLE_COLUMN);
    await editor.page.keyboard.press('F12');
    const tab = editor.page.locator('.tab.active', { hasText: 'server.yaml' });
    await tab.waitFor();
    await lens(/signed.by."policy-ca"/);
    assert.match(await editor.page.locator('.statusbar').innerText(), /Ln 20, Col 3/);
  });
});
