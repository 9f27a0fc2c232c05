import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { unlessItFails } from '../attempt';
import { writeAtomically } from '../files/atomic-write';
import { cacheFolder } from './folder';

const DAY_MS = 86_400_000;

interface Limits {
  readonly maxDays?: number;
  /** Of all entries together. The oldest go first. */
  readonly maxBytes?: number;
}

/** A folder of the cache whose entries can be made again. Failing to use it costs only time, so nothing here throws. */
export class PrunedCache {
  private isPruned = false;

  constructor(
    private readonly name: string,
    private readonly limits: Limits,
  ) {}

  pathOf(entry: string): string {
    return `${this.folder}/${entry}`;
  }

  read(entry: string): Buffer | undefined {
    return unlessItFails(() => readFileSync(this.pathOf(entry)));
  }

  write(entry: string, ...parts: Buffer[]): void {
    unlessItFails(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeAtomically(this.pathOf(entry), Buffer.concat(parts));
      if (!this.isPruned) prune(this.folder, this.limits);
      this.isPruned = true;
    });
  }

  private get folder(): string {
    return `${cacheFolder()}/${this.name}`;
  }
}

export function prune(folder: string, { maxDays = Infinity, maxBytes = Infinity }: Limits): void {
  const entries = readdirSync(folder).flatMap((name) => {
    // Another run may have removed it.
    const stats = statSync(`${folder}/${name}`, { throwIfNoEntry: false });
    return stats ? { path: `${folder}/${name}`, size: stats.size, time: stats.mtimeMs } : [];
  });
  let bytes = 0;
  for (const { path, size, time } of entries.sort((a, b) => b.time - a.time)) {
    bytes += size;
    if (bytes > maxBytes || Date.now() - time > maxDays * DAY_MS) rmSync(path, { recursive: true, force: true });
  }
}
