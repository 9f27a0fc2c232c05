import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as nextTimers } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { summarise } from '../../server/src/engine/summary/summarise';
import { Workspace } from '../../server/src/engine/workspace';
import { discoverFiles } from '../../server/src/host/files/discovery';
import { Disk } from '../../server/src/host/files/disk';
import { SummaryCache } from '../../server/src/host/cache/summaries';
import { DiagnosticPublisher } from '../../server/src/lsp/diagnostics';
import { headStart } from '../../server/src/lsp/workspace/head-start';
import { Places } from '../../server/src/lsp/places';
import { indexIsComplete } from '../../server/src/project/files';
import { folderWith } from '../support/cli';
import { configMap, deployment } from '../support/manifests';

describe('an editor that is still reading its workspace', () => {
  const { XDG_CACHE_HOME } = process.env;
  before(() => (process.env.XDG_CACHE_HOME = folderWith()));
  after(() => (XDG_CACHE_HOME ? (process.env.XDG_CACHE_HOME = XDG_CACHE_HOME) : delete process.env.XDG_CACHE_HOME));

  /** Its reading never ends, so only a summary can tell it of the ConfigMap. */
  async function editorOn(hasSummary, isBroken = false) {
    const root = folderWith({
      'web.yaml': deployment('web', 'env:', '  - name: A', '    valueFrom: {configMapKeyRef: {name: web, key: level}}'),
      'settings.yaml': configMap('web', 'other: info'),
    });
    const disk = new Disk([root]);
    const [earlier, workspace] = [0, 1].map(() => new Workspace({ reader: disk, roots: [root], now: Date.now() }));
    for (const file of discoverFiles(disk, root)) earlier.add(file);
    if (hasSummary) new SummaryCache(earlier.db).save(() => summarise(earlier));
    workspace.db.set(indexIsComplete, false);
    const path = join(root, 'web.yaml');
    const document = TextDocument.create(`file://${path}`, 'yaml', 1, readFileSync(path, 'utf8'));
    const openDocuments = new Map([[path, document]]);
    let shown;
    const logged: string[] = [];
    const connection = {
      sendDiagnostics: ({ diagnostics }) => (shown = diagnostics.map(({ code }) => code)),
      console: { error: (message) => logged.push(message) },
    };
    const brokenDisk = { list: () => assert.fail('the disk is gone'), allowDownloads() {} };
    const editor = { connection, workspace, openDocuments, places: new Places(workspace, openDocuments), options: {} };
    const [publisher, events] = [new DiagnosticPublisher(editor), new EventEmitter()];
    headStart({ ...editor, disk: isBroken ? brokenDisk : disk, publisher, events });
    workspace.setText(path, document.getText());
    workspace.add(path);
    events.emit('opened', path);
    await nextTimers();
    return { document, logged, rules: () => (publisher.publishChanges(), shown) };
  }

  it('shows the findings across files that a summary gives, until the file is edited', async () => {
    const { document, rules } = await editorOn(true);
    assert.deepEqual(rules(), ['reference/missing-key']);
    TextDocument.update(document, [], 2);
    assert.deepEqual(rules(), []);
  });

  it('logs a failure of that early check, and goes on', async () => {
    const { logged, rules } = await editorOn(true, true);
    assert.deepEqual([logged, rules()], [['the disk is gone'], []]);
  });

  it('shows none without one', async () => {
    assert.deepEqual((await editorOn(false)).rules(), []);
  });
});
