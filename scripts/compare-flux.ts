// Compares the builds of a repository's Flux Kustomizations with the real flux's: npx tsx scripts/compare-flux.ts FOLDER...
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { compareWithFlux } from './lib/flux';

/** The path to the first value that differs. It shows none, as it may be a secret. */
function differenceOf(ours: unknown, theirs: unknown): string {
  if (typeof ours !== 'object' || typeof theirs !== 'object' || !ours || !theirs)
    return `: ours is ${typeof ours}, flux's ${typeof theirs}`;
  const [a, b] = [ours, theirs] as Record<string, unknown>[];
  const key = Object.keys({ ...a, ...b }).find((each) => !isDeepStrictEqual(a![each], b![each]))!;
  return ` > ${key}${differenceOf(a![key], b![key])}`;
}

for (const folder of process.argv.slice(2)) {
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'kubeproof-flux-')));
  cpSync(folder, copy, { recursive: true });
  const { comparisons, skipped } = compareWithFlux(copy);
  rmSync(copy, { recursive: true });
  const differing = comparisons.filter(({ ours, theirs }) => !isDeepStrictEqual(ours, theirs));
  for (const { unit, ours, theirs } of differing)
    console.log(unit + (typeof theirs === 'string' ? `: ${theirs.trim()}` : differenceOf(ours, theirs)));
  const objects = comparisons.reduce((sum, { ours }) => sum + Object.keys(ours).length, 0);
  console.log(
    `${folder}: ${comparisons.length - differing.length} of ${comparisons.length} units equal, with ${objects} objects; ${skipped} passed over`,
  );
  if (differing.length > 0) process.exitCode = 1;
}
