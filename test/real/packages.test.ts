import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/programs';
import { folderWith } from '../support/cli';

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function assertInstalledFrom(source) {
  const folder = folderWith({ 'package.json': '{"private": true}' });
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  const { status, stdout } = spawnSync(
    join(folder, 'node_modules/.bin/kubeproof'),
    ['check', '--format', 'json', 'examples'],
    { cwd: folder, encoding: 'utf8' },
  );
  const families = new Set(JSON.parse(stdout).findings.map(({ rule }) => rule.split('/')[0]));
  assert.equal(status, 1);
  assert.deepEqual(
    ['schema', 'webhook', 'kubespray', 'kubeproof'].map((family) => families.has(family)),
    [true, true, true, false],
  );
  assert.match(readFileSync(join(folder, 'node_modules/kubeproof/dist/THIRD-PARTY-NOTICES.txt'), 'utf8'), /^yaml \d/m);
  assert.ok(existsSync(join(folder, 'node_modules/kubeproof/LICENSE')));
}

describe('outside the checkout, kubeproof runs when installed', () => {
  it('from the package of npm pack', () => {
    const folder = folderWith();
    run(ROOT, 'npm', 'pack', '--pack-destination', folder);
    assertInstalledFrom(join(folder, readdirSync(folder)[0]));
  });

  it('from its git repository', () => {
    assertInstalledFrom(`git+${pathToFileURL(ROOT).href}#${run(ROOT, 'git', 'rev-parse', 'HEAD').trim()}`);
  });
});
