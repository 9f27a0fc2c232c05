import assert from 'node:assert/strict';
import { claim, flux } from '../support/deployers';
import { commit, git, repositoryWith } from '../support/git';
import { startLanguageServer } from '../support/lsp-client';

const FILE = 'wiki/claim.yaml';
const isPruned = (diagnostics) => diagnostics.some(({ code }) => code === 'change/pruned-data');
const isSpared = (diagnostics) => !isPruned(diagnostics);

describe('changes in the editor', () => {
  let server;
  afterEach(() => server.stop());
  const configure = (enabled) =>
    server.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { kubeproof: { changes: { enabled } } },
    });

  it('are judged against HEAD while typing, unless a setting says no', async () => {
    server = await startLanguageServer(repositoryWith(flux({ [FILE]: claim('files') })));
    await server.open(FILE, claim('files'));
    await server.change(FILE, claim('media'));
    assert.match(
      (await server.diagnostics(FILE, isPruned)).find(({ code }) => code === 'change/pruned-data').message,
      /"docs\/files" becomes/,
    );
    await configure(false);
    await server.diagnostics(FILE, isSpared);
    await configure(true);
    await server.diagnostics(FILE, isPruned);
    await server.change(FILE, claim('files'));
    await server.diagnostics(FILE, isSpared);
  });

  it('are judged against the upstream branch, until that has them', async () => {
    const folder = repositoryWith(flux({ [FILE]: claim('files') }));
    git(folder, 'switch', '--create', 'topic', '--track', 'main');
    server = await startLanguageServer(commit(folder, { [FILE]: claim('media') }));
    await server.open(FILE, claim('media'));
    await server.diagnostics(FILE, isPruned);
    git(folder, 'branch', '--force', 'main', 'topic');
    await server.connection.sendNotification('textDocument/didSave', { textDocument: { uri: server.uri(FILE) } });
    await server.diagnostics(FILE, isSpared);
  });
});
