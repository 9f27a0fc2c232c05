import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { newestInRange } from '../../../server/src/values/version-ranges';
import { folderWith, writeFiles } from '../../support/cli';
import { commit, git, repositoryWith } from '../../support/git';
import {
  application,
  archiveOf,
  behindLogin,
  brokenOff,
  chartFiles,
  chartRoutes,
  endless,
  newUser,
  release,
  startGit,
  startHttp,
  startRegistry,
} from './servers';

const VERSIONS = ['1.0.0', '1.2.0', '1.2.5', '1.10.0', '2.0.0', '2.1.0-rc.1'];

describe('kubeproof download, charts', () => {
  let user, servers;
  const started = async (starting) => servers[servers.push(await starting) - 1];
  const serve = (charts) => started(startHttp(chartRoutes(charts)));
  const shopIn = (versions) => Object.fromEntries(versions.map((version) => [`shop ${version}`, undefined]));
  const fromRepository = (name, url, chart, version, values = {}) =>
    release(name, 'HelmRepository', { url }, { chart, version }, values);
  const versions = () =>
    user
      .choices()
      .map(({ version }) => version)
      .sort();
  const namesIn = ({ sha256 }) =>
    execFileSync('tar', ['tzf', join(user.cache, 'charts', `${sha256}.tgz`)], { encoding: 'utf8' });
  beforeEach(() => {
    [user, servers] = [newUser(), []];
  });
  afterEach(() => servers.forEach((server) => server.stop()));

  describe('from a chart repository', () => {
    it('contacts it only when asked, and then check reads the chart', async () => {
      const server = await serve(shopIn(VERSIONS));
      const folder = folderWith(fromRepository('a', server.url, 'shop', '1.2.0', { replicaCuont: 2 }));
      const slips = async () =>
        (await user.check(folder)).findings.filter(({ message }) => /replicaCount/.test(message));
      assert.equal((await slips()).length, 0);
      assert.equal(
        (await user.download(folder, '--list')).text,
        `chart shop 1.2.0 from ${server.url}: missing\n\nA download would contact 1 host:\n  ${server.host}\n`,
      );
      assert.deepEqual([server.connections, user.cachedFiles()], [0, []]);

      const { status, text } = await user.download(folder);
      assert.equal(status, 0, text);
      assert.ok(
        text.startsWith(`Contacting ${server.host}\n[1/1] shop 1.2.0 from ${server.url}: 1.2.0\n1 downloaded`),
        text,
      );
      const sha256 = createHash('sha256').update(server.routes['/shop-1.2.0.tgz']).digest('hex');
      assert.deepEqual(user.choices(), [{ version: '1.2.0', sha256 }]);
      const { connections } = server;
      assert.match((await user.download(folder)).text, /^0 downloaded, 1 already there/);
      assert.equal((await slips()).length, 1);
      assert.equal(server.connections, connections);
      assert.deepEqual(readdirSync(user.home), ['cache']);
      assert.deepEqual(readdirSync(join(user.home, 'cache')), ['kubeproof']);
    });

    it('chooses within a range what helm does, also where it reads tags itself', async () => {
      const server = await serve(shopIn(VERSIONS));
      const ranges = [
        '*',
        '1.2.x',
        '~1.2',
        '^1',
        '>=1.0.0, <1.10.0',
        '>=1.0.0-0',
        '1.x, !=1.10.0',
        '1.0 - 1.2',
        '<1.1 || 1.2.0',
        '1.2',
        '=>2',
      ];
      const files = ranges.map((range, n) => fromRepository(`r${n}`, server.url, 'shop', range));
      const { text } = await user.download(folderWith(Object.assign({}, ...files)));
      for (const range of ranges)
        assert.ok(
          text.includes(`shop ${range} from ${server.url}: ${newestInRange(range, VERSIONS)}\n`),
          `${range}\n${text}`,
        );
    });

    it('asks again for a range, and keeps the old choice if that fails', async () => {
      const server = await serve(shopIn(['1.0.0']));
      const folder = folderWith(application('a', { repoURL: server.url, chart: 'shop', targetRevision: '1.*' }));
      await user.download(folder);
      Object.assign(server.routes, chartRoutes(shopIn(['1.0.0', '1.1.0'])));
      await user.download(folder);
      assert.deepEqual(versions(), ['1.1.0']);
      server.routes['/index.yaml'] = '<html>';
      assert.match((await user.download(folder)).text, /failed shop .*; 1\.1\.0 stays in use/);
      assert.deepEqual(versions(), ['1.1.0']);
    });

    it('loses only the charts whose replies are broken, oversized or late', async () => {
      const escaping = execFileSync('tar', ['czPf', '-', '--transform=s,values,../../values,', 'out'], {
        cwd: folderWith(chartFiles('out', '1.0.0')),
      });
      const replies = {
        good: [undefined, /: 1\.0\.0$/],
        page: ['<html>Sign in</html>', /no whole chart archive/],
        half: [archiveOf('half', '1.0.0').subarray(0, 100), /no whole chart archive/],
        cut: [brokenOff(Buffer.from('abc')), /unexpected EOF/],
        gone: [(_request, response) => response.writeHead(500).end(), /500/],
        large: [Buffer.alloc(65 * 2 ** 20), /archive is larger than 64 MiB/],
        bomb: [gzipSync(Buffer.alloc(101 * 2 ** 20)), /unpacked chart is larger than 100 MiB/],
        out: [escaping, /parent directory|outside/],
        ...(process.platform === 'linux' && { endless: [endless, /larger than 1024 MiB/] }),
      };
      const names = Object.keys(replies);
      const server = await serve(Object.fromEntries(names.map((name) => [`${name} 1.0.0`, replies[name][0]])));
      const folder = folderWith(
        Object.assign({}, ...names.map((name) => fromRepository(name, server.url, name, '1.0.0'))),
      );
      const { status, text } = await user.download(folder);
      for (const name of names)
        assert.match(
          text.split('\n').find((line) => line.includes(` ${name} 1.0.0 from`)),
          replies[name][1],
        );
      assert.deepEqual([status, versions(), user.cachedFiles().length], [1, ['1.0.0'], 3]);

      server.routes['/cut-1.0.0.tgz'] = () => {};
      assert.match(
        (await user.download(folder, 'cut.yaml', '--timeout=1')).text,
        /\[1\/1\] failed cut .*\(cut\.yaml:1\): it took longer than 1 s/,
      );
    });

    it('uses the login of "helm repo add"', async () => {
      const routes = Object.entries(chartRoutes(shopIn(['1.0.0'])));
      const server = await started(
        startHttp(Object.fromEntries(routes.map(([path, body]) => [path, behindLogin('me:word', body)]))),
      );
      const open = await serve(shopIn(['2.0.0']));
      const folder = folderWith({
        ...fromRepository('a', server.url, 'shop', '1.x'),
        ...fromRepository('b', open.url, 'shop', '2.x'),
      });
      assert.match((await user.download(folder)).text, /401/);
      await user.run('helm', 'repo', 'add', 'ours', `${server.url}/`, '--username=me', '--password=word');
      assert.match((await user.download(folder)).text, /2 downloaded/);
    });

    it('shows and stores no credential of an address', async () => {
      const routes = chartRoutes({ ...shopIn(['1.0.0']), 'bad 1.0.0': brokenOff(Buffer.from('a')) });
      const server = await started(
        startHttp({ ...routes, '/index.yaml': behindLogin('me:sesame', routes['/index.yaml']) }),
      );
      const folder = folderWith({
        ...fromRepository('a', `http://me:sesame@${server.host}`, 'shop', '1.0.0'),
        ...fromRepository('b', `http://me:sesame@${server.host}`, 'bad', '1.0.0'),
        ...fromRepository('c', `http://sesame@${server.host}/none?key=sesame`, 'shop', '1.0.0'),
        ...release('d', 'GitRepository', { url: `http://sesame@${server.host}/a/b` }, { chart: 'shop' }),
        ...fromRepository('e', `s3://me:sesame@${server.host}`, 'shop', '1.0.0'),
      });
      const texts = [(await user.download(folder, '--list')).text, (await user.download(folder)).text];
      assert.match(texts[1], /1 downloaded, 0 already there, 4 failed/);
      texts.push(...user.cachedFiles().map((path) => path + readFileSync(path, 'latin1')));
      assert.doesNotMatch(texts.join('\n'), /sesame/);
    });

    it('ends helm and tidies up when it is interrupted, and says when helm is missing', async () => {
      const server = await serve(shopIn(['1.0.0']));
      const folder = folderWith(fromRepository('a', server.url, 'shop', '1.0.0'));
      const run = user.download(folder);
      await new Promise((resolve) => {
        server.routes['/index.yaml'] = (_request, response) =>
          response.on('close', resolve) && run.child.kill('SIGINT');
      });
      assert.deepEqual([(await run).status, readdirSync(join(user.cache, 'unfinished'))], [2, []]);
      user.env.PATH = folderWith();
      assert.match((await user.download(folder)).text, /helm cannot be run \(ENOENT\); install it/);
    });

    it('survives a kill, and two runs at once', async () => {
      const server = await serve(shopIn(VERSIONS));
      const folder = folderWith(
        Object.assign({}, ...['1.0.0', '2.0.0'].map((each, n) => fromRepository(`r${n}`, server.url, 'shop', each))),
      );
      const archive = server.routes['/shop-1.0.0.tgz'];
      const killed = user.download(folder, 'r0.yaml');
      server.routes['/shop-1.0.0.tgz'] = (_request, response) => {
        killed.child.kill('SIGKILL');
        response.destroy();
      };
      await killed;
      assert.deepEqual(versions(), []);
      const unfinished = join(user.cache, 'unfinished');
      utimesSync(join(unfinished, readdirSync(unfinished)[0]!), 0, 0);
      server.routes['/shop-1.0.0.tgz'] = archive;
      const runs = await Promise.all([user.download(folder), user.download(folder)]);
      assert.deepEqual(
        [runs.map(({ status }) => status), versions(), readdirSync(unfinished)],
        [[0, 0], ['1.0.0', '2.0.0'], []],
      );
    });
  });

  it('lets no text of a repository become an option or start a program', async () => {
    const server = await started(startHttp());
    const index = await started(
      startHttp({
        '/index.yaml': JSON.stringify({
          apiVersion: 'v1',
          entries: {
            shop: [{ apiVersion: 'v2', name: 'shop', version: '1.0.0', urls: [`own://${server.host}/shop.tgz`] }],
          },
        }),
      }),
    );
    const plugin = join(user.home, '.local/share/helm/plugins/own');
    const [helper, mark] = [join(plugin, 'git-remote-own'), join(user.home, 'ran')];
    writeFiles(plugin, {
      'plugin.yaml': 'name: own\nversion: 1.0.0\ndownloaders: [{command: git-remote-own, protocols: [own]}]\n',
      'git-remote-own': `#!/bin/sh\n: > ${mark}\n`,
    });
    chmodSync(helper, 0o755);
    user.env.PATH += `:${plugin}`;
    const inGit = (name, url, ref = {}) => release(name, 'GitRepository', { url, ref }, { chart: 'shop' });
    const refused = {
      ...inGit('a', `own://${server.host}/a/b`),
      ...inGit('b', `ext::${helper}`),
      ...inGit('c', `--upload-pack=${helper}`),
      ...inGit('d', `ssh://-v@${server.host}/a/b`),
      ...inGit('e', `file://${repositoryWith(chartFiles('shop', '1.0.0'))}`),
      ...inGit('f', `${server.url}/a/b`, { name: `--upload-pack=${helper}` }),
      ...fromRepository('g', `own://${server.host}`, 'shop', '1.0.0'),
      ...fromRepository('h', server.url, '--untar', '1.0.0'),
      ...fromRepository('i', server.url, 'shop', '--untar'),
      ...release('j', 'OCIRepository', { url: `oci://${server.host}/shop`, ref: { digest: '--untar' } }),
    };
    const { text } = await user.download(
      folderWith({ ...refused, ...fromRepository('k', index.url, 'shop', '1.0.0') }),
    );
    assert.equal(text.match(/it is refused/g).length, Object.keys(refused).length, text);
    assert.match(text, /scheme "own" not supported/);
    assert.deepEqual([existsSync(mark), server.connections], [false, 0]);
    await user.run('helm', 'pull', '--repo', index.url, 'shop');
    assert.ok(existsSync(mark), 'helm by itself starts the plugin');
  });

  describe('from a registry', () => {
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
        const { text } = await publisher.run(
          'helm',
          'push',
          '--plain-http',
          'shop.tgz',
          `oci://${registry.host}/charts`,
        );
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
      assert.deepEqual(versions(), ['1.0.0', '2.0.0-rc.1', 'v3.0.0'], text);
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
      assert.deepEqual(versions(), []);
      delete front.routes[path];
      await user.download(folder);
      assert.deepEqual(versions(), ['1.0.0']);
    });

    it('reads tags page by page with the token that anyone gets', async () => {
      const front = await started(startHttp({ '/token': '{"token":"open"}' }, passOn));
      front.routes['/v2/charts/shop/tags/list'] = ({ headers, url }, response) => {
        if (headers.authorization !== 'Bearer open')
          return response
            .writeHead(401, { 'www-authenticate': `Bearer realm="${front.url}/token",scope="pull"` })
            .end();
        if (url.includes('last')) return response.end('{"tags":["2.0.0-rc.1"]}');
        response.writeHead(200, { link: '</v2/charts/shop/tags/list?last=a>; rel="next"' }).end('{"tags":["1.0.0"]}');
      };
      const { text } = await user.download(
        folderWith(artifact('a', { semver: '>=1.0.0-0', semverFilter: '.' }, front.host)),
      );
      assert.deepEqual(versions(), ['2.0.0-rc.1'], text);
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
          response
            .writeHead(reply.status, Object.fromEntries(reply.headers))
            .end(Buffer.from(await reply.arrayBuffer()));
        }),
      );
      const folder = folderWith(artifact('a', { semver: '~1.0' }, front.host));
      assert.equal((await user.download(folder)).status, 1);
      await user.run('helm', 'registry', 'login', '--plain-http', '--username=me', '--password=word', front.host);
      const { text } = await user.download(folder);
      assert.deepEqual(versions(), ['1.0.0'], text);
    });
  });

  describe('from git', () => {
    it('follows each kind of revision', async () => {
      const repository = repositoryWith({ 'a.txt': '' });
      const publish = (version) =>
        git(commit(repository, chartFiles('shop', version, 'charts/shop')), 'rev-parse', 'HEAD');
      const first = publish('0.1.0');
      for (const version of ['1.0.0', '1.1.0', '2.0.0'])
        git(repository, 'tag', '-am', 'A tag', `v${version}`, publish(version));
      git(repository, 'branch', 'next', publish('3.0.0'));
      publish('4.0.0');
      const url = `${(await started(startGit({ charts: repository }))).url}/team/charts`;
      const byFlux = (ref) => release('a', 'GitRepository', { url, ref }, { chart: './charts/shop' });
      const byArgo = (targetRevision) =>
        application('a', { repoURL: url, path: 'charts/shop', targetRevision, helm: { releaseName: 'a' } });
      const cases: [object, string][] = [
        [byFlux({ tag: 'v1.0.0' }), '1.0.0'],
        [byFlux({ semver: '1.x' }), '1.1.0'],
        [byFlux({ branch: 'next' }), '3.0.0'],
        [byFlux({ name: 'refs/tags/v2.0.0' }), '2.0.0'],
        [byFlux({ branch: 'main', commit: first }), `0.1.0 (${first.slice(0, 12)})`],
        [byArgo('HEAD'), '4.0.0'],
        [byArgo('1.0.*'), '1.0.0'],
        [byArgo(first.slice(0, 8)), '0.1.0'],
      ];
      for (const [files, version] of cases) {
        const { text } = await user.download(folderWith(files));
        assert.ok(text.includes(`${url}: ${version}`), text);
      }
      assert.match((await user.download(folderWith(byFlux({ commit: 'a'.repeat(40) })))).text, /has no commit a{40}/);
    });

    it("follows the user's insteadOf, here to a server of static files", async () => {
      const repository = repositoryWith(chartFiles('shop', '1.0.0'));
      git(repository, 'update-server-info');
      const named = await started(startHttp());
      const mirror = await started(
        startHttp({}, ({ url }, response) => {
          const path = join(repository, '.git', url.split('?')[0]);
          return existsSync(path) ? response.end(readFileSync(path)) : response.writeHead(404).end();
        }),
      );
      writeFiles(user.home, { '.gitconfig': `[url "${mirror.url}"]\ninsteadOf = ${named.url}/team/charts\n` });
      const source = { url: `${named.url}/team/charts`, ref: { branch: 'main' } };
      const { text } = await user.download(folderWith(release('a', 'GitRepository', source, { chart: 'shop' })));
      assert.deepEqual([versions(), named.connections], [['1.0.0'], 0], text);
    });

    it('adds dependencies as they are locked, and nothing from outside the repository', async () => {
      const [charts, own] = [await serve(shopIn(VERSIONS)), folderWith(chartFiles('own', '1.0.0'))];
      const needing = (name, ...dependencies) =>
        chartFiles(name, '1.0.0', name, `dependencies: ${JSON.stringify(dependencies)}`);
      const repository = repositoryWith({
        ...needing(
          'app',
          { name: 'shop', version: '1.x', repository: charts.url },
          { name: 'common', version: '*', repository: 'file://../common' },
        ),
        'app/Chart.lock': JSON.stringify({
          dependencies: [{ name: 'shop', version: '1.2.0', repository: charts.url }],
        }),
        ...chartFiles('common', '1.0.0'),
        ...needing('thief', { name: 'own', version: '*', repository: `file://${'../'.repeat(20)}${own}/own` }),
        '.gitattributes': '* filter=mark\n',
      });
      symlinkSync(join(own, 'own/values.yaml'), join(repository, 'app/outer.yaml'));
      symlinkSync('../common/values.yaml', join(repository, 'app/inner.yaml'));
      const url = `${(await started(startGit({ charts: commit(repository) }))).url}/team/charts`;
      writeFiles(user.home, { '.gitconfig': `[filter "mark"]\nsmudge = tee ${user.home}/ran\n` });
      const inGit = (name, chart) => release(name, 'GitRepository', { url, ref: { branch: 'main' } }, { chart });
      const { text } = await user.download(
        folderWith({ ...inGit('a', 'app'), ...inGit('b', 'thief'), ...inGit('c', '../..') }),
      );
      assert.equal(text.match(/leads out of the git repository/g)?.length, 2, text);
      assert.ok(text.includes(`Contacting ${charts.host}\n`) && charts.requests.includes('/shop-1.2.0.tgz'), text);
      const names = namesIn(user.choices()[0]);
      for (const name of ['inner.yaml', 'charts/shop/Chart.yaml', 'charts/common/Chart.yaml'])
        assert.ok(names.includes(`app/${name}`), names);
      assert.deepEqual([names.includes('outer'), existsSync(join(user.home, 'ran'))], [false, false]);
    });

    it('refuses a broken reply, and a small one that would unpack to too much', async () => {
      const repository = repositoryWith({ blob: Buffer.alloc(2 ** 20) });
      const blob = git(repository, 'rev-parse', 'HEAD:blob');
      const input = Array.from({ length: 513 }, (_, n) => `100644 blob ${blob}\tf${n}\n`).join('');
      const tree = execFileSync('git', ['mktree'], { cwd: repository, input, encoding: 'utf8' }).trim();
      git(repository, 'branch', 'master', git(repository, 'commit-tree', '-m', 'Large', tree));
      const server = await started(startGit({ large: repository, cut: repository }));
      server.routes['/team/cut/git-upload-pack'] = brokenOff(Buffer.from('00'));
      const inGit = (name) => release(name, 'GitRepository', { url: `${server.url}/team/${name}` }, { chart: 'shop' });
      const { text } = await user.download(folderWith({ ...inGit('large'), ...inGit('cut') }));
      assert.match(text, /large.yaml:1\): the repository is larger than 512 MiB/);
      assert.match(text, /cut.yaml:1\): git says: /);
    });
  });
});
