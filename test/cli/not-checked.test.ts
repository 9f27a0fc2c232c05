import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { checkJson, ENTRY, folderWith, kubeproof } from '../support/cli';
import { configMap } from '../support/manifests';

const faulty = (name = 'a') => configMap(name, 'debug: yes');
const filesOf = ({ findings }) => findings.map(({ file }) => file);
const COMPOSE = 'services:\n  web:\n    image: nginx\n';

describe('a run that checked nothing', () => {
  const folder = folderWith({
    'app/a.yaml': configMap('a'),
    'docs/README.md': 'Words\n',
    'docs/compose.yaml': COMPOSE,
    'old/a.yaml': faulty(),
    '.kubeproof.yaml': 'ignore: [old]\n',
  });
  for (const [args, input, cause] of [
    ['-', '', /<stdin> is empty/],
    ['-', '---\n# Source: nothing\n', /<stdin> holds no manifest/],
    ['-', 'Error: unknown kind: Chart\n', /<stdin> holds no manifest/],
    ['docs', '', /docs holds no manifest/],
    ['app docs', '', /docs holds no manifest/],
    ['old', '', /only ignored ones/],
    ['gone.yaml', '', /gone.yaml: no such file/],
    ['ap app', '', /ap: no such file/],
  ] as const) {
    it(`fails for "${args}" with ${JSON.stringify(input)}`, () => {
      const { status, stderr } = kubeproof(folder, ['check', ...args.split(' ')], { input });
      assert.equal(status, 2);
      assert.match(stderr, cause);
    });
  }

  it("passes on other tools' files that are named", () => {
    assert.equal(kubeproof(folder, ['check', 'docs/compose.yaml', 'docs/README.md']).status, 0);
  });

  it('passes over a deleted file among others, with a note', () => {
    const { status, stderr } = kubeproof(folder, ['check', 'gone/b.yaml', 'Makefile', 'app/a.yaml']);
    assert.equal(status, 0);
    assert.match(stderr, /gone\/b.yaml: no such file; passed over\n.*Makefile/);
  });
});

describe('what is named is checked', () => {
  for (const ignored of [
    { '.gitignore': 'out/*\n' },
    { '.gitignore': 'out/**/*.yaml\n' },
    { 'out/.gitignore': '*\n' },
  ]) {
    it(`a folder under ${JSON.stringify(ignored)}`, () => {
      const folder = folderWith({ '.git/HEAD': '', ...ignored, 'out/a.yaml': faulty(), 'out/b/c.yaml': faulty('c') });
      assert.deepEqual(filesOf(checkJson(folder, ['out'])), ['out/a.yaml', 'out/b/c.yaml']);
      assert.deepEqual(filesOf(checkJson(folder, ['out/b'])), ['out/b/c.yaml']);
    });
  }

  it('but not single ignored files within it', () => {
    const folder = folderWith({ '.gitignore': '*.gen.yaml\n', 'out/a.yaml': faulty(), 'out/b.gen.yaml': faulty('b') });
    assert.deepEqual(filesOf(checkJson(folder, ['out'])), ['out/a.yaml']);
  });

  it('an inventory file, with the variables beside it', () => {
    const folder = folderWith({
      'lab/hosts.ini': '[all]\nnode1 ansible_host=192.0.2.1\n',
      'lab/group_vars/all/main.yml': 'a: [\n',
      'lab/host_vars/node1.yml': 'b: [\n',
      'lab/other.yaml': faulty(),
    });
    assert.deepEqual(filesOf(checkJson(folder, ['lab/hosts.ini'])), [
      'lab/group_vars/all/main.yml',
      'lab/host_vars/node1.yml',
    ]);
  });
});

describe('what was checked in part', () => {
  const folder = folderWith({
    'a.yaml': configMap('a'),
    'pool.yaml': 'apiVersion: build.example.com/v1\nkind: Pool\nmetadata:\n  name: a\n',
  });

  it('is counted at the end of the report', () => {
    assert.match(kubeproof(folder, ['check']).stdout, /Judged 1 of 2 objects in full\.\n$/);
    assert.deepEqual(checkJson(folder, ['a.yaml']).summary.objectsJudgedInFull, 1);
  });

  it('fails the run with --fail-on-not-checked', () => {
    const status = (...args) => kubeproof(folder, ['check', ...args]).status;
    assert.deepEqual([status(), status('--fail-on-not-checked'), status('--fail-on-not-checked', 'a.yaml')], [0, 1, 0]);
  });
});

describe('a report that cannot be written', () => {
  const folder = folderWith({
    'a.yaml': configMap('a'),
    'many.yaml': Array.from({ length: 900 }, (_, i) => faulty(`c${i}`)).join('---\n'),
  });
  const run = (script) => spawnSync('bash', ['-c', script, process.execPath, ENTRY], { cwd: folder, encoding: 'utf8' });

  for (const [where, script] of Object.entries({
    'a full device': '"$0" "$1" check a.yaml > /dev/full',
    'a file that takes only its start': 'trap "" XFSZ; ulimit -f 1; "$0" "$1" check --fail-on never > report.txt',
  })) {
    it(`to ${where} fails the run`, () => {
      const { status, stderr } = run(script);
      assert.equal(status, 2);
      assert.match(stderr, /the report was not written: E/);
    });
  }

  it('keeps the status if the reader only stops early', () => {
    const { stdout, stderr } = run('"$0" "$1" check | head -c 1 > /dev/null; echo ${PIPESTATUS[0]}');
    assert.deepEqual([stdout, stderr], ['1\n', '']);
  });
});
