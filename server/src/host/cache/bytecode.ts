// Bytecode in the user's cache, for a Node other than the one that made the build, such as VS Code's.
// Node's own compile cache is written before a bundle runs, so it lacks nearly all of its functions.
import { statSync } from 'node:fs';
import type { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { unlessItFails } from '../attempt';
import { withDefaultHeap } from '../program/tuning';
import { PrunedCache } from './pruned-cache';

/** By then a server has checked its first files. It may be killed rather than asked to leave. */
const SERVER_WARM_MS = 10_000;
const CHECKSUM_BYTES = 4;

const [command, ...args] = process.argv.slice(2);
const cache = new PrunedCache('bytecode', { maxDays: 30 });

/** Calls `compile` with what an earlier run saved, and sees to it that a later one finds something. */
export function compileWithCache(bundle: string, compile: (bytecode?: Buffer) => Script): Script {
  const entry = unlessItFails(() => entryFor(bundle));
  // Node has had crc32 since 20.15.
  if (entry === undefined || args.includes('--no-cache') || !crc32) return compile();
  const script = compile(unlessItFails(() => read(entry)));
  // Other commands call too little of the program to be worth keeping.
  const isTypical = (command === 'check' || command === 'lsp') && !args.includes('--help') && !args.includes('-h');
  if (script.cachedDataRejected === false || !isTypical) return script;
  let isSaved = false;
  const save = (status = 0) => {
    if (!isSaved && status !== 2) unlessItFails(() => write(entry, script));
    isSaved = true;
  };
  process.on('exit', save);
  if (command === 'lsp') setTimeout(save, SERVER_WARM_MS).unref();
  return script;
}

/** The name follows from this very copy of the bundle, so a repository that holds the cache folder cannot supply an entry. */
function entryFor(bundle: string): string {
  const { ino, ctimeNs } = statSync(bundle, { bigint: true });
  return `${command === 'lsp' ? 'lsp' : 'cli'}-${process.version}-${process.arch}-${ino}-${ctimeNs}`;
}

/** V8 runs bytecode unchecked, so a damaged entry and another user's count as none. */
function read(entry: string): Buffer | undefined {
  const bytes = statSync(cache.pathOf(entry)).uid === (process.getuid?.() ?? 0) ? cache.read(entry) : undefined;
  if (!bytes) return undefined;
  const bytecode = bytes.subarray(0, -CHECKSUM_BYTES);
  return crc32(bytecode) === bytes.readUInt32BE(bytecode.length) ? bytecode : undefined;
}

function write(entry: string, script: Script): void {
  const bytecode = withDefaultHeap(() => script.createCachedData());
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytecode));
  cache.write(entry, bytecode, checksum);
}
