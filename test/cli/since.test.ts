import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { change, commit, git, repositoryWith } from '../support/git';
import { configMap } from '../support/manifests';

const faulty = (name = 'a') => configMap(name, 'debug: yes');
const since = (folder, revision = 'HEAD', ...args) =>
  checkJson(folder, ['--since', revision, ...args]).findings.map(({ file, range }) => `${file}:${range.start.line}`);
const complaint = (folder, revision) => {
  const { status, stderr } = kubeproof(folder, ['check', '--since', revision]);
  assert.equal(status, 2);
  return stderr;
};

describe('kubeproof check --since', () => {
  const cases: Record<string, [after: object, ...places: string[]]> = {
    'is quiet about an old finding': [{}],
    'whose lines move': [{ 'a.yaml': `${configMap('b')}---\n# note\n${configMap('a', 'x: z', 'debug:   yes')}` }],
    'whose file moves': [{ 'a.yaml': null, 'apps/é b.yaml': faulty() }],
    'whose object is renamed': [{ 'a.yaml': faulty('b') }],
    'whose line ends change': [{ 'a.yaml': Buffer.from(`\ufeff${faulty().replaceAll('\n', '\r\n')}`) }],
    'reports a copy above the original': [{ 'a.yaml': `${faulty('b')}---\n${faulty()}` }, 'a.yaml:6'],
    'reports a copy of the file': [{ '0/a.yaml': faulty() }, '0/a.yaml:6'],
    'reports the same fault in another object, once the old one is mended': [
      { 'a.yaml': `${faulty('b')}---\n${configMap('a')}` },
      'a.yaml:6',
    ],
  };
  for (const [title, [after, ...places]] of Object.entries(cases))
    it(title, () => assert.deepEqual(since(change(repositoryWith({ 'a.yaml': faulty() }), after)), places));

  it('compares with the merge base, from any folder, and counts what it hides', () => {
    const folder = repositoryWith({ 'apps/a.yaml': faulty() });
    git(folder, 'branch', 'topic');
    commit(folder, { 'apps/a.yaml': configMap('a') });
    git(folder, 'switch', 'topic');
    commit(folder, { 'apps/b.yaml': faulty('b') });
    assert.deepEqual(since(join(folder, 'apps'), 'main'), ['b.yaml:6']);
    assert.match(kubeproof(folder, ['check', '--since', 'main']).stdout, /1 error\. 1 more from before the change\./);
  });

  it('follows the links of the earlier commit', () => {
    const folder = repositoryWith({
      'base/a.yaml': faulty(),
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      'prod/kustomization.yaml': 'resources: [shared]\n',
    });
    symlinkSync('../base', join(folder, 'prod/shared'));
    assert.deepEqual(since(change(commit(folder), { 'prod/notes.txt': 'x' })), []);
  });

  it('fixes only what is new', () => {
    const folder = change(repositoryWith({ 'a.yaml': faulty() }), { 'b.yaml': faulty('b') });
    assert.deepEqual(since(folder, 'HEAD', '--fix'), []);
    assert.deepEqual(
      ['a.yaml', 'b.yaml'].map((name) => readFileSync(join(folder, name), 'utf8').includes('"yes"')),
      [false, true],
    );
  });

  it('says what to do where it cannot compare', () => {
    const origin = commit(repositoryWith({ 'a.yaml': faulty() }), { 'a.yaml': configMap('a') });
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    const clone = (...flags) => {
      const folder = folderWith();
      git(folder, 'clone', ...flags, `file://${origin}`, '.');
      return folder;
    };
    assert.match(complaint(origin, 'mian'), /git knows no commit "mian"; fetch it first/);
    assert.match(complaint(origin, '-x'), /git knows no commit "-x"/);
    assert.match(complaint(clone('--depth=1'), 'HEAD~1'), /shallow: run "git fetch --unshallow"/);
    assert.match(complaint(clone('--filter=blob:none'), 'HEAD~1'), /this clone lacks files/);
    assert.match(complaint(clone('--sparse'), 'HEAD~1'), /sparse checkout/);
    assert.match(complaint(folderWith({ 'a.yaml': faulty() }), 'HEAD'), /must lie in a git repository/);
  });

  it('runs nothing that the repository configures', () => {
    const origin = commit(repositoryWith({ 'a.yaml': faulty(), '.gitattributes': '* filter=x diff=x\n' }), {
      'a.yaml': configMap('a'),
    });
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    const folder = folderWith();
    git(folder, 'clone', '--filter=blob:none', `file://${origin}`, '.');
    const [program, mark] = [join(folder, '.git/program'), join(folder, '.git/ran')];
    writeFileSync(program, `#!/bin/sh\ntouch ${mark}\nexit 1\n`, { mode: 0o755 });
    for (const key of 'core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.external remote.origin.uploadpack'.split(
      ' ',
    ))
      git(folder, 'config', key, program);
    git(folder, 'config', 'protocol.file.allow', 'always');
    change(folder, { 'a.yaml': faulty('b') });
    assert.deepEqual(since(folder), ['a.yaml:6']);
    for (const revision of ['HEAD~1', ':a.yaml']) complaint(folder, revision);
    assert.equal(existsSync(mark), false);
    assert.throws(() => git(folder, 'diff', 'HEAD~1'));
    assert.equal(existsSync(mark), true);
  });
});
