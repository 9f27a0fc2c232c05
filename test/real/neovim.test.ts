import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { program, ROOT } from '../../scripts/lib/programs';
import { ENTRY, folderWith } from '../support/cli';
import { configMap } from '../support/manifests';

const SESSION = `
  vim.cmd.edit('project/a.yaml')
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end))
  local found = vim.diagnostic.get(0)[1]
  io.stdout:write(found.code)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end))
  vim.cmd.write()`;

describe('Neovim, set up as docs/editors.md says', () => {
  it('shows a finding and applies its fix', () => {
    const [, recipe] = /```lua\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'));
    const home = folderWith({
      'init.lua': recipe,
      'session.lua': SESSION,
      'project/.kubeproof.yaml': '',
      'project/a.yaml': configMap('a', 'debug: yes'),
    });
    symlinkSync(ENTRY, join(home, 'kubeproof'));
    const env = { HOME: home, PATH: `${home}${delimiter}${process.env.PATH}` };
    const { stdout, stderr } = spawnSync(
      program('neovim', 'nvim'),
      ['--headless', '-u', 'init.lua', '-c', 'luafile session.lua', '-c', 'qall!'],
      { cwd: home, env, encoding: 'utf8' },
    );
    assert.equal(stdout, 'schema/wrong-type', stderr);
    assert.equal(readFileSync(join(home, 'project/a.yaml'), 'utf8'), configMap('a', 'debug: "yes"'));
  });
});
