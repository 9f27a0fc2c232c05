import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ENTRY, folderWith } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';

const PROBE = `process.on('exit', () => {
  const uses = [...process.mainModule.exports.scripts].map(([path, { cachedDataRejected }]) =>
    require('node:path').basename(path).split('.')[0] + (cachedDataRejected === false ? ' from bytecode' : ' compiled'));
  require('node:fs').writeFileSync(process.env.PROBE_REPORT, uses.join(', '));
});`;
const MANIFEST = 'apiVersion: v1\nkind: &unusual Namespace\nmetadata: {name: a_b}\n';
const [COMPILED, CACHED] = ['program compiled, yaml compiled', 'program from bytecode, yaml from bytecode'];

/** A user with a cache of their own. */
function userOf(entry, cache = folderWith()) {
  const [folder, probe] = [folderWith({ 'a.yaml': MANIFEST }), folderWith({ 'probe.js': PROBE })];
  const env = {
    XDG_CACHE_HOME: cache,
    NODE_OPTIONS: `--require "${join(probe, 'probe.js')}"`,
    PROBE_REPORT: join(probe, 'report'),
  };
  const entries = join(cache, 'kubeproof/bytecode');
  const run = (...args) => spawnSync(process.execPath, [entry, ...args], { cwd: folder, env, encoding: 'utf8' });
  return {
    run,
    entries: () => (existsSync(entries) ? readdirSync(entries).map((name) => join(entries, name)) : []),
    check(...flags) {
      const { status, stdout, stderr } = run('check', ...flags);
      assert.deepEqual([status, /a_b/.test(stdout), stderr], [1, true, '']);
      return readFileSync(env.PROBE_REPORT, 'utf8');
    },
    async edit() {
      const server = await startLanguageServer(folder, {}, undefined, { command: [process.execPath, entry], env });
      await server.open('a.yaml', MANIFEST);
      await server.diagnostics('a.yaml');
      await server.connection.sendRequest('shutdown');
      await Promise.all([once(server.child, 'exit'), server.connection.sendNotification('exit')]);
      server.stop();
      return readFileSync(env.PROBE_REPORT, 'utf8');
    },
  };
}

describe('the launcher', () => {
  it('runs the program, and a library that loads later, from the bytecode of the build', () => {
    const user = userOf(ENTRY);
    assert.deepEqual([user.check(), user.entries()], [CACHED, []]);
  });

  describe('with no bytecode for its Node', () => {
    const dist = folderWith();
    const entry = join(dist, 'kubeproof.js');
    before(() => cpSync(dirname(ENTRY), dist, { recursive: true, filter: (path) => !/\.(bytecode|md)$/.test(path) }));

    it('saves its own after a check, and not after a run that calls little', () => {
      const user = userOf(entry);
      for (const args of [['--version'], ['check', '--help'], ['check', '--nonsense']]) user.run(...args);
      assert.deepEqual([user.check('--no-cache'), user.entries()], [COMPILED, []]);
      assert.deepEqual([user.check(), user.check(), user.check('--no-cache')], [COMPILED, CACHED, COMPILED]);
    });

    it("starts an editor's second session from the cache", async () => {
      const user = userOf(entry);
      assert.match(await user.edit(), /^program compiled/);
      assert.match(await user.edit(), /^program from bytecode/);
    });

    it('replaces a damaged entry, and takes none for a changed bundle', () => {
      const user = userOf(entry);
      user.check();
      for (const path of user.entries()) writeFileSync(path, readFileSync(path).fill(7, 5000, 6000));
      assert.deepEqual([user.check(), user.check()], [COMPILED, CACHED]);
      // V8 itself compares only the lengths.
      const program = join(dist, 'program.js');
      writeFileSync(program, readFileSync(program, 'utf8').replace('could not run', 'could NOT run'));
      assert.equal(user.check(), 'program compiled, yaml from bytecode');
    });

    it('removes old entries, and does without a cache that cannot be written', () => {
      const cache = folderWith({ 'kubeproof/bytecode/old': '', 'kubeproof/bytecode/new': '' });
      utimesSync(join(cache, 'kubeproof/bytecode/old'), 0, 0);
      userOf(entry, cache).check();
      assert.deepEqual(
        ['old', 'new'].map((name) => existsSync(join(cache, 'kubeproof/bytecode', name))),
        [false, true],
      );
      assert.equal(userOf(entry, folderWith({ kubeproof: 'a file' })).check(), COMPILED);
    });
  });
});
