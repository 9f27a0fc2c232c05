import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import assert from 'node:assert/strict';
import { transformSync } from 'esbuild';
import { ROOT } from '../scripts/lib/programs';
import { workspaceOf } from './support/workspace';

describe('the model rule of CONTRIBUTING.md', () => {
  it('finds the fault of its example, with a related place and a fix', () => {
    const [, source] = /```ts\n(import [^]*?)```/.exec(readFileSync(join(ROOT, 'CONTRIBUTING.md'), 'utf8'))!;
    const loaded = { exports: {} };
    const run = compileFunction(transformSync(source, { loader: 'ts', format: 'cjs' }).code, ['require', 'module']);
    run(createRequire(join(ROOT, 'server/src/rules/reference/model.ts')), loaded);
    const [rule] = Object.values(loaded.exports);
    const text = rule.example.files['app.yaml'].replace(/[«»]/g, '');
    const [{ message, related, fixes }] = workspaceOf({ 'app.yaml': text }, { rules: [rule] }).allFindings();
    assert.deepEqual(
      [message, related.length, fixes[0].title],
      ['Deployment "web" has no container "sever".', 1, 'Change to "server"'],
    );
  });
});
