import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith } from '../support/cli';
import { commit, git, repositoryWith } from '../support/git';

const SCRIPT = join(__dirname, '../../scripts/real-mistakes.ts');

const configMap = (name, body) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n${body}\n`;

function measure(clones, commits) {
  const rows = commits.map((id, index) => `team/apps\t${id}\tkind\tMistake ${index}\n`);
  const list = join(folderWith({ 'own.tsv': `# A comment\n${rows.join('')}` }), 'own.tsv');
  return spawnSync(process.execPath, ['--import', 'tsx', SCRIPT, clones, '--list', list], { encoding: 'utf8' });
}

describe('the measure of real mistakes', () => {
  it('counts a finding that a commit takes away, and not one that only moves', () => {
    const repository = repositoryWith({ 'a.yaml': configMap('a', 'datum: {}'), 'b.yaml': configMap('b', 'datum: {}') });
    const commits = [
      { 'a.yaml': configMap('a', 'data: {}') },
      { 'b.yaml': configMap('b', '\n\ndatum: {}') },
      { 'b.yaml': null },
    ].map((files) => git(commit(repository, files), 'rev-parse', 'HEAD'));
    const clones = folderWith();
    git(clones, 'clone', '--bare', repository, 'team+apps/repo');
    const { stdout } = measure(clones, commits);
    assert.deepEqual(stdout.match(/^(caught|missed)/gm), ['caught', 'missed', 'caught']);
    assert.match(stdout, /^\| own \| 3 \| 2 \| 67% \|$/m);
  });

  it('says how to get a clone that is missing', () => {
    const { status, stderr } = measure(folderWith(), ['abc']);
    assert.equal(status, 2);
    assert.match(stderr, /git clone --bare \S+\/team\/apps \S+team\+apps\/repo/);
  });
});
