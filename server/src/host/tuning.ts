import { setFlagsFromString } from 'node:v8';

/**
 * Settings of V8 that were measured to suit our work on Node 20; they are left alone elsewhere. The optimiser spends more
 * time on inlining our many small functions than it wins back.
 *
 * Bytecode fits only the settings that it was saved under, so this must run before any of ours is loaded.
 */
export function tuneEngine(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  // Node's own bytecode is for the default settings, so the parts of Node that every run needs go first.
  for (const name of ['node:child_process', 'node:os']) require(name);
  setFlagsFromString('--no-turbo-inlining');
}
