import assert from 'node:assert/strict';
import { join } from 'node:path';
import { folderWith, kubeproof } from '../support/cli';

const PROBE = `process.on('exit', () => {
  for (const [path, script] of process.mainModule.exports.scripts) console.error(require("node:path").basename(path).split(".")[0], script.cachedDataRejected);
});`;

describe('the launcher', () => {
  it('runs the program, and a library that loads later, from saved bytecode', () => {
    const env = { ...process.env, NODE_OPTIONS: `--require "${join(folderWith({ 'probe.js': PROBE }), 'probe.js')}"` };
    const { stderr } = kubeproof(
      folderWith({ 'a.yaml': 'apiVersion: v1\nkind: &unusual Namespace\nmetadata: {name: a}\n' }),
      ['check'],
      { env },
    );
    assert.deepEqual(stderr.trim().split('\n'), ['program false', 'yaml false']);
  });
});
