import assert from 'node:assert/strict';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { freePort } from '../../../scripts/lib/ports';
import {
  crd,
  namespace,
  passwordSecret,
  podReading,
  tlsSecret,
  together,
  webhook,
  WEBHOOK_PKI,
  WEBHOOK_SERVER,
} from '../../support/cluster-objects';
import { checkAgainst, listen, objectsIn, startMockCluster, status } from '../../support/mock-cluster';

const NEVER = new Promise(() => {});
const objects = (...documents) => objectsIn(together(...documents), WEBHOOK_PKI);
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const isTlsList = ({ path, query }) => path.endsWith('/secrets') && query.fieldSelector === 'type=kubernetes.io/tls';
const sevenExpired = () => objects(...[1, 2, 3, 4, 5, 6, 7].map((n) => tlsSecret(`old-${n}`, 'ended')));
const cart = 'apiVersion: shop.example.com/v1\nkind: Cart\nmetadata: { name: a, namespace: default }\n';

describe('a large or unkind cluster', () => {
  it('has every list read in pages', async () => {
    const mock = await startMockCluster({ objects: sevenExpired(), pageSize: 3 });
    assert.equal((await checkAgainst(mock)).findings.length, 7);
    assert.deepEqual(
      mock.requests.filter(isTlsList).map(({ query }) => query.continue),
      [undefined, '3', '6'],
    );
    assert.deepEqual(
      mock.requests.filter(
        ({ path, query }) => /(secret|definition|configuration|service)s$/.test(path) && !query.limit,
      ),
      [],
    );
  });

  it('has a list started again after 410, and what the first attempt gave dropped', async () => {
    const held = sevenExpired();
    const intercept = (request) =>
      isTlsList(request) && request.query.continue && held.length === 7
        ? (held.shift(), status(410, 'too old'))
        : undefined;
    const { findings } = await checkAgainst(await startMockCluster({ objects: held, pageSize: 3, intercept }));
    assert.deepEqual(
      findings.map(({ file }) => /old-\d/.exec(file)[0]),
      ['old-2', 'old-3', 'old-4', 'old-5', 'old-6', 'old-7'],
    );
  });

  for (const [title, answer, reason] of [
    ['always expires', (query) => query.continue && status(410, 'too old'), /secrets across namespaces: too old/],
    ['never ends', () => ({ body: { metadata: { continue: 'again' }, items: [] } }), /the list has no end/],
    ['is no JSON', () => ({ body: '<html>' }), /the answer is not JSON/],
    ['redirects to itself', () => ({ code: 302, body: '', headers: { location: '#again' } }), /without end/],
    ['is always throttled', () => status(429, 'too many requests', { 'retry-after': '0' }), /too many requests/],
    [
      'asks for an hour of patience',
      () => status(429, 'too many requests', { 'retry-after': '3600' }),
      /too many requests/,
    ],
  ] as const) {
    it(`has a list that ${title} said to be not checked`, async () => {
      const mock = await startMockCluster({
        objects: sevenExpired(),
        pageSize: 3,
        intercept: (request) => (isTlsList(request) && answer(request.query)) || undefined,
      });
      const { findings, notChecked } = await checkAgainst(mock);
      assert.deepEqual(findings, []);
      assert.match(notChecked.join('\n'), reason);
    });
  }

  it('is not asked again before Retry-After has passed', async () => {
    let refusals = 0;
    const mock = await startMockCluster({
      objects: sevenExpired(),
      intercept: (request) =>
        isTlsList(request) && refusals++ === 0 ? status(429, 'slow down', { 'retry-after': '1' }) : undefined,
    });
    assert.equal((await checkAgainst(mock)).findings.length, 7);
    const [first, second] = mock.requests.filter(isTlsList);
    assert.ok(second.at - first.at >= 990, `asked again after ${second.at - first.at} ms`);
  });

  it('is asked again after it cuts a connection, and may compress its answer', async () => {
    let asked = 0;
    const intercept = (request) => {
      if (!isTlsList(request)) return undefined;
      return asked++ === 0
        ? (request.socket.destroy(), NEVER)
        : { body: gzipSync(JSON.stringify({ items: sevenExpired() })), headers: { 'content-encoding': 'gzip' } };
    };
    assert.equal((await checkAgainst(await startMockCluster({ intercept }))).findings.length, 7);
  });

  it('ends the check when it falls silent, and leaves no finding behind', async () => {
    const mock = await startMockCluster({ intercept: (request) => (isTlsList(request) ? NEVER : undefined) });
    await assert.rejects(checkAgainst(mock, {}, { timeoutMs: 3000 }), {
      message: `cannot reach ${mock.url}: no answer within 3 s`,
    });
  });

  it('ends the check when it accepts the connection and never shakes hands', async () => {
    const mock = await startMockCluster();
    const kubeconfig = mock.kubeconfig({ cluster: { server: `https://127.0.0.1:${await listen(createServer())}` } });
    await assert.rejects(checkAgainst(mock, {}, { kubeconfig, timeoutMs: 200 }), /no answer within 0.2 s/);
  });

  it('ends the check when nothing listens', async () => {
    const mock = await startMockCluster();
    const kubeconfig = mock.kubeconfig({ cluster: { server: `https://127.0.0.1:${await freePort()}` } });
    await assert.rejects(checkAgainst(mock, {}, { kubeconfig }), /the connection was refused/);
  });

  it('can be given up on', async () => {
    const stop = new AbortController();
    const mock = await startMockCluster({
      intercept: (request) => (isTlsList(request) ? (stop.abort(), NEVER) : undefined),
    });
    await assert.rejects(checkAgainst(mock, {}, { signal: stop.signal }), { name: 'AbortError' });
  });

  for (const [title, answer] of [
    ['fails', status(503, 'service unavailable')],
    ['hangs', NEVER],
  ] as const) {
    it(`loses only the kinds of an aggregated API that ${title}`, async () => {
      const mock = await startMockCluster({
        objects: objects(crd(), tlsSecret('old', 'ended')),
        intercept: ({ path }) => (path === '/apis/shop.example.com/v1' ? answer : undefined),
      });
      const result = await checkAgainst(mock, { 'cart.yaml': cart }, { timeoutMs: 5000 });
      assert.deepEqual(rulesOf(result), ['certificate/expired']);
      assert.ok(result.notChecked.includes('the kinds of shop.example.com/v1: that API does not answer'));
    });
  }

  it('keeps the built-in schemas, with a note, if it has no /openapi/v3', async () => {
    const mock = await startMockCluster({ version: '1.22.4' });
    const result = await checkAgainst(mock, {
      'a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndatta: {}\n',
    });
    assert.deepEqual(rulesOf(result), ['schema/unknown-field']);
    assert.match(result.notChecked.join(), /too old to serve \/openapi\/v3\), so the built-in ones were used/);
  });
});

describe('what RBAC forbids', () => {
  const forbidding =
    (pattern) =>
    ({ path }) =>
      pattern.test(path) ? status(403, 'forbidden') : undefined;

  it('is not taken for absent', async () => {
    const mock = await startMockCluster({
      objects: objects(namespace('shop'), webhook()),
      intercept: forbidding(/\/(services|secrets)/),
    });
    const { findings, notChecked } = await checkAgainst(mock, { 'pod.yaml': podReading('database', 'word') });
    assert.deepEqual(findings, []);
    assert.ok(notChecked.includes('services in shop: forbidden to this user'));
    assert.ok(notChecked.includes('secrets in default and shop: forbidden to this user'));
  });

  it("leaves the context's own namespace checked", async () => {
    const mock = await startMockCluster({
      objects: objects(tlsSecret('old', 'ended')),
      intercept: forbidding(/^\/api\/v1\/secrets/),
    });
    const result = await checkAgainst(mock, {}, { kubeconfig: mock.kubeconfig({ context: { namespace: 'shop' } }) });
    assert.deepEqual(
      [rulesOf(result), result.notChecked],
      [['certificate/expired'], ['secrets across namespaces: forbidden to this user']],
    );
  });

  it('ends the check if it is every object', async () => {
    const mock = await startMockCluster({ intercept: forbidding(/^\/(api\/v1|apis\/.+\/v\w+)\/./) });
    await assert.rejects(checkAgainst(mock), {
      message: 'context "mock" could read nothing of the cluster: forbidden to this user',
    });
  });

  it('ends the check if it is all of a chosen namespace', async () => {
    const mock = await startMockCluster({ intercept: forbidding(/\/namespaces\/shpo/) });
    await assert.rejects(checkAgainst(mock, {}, { namespaces: ['shpo'] }), /nothing in the namespace "shpo".*spelling/);
  });

  it('is said where it hides whether an empty namespace exists', async () => {
    const mock = await startMockCluster({ intercept: forbidding(/\/namespaces\/shpo$/) });
    const { notChecked } = await checkAgainst(mock, {}, { namespaces: ['shpo'] });
    assert.deepEqual(notChecked, ['whether the namespace "shpo" exists: forbidden to this user']);
  });

  it('ends the check if it is discovery', async () => {
    await assert.rejects(
      checkAgainst(await startMockCluster({ intercept: forbidding(/^\/api/) })),
      /does not let context "mock" see which kinds it serves/,
    );
  });
});

describe('what is read', () => {
  it('is, of Secrets, the certificates and those that a rule asks for by name', async () => {
    const mock = await startMockCluster({
      objects: objects(WEBHOOK_SERVER, webhook(), passwordSecret('database'), passwordSecret('unrelated')),
    });
    assert.deepEqual((await checkAgainst(mock, { 'pod.yaml': podReading('database', 'word') })).findings, []);
    const asked = mock.requests
      .filter(({ path }) => path.includes('/secrets'))
      .map(({ path, query }) => query.fieldSelector ?? path);
    assert.deepEqual(
      asked.sort((a, b) => a.localeCompare(b)),
      ['/api/v1/namespaces/shop/secrets/database', 'type=cluster.x-k8s.io/secret', 'type=kubernetes.io/tls'],
    );
  });

  it('stays within the chosen namespaces', async () => {
    const mock = await startMockCluster({
      objects: objects(webhook(), tlsSecret('old', 'ended'), tlsSecret('own', 'ended', 'default')),
    });
    const { findings, notChecked } = await checkAgainst(mock, {}, { namespaces: ['default'] });
    assert.deepEqual(
      findings.map(({ file }) => file),
      ['/<cluster>/default/v1/Secret/own.yaml'],
    );
    assert.deepEqual(
      mock.paths().filter((path) => /\/shop\/|v1\/secrets/.test(path)),
      [],
    );
    assert.ok(notChecked.includes('services in shop: outside the chosen namespaces'));
  });

  it('is nothing if a chosen namespace is misspelt, unless the files make it', async () => {
    const mock = await startMockCluster({ objects: objects(namespace('shop')) });
    await assert.rejects(checkAgainst(mock, {}, { namespaces: ['default', 'shpo'] }), {
      message: 'the cluster has no namespace "shpo"; did you mean "shop"?',
    });
    assert.deepEqual((await checkAgainst(mock, { 'a.yaml': namespace('new') }, { namespaces: ['new'] })).findings, []);
  });

  it('is one list where many names of a kind are wanted', async () => {
    const maps = [...Array(30).keys()].map(
      (n) => `\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: map-${n}, namespace: default }`,
    );
    const mock = await startMockCluster();
    await checkAgainst(mock, { 'maps.yaml': together(...maps) });
    assert.deepEqual(
      mock.paths().filter((path) => path.includes('configmaps')),
      ['/api/v1/namespaces/default/configmaps'],
    );
  });

  it('is never a path that a name in a file spells out', async () => {
    const mock = await startMockCluster({ objects: objects(namespace('shop')) });
    await checkAgainst(mock, {
      'a.yaml': podReading('"../services/web/proxy"', 'k'),
      'b.yaml': podReading('..', 'k'),
      'c.yaml': podReading('a', 'k', '..'),
    });
    assert.deepEqual(
      mock.paths().filter((path) => /proxy|secrets\/|\/$/.test(path)),
      [],
    );
  });
});
