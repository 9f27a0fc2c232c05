import assert from 'node:assert/strict';
import {
  GET_KUBESPRAY_STATUS,
  PREVIEW_RELEASE,
  PREVIEW_TRIM,
  TRIM_INVENTORY,
} from '../../server/src/protocol/kubespray';
import { folderWith } from '../support/cli';
import { HOSTS, VARS } from '../support/inventories';
import { startLanguageServer } from '../support/lsp-client';

describe('the language server on a Kubespray inventory', () => {
  const TEXT = 'kube_version: v1.31.4\ndns_mode: coredns\n';
  let server;
  const ask = (method, name, more = {}) => server.connection.sendRequest(method, { uri: server.uri(name), ...more });
  before(async () => {
    server = await startLanguageServer(folderWith({ 'hosts.ini': HOSTS, [VARS]: TEXT, 'other.yaml': 'a: 1\n' }));
    await server.open(VARS, TEXT);
  });
  after(() => server.stop());

  it("tells the release of an inventory's files, and of no others", async () => {
    assert.deepEqual((await ask(GET_KUBESPRAY_STATUS, VARS)).release, {
      text: '2.27.0 to 2.27.1',
      isAssumed: true,
      reason: 'kube_version',
    });
    assert.equal((await ask(GET_KUBESPRAY_STATUS, 'other.yaml')).release, undefined);
  });

  it('ends the preview of another release before it trims', async () => {
    await ask(PREVIEW_RELEASE, VARS, { version: '2.29.0' });
    assert.equal((await ask(GET_KUBESPRAY_STATUS, VARS)).release.text, '2.29.0');
    assert.equal((await ask(PREVIEW_TRIM, VARS)).release, '2.27.0 to 2.27.1');
    assert.equal((await ask(GET_KUBESPRAY_STATUS, VARS)).previewed, undefined);
  });

  it('trims what was previewed, and nothing after a further edit', async () => {
    const { lines } = await ask(PREVIEW_TRIM, 'hosts.ini');
    assert.deepEqual(
      lines.map(({ file, line, name }) => [file, line, name]),
      [[VARS, 2, 'dns_mode']],
    );
    const ids = lines.map(({ id }) => id);
    const [{ edits }] = (await ask(TRIM_INVENTORY, 'hosts.ini', { ids })).documentChanges;
    assert.deepEqual(edits, [
      { range: { start: { line: 1, character: 0 }, end: { line: 2, character: 0 } }, newText: '' },
    ]);
    await server.change(VARS, `${TEXT}a: 1\n`);
    assert.equal(await ask(TRIM_INVENTORY, 'hosts.ini', { ids }), null);
  });

  it("updates one file's findings on an edit in another", async () => {
    await server.open('hosts.ini', HOSTS.replace('[etcd]\n', '[etcd]\nworker1\n'));
    await server.diagnostics('hosts.ini', (found) => found.some(({ code }) => code === 'kubespray/etcd-count'));
    await server.change(VARS, `${TEXT}ignore_assert_errors: true\n`);
    await server.diagnostics('hosts.ini', (found) => found.length === 0);
  });
});
