import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { newestInRange } from '../../../server/src/values/version-ranges';
import { folderWith } from '../../support/cli';
import {
  application,
  archiveOf,
  behindLogin,
  brokenOff,
  chartFiles,
  chartRoutes,
  endless,
  fromRepository,
  newUser,
  release,
  serveCharts,
  shopIn,
  started,
  startHttp,
  stopServers,
  VERSIONS,
} from './servers';

describe('kubeproof download from a chart repository', () => {
  let user;
  beforeEach(() => {
    user = newUser();
  });
  afterEach(stopServers);

  it('contacts it only when asked, and then check reads the chart', async () => {
    const server = await serveCharts(shopIn(VERSIONS));
    const folder = folderWith(fromRepository('a', server.url, 'shop', '1.2.0', { replicaCuont: 2 }));
    const slips = async () => (await user.check(folder)).findings.filter(({ message }) => /replicaCount/.test(message));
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
    const server = await serveCharts(shopIn(VERSIONS));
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
    const server = await serveCharts(shopIn(['1.0.0']));
    const folder = folderWith(application('a', { repoURL: server.url, chart: 'shop', targetRevision: '1.*' }));
    await user.download(folder);
    Object.assign(server.routes, chartRoutes(shopIn(['1.0.0', '1.1.0'])));
    await user.download(folder);
    assert.deepEqual(user.versions(), ['1.1.0']);
    server.routes['/index.yaml'] = '<html>';
    assert.match((await user.download(folder)).text, /failed shop .*; 1\.1\.0 stays in use/);
    assert.deepEqual(user.versions(), ['1.1.0']);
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
    const server = await serveCharts(Object.fromEntries(names.map((name) => [`${name} 1.0.0`, replies[name][0]])));
    const folder = folderWith(
      Object.assign({}, ...names.map((name) => fromRepository(name, server.url, name, '1.0.0'))),
    );
    const { status, text } = await user.download(folder);
    for (const name of names)
      assert.match(
        text.split('\n').find((line) => line.includes(` ${name} 1.0.0 from`)),
        replies[name][1],
      );
    assert.deepEqual([status, user.versions(), user.cachedFiles().length], [1, ['1.0.0'], 3]);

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
    const open = await serveCharts(shopIn(['2.0.0']));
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
    const server = await serveCharts(shopIn(['1.0.0']));
    const folder = folderWith(fromRepository('a', server.url, 'shop', '1.0.0'));
    const run = user.download(folder);
    await new Promise((resolve) => {
      server.routes['/index.yaml'] = (_request, response) => response.on('close', resolve) && run.child.kill('SIGINT');
    });
    assert.deepEqual([(await run).status, readdirSync(join(user.cache, 'unfinished'))], [2, []]);
    user.env.PATH = folderWith();
    assert.match((await user.download(folder)).text, /helm cannot be run \(ENOENT\); install it/);
  });

  it('survives a kill, and two runs at once', async () => {
    const server = await serveCharts(shopIn(VERSIONS));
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
    assert.deepEqual(user.versions(), []);
    const unfinished = join(user.cache, 'unfinished');
    utimesSync(join(unfinished, readdirSync(unfinished)[0]!), 0, 0);
    server.routes['/shop-1.0.0.tgz'] = archive;
    const runs = await Promise.all([user.download(folder), user.download(folder)]);
    assert.deepEqual(
      [runs.map(({ status }) => status), user.versions(), readdirSync(unfinished)],
      [[0, 0], ['1.0.0', '2.0.0'], []],
    );
  });
});
