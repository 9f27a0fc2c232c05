import assert from 'node:assert/strict';
import { chmodSync, linkSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFixes } from '../../server/src/cli/check/fix';
import { openTargets } from '../../server/src/cli/workspace/targets';
import { fixWorkspace } from '../../server/src/engine/fixer';
import { folderWith, kubeproof } from '../support/cli';
import { configMap } from '../support/manifests';

const faulty = configMap('a', 'debug: yes');
const mended = configMap('a', 'debug: "yes"');
const textsIn = (folder, ...names) => names.map((name) => readFileSync(join(folder, name), 'utf8'));

describe('--fix', () => {
  it('keeps hard links joined', () => {
    const folder = folderWith({ 'dev/a.yaml': faulty, 'prod/.keep': '' });
    const [first, second] = [join(folder, 'dev/a.yaml'), join(folder, 'prod/a.yaml')];
    linkSync(first, second);
    const { ino } = statSync(first);
    assert.equal(kubeproof(folder, ['check', '--fix']).status, 0);
    assert.deepEqual(textsIn(folder, 'dev/a.yaml', 'prod/a.yaml'), [mended, mended]);
    assert.deepEqual([statSync(first).ino, statSync(second).ino], [ino, ino]);
  });

  it('names the files that it leaves, fixes the rest and reports what is left', () => {
    const folder = folderWith({ 'a/a.yaml': faulty, 'b/a.yaml': faulty, 'vendor/a.yaml': faulty });
    chmodSync(join(folder, 'a/a.yaml'), 0o444);
    const { status, stdout, stderr } = kubeproof(folder, ['check', '--fix']);
    assert.equal(
      stderr,
      'vendor/a.yaml was not fixed: it lies in a vendored folder.\na/a.yaml was not fixed: it is read-only.\n',
    );
    assert.match(stdout, /2 errors\. Applied 1 fix\./);
    assert.deepEqual(
      [status, ...textsIn(folder, 'a/a.yaml', 'b/a.yaml', 'vendor/a.yaml')],
      [1, faulty, mended, faulty],
    );
  });

  it('says which files it wrote when one changed under it', () => {
    const folder = folderWith({ 'a/a.yaml': faulty, 'b/b.yaml': faulty });
    const targets = openTargets([folder], { now: 0 });
    const result = fixWorkspace(targets.workspace, { includeUnsafe: false, mayChange: () => true });
    writeFileSync(join(folder, 'a/a.yaml'), 'edited: meanwhile\n');
    assert.throws(
      () => writeFixes(targets, result),
      /a\.yaml was not fixed: it changed .*; these were fixed: \S*b\.yaml$/,
    );
    assert.deepEqual(textsIn(folder, 'a/a.yaml', 'b/b.yaml'), ['edited: meanwhile\n', mended]);
  });
});
