import { setFlagsFromString } from 'node:v8';

const isMeasured = /^2[02]\./.test(process.versions.node) && !process.versions.electron;

/**
 * On Node 20 and 22 the optimiser spends more time on inlining our many small functions than it wins back. Node 26 does
 * not, and other releases and Electron were not measured, so they are left alone.
 *
 * Bytecode fits only the settings that it was saved under, so this must run before any of ours is loaded.
 */
export function tuneEngine(): void {
  if (!isMeasured) return;
  // Node's own bytecode is for the default settings, so the parts of Node that every run needs go first.
  for (const name of ['node:child_process', 'node:os']) require(name);
  setFlagsFromString('--no-turbo-inlining');
}

/**
 * A server keeps its young heap small, which saves memory, while a large check is faster if that may grow. Both use the same
 * bytecode, so whatever reads or saves it runs under the default.
 */
export function withDefaultHeap<Result>(useBytecode: () => Result): Result {
  if (!isMeasured || process.argv[2] !== 'lsp') return useBytecode();
  setFlagsFromString('--semi-space-growth-factor=2');
  try {
    return useBytecode();
  } finally {
    setFlagsFromString('--semi-space-growth-factor=1');
  }
}
