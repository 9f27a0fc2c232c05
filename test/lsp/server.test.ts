import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { pathOfUri, uriOfPath } from '../../server/src/lsp/uris';
import { folderWith, writeFiles } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';
import { configMap, deployment, service } from '../support/manifests';

const faulty = configMap('a', 'debug: yes');
const wrongPort = service('web', ['port: 80', 'targetPort: htpp']);
const none = (diagnostics) => diagnostics.length === 0;
const withEdit = (text, { edit }) =>
  TextDocument.applyEdits(TextDocument.create('', 'yaml', 1, text), edit.documentChanges[0].edits);

describe('the language server', () => {
  let server;
  afterEach(() => server.stop());

  it('outlives a client that answers its requests with errors', async () => {
    const dynamic = { dynamicRegistration: true };
    const workspace = { didChangeWatchedFiles: dynamic, didChangeConfiguration: dynamic, workspaceFolders: true };
    let refusals = 0;
    server = await startLanguageServer(folderWith(), { capabilities: { workspace } }, () => {
      refusals++;
      throw new Error('not supported');
    });
    await server.open('a.yaml', faulty);
    await server.diagnostics('a.yaml');
    await server.change('a.yaml', configMap('a', 'debug: fine'));
    await server.diagnostics('a.yaml', none);
    assert.ok(refusals >= 2);
  });

  it('follows incremental, unsaved edits, and the disk again after closing', async () => {
    server = await startLanguageServer(folderWith({ 'a.yaml': faulty }));
    await server.open('a.yaml', faulty);
    const [{ range, code }] = await server.diagnostics('a.yaml');
    assert.deepEqual([code, range.start], ['schema/wrong-type', { line: 5, character: 9 }]);
    await server.change('a.yaml', 'fine', range);
    await server.diagnostics('a.yaml', none);
    await server.close('a.yaml');
    await server.diagnostics('a.yaml');
  });

  it('updates one file when another is edited, and moves the related place with it', async () => {
    server = await startLanguageServer(folderWith({ 'service.yaml': wrongPort, 'pods.yaml': deployment('web') }));
    const relatedLine = ([diagnostic]) => diagnostic?.relatedInformation[0].location.range.start.line;
    const line = relatedLine(await server.diagnostics('service.yaml'));
    await server.open('pods.yaml', `# one\n---\n${deployment('web')}`);
    await server.diagnostics('service.yaml', (diagnostics) => relatedLine(diagnostics) === line + 2);
    await server.change('pods.yaml', deployment('web').replace('name: http', 'name: htpp'));
    await server.diagnostics('service.yaml', none);
  });

  for (const who of ['the editor reports', 'it sees itself']) {
    it(`follows creations, renames and deletions that ${who}`, async () => {
      const folder = folderWith({ 'first.yaml': faulty });
      const capabilities = {
        workspace: { didChangeWatchedFiles: { dynamicRegistration: who === 'the editor reports' } },
      };
      server = await startLanguageServer(folder, { capabilities });
      const tell = (...changes) =>
        who === 'the editor reports' &&
        server.connection.sendNotification('workspace/didChangeWatchedFiles', {
          changes: changes.map(([name, type]) => ({ uri: server.uri(name), type })),
        });
      await server.diagnostics('first.yaml');
      writeFiles(folder, { 'old/b.yaml': configMap('b', 'debug: yes') });
      await tell(['old', 1]);
      await server.diagnostics('old/b.yaml');
      renameSync(join(folder, 'old'), join(folder, 'new'));
      await tell(['old', 3], ['new', 1]);
      await Promise.all([server.diagnostics('old/b.yaml', none), server.diagnostics('new/b.yaml')]);
      rmSync(join(folder, 'first.yaml'));
      await tell(['first.yaml', 3]);
      await server.diagnostics('first.yaml', none);
    });
  }

  it('keeps seeing a file that is replaced, and a folder that is made again', async () => {
    const folder = folderWith({ 'app/a.yaml': faulty });
    server = await startLanguageServer(folder);
    for (const text of [configMap('a'), faulty, configMap('a')]) {
      await server.diagnostics('app/a.yaml', text === faulty ? none : undefined);
      writeFiles(folder, { 'a.tmp': text });
      renameSync(join(folder, 'a.tmp'), join(folder, 'app/a.yaml'));
    }
    await server.diagnostics('app/a.yaml', none);
    rmSync(join(folder, 'app'), { recursive: true });
    writeFiles(folder, { 'app/a.yaml': faulty });
    await server.diagnostics('app/a.yaml');
    writeFiles(folder, { 'app/a.yaml': configMap('a') });
    await server.diagnostics('app/a.yaml', none);
  });

  it('checks a lone file and an untitled one, with no folder', async () => {
    server = await startLanguageServer(folderWith(), { workspaceFolders: null });
    for (const name of ['lone.yaml', 'untitled:Untitled-1']) {
      await server.open(name, faulty);
      assert.equal((await server.diagnostics(name))[0].code, 'schema/wrong-type');
    }
  });

  it('follows the folders of a multi-root workspace', async () => {
    const folder = folderWith({ 'one/a.yaml': faulty, 'two/a.yaml': faulty });
    const root = (name) => ({ name, uri: uriOfPath(join(folder, name)) });
    server = await startLanguageServer(folder, {
      workspaceFolders: [root('one')],
      capabilities: { workspace: { workspaceFolders: true } },
    });
    await server.diagnostics('one/a.yaml');
    await server.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
      event: { added: [root('two')], removed: [root('one')] },
    });
    await Promise.all([server.diagnostics('two/a.yaml'), server.diagnostics('one/a.yaml', none)]);
  });

  it('follows the settings and .kubeproof.yaml', async () => {
    server = await startLanguageServer(folderWith({ 'a.yaml': faulty }));
    await server.open('.kubeproof.yaml', 'rules: {schema/wrong-type: warning}\n');
    await server.diagnostics('a.yaml', ([diagnostic]) => diagnostic?.severity === 2);
    await server.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { kubeproof: { rules: { 'schema/wrong-type': 'off' } } },
    });
    await server.diagnostics('a.yaml', none);
  });

  it('names each mistake in the settings once, and keeps the rest', async () => {
    server = await startLanguageServer(folderWith({ 'a.yaml': faulty }));
    const shown = [];
    server.connection.onNotification('window/showMessage', ({ message }) => shown.push(message));
    for (const [level, severity] of [
      ['warning', 2],
      ['info', 3],
    ]) {
      const kubeproof = {
        kubernetesVersion: 1.3,
        presets: ['strict'],
        rules: { 'schema/*': level, 'schema/wrong-type': 'warn', 'yaml/sintax': 'off' },
      };
      await server.connection.sendNotification('workspace/didChangeConfiguration', { settings: { kubeproof } });
      await server.diagnostics('a.yaml', ([diagnostic]) => diagnostic?.severity === severity);
    }
    assert.deepEqual(shown, [
      'kubeproof.presets takes baseline, restricted or best-practice, not "strict".',
      'kubeproof.rules takes error, warning, info, hint or off, not "warn".',
      'kubeproof.rules: There is no rule "yaml/sintax". Did you mean "yaml/syntax"?',
      'kubeproof.kubernetesVersion takes a release such as "1.34", not 1.3.',
    ]);
  });

  it('puts Fix All in the menu that a user of another editor opens', async () => {
    server = await startLanguageServer(folderWith());
    await server.open('a.yaml', faulty);
    const start = { line: 0, character: 0 };
    const kinds = async (context) =>
      (await server.ask('codeAction', 'a.yaml', { range: { start, end: start }, context })).map(({ kind }) => kind);
    assert.deepEqual(await kinds({ triggerKind: 1 }), ['source.fixAll.kubeproof']);
    assert.deepEqual([await kinds({ triggerKind: 2 }), await kinds({ triggerKind: 1, only: ['quickfix'] })], [[], []]);
  });

  it('offers fixes for the newest version of a file, and names that version', async () => {
    server = await startLanguageServer(folderWith());
    await server.open('a.yaml', faulty);
    await server.change('a.yaml', `# moved\n${faulty}`);
    const at = { line: 6, character: 10 };
    const actions = await server.ask('codeAction', 'a.yaml', {
      range: { start: at, end: at },
      context: { diagnostics: [] },
    });
    assert.deepEqual(
      actions.map(({ title }) => title),
      ['Put the value in quotes', 'Disable schema/wrong-type for this line', 'Disable schema/wrong-type for this file'],
    );
    assert.equal(actions[0].edit.documentChanges[0].textDocument.version, 2);
    assert.equal(withEdit(`# moved\n${faulty}`, actions[0]), `# moved\n${configMap('a', 'debug: "yes"')}`);
  });

  it('fixes all that is safe on save, and leaves the change to the editor', async () => {
    const text = `${configMap('a', 'x: yes', 'z: 1')}imutable: true\n`;
    server = await startLanguageServer(folderWith());
    await server.open('a.yaml', text);
    const start = { line: 0, character: 0 };
    const ask = () =>
      server.ask('codeAction', 'a.yaml', {
        range: { start, end: start },
        context: { diagnostics: [], only: ['source.fixAll'] },
      });
    const [[first], [second]] = [await ask(), await ask()];
    assert.equal(withEdit(text, first), `${configMap('a', 'x: "yes"', 'z: "1"')}imutable: true\n`);
    assert.deepEqual(second, first);
  });

  it('fixes on save only what the proof finds safe', async () => {
    const text = configMap('a', 'k: v # why', 'k: v', 'a: &x yes', 'b: *x');
    server = await startLanguageServer(folderWith());
    await server.open('a.yaml', text);
    const start = { line: 0, character: 0 };
    const context = { diagnostics: [], only: ['source.fixAll'] };
    const [action] = await server.ask('codeAction', 'a.yaml', { range: { start, end: start }, context });
    assert.equal(withEdit(text, action), configMap('a', '# why', 'k: v', 'a: &x yes', 'b: *x'));
  });

  it('answers and honours cancellation while it indexes', async () => {
    server = await startLanguageServer(
      folderWith(
        Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`app${i % 50}/${i}.yaml`, deployment(`app${i}`)])),
      ),
    );
    const token = {
      isCancellationRequested: false,
      onCancellationRequested: (cancel) => (setImmediate(() => cancel()), { dispose() {} }),
    };
    const [status, check] = [
      server.connection.sendRequest('kubeproof/status', {}),
      server.connection.sendRequest('kubeproof/checkWorkspace', {}, token),
    ];
    await assert.rejects(check, { code: -32800 });
    assert.equal((await status).isIndexing, true);
  });
});

describe('Windows paths and URIs', () => {
  it('give one path for every spelling of a drive, and back', () => {
    assert.deepEqual(
      ['file:///C:/My%20Work/a.yaml', 'file:///c%3A/My%20Work/a.yaml'].map((uri) => pathOfUri(uri, true)),
      ['c:/My Work/a.yaml', 'c:/My Work/a.yaml'],
    );
    assert.equal(uriOfPath('c:/My Work/a.yaml', true), 'file:///c:/My%20Work/a.yaml');
  });

  it('keep the host of a network share', () => {
    assert.equal(uriOfPath(pathOfUri('file://server/share/a.yaml', true), true), 'file://server/share/a.yaml');
  });
});
