import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../../support/cli';
import {
  application,
  archiveOf,
  behindLogin,
  newUser,
  release,
  started,
  startHttp,
  startRegistry,
  stopServers,
} from './servers';

describe('kubeproof download from a registry', () => {
  let user;
  beforeEach(() => {
    user = newUser();
  });
  afterEach(stopServers);

  let registry;
  const digests = {};
  const artifact = (name, ref, host = registry.host) =>
    release(name, 'OCIRepository', { url: `oci://${host}/charts/shop`, ref });
  const manifestAt = (reference) => `http://${registry.host}/v2/charts/shop/manifests/${reference}`;
  const type = 'application/vnd.oci.image.manifest.v1+json';
  const manifestOf = async (tag) => (await fetch(manifestAt(tag), { headers: { accept: type } })).text();
  const passOn = (request, response) =>
    response.writeHead(307, { location: `http://${registry.host}${request.url}` }).end();
  before(async () => {
    registry = await startRegistry();
    const publisher = newUser();
    for (const version of ['1.0.0', '1.1.0+b1', '2.0.0-rc.1', '2.0.0-test.1', 'v3.0.0']) {
      writeFileSync(join(publisher.home, 'shop.tgz'), archiveOf('shop', version));
      const { text } = await publisher.run('helm', 'push', '--plain-http', 'shop.tgz', `oci://${registry.host}/charts`);
      digests[version] = /Digest: (\S+)/.exec(text)![1];
    }
    await fetch(manifestAt('latest'), {
      method: 'PUT',
      headers: { 'content-type': type },
      body: await manifestOf('1.0.0'),
    });
  });
  after(() => registry.stop());

  const choices = {
    'a tag': [{ tag: '1.0.0' }, '1.0.0'],
    'a tag with build metadata': [{ tag: '1.1.0_b1' }, '1.1.0+b1'],
    'the tag latest, if none is named': [{}, '1.0.0'],
    'a range': [{ semver: '1.x' }, '1.1.0+b1'],
    'a range over tags with a v': [{ semver: '>=1.0.0' }, 'v3.0.0'],
    'a filtered range': [{ semver: '>=1.0.0-0', semverFilter: '.*-rc.*' }, '2.0.0-rc.1'],
  };
  for (const [title, [ref, version]] of Object.entries<[object, string]>(choices as never))
    it(`follows ${title}`, async () => {
      const { text } = await user.download(folderWith(artifact('a', ref)));
      assert.deepEqual(
        user.choices().map((each) => [each.version, each.revision]),
        [[version, digests[version]]],
        text,
      );
    });

  it('takes a digest over a tag, and the addresses of a HelmRepository and of Argo CD', async () => {
    const { text } = await user.download(
      folderWith({
        ...artifact('a', { tag: '1.0.0', digest: digests['v3.0.0'] }),
        ...release(
          'b',
          'HelmRepository',
          { type: 'oci', url: `oci://${registry.host}/charts` },
          { chart: 'shop', version: '~1.0' },
        ),
        ...application('c', { repoURL: `${registry.host}/charts`, chart: 'shop', targetRevision: '2.0.0-rc.1' }),
      }),
    );
    assert.deepEqual(user.versions(), ['1.0.0', '2.0.0-rc.1', 'v3.0.0'], text);
  });

  it('refuses other content than a digest names', async () => {
    const other = await manifestOf('v3.0.0');
    const answer = (digest) => (_request, response) =>
      response
        .writeHead(200, { 'content-type': type, 'content-length': other.length, 'docker-content-digest': digest })
        .end(other);
    const path = `/v2/charts/shop/manifests/${digests['1.0.0']}`;
    const front = await started(startHttp({}, passOn));
    const folder = folderWith(artifact('a', { digest: digests['1.0.0'] }, front.host));
    await user.download(folder, '--list');
    assert.equal(front.connections, 0);
    for (const claimed of ['1.0.0', 'v3.0.0']) {
      front.routes[path] = answer(digests[claimed]);
      assert.match((await user.download(folder)).text, /failed shop .*(mismatch|in place of)/);
    }
    assert.deepEqual(user.versions(), []);
    delete front.routes[path];
    await user.download(folder);
    assert.deepEqual(user.versions(), ['1.0.0']);
  });

  it('reads tags page by page with the token that anyone gets', async () => {
    const front = await started(startHttp({ '/token': '{"token":"open"}' }, passOn));
    front.routes['/v2/charts/shop/tags/list'] = ({ headers, url }, response) => {
      if (headers.authorization !== 'Bearer open')
        return response.writeHead(401, { 'www-authenticate': `Bearer realm="${front.url}/token",scope="pull"` }).end();
      if (url.includes('last')) return response.end('{"tags":["2.0.0-rc.1"]}');
      response.writeHead(200, { link: '</v2/charts/shop/tags/list?last=a>; rel="next"' }).end('{"tags":["1.0.0"]}');
    };
    const { text } = await user.download(
      folderWith(artifact('a', { semver: '>=1.0.0-0', semverFilter: '.' }, front.host)),
    );
    assert.deepEqual(user.versions(), ['2.0.0-rc.1'], text);
  });

  it('leaves a range to helm where the registry wants the login of "helm registry login"', async () => {
    const front = await started(
      startHttp({}, async (request, response) => {
        if (request.headers.authorization !== `Basic ${btoa('me:word')}`)
          return behindLogin('me:word', '')(request, response);
        const reply = await fetch(`http://${registry.host}${request.url}`, {
          method: request.method,
          headers: { accept: type },
        });
        response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
      }),
    );
    const folder = folderWith(artifact('a', { semver: '~1.0' }, front.host));
    assert.equal((await user.download(folder)).status, 1);
    await user.run('helm', 'registry', 'login', '--plain-http', '--username=me', '--password=word', front.host);
    const { text } = await user.download(folder);
    assert.deepEqual(user.versions(), ['1.0.0'], text);
  });
});
