import { execFileSync } from 'node:child_process';
import { ROOT } from './programs';

/** V8 compiles a function when it is first called, so the bytecode is saved after a run that calls most of them. */
const WARM_UP = ['check', '--fail-on', 'never', 'examples/manifests', 'test/real/differential/corpus'];

export function saveBytecode(launcher: string): void {
  const saveOnExit = `
    const { scripts } = require(process.argv[1]);
    process.on('exit', () => scripts.forEach((script, path) => require('node:fs').writeFileSync(path, script.createCachedData())));`;
  execFileSync(process.execPath, ['-e', saveOnExit, launcher, ...WARM_UP], {
    cwd: ROOT,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
