// Runs the built command line on files in a temporary folder.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dedent } from './workspace';

export const ENTRY = join(__dirname, '../../dist/kubeproof.js');

const folders: string[] = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A new folder with these files, which goes when the tests end. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubeproof-test-')));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<string | Buffer>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? dedent(content) : content);
  }
}

/** `options` are those of spawnSync, such as `input` and `env`. */
export function kubeproof(cwd, args, options = {}) {
  return spawnSync(process.execPath, [ENTRY, ...args], { cwd, encoding: 'utf8', maxBuffer: 2 ** 30, ...options });
}

export function checkJson(cwd, args: string[] = [], options = {}) {
  const { status, stdout, stderr } = kubeproof(cwd, ['check', '--format', 'json', ...args], options);
  if (status !== 0 && status !== 1) throw new Error(`kubeproof ended with ${status}: ${stderr}`);
  return { status, ...JSON.parse(stdout) };
}
