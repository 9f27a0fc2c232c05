import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkJson, ENTRY, folderWith, kubeproof, writeFiles } from '../support/cli';
import { configMap, deployment, service } from '../support/manifests';

const faulty = (name = 'a') => configMap(name, 'debug: yes');
const filesOf = ({ findings }) => findings.map(({ file }) => file);

describe('kubeproof check', () => {
  it('shows a finding with its source, its fix and a closing line', () => {
    const { status, stdout } = kubeproof(folderWith({ 'my app/a.yaml': faulty() }), ['check']);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^my app\/a.yaml:6:10: error: .* \[schema\/wrong-type\]\n {2}6 \| {3}debug: yes\n {4}\| {10}\^\^\^\n {2}fix: .*\n\nChecked 1 file: 1 error. Fixable: 1 with --fix. Judged 1 of 1 object in full.\n$/,
    );
  });

  it('uses colour when asked, unless NO_COLOR is set', () => {
    const folder = folderWith({ 'a.yaml': faulty() });
    const isColoured = (env) => kubeproof(folder, ['check'], { env }).stdout.includes('\u001b[31m');
    assert.deepEqual([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(isColoured), [
      false,
      true,
      false,
    ]);
  });

  it('answers --help and --version', () => {
    const folder = folderWith();
    assert.match(kubeproof(folder, ['--help']).stdout, /check +Check files/);
    assert.match(kubeproof(folder, ['check', '--help']).stdout, /--unsafe-fixes/);
    assert.match(kubeproof(folder, ['--version']).stdout, /^\d+\.\d+\.\d+\n$/);
  });

  for (const [args, complaint] of [
    ['check --fromat json', 'unknown option --fromat; did you mean --format?'],
    ['check nowhere', 'nowhere: no such file or folder'],
    ['check --format', '--format needs a value: NAME'],
    ['check --kubernetes-version latest', '--kubernetes-version takes a release such as 1.34, not "latest"'],
    ['check -o json', 'unknown option -o; did you mean --format?'],
    ['check *.yaml', '*.yaml: no such file or folder; patterns are left to the shell, so name the folder'],
    ['check --baseline=', '--baseline needs a value: FILE'],
    ['check --baseline .', 'the baseline . is a folder; name a file'],
    [
      'check --baseline ci/known.json --update-baseline',
      'the baseline ci/known.json was not written: its folder does not exist',
    ],
    ['check --now 2030-02-31', '--now takes a date such as 2030-01-31 or 2030-01-31T12:00:00Z, not "2030-02-31"'],
    ['check --preset baseline,strict', '--preset takes one of baseline, restricted, best-practice, not "strict"'],
    [
      'check --kubernetes-version 1.3',
      "--kubernetes-version 1.3: did you mean 1.30? A CI file's YAML drops the last zero unless the number is in quotes",
    ],
    ['check --diff', '--diff needs --fix'],
    ['check --baseline none.json', 'there is no baseline none.json; add --update-baseline to make it'],
    ['explain schema/wrongtype', 'There is no rule "schema/wrongtype". Did you mean "schema/wrong-type"?'],
    ['chek', 'unknown command "chek"; did you mean "kubeproof check"?'],
    ['.', 'unknown command "."; did you mean "kubeproof check ."?'],
    ['check --fix --dry-run', '--dry-run needs --cluster; to preview fixes, use --fix --diff'],
    ['lint', 'unknown command "lint"; see "kubeproof --help"'],
  ]) {
    it(`refuses "${args}" in one line`, () => {
      const { status, stdout, stderr } = kubeproof(folderWith({ 'a.yaml': configMap('a') }), args.split(' '));
      assert.deepEqual([status, stdout, stderr], [2, '', `kubeproof: ${complaint}\n`]);
    });
  }

  it('lets --fail-on choose what fails', () => {
    const folder = folderWith({ 'a.yaml': configMap('a', 'x: one', 'x: two'), 'b.yaml': faulty('b') });
    const status = (...args) => kubeproof(folder, ['check', ...args]).status;
    assert.deepEqual(
      [status('a.yaml'), status('a.yaml', '--fail-on', 'warning'), status('b.yaml', '--fail-on', 'never')],
      [0, 1, 0],
    );
  });

  it('reads standard input', () => {
    assert.deepEqual(filesOf(checkJson(folderWith({ 'other.yaml': faulty() }), ['-'], { input: faulty() })), [
      '<stdin>',
    ]);
  });

  it('reads pipes that are named as files', () => {
    const script = 'cat a.yaml | "$0" "$1" check --format json /dev/stdin <(cat b.yaml)';
    const { stdout } = spawnSync('bash', ['-c', script, process.execPath, ENTRY], {
      cwd: folderWith({ 'a.yaml': faulty(), 'b.yaml': faulty('b') }),
      encoding: 'utf8',
    });
    assert.match(filesOf(JSON.parse(stdout)).join(' '), /^<pipe \d+> <stdin>$/);
  });

  it('reports on the files named, but sees their neighbours and the configuration', () => {
    const folder = folderWith({
      '.git/HEAD': '',
      '.kubeproof.yaml': 'typo: 1\n',
      'net/service.yaml': service('web', ['port: 80', 'targetPort: htpp']),
      'apps/web.yaml': deployment('web'),
      'apps/faulty.yaml': faulty(),
    });
    assert.deepEqual(filesOf(checkJson(folder, ['net/service.yaml'])), ['.kubeproof.yaml', 'net/service.yaml']);
  });

  it('lists and explains the rules', () => {
    const folder = folderWith();
    assert.match(kubeproof(folder, ['rules']).stdout, /^schema\/wrong-type +error +A value/m);
    assert.match(
      kubeproof(folder, ['explain', 'schema/wrong-type']).stdout,
      /cannot unmarshal[^]*send-digests: yes\n# +\^\^\^/,
    );
  });
});

describe('kubeproof check --fix', () => {
  const guess = service('web', ['port: 80', 'targetport: 80']);

  it('applies safe fixes, and guesses only when asked', () => {
    const folder = folderWith({ 'a.yaml': faulty(), 'b.yaml': guess });
    assert.deepEqual(filesOf(checkJson(folder, ['--fix'])), ['b.yaml']);
    assert.equal(readFileSync(join(folder, 'a.yaml'), 'utf8'), configMap('a', 'debug: "yes"'));
    assert.equal(checkJson(folder, ['--fix', '--unsafe-fixes']).status, 0);
  });

  it('changes nothing outside the paths given, even through a link', () => {
    const folder = folderWith({ '.git/HEAD': '', 'in/a.yaml': faulty(), 'out/b.yaml': faulty('b') });
    symlinkSync('../out/b.yaml', join(folder, 'in/link.yaml'));
    kubeproof(folder, ['check', '--fix', 'in']);
    assert.deepEqual(
      ['in/a.yaml', 'out/b.yaml'].map((name) => readFileSync(join(folder, name), 'utf8').includes('"yes"')),
      [true, false],
    );
  });

  it('only shows the change with --diff', () => {
    const folder = folderWith({ 'a.yaml': faulty() });
    const { status, stdout } = kubeproof(folder, ['check', '--fix', '--diff']);
    assert.equal(
      stdout,
      '--- a/a.yaml\n+++ b/a.yaml\n@@ -3,4 +3,4 @@\n metadata:\n   name: a\n data:\n-  debug: yes\n+  debug: "yes"\n',
    );
    assert.deepEqual([status, readFileSync(join(folder, 'a.yaml'), 'utf8')], [1, faulty()]);
  });
});

describe('kubeproof check --baseline', () => {
  it('fails on new findings only, wherever the old ones move', () => {
    const folder = folderWith({ 'a.yaml': faulty() });
    assert.equal(checkJson(folder, ['--baseline', 'known.json', '--update-baseline']).status, 0);
    writeFiles(folder, { 'a.yaml': `${faulty('new')}---\n# moved down\n${faulty()}` });
    const { findings, summary } = checkJson(folder, ['--baseline', 'known.json']);
    assert.deepEqual([findings.map(({ range }) => range.start.line), summary.baselined], [[6], 1]);
  });

  it('keeps the entries of files that an update did not check', () => {
    const folder = folderWith({ 'a.yaml': faulty(), 'b.yaml': faulty('b') });
    for (const path of ['.', 'a.yaml'])
      kubeproof(folder, ['check', path, '--baseline', 'known.json', '--update-baseline']);
    assert.equal(checkJson(folder, ['--baseline', 'known.json']).summary.baselined, 2);
  });

  it('opens format version 1 as it was first written, and never overwrites what it cannot read', () => {
    const entry = {
      file: 'a.yaml',
      rule: 'schema/wrong-type',
      fingerprint: '726665545ba811a52811e3379364b708',
      count: 1,
    };
    const folder = folderWith({
      'a.yaml': faulty(),
      'v1.json': JSON.stringify({ version: 1, findings: [entry] }),
      'v2.json': '{"version": 2}',
    });
    assert.equal(checkJson(folder, ['--baseline', 'v1.json']).status, 0);
    assert.match(kubeproof(folder, ['check', '--baseline', 'v2.json', '--update-baseline']).stderr, /format version 2/);
    assert.equal(readFileSync(join(folder, 'v2.json'), 'utf8'), '{"version": 2}');
  });
});
