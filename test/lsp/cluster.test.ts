import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import {
  CHECK_CLUSTER,
  CLEAR_CLUSTER,
  CLUSTER_PROGRESS,
  LIST_CONTEXTS,
  LIVE_OBJECT_TEXT,
} from '../../server/src/protocol/cluster';
import { GET_STATUS } from '../../server/src/protocol/workspace';
import { folderWith, writeFiles } from '../support/cli';
import { podReading, tlsSecret, together, webhook, WEBHOOK_PKI, WEBHOOK_SERVER } from '../support/cluster-objects';
import { startLanguageServer } from '../support/lsp-client';
import { objectsIn, startMockCluster } from '../support/mock-cluster';
import { base64, pemsOf } from '../support/pki';

describe('the cluster check in the language server', () => {
  let server;
  const start = async (files = {}, { isTrusted = true, intercept } = {}) => {
    const mock = await startMockCluster({
      objects: objectsIn(
        together(WEBHOOK_SERVER, webhook({ bundle: 'old-ca' }), tlsSecret('ending', 'ending')),
        WEBHOOK_PKI,
      ),
      intercept,
    });
    const folder = folderWith(files);
    server = await startLanguageServer(folder, { initializationOptions: { isTrusted, isKubeproofClient: true } });
    return { mock, folder };
  };
  const ask = (...request) => server.connection.sendRequest(...request);
  const params = (kubeconfig, more = {}) => ({
    kubeconfig,
    context: 'mock',
    namespaces: [],
    isDryRun: false,
    shell: 'posix',
    ...more,
  });
  afterEach(() => server.stop());

  it('reports objects and certificates, shows them masked, and forgets them when cleared', async () => {
    let isDown = false;
    const intercept = () => (isDown ? { code: 401, body: {} } : undefined);
    const { mock } = await start({ 'pod.yaml': podReading('database', 'word') }, { intercept });
    const steps = [];
    server.connection.onNotification(CLUSTER_PROGRESS, ({ message }) => steps.push(message));
    const report = await ask(CHECK_CLUSTER, params(mock.kubeconfig()));
    assert.equal(steps[0], `Connecting to ${mock.url}`);
    assert.deepEqual(
      report.objects.map(({ kind, name }) => `${kind} ${name}`),
      ['ValidatingWebhookConfiguration policy', 'Secret shop/ending'],
    );
    assert.deepEqual(
      report.certificates.slice(0, 2).map(({ subject, daysLeft, validity }) => [subject, daysLeft, validity]),
      [
        ['shop.example.com', 9, 'expiring'],
        ['policy', 200, 'valid'],
      ],
    );
    assert.equal(report.fileFindings, 1);
    const { kubernetes } = await ask(GET_STATUS, { uri: server.uri('pod.yaml') });
    assert.deepEqual([kubernetes.version, kubernetes.isAssumed], ['1.34', false]);

    const [{ uri, range, fix }] = report.objects[0].findings;
    assert.match(fix.command, /^kubectl .* patch /);
    assert.deepEqual((await server.diagnostics(uri))[0].range, range);
    assert.match((await ask(LIVE_OBJECT_TEXT, { uri })).split('\n')[range.start.line], /caBundle: /);
    const secret = await ask(LIVE_OBJECT_TEXT, { uri: report.certificates[0].uri });
    assert.ok(
      secret.includes('tls.key: ***') && !secret.includes(base64(pemsOf(WEBHOOK_PKI)['ending.key']).slice(60, 100)),
    );
    assert.ok(secret.includes(base64(pemsOf(WEBHOOK_PKI)['ending.crt']).slice(0, 200)));

    isDown = true;
    await assert.rejects(ask(CHECK_CLUSTER, params(mock.kubeconfig())));
    assert.equal(await ask(LIVE_OBJECT_TEXT, { uri: report.certificates[0].uri }), secret);
    assert.equal((await server.diagnostics('pod.yaml'))[0].code, 'cluster/missing-reference');
    assert.equal(await ask(LIVE_OBJECT_TEXT, { uri: server.uri('pod.yaml') }), null);

    await ask(CLEAR_CLUSTER);
    for (const name of ['pod.yaml', uri]) await server.diagnostics(name, (diagnostics) => diagnostics.length === 0);
    assert.equal(await ask(LIVE_OBJECT_TEXT, { uri }), null);
  });

  it('contacts nothing in Restricted Mode', async () => {
    const { mock } = await start({}, { isTrusted: false });
    await assert.rejects(ask(CHECK_CLUSTER, params(mock.kubeconfig())), /Restricted Mode/);
    assert.deepEqual(mock.requests, []);
  });

  it('needs consent for a kubeconfig in the workspace, as it stood when it was shown', async () => {
    const { mock, folder } = await start();
    const kubeconfig = join(folder, 'kubeconfig');
    const write = (token) =>
      writeFiles(folder, {
        token,
        kubeconfig: JSON.stringify(
          mock.config({ user: { tokenFile: 'token', exec: { command: 'login', args: [token] } } }),
        ),
      });
    write('a b');
    const [{ consent }] = await ask(LIST_CONTEXTS, { kubeconfig });
    assert.deepEqual(consent.details, [
      `Server: ${mock.url}`,
      'Runs: login "a b"',
      `Credential files: ${join(folder, 'token')}`,
    ]);
    await assert.rejects(ask(CHECK_CLUSTER, params(kubeconfig)), /needs your consent/);
    write('changed');
    await assert.rejects(ask(CHECK_CLUSTER, params(kubeconfig, { consentToken: consent.token })), /has changed/);
    assert.deepEqual(mock.requests, []);
    write('a b');
    assert.equal((await ask(CHECK_CLUSTER, params(kubeconfig, { consentToken: consent.token }))).objects.length, 2);
  });

  it('needs it too through a link, and where verification is skipped, but not otherwise', async () => {
    const { mock, folder } = await start();
    writeFiles(folder, { inside: readFileSync(mock.kubeconfig()) });
    const link = join(folderWith(), 'link');
    symlinkSync(join(folder, 'inside'), link);
    const reasons = async (kubeconfig) => (await ask(LIST_CONTEXTS, { kubeconfig }))[0].consent?.reasons.join();
    assert.match(await reasons(link), /inside the workspace/);
    assert.match(
      await reasons(mock.kubeconfig({ cluster: { 'insecure-skip-tls-verify': true } })),
      /skips TLS verification/,
    );
    assert.equal(await reasons(mock.kubeconfig()), undefined);
  });

  it('puts a failed handshake on a kubeconfig outside the workspace', async () => {
    const { mock } = await start();
    const kubeconfig = mock.kubeconfig({
      cluster: { 'certificate-authority-data': base64(pemsOf(WEBHOOK_PKI)['ca.crt']) },
    });
    const [{ uri, range, rule }] = (await ask(CHECK_CLUSTER, params(kubeconfig))).objects[0].findings;
    assert.deepEqual([rule, uri], ['cluster/handshake', `file://${kubeconfig}`]);
    assert.match(readFileSync(kubeconfig, 'utf8').split('\n')[range.start.line], /certificate-authority-data/);
  });

  it('can be cancelled', async () => {
    const source = new CancellationTokenSource();
    const { mock } = await start(
      {},
      { intercept: ({ path }) => (path.endsWith('/secrets') ? (source.cancel(), new Promise(() => {})) : undefined) },
    );
    await assert.rejects(ask(CHECK_CLUSTER, params(mock.kubeconfig()), source.token), {
      code: LSPErrorCodes.RequestCancelled,
    });
  });
});
