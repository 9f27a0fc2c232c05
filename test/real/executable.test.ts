import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { program, ROOT } from '../../scripts/lib/programs';
import { folderWith, kubeproof } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';
import { configMap } from './support/installing';

const NAME = `kubeproof-${process.platform}-${process.arch}`;
const build = (node, folder) =>
  spawnSync(node, ['--import', 'tsx', 'scripts/build-executable.ts', folder], { cwd: ROOT, encoding: 'utf8' });

describe('the single executable', () => {
  const [release, elsewhere] = [folderWith(), folderWith()];
  const executable = join(elsewhere, 'kubeproof');
  before(() => {
    const { status, stderr } = build(process.execPath, release);
    assert.equal(status, 0, stderr);
    cpSync(join(release, NAME), executable);
  });

  it('comes with its checksum and the licences of all that it holds', () => {
    const checked = execFileSync('sha256sum', ['--check', `${NAME}.sha256`], { cwd: release, encoding: 'utf8' });
    assert.equal(checked, `${NAME}: OK\n`);
    assert.match(readFileSync(join(release, `${NAME}.licences.txt`), 'utf8'), /^yaml \d.*^Node\.js is licensed/ms);
  });

  it('gives what the package gives, with no Node, PATH or home in its environment', () => {
    const folder = folderWith();
    cpSync(join(ROOT, 'examples'), folder, { recursive: true });
    // A user whom the system does not know has no home at all. Only root can become one.
    const uid = process.getuid!() === 0 ? 54321 : undefined;
    for (const each of [folder, elsewhere]) chmodSync(each, 0o755);
    for (const args of [['check', '--format', 'json'], ['explain', 'schema/wrong-type'], ['--version'], ['nonsense']]) {
      const told = ({ status, stdout, stderr }) => ({ status, stdout, stderr });
      const alone = spawnSync(executable, args, { cwd: folder, env: {}, uid, encoding: 'utf8' });
      assert.deepEqual(told(alone), told(kubeproof(folder, args)));
    }
    assert.deepEqual(readdirSync(elsewhere), ['kubeproof']);
  });

  it('serves an editor, with links to the pages of rules', async () => {
    const env = { XDG_CACHE_HOME: folderWith() };
    const server = await startLanguageServer(folderWith(), {}, undefined, { command: [executable], env });
    try {
      await server.open('a.yaml', configMap('a', 'datum'));
      const [{ codeDescription }] = await server.diagnostics('a.yaml');
      assert.match(readFileSync(fileURLToPath(codeDescription.href), 'utf8'), /schema\/unknown-field/);
    } finally {
      server.stop();
    }
  });

  it('is not built from a Node that needs libraries of its own', () => {
    const folder = folderWith();
    const { status, stderr } = build(program('node-22', 'node'), folder);
    assert.deepEqual([status, /Node from nodejs\.org/.test(stderr), readdirSync(folder)], [2, true, []]);
  });
});
