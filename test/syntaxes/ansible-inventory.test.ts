import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { ROOT } from '../../scripts/lib/programs';

describe('the grammar of INI inventories', () => {
  it('colours groups, hosts and values as Ansible reads them', () => {
    const { status, stdout, stderr } = spawnSync(
      'npx',
      ['vscode-tmgrammar-test', 'test/syntaxes/ansible-inventory.grammar'],
      { cwd: ROOT, encoding: 'utf8' },
    );
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /run successfuly/);
  });
});
