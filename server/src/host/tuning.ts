const FEWEST_FILES = 500;

/**
 * Over many files, V8's optimiser spends more time on inlining our many small functions than it wins back, and its
 * results come too late; so baseline code and a full-size young heap are asked for at once.
 * Measured on Node 20, whose V8 has no quicker middle tier.
 */
export function tuneForBatch(fileCount: number): void {
  if (fileCount < FEWEST_FILES || !process.versions.v8.startsWith('11.')) return;
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString('--no-turbo-inlining --always-sparkplug --semi-space-growth-factor=16');
}
