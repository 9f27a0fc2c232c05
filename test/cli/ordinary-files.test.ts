import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync, statSync, symlinkSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { checkJson, ENTRY, folderWith, kubeproof } from '../support/cli';
import { configMap } from '../support/manifests';

const faulty = configMap('a', 'note: café', 'debug: yes');
const mended = configMap('a', 'note: café', 'debug: "yes"');
const placesOf = ({ findings }) =>
  findings.map(({ file, rule, range }) => `${file}:${range.start.line}:${range.start.column} ${rule}`);
const crlf = (text) => text.replaceAll('\n', '\r\n');

describe('files as people save them', () => {
  const savers = {
    'a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
    CRLF: (text) => Buffer.from(crlf(text)),
    'UTF-16 as PowerShell writes it': (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'no final newline': (text) => Buffer.from(text.trimEnd()),
    'tabs before comments': (text) => Buffer.from(text.replaceAll('\n', '\t# c\n')),
  };
  for (const [manner, save] of Object.entries(savers)) {
    it(`${manner}: the same finding, and --fix keeps the manner and the mode`, () => {
      const folder = folderWith({ 'my app/A.YAML': save(faulty) });
      const path = join(folder, 'my app/A.YAML');
      chmodSync(path, 0o640);
      assert.deepEqual(placesOf(checkJson(folder)), ['my app/A.YAML:7:10 schema/wrong-type']);
      assert.equal(checkJson(folder, ['--fix']).status, 0);
      assert.deepEqual([readFileSync(path), statSync(path).mode & 0o777], [save(mended), 0o640]);
    });
  }

  it("a generator's binary input exists, whatever its first bytes", () => {
    const folder = folderWith({
      'kustomization.yaml': 'configMapGenerator:\n  - name: site\n    files: [favicon.ico, logo.ico]\n',
      'favicon.ico': Buffer.from([0, 0, 1, 0, 1, 0, 0xff, 0xfe]),
    });
    assert.deepEqual(placesOf(checkJson(folder)), ['kustomization.yaml:3:26 kustomize/missing-file']);
  });

  it('links that lead back to a folder of variables do not stall the check', () => {
    const folder = folderWith({
      'hosts.ini': '[web]\nshop ansible_host=192.0.2.1\n',
      'group_vars/web/a.yml': 'a: 1\n',
    });
    for (const name of ['x', 'y', 'z']) symlinkSync('.', join(folder, 'group_vars/web', name));
    assert.deepEqual(placesOf(checkJson(folder)), []);
  });

  it('Latin-1: the same finding, and --fix says why it leaves the file', () => {
    const bytes = Buffer.from(faulty, 'latin1');
    const folder = folderWith({ 'a.yaml': bytes });
    assert.deepEqual(placesOf(checkJson(folder)), ['a.yaml:7:10 schema/wrong-type']);
    const { status, stderr } = kubeproof(folder, ['check', '--fix']);
    assert.match(stderr, /a\.yaml was not fixed: it is not valid UTF-8/);
    assert.deepEqual([status, readFileSync(join(folder, 'a.yaml'))], [1, bytes]);
  });

  it('JSON, indented with tabs, stays JSON when fixed', () => {
    const json = (debug) => JSON.stringify({ ...parse(faulty), data: { debug } }, null, '\t');
    const folder = folderWith({ 'a.json': json(true) });
    assert.equal(checkJson(folder, ['--fix']).summary.fixesApplied, 1);
    assert.equal(readFileSync(join(folder, 'a.json'), 'utf8'), json('true'));
  });

  it('emoji and CJK before the fault move neither the range nor the marks', () => {
    const folder = folderWith({ 'a.yaml': configMap('a', '{note: 漢😀, debug: yes}') });
    assert.deepEqual(placesOf(checkJson(folder)), ['a.yaml:6:22 schema/wrong-type']);
    assert.match(kubeproof(folder, ['check']).stdout, /\| {23}\^\^\^\n/);
  });

  it('a tab as indentation is named, and hides no other document', () => {
    const { findings } = checkJson(
      folderWith({ 'a.yaml': `${configMap('b').replace('  name', '\tname')}---\n${faulty}` }),
    );
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['yaml/syntax', 'schema/wrong-type'],
    );
    assert.match(findings[0].message, /Tabs/);
  });

  it('bare carriage returns and no-break spaces are named', () => {
    const { findings } = checkJson(
      folderWith({ 'a.yaml': faulty.replaceAll('\n', '\r'), 'b.yaml': faulty.replace('note: ', 'note:\u00a0') }),
    );
    assert.deepEqual(
      findings.map(({ message }) => /carriage returns|no-break/.exec(message)?.[0]),
      ['carriage returns', 'no-break'],
    );
  });

  it('an encoding that kubectl cannot read is named, in a file of ours only', () => {
    const utf32 = Buffer.from(
      Uint32Array.from(`\ufeff${configMap('a')}`, (character) => character.charCodeAt(0)).buffer,
    );
    const files = {
      'a.yaml': Buffer.from(faulty, 'utf16le'),
      'b.yaml': utf32,
      'hosts.ini': Buffer.from('node1 ansible_host=192.0.2.1\n', 'utf16le'),
      'other.yaml': Buffer.from('name: build\n', 'utf16le'),
    };
    assert.deepEqual(placesOf(checkJson(folderWith(files))), [
      'a.yaml:1:1 kubeproof/unreadable',
      'b.yaml:1:1 kubeproof/unreadable',
      'hosts.ini:1:1 kubeproof/unreadable',
    ]);
  });

  it('links show a file once, loops end, and nothing outside is read', () => {
    const outside = folderWith({ 'b.yaml': faulty });
    const folder = folderWith({ 'real/a.yaml': faulty });
    const links = {
      again: 'real',
      'real/loop': '..',
      'self.yaml': 'self.yaml',
      'twin.yaml': 'real/a.yaml',
      out: outside,
      'out.yaml': join(outside, 'b.yaml'),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
    const result = checkJson(folder);
    assert.deepEqual(placesOf(result), ['real/a.yaml:7:10 schema/wrong-type']);
    assert.deepEqual(
      result.notChecked.map(({ files }) => files),
      [['out.yaml', 'self.yaml']],
    );
  });

  it('an unreadable file or folder is named with its cause', () => {
    const folder = folderWith({ 'files/a.yaml': faulty, 'files/locked.yaml': faulty, 'files/shut/b.yaml': faulty });
    // Root reads anything, so it runs a copy of the program as nobody.
    cpSync(dirname(ENTRY), join(folder, 'dist'), { recursive: true });
    chmodSync(folder, 0o755);
    for (const name of ['locked.yaml', 'shut']) chmodSync(join(folder, 'files', name), 0);
    const asNobody = `if (process.getuid() === 0) process.setuid(65534); process.argv.splice(1, 0, 'kubeproof'); require('../dist/kubeproof.js')`;
    const child = spawn(process.execPath, ['-e', asNobody, 'check'], { cwd: join(folder, 'files') });
    return child.stdout.toArray().then((chunks) => {
      chmodSync(join(folder, 'files/shut'), 0o755);
      assert.match(
        chunks.join(''),
        /a.yaml:7:10[^]*locked.yaml:1:1: error: .*permission to read it is denied[^]*shut:1:1: error: .*permission/,
      );
    });
  });

  it('killing --fix midway leaves every file whole', async () => {
    const names = Array.from({ length: 400 }, (_, i) => `f${i}.yaml`);
    const padded = (text, name) => text.replace('name: a', `name: ${name}`) + '# padding\n'.repeat(2000);
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, padded(faulty, name)])));
    const child = spawn(process.execPath, [ENTRY, 'check', '--fix'], { cwd: folder, stdio: 'ignore' });
    const watcher = watch(folder, (_, name) => name?.endsWith('.yaml') && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();
    const states = names.map((name) =>
      [faulty, mended].findIndex((text) => readFileSync(join(folder, name), 'utf8') === padded(text, name)),
    );
    assert.ok(states.includes(1) && !states.includes(-1));
  });
});

describe('limits, under a 512 MB heap', () => {
  const smallHeap = { env: { NODE_OPTIONS: '--max-old-space-size=512' } };
  const head = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: big\n';
  const levels = Array.from({ length: 3000 }, (_, i) => `${' '.repeat(i)}a:\n`).join('');
  const bomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i}, `.repeat(9)}]\n`).join('');
  const cases = {
    'deep brackets': [`${head}data: ${'['.repeat(100_000)}\n`, /nested more than/],
    'deep indentation': [`${head}${levels}b: 1\n`, /nested more than/],
    'an alias bomb': [`${head}a0: &a0 x\n${bomb}`, /aliases expand/],
    'a huge document': [`${head}data:\n${'  - [1,2,3,4]\n'.repeat(700_000)}`, /more than 1000000 values/],
    'a large document that needs the slow parser': [
      `${head}data: &a\n${'  - [1,2,3,4]\n'.repeat(200_000)}`,
      /more than 200000 lines/,
    ],
    'a huge file': [`${head}${'#'.repeat(65 * 2 ** 20)}`, /larger than 64 MiB/],
  };
  it('a dense document just within the limits is checked', () => {
    const texts = [
      `${head}data:\n${'  - [1,2,3,4]\n'.repeat(249_000)}`,
      `${head}data: &a\n${'  - [1,2,3,4]\n'.repeat(49_000)}`,
    ];
    for (const text of texts)
      assert.equal(checkJson(folderWith({ 'big.yaml': text }), [], smallHeap).findings[0].rule, 'schema/wrong-type');
  });
  for (const [what, [text, cause]] of Object.entries(cases)) {
    it(`${what} gets a finding that says so, and its neighbours are checked`, () => {
      const { findings } = checkJson(folderWith({ 'a.yaml': faulty, 'big.yaml': text }), [], smallHeap);
      assert.deepEqual(
        findings.map(({ file, severity }) => `${file} ${severity}`),
        ['a.yaml error', 'big.yaml error'],
      );
      assert.match(findings[1].message, cause);
    });
  }
});
