// Settings of V8 that suit our work. They were measured on Node 20, and are left alone elsewhere.
const FEWEST_FILES = 500;

/**
 * Over many files the optimiser spends more time on inlining our many small functions than it wins back, and its
 * results come late. So it inlines nothing, and the young heap grows to its full size at once.
 */
export function tuneForBatch(fileCount: number): void {
  if (fileCount >= FEWEST_FILES) setFlags('--no-turbo-inlining --semi-space-growth-factor=16');
}

/** A server mostly waits, so a small young heap and a frugal optimiser cost it no noticeable time. */
export function tuneForServing(): void {
  setFlags('--no-turbo-inlining --semi-space-growth-factor=1');
}

function setFlags(flags: string): void {
  if (process.versions.v8.startsWith('11.')) (require('node:v8') as typeof import('node:v8')).setFlagsFromString(flags);
}
