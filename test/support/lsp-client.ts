// Talks to the built language server as an editor does.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { ENTRY } from './cli';
import { dedent } from './workspace';

/** `initialize` overrides the parameters of that request, and `answer` answers registrations. File names are relative to `folder`. */
export async function startLanguageServer(
  folder,
  initialize = {},
  answer = () => null,
  { command: [program, ...args] = [process.execPath, ENTRY], env = process.env } = {},
) {
  const child = spawn(program, [...args, 'lsp', '--stdio'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const uri = (name) => (/^[\w-]+:/.test(name) ? name : pathToFileURL(join(folder, name)).href);
  const published = new Map();
  const versions = new Map();
  const arrivals = new EventEmitter();
  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    published.set(params.uri, params);
    arrivals.emit('published');
  });
  connection.onRequest('client/registerCapability', answer);
  connection.listen();
  const { capabilities } = await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: [{ uri: uri('.'), name: 'test' }],
    capabilities: {},
    ...initialize,
  });
  await connection.sendNotification('initialized', {});

  return {
    connection,
    capabilities,
    published,
    uri,
    child,
    open(name, text) {
      versions.set(uri(name), 1);
      return connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uri(name), languageId: 'yaml', version: 1, text: dedent(text) },
      });
    },
    change(name, text, range?) {
      versions.set(uri(name), versions.get(uri(name)) + 1);
      const textDocument = { uri: uri(name), version: versions.get(uri(name)) };
      return connection.sendNotification('textDocument/didChange', {
        textDocument,
        contentChanges: [{ range, text: range ? text : dedent(text) }],
      });
    },
    close(name) {
      versions.delete(uri(name));
      return connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(name) } });
    },
    /** Says that files were made, changed or deleted. */
    changedOnDisk: (...names) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: names.map((name) => ({ uri: uri(name), type: 1 })),
      }),
    /** Sends `textDocument/METHOD` about a file. */
    ask: (method, name, params = {}) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(name) }, ...params }),
    /** Waits until the diagnostics of a file's latest version pass a test. */
    async diagnostics(name, wanted = (diagnostics) => diagnostics.length > 0) {
      for (;;) {
        const latest = published.get(uri(name));
        if (latest && latest.version === versions.get(uri(name)) && wanted(latest.diagnostics))
          return latest.diagnostics;
        await once(arrivals, 'published');
      }
    },
    stop() {
      connection.dispose();
      child.kill();
    },
  };
}
