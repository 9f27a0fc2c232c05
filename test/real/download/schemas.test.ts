import assert from 'node:assert/strict';
import { folderWith } from '../../support/cli';
import { POD_MONITOR, POD_MONITOR_CRD, syncOf } from '../../support/releases';
import {
  archiveOf,
  chartFiles,
  chartRoutes,
  endless,
  fromRepository,
  newUser,
  started,
  startHttp,
  stopServers,
} from './servers';

describe('kubeproof download of what a chart brings', () => {
  let user, server;
  beforeEach(async () => {
    [user, server] = [newUser(), await started(startHttp())];
  });
  afterEach(stopServers);
  const publish = (files) =>
    Object.assign(server.routes, chartRoutes({ 'shop 1.0.0': archiveOf('shop', '1.0.0', files) }));
  const releaseWith = (values, others = {}) =>
    folderWith({ ...fromRepository('a', server.url, 'shop', '1.0.0', values), ...others });
  const referring = (path) => JSON.stringify({ properties: { size: { $ref: `${server.url}${path}` } } });
  const messages = async (folder, ...flags) =>
    (await user.check(folder, ...flags)).findings.map(({ message }) => message);

  it("follows the references of a subchart's schema, which no check does", async () => {
    publish({
      ...chartFiles('db', '1.0.0', 'shop/charts/db'),
      'shop/charts/db/values.schema.json': referring('/all#/$defs/size'),
    });
    server.routes['/all'] = '{ "$defs": { "size": { "$ref": "parts/size.json" } } }';
    server.routes['/parts/size.json'] = '{ "type": "integer" }';
    const folder = releaseWith({ db: { size: 'large' } });
    assert.match((await user.download(folder)).text, /: 1\.0\.0\n1 downloaded/);
    const { connections } = server;
    assert.match((await messages(folder, '--helm')).join(), /wants a whole number for "db.size"/);
    assert.match((await user.download(folder)).text, /1 already there/);
    assert.equal(server.connections, connections);
  });

  it('asks for no schema that the chart holds', async () => {
    publish({
      'shop/values.schema.json': JSON.stringify({ $ref: `${server.url}/common/values.schema.json` }),
      ...chartFiles('common', '1.0.0', 'shop/charts/common'),
      'shop/charts/common/values.schema.json': JSON.stringify({
        $id: `${server.url}/common/values.schema.json`,
        required: ['size'],
      }),
    });
    const folder = releaseWith({});
    await user.download(folder);
    assert.deepEqual(server.requests, ['/index.yaml', '/shop-1.0.0.tgz']);
    assert.match((await messages(folder)).join(), /requires "size" in the values/);
  });

  it('keeps a chart whose schema cannot be had, and asks again', async () => {
    publish({ 'shop/values.schema.json': referring('/size.json') });
    const folder = releaseWith({ size: 'large', replicaCuont: 2 });
    for (const [reply, reason] of [
      [undefined, /status 404/],
      ['<html>', /no JSON/],
      [endless, /larger than 64 MiB/],
    ] as const) {
      server.routes['/size.json'] = reply;
      const { text } = await user.download(folder);
      assert.match(text, /1\.0\.0, without the schema http:\S+size\.json: /);
      assert.match(text, reason);
    }
    const { findings, notChecked } = await user.check(folder);
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['helm/misspelt-value'],
    );
    assert.match(JSON.stringify(notChecked), /remote schemas/);
    server.routes['/size.json'] = '{ "type": "integer" }';
    await user.download(folder);
    assert.match((await messages(folder)).join(), /wants a whole number/);
  });

  it('lets its CRD outrank the catalog', async () => {
    publish({ 'shop/crds/monitor.yaml': POD_MONITOR_CRD });
    const folder = releaseWith({}, { ...syncOf('.'), 'monitor.yaml': POD_MONITOR });
    const unknown = async () =>
      (await messages(folder)).flatMap((message) => /"(own|jobLabel)"/.exec(message)?.[1] ?? []);
    assert.deepEqual(await unknown(), ['own']);
    await user.download(folder);
    assert.deepEqual(await unknown(), ['jobLabel']);
  });
});
