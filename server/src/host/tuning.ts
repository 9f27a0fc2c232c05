import { setFlagsFromString } from 'node:v8';

/**
 * On Node 20 and 22 the optimiser spends more time on inlining our many small functions than it wins back. Node 26 does
 * not, and other releases and Electron were not measured, so they are left alone.
 *
 * Bytecode fits only the settings that it was saved under, so this must run before any of ours is loaded.
 */
export function tuneEngine(): void {
  if (!/^2[02]\./.test(process.versions.node) || process.versions.electron) return;
  // Node's own bytecode is for the default settings, so the parts of Node that every run needs go first.
  for (const name of ['node:child_process', 'node:os']) require(name);
  setFlagsFromString('--no-turbo-inlining');
}
