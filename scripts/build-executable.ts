// Puts dist/ into a copy of the Node that runs this: npm run build:executable [-- FOLDER]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ROOT } from './lib/programs';

const DIST = join(ROOT, 'dist');
const NAME = `kubeproof-${process.platform}-${process.arch}`;
/** The marker by which Node learns that it carries a program. */
const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'pipe' });

function refuseNode(reason: string): never {
  console.error(`${process.execPath} ${reason}. Run this with a Node from nodejs.org.`);
  process.exit(2);
}

function nodeLicence(): string {
  const found = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE']
    .map((path) => join(dirname(process.execPath), path))
    .find((path) => existsSync(path));
  return found ? readFileSync(found, 'utf8') : refuseNode('has no LICENSE beside it, which must go with a copy');
}

function writeBlob(scratch: string): string {
  const [config, output] = [join(scratch, 'sea.json'), join(scratch, 'sea.blob')];
  const assets = readdirSync(DIST, { recursive: true, encoding: 'utf8' })
    .filter((name) => name !== 'extension.js' && statSync(join(DIST, name)).isFile())
    .map((name) => [name.replaceAll('\\', '/'), join(DIST, name)] as const);
  const main = join(DIST, 'kubeproof.js');
  writeFileSync(
    config,
    JSON.stringify({ main, output, assets: Object.fromEntries(assets), disableExperimentalSEAWarning: true }),
  );
  run(process.execPath, '--experimental-sea-config', config);
  return output;
}

function inject(executable: string, blob: string): void {
  copyFileSync(process.execPath, executable);
  if (process.platform === 'darwin') run('codesign', '--remove-signature', executable);
  const flags = ['--sentinel-fuse', FUSE, '--macho-segment-name', 'NODE_SEA'];
  run(process.execPath, require.resolve('postject/dist/cli.js'), executable, 'NODE_SEA_BLOB', blob, ...flags);
  if (process.platform === 'darwin') run('codesign', '--sign', '-', executable);
}

if (Object.entries(process.config.variables).some(([name, value]) => name.startsWith('node_shared') && value === true))
  refuseNode('needs libraries of its own, so a copy would not run elsewhere');
const notices = `${readFileSync(join(ROOT, 'LICENSE'), 'utf8')}
${readFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), 'utf8')}
The executable holds Node.js ${process.version}.

${nodeLicence()}`;

const folder = resolve(process.argv[2] ?? join(ROOT, 'release'));
const executable = join(folder, process.platform === 'win32' ? `${NAME}.exe` : NAME);
const scratch = mkdtempSync(join(tmpdir(), 'kubeproof-executable-'));
try {
  mkdirSync(folder, { recursive: true });
  inject(executable, writeBlob(scratch));
} catch (error) {
  // What is there is a plain Node under our name.
  rmSync(executable, { force: true });
  throw error;
} finally {
  rmSync(scratch, { recursive: true });
}
const checksum = createHash('sha256').update(readFileSync(executable)).digest('hex');
writeFileSync(`${executable}.sha256`, `${checksum}  ${basename(executable)}\n`);
writeFileSync(join(folder, `${NAME}.licences.txt`), notices);
console.log(`${checksum}  ${executable}`);
