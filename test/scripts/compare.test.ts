import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith } from '../support/cli';

const SCRIPT = join(__dirname, '../../scripts/compare.ts');

const finding = (rule, line) => ({
  rule,
  severity: 'error',
  message: 'Wrong.',
  file: 'a.yaml',
  range: { start: { line } },
  fixes: [],
});
const buildReporting = (...findings) =>
  folderWith({ 'kubeproof.js': `console.log(JSON.stringify(${JSON.stringify({ findings })}))` });
const compare = (...builds) =>
  spawnSync(process.execPath, ['--import', 'tsx', SCRIPT, ...builds, folderWith()], { encoding: 'utf8' });

describe('the comparison of two builds', () => {
  it('lists what came and went by rule, and counts a repeated finding', () => {
    const kept = finding('a/kept', 1);
    const { status, stdout } = compare(buildReporting(kept, finding('b/gone', 2)), buildReporting(kept, kept));
    assert.equal(status, 1);
    assert.match(
      stdout,
      /a\/kept: 1 added, 0 removed\n\+ .*a\.yaml:1 error: Wrong\.\n\nb\/gone: 0 added, 1 removed\n- /,
    );
  });

  it('passes equal builds, but not one that gives no report', () => {
    const build = buildReporting(finding('a/kept', 1));
    assert.equal(compare(build, build).status, 0);
    assert.equal(compare(build, folderWith()).status, 2);
  });
});
