// The injections are tested inside VS Code's own YAML grammar, which comes with the real editor.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { binFolder, ROOT } from '../../scripts/lib/programs';

describe('the injection grammars', () => {
  it('colour PEM blocks, variables and suppression comments', () => {
    const builtIn = join(binFolder('code-server'), '../share/code-server/lib/vscode/extensions/yaml/syntaxes');
    const grammars = readdirSync(builtIn).flatMap((name) => ['--grammar', join(builtIn, name)]);
    const { status, stdout, stderr } = spawnSync(
      'npx',
      ['vscode-tmgrammar-test', ...grammars, 'test/syntaxes/injections.grammar'],
      { cwd: ROOT, encoding: 'utf8' },
    );
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /run successfuly/);
  });
});
