import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, writeFiles } from '../../support/cli';
import { commit, git, repositoryWith } from '../../support/git';
import {
  application,
  brokenOff,
  chartFiles,
  newUser,
  release,
  serveCharts,
  shopIn,
  started,
  startGit,
  startHttp,
  stopServers,
  VERSIONS,
} from './servers';

describe('kubeproof download of charts from git', () => {
  let user;
  const namesIn = ({ sha256 }) =>
    execFileSync('tar', ['tzf', join(user.cache, 'charts', `${sha256}.tgz`)], { encoding: 'utf8' });
  beforeEach(() => {
    user = newUser();
  });
  afterEach(stopServers);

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
    assert.deepEqual([user.versions(), named.connections], [['1.0.0'], 0], text);
  });

  it('adds dependencies as they are locked, and nothing from outside the repository', async () => {
    const [charts, own] = [await serveCharts(shopIn(VERSIONS)), folderWith(chartFiles('own', '1.0.0'))];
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
