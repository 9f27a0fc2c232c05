import assert from 'node:assert/strict';
import { folderWith } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';

describe('rename in the language server', () => {
  const VARS = 'group_vars/all.yml';
  const TEMPLATE = 'roles/web/templates/pod.yaml.j2';
  const position = { line: 0, character: 2 };
  let server;
  before(async () => {
    const files = { [VARS]: 'port: 1\nansible_user: a\n', 'roles/web/tasks/main.yml': '- ping:\n', [TEMPLATE]: '' };
    server = await startLanguageServer(folderWith(files));
    await server.open(TEMPLATE, 'apiVersion: v1\nkind: Pod\nspec: [{a: 8{{ port }}}]\n');
  });
  after(() => server.stop());

  it('edits closed files and unsaved ones', async () => {
    assert.deepEqual((await server.ask('prepareRename', VARS, { position })).end, { line: 0, character: 4 });
    const { documentChanges } = await server.ask('rename', VARS, { position, newName: 'web_port' });
    assert.deepEqual(
      documentChanges.map(({ textDocument, edits }) => [textDocument, edits[0].range.start]),
      [
        [
          { uri: server.uri(VARS), version: null },
          { line: 0, character: 0 },
        ],
        [
          { uri: server.uri(TEMPLATE), version: 1 },
          { line: 2, character: 15 },
        ],
      ],
    );
  });

  it('says why it refuses', async () => {
    await assert.rejects(server.ask('rename', VARS, { position, newName: '1a' }), /cannot be the name/);
    await assert.rejects(server.ask('prepareRename', VARS, { position: { line: 1, character: 2 } }), /Ansible itself/);
  });
});
