import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { CHECK_WORKSPACE, DOWNLOAD } from '../../../server/src/protocol/workspace';
import { folderWith } from '../../support/cli';
import { change, git, repositoryWith } from '../../support/git';
import { startLanguageServer } from '../../support/lsp-client';
import { behindLogin, brokenOff, chartRoutes, endless, newUser, release, startGit, startHttp } from './servers';

const map = (name, more = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${more}`;
const listing = (entries, more = '') => `resources:\n${entries.map((entry) => `  - ${entry}\n`).join('')}${more}`;
const PATCH = 'patches:\n  - path: patch.yaml\n';

describe('kubeproof download, remote bases', () => {
  let user, files, server, upstream, url;
  const overlay = (entries, more = '', others = {}) =>
    folderWith({ 'kustomization.yaml': listing(entries, more), ...others });
  const brief = ({ findings }) =>
    findings.map(({ rule, severity, file, range }) => `${file}:${range.start.line} ${severity} ${rule}`);
  before(async () => {
    files = await startHttp({ '/releases/install.yaml': map('installed'), '/latest': map('plain') });
    upstream = repositoryWith({
      'config/default/kustomization.yaml': listing(
        ['../shared', `${files.url}/releases/install.yaml`],
        'namePrefix: up-\n',
      ),
      'config/shared/kustomization.yaml': listing(['map.yaml']),
      'config/shared/map.yaml': map('shared'),
      'faulty/kustomization.yaml': listing(['map.yaml', '../../outside']),
      'faulty/map.yaml': map('faulty', 'dta: {}\n'),
      'part/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -part\n',
    });
    git(upstream, 'tag', 'v1.0.0');
    server = await startGit({ app: upstream });
    url = `${server.url}/team/app`;
  });
  after(() => [files, server].forEach((each) => each.stop()));
  beforeEach(() => void (user = newUser()));

  it('builds what kustomize builds, also from what a base names in turn', async () => {
    const folder = overlay(
      [
        `${url}//config/default?ref=v1.0.0`,
        `${url}.git/config/shared?ref=${git(upstream, 'rev-parse', 'HEAD')}`,
        `${files.url}/latest`,
      ],
      `components:\n  - ${url}/part\n`,
    );
    assert.match((await user.download(folder, '--list')).text, /would contact 2 hosts/);
    assert.equal(server.connections + files.connections, 0);
    const { status, text } = await user.download(folder);
    assert.equal(status, 0, text);
    assert.match(text, /5 downloaded/);
    const connections = server.connections + files.connections;
    const ours = await user.kubeproof(folder, 'build', '.');
    assert.deepEqual(brief(await user.check(folder)), []);
    assert.equal(server.connections + files.connections, connections);
    const real = await user.run('kustomize', 'build', folder);
    const objectsIn = ({ stdout }) =>
      parseAllDocuments(stdout)
        .map((each) => each.toJS())
        .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    assert.equal(objectsIn(real).length, 4, real.text);
    assert.deepEqual(objectsIn(ours), objectsIn(real));
  });

  it('names the command, and afterwards judges patches against the base', async () => {
    const folder = overlay([`${url}/config/shared?ref=main`], PATCH, { 'patch.yaml': map('sharde') });
    const before = await user.check(folder);
    assert.deepEqual(brief(before), ['kustomization.yaml:2 hint kustomize/not-built']);
    assert.match(JSON.stringify(before.notChecked), /kubeproof download/);
    await user.download(folder);
    assert.match(brief(await user.check(folder)).join(), /^patch.yaml:4 error kustomize\/[\w-]+$/);
  });

  it('tells the faults of a base as notes on its entry, and never changes the cache', async () => {
    const folder = overlay(['own.yaml', `${url}/faulty?ref=main`], '', { 'own.yaml': map('other') });
    await user.download(folder);
    const contents = () => user.cachedFiles().map((path) => readFileSync(path, 'utf8'));
    const kept = contents();
    assert.deepEqual(brief(await user.check(folder, '--fix', '--unsafe-fixes')), [
      'kustomization.yaml:3 info schema/unknown-field',
    ]);
    assert.deepEqual(contents(), kept);
    change(folder, { 'own.yaml': map('faulty') });
    assert.deepEqual(brief(await user.check(folder)), ['kustomization.yaml:3 error kustomize/duplicate']);
  });

  it('builds both sides of a change from the downloads', async () => {
    const folder = repositoryWith({ 'kustomization.yaml': listing([`${url}/faulty?ref=main`]) });
    await user.download(folder);
    change(folder, { 'kustomization.yaml': listing([`${url}/faulty?ref=main`, 'own.yaml']), 'own.yaml': map('own') });
    assert.deepEqual(brief(await user.check(folder, '--since=HEAD')), []);
    const { text } = await user.kubeproof(folder, 'diff', 'HEAD');
    assert.deepEqual([/\bown\b/.test(text), /faulty/.test(text)], [true, false], text);
  });

  it('loses only the entries whose replies are broken or oversized, and shows no credential', async () => {
    const redirect = (location) => (_request, response) => response.writeHead(302, { location }).end();
    const replies = {
      moved: [redirect('/releases/install.yaml'), /: [\da-f]{12}$/],
      private: [behindLogin('me:sesame', map('private')), /: [\da-f]{12}$/],
      endless: [endless, /larger than 64 MiB/],
      cut: [brokenOff(map('cut')), /broke off/],
      page: ['<!doctype html>', /web page/],
      circle: [redirect('/circle.yaml'), /without end/],
      local: [redirect(`file://${upstream}/faulty/map.yaml`), /refused/],
      absent: [undefined, /status 404/],
    };
    const names = Object.keys(replies);
    for (const name of names) files.routes[`/${name}.yaml`] = replies[name][0];
    const entries = names.map((name) => `http://me:sesame@${files.host}/${name}.yaml?token=sesame`);
    const folder = overlay([...entries, `${url}//nowhere?ref=main`, `${url}//../..?ref=main`]);
    const { status, text } = await user.download(folder);
    assert.doesNotMatch(
      (await user.kubeproof(folder, 'check')).text + JSON.stringify(await user.check(folder)),
      /sesame/,
    );
    for (const name of names)
      assert.match(
        text.split('\n').find((line) => line.includes(`/${name}.yaml`)),
        replies[name][1],
      );
    assert.match(text, /no kustomization in "nowhere"/);
    assert.match(text, /leads out/);
    assert.deepEqual([status, user.choices().length], [1, 2]);
    assert.doesNotMatch(
      text +
        user
          .cachedFiles()
          .map((path) => readFileSync(path, 'utf8'))
          .join(),
      /sesame/,
    );
  });

  describe('in the editor', () => {
    const running: { stop(): void }[] = [];
    afterEach(() => running.splice(0).forEach((each) => each.stop()));

    async function edit(isTrusted, answer, use) {
      const charts = await startHttp(chartRoutes({ 'shop 1.0.0': undefined }));
      const texts = {
        'kustomization.yaml': listing([`${url}/config/shared?ref=main`, 'a.yaml'], PATCH),
        'patch.yaml': map('sharde'),
        ...release(
          'a',
          'HelmRepository',
          { url: charts.url },
          { chart: 'shop', version: '1.0.0' },
          { replicaCuont: 2 },
        ),
      };
      const own = process.env;
      process.env = user.env;
      const starting = startLanguageServer(folderWith(texts), { initializationOptions: { isTrusted } });
      process.env = own;
      const editor = await starting;
      const questions: string[] = [];
      editor.connection.onRequest(
        'window/showMessageRequest',
        ({ message }) => questions.push(message) && { title: answer },
      );
      const connections = server.connections;
      running.push(editor, charts);
      for (const [name, text] of Object.entries(texts)) await editor.open(name, text);
      await use({ editor, questions, charts, contacts: () => server.connections - connections + charts.connections });
    }

    it('offers it with the hosts, and checks with what came', () =>
      edit(true, 'Download', async ({ editor, questions, charts }) => {
        await editor.diagnostics('patch.yaml', (all) => all.some(({ severity }) => severity === 1));
        await editor.diagnostics('a.yaml', (all) => all.some(({ message }) => /replicaCount/.test(message)));
        assert.equal(questions.length, 1);
        for (const part of ['1 chart and 1 remote base', charts.host, server.host])
          assert.ok(questions[0].includes(part), questions[0]);
      }));

    for (const [title, isTrusted, answer, asked] of [
      ['contacts no host unless the user agrees', true, 'Not Now', 2],
      ['neither offers nor runs it in a workspace that is not trusted', false, 'Download', 0],
    ])
      it(title as string, () =>
        edit(isTrusted, answer, async ({ editor, questions, contacts }) => {
          await editor.connection.sendRequest(CHECK_WORKSPACE, {});
          await editor.connection.sendRequest(DOWNLOAD, {});
          assert.deepEqual([questions.length, contacts()], [asked, 0]);
        }),
      );
  });
});
