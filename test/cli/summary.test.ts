import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { checkJson, ENTRY, folderWith, writeFiles } from '../support/cli';
import { app, bootstrapped, namespace, sync } from '../support/gitops';
import { configMap, deployment } from '../support/manifests';
import { helmRelease, inFolder, SHOP } from '../support/releases';

const PASSWORD = 'tr0ub4dor-and-3';
const WEB = 'shop/web.yaml';

function repository() {
  const folder = folderWith({
    '.git/HEAD': '',
    ...bootstrapped('clusters/eu'),
    'clusters/eu/shop.yaml': sync(
      'shop',
      './shop',
      'targetNamespace: shop, postBuild: {substituteFrom: [{kind: Secret, name: vars}]}',
    ),
    'clusters/eu/vars.yaml': `{apiVersion: v1, kind: Secret, metadata: {name: vars, namespace: flux-system}, stringData: {KEY: ${PASSWORD}}}`,
    'clusters/eu/blog.yaml': app('blog', 'blog').replace('https://', `https://robot:${PASSWORD}@`),
    [WEB]: deployment('web', 'env:', '  - name: A', '    valueFrom: {configMapKeyRef: {name: web, key: level}}'),
    'shop/namespace.yaml': namespace('shop'),
    'shop/settings.yaml': configMap('web', 'level: info'),
    'shop/filled.yaml': configMap('a-${KEY}', 'key: ${KEY}'),
    ...Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`blog/${i}.yaml`, configMap(`c${i}`, 'a: b')])),
  });
  const env = { XDG_CACHE_HOME: folderWith() };
  const summaries = join(env.XDG_CACHE_HOME, 'kubeproof/summaries');
  return {
    folder,
    env,
    summaries,
    entries: () => (existsSync(summaries) ? readdirSync(summaries).map((name) => join(summaries, name)) : []),
    rules: (...args) => checkJson(folder, args, { env }).findings.map(({ rule }) => rule),
    dropKey: () => writeFiles(folder, { 'shop/settings.yaml': configMap('web', 'other: info') }),
  };
}

describe('the summary in the cache', () => {
  it('is made by a run that names a file, and serves the next one though another file has changed', () => {
    const { rules, entries, dropKey } = repository();
    assert.deepEqual(rules(WEB), []);
    const made = statSync(entries()[0]).ino;
    dropKey();
    assert.deepEqual(rules(WEB), ['reference/missing-key']);
    assert.deepEqual(
      entries().map((entry) => statSync(entry).ino),
      [made],
    );
  });

  it('notices an edit that keeps the size and the time of a file that had long been untouched', async () => {
    const { folder, rules, dropKey } = repository();
    const settings = join(folder, 'shop/settings.yaml');
    utimesSync(settings, 1e9, 1e9);
    await sleep(2100);
    assert.deepEqual(rules(WEB), []);
    dropKey();
    utimesSync(settings, 1e9, 1e9);
    await sleep(2100);
    assert.deepEqual(rules(WEB), ['reference/missing-key']);
  });

  it('is not made with --no-cache, or by a check of everything', () => {
    const { rules, entries } = repository();
    rules(WEB, '--no-cache');
    rules();
    assert.deepEqual(entries(), []);
  });

  it('holds no secret, and only its owner can reach it', () => {
    const { rules, entries, summaries } = repository();
    rules(WEB);
    const bytes = readFileSync(entries()[0]);
    assert.ok(bytes.includes(WEB));
    for (const encoding of ['utf8', 'utf16le'] as const) assert.ok(!bytes.includes(PASSWORD, 0, encoding));
    assert.equal(statSync(summaries).mode & 0o077, 0);
  });

  it('is replaced when it is damaged or is that of another repository', () => {
    const [{ rules, entries, dropKey }, other] = [repository(), repository()];
    other.rules(WEB);
    dropKey();
    rules(WEB);
    const [entry] = entries();
    const good = readFileSync(entry);
    const flipped = good.map((byte, i) => (i === good.length >> 1 ? ~byte : byte));
    for (const bad of [Buffer.alloc(0), good.subarray(0, 1000), flipped, readFileSync(other.entries()[0])]) {
      writeFileSync(entry, bad);
      assert.deepEqual(rules(WEB), ['reference/missing-key']);
      assert.ok(!readFileSync(entry).equals(bad));
    }
  });

  it('is replaced after a download', () => {
    const { rules, entries, env } = repository();
    rules(WEB);
    const made = readFileSync(entries()[0]);
    writeFiles(env.XDG_CACHE_HOME, { 'kubeproof/charts/new.json': '{}' });
    rules(WEB);
    assert.ok(!readFileSync(entries()[0]).equals(made));
  });

  describe('with folders of charts', () => {
    const VALUES = 'shop/values.yaml';
    const releaseFiles = (chartFolder) => ({
      '.kubeproof.yaml': `chartFolders: [${chartFolder}]`,
      'shop/release.yaml': helmRelease('debug: true', 'valuesFrom: [{kind: ConfigMap, name: values}]'),
      [VALUES]: configMap('values', 'values.yaml: "replicaCuont: 2"'),
    });

    it('does not look into one that lies outside the repository', () => {
      const [{ folder, rules, entries }, outside] = [repository(), folderWith({ 'a/b.txt': '' })];
      writeFiles(folder, releaseFiles(`../${basename(outside)}`));
      rules(VALUES);
      const made = readFileSync(entries()[0]);
      writeFiles(outside, { 'a/c.txt': '' });
      rules(VALUES);
      assert.ok(readFileSync(entries()[0]).equals(made));
    });

    for (const [change, files] of [
      ['its version comes into range', { 'Chart.yaml': SHOP['Chart.yaml'].replace('1.2.0', '2.0.0') }],
      [
        'it stops reading a value',
        { 'templates/shop.yaml': `${SHOP['templates/shop.yaml']}# {{ .Values.replicaCuont }}` },
      ],
    ] as const)
      it(`follows a chart through links when ${change}`, async () => {
        const { folder, rules, entries } = repository();
        const withLinkedTemplates = (chart) => {
          const { 'templates/shop.yaml': template, ...rest } = chart;
          return { ...inFolder('vendor/shop', rest), 'vendor/parts/shop.yaml': template };
        };
        writeFiles(folder, { ...releaseFiles('charts'), '.gitignore': 'vendor\ncharts\n' });
        writeFiles(folder, withLinkedTemplates({ ...SHOP, ...files }));
        mkdirSync(join(folder, 'charts'));
        symlinkSync('../vendor/shop', join(folder, 'charts/shop'));
        symlinkSync('../parts', join(folder, 'vendor/shop/templates'));
        // Links that lead back must not be followed for ever.
        for (const name of ['a', 'b', 'c']) symlinkSync('.', join(folder, 'vendor/shop', name));
        // By then the files' stamps are trusted, in place of their content.
        await sleep(2100);
        assert.deepEqual(rules(VALUES), []);
        const made = statSync(entries()[0]).ino;
        rules(VALUES);
        assert.equal(statSync(entries()[0]).ino, made);
        const [name] = Object.keys(files);
        writeFiles(folder, { [`charts/shop/${name}`]: SHOP[name] });
        assert.deepEqual(rules(VALUES, '--no-cache'), ['helm/misspelt-value']);
        assert.deepEqual(rules(VALUES), ['helm/misspelt-value']);
      });
  });

  it('survives runs at once', async () => {
    const { folder, env, rules, entries, dropKey } = repository();
    const run = () => promisify(execFile)(process.execPath, [ENTRY, 'check', WEB], { cwd: folder, env });
    await Promise.all([run(), run(), run()]);
    assert.equal(entries().length, 1);
    dropKey();
    assert.deepEqual(rules(WEB), ['reference/missing-key']);
  });

  it('drops the oldest entries when they fill its space', () => {
    const { rules, entries, summaries } = repository();
    writeFiles(summaries, { old: '' });
    truncateSync(join(summaries, 'old'), 256 * 2 ** 20);
    rules(WEB);
    assert.deepEqual(
      entries().map((entry) => entry.endsWith('/old')),
      [false],
    );
  });

  it('is not needed where it cannot be written', () => {
    const { rules, env, dropKey } = repository();
    writeFiles(env.XDG_CACHE_HOME, { kubeproof: '' });
    dropKey();
    assert.deepEqual(rules(WEB), ['reference/missing-key']);
  });
});
