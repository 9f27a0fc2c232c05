import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIST_FIXABLE } from '../../server/src/protocol/workspace';
import { folderWith, writeFiles } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';
import { configMap, deployment } from '../support/manifests';

describe('the language server beside an editor', () => {
  const SETTINGS = configMap('settings', 'level: info');
  const folder = folderWith({
    'app/kustomization.yaml': 'resources: [settings.yaml]\n',
    'app/settings.yaml': SETTINGS,
    'web.yaml': deployment('web', 'imagePullPolicy: always'),
  });
  let server;
  before(
    async () => (server = await startLanguageServer(folder, { initializationOptions: { isKubeproofClient: true } })),
  );
  after(() => server.stop());

  it('counts a deleted file as gone though its tab is open, until it is back or typed in', async () => {
    const expect = (count) => server.diagnostics('app/kustomization.yaml', (found) => found.length === count);
    const remove = async () => {
      rmSync(join(folder, 'app/settings.yaml'));
      await server.changedOnDisk('app/settings.yaml');
      assert.equal((await expect(1))[0].code, 'kustomize/missing-file');
    };
    await server.open('app/settings.yaml', SETTINGS);
    await server.diagnostics('app/settings.yaml', () => true);
    await remove();
    writeFiles(folder, { 'app/settings.yaml': SETTINGS });
    await server.changedOnDisk('app/settings.yaml');
    await expect(0);
    await remove();
    await server.change('app/settings.yaml', `${SETTINGS}# again\n`);
    await expect(0);
  });

  it('offers the values of a key that was just completed, also in an empty config file', async () => {
    const offers = async (text) => {
      await server.change('.kubeproof.yaml', text);
      const lines = text.split('\n');
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      return new Map<string, { command; textEdit }>(
        (await server.ask('completion', '.kubeproof.yaml', { position })).map((item) => [item.label, item]),
      );
    };
    await server.open('.kubeproof.yaml', '');
    const { command, textEdit } = (await offers('')).get('presets');
    assert.equal(command.command, 'editor.action.triggerSuggest');
    assert.deepEqual([...(await offers(textEdit.newText)).keys()], ['baseline', 'restricted', 'best-practice']);
    assert.equal((await offers('kubernetesVersion: ')).get('1.34').command, undefined);
    assert.ok((await offers('rules:\n  ')).has('yaml/syntax'));
    assert.ok((await offers('overrides:\n  - rules:\n      yaml/*: ')).has('off'));
    await server.close('.kubeproof.yaml');
  });

  it('lists the files that Fix All would change', async () => {
    assert.deepEqual(await server.connection.sendRequest(LIST_FIXABLE, {}), [
      { uri: server.uri('web.yaml'), fixes: 1 },
    ]);
  });
});
