// Keeps one summary of each workspace in the user's cache. An entry that is damaged, or another build's, counts as none.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { chartStore } from '../deploy/helm/store';
import type { Summary } from '../engine/summary/format';
import { nodeCrypto } from '../pki/crypto';
import type { Database } from '../project/database';
import { workspaceRoots } from '../project/files';
import { givenSettings } from '../project/settings';
import { writeAtomically } from './atomic-write';
import { basesFolder } from './base-cache';
import { cacheFolder } from './cache-folder';
import { VERSION } from './version';

const MAX_BYTES = 256 * 2 ** 20;
const CHECKSUM_LENGTH = 64;

interface Entry {
  readonly summary: Summary;
  /** Charts are read past the database, so their state is kept apart. */
  readonly chartPaths: readonly string[];
  readonly stamp: string;
}

export class SummaryCache {
  private readonly folder = `${cacheFolder()}/summaries`;
  private readonly file: string;
  private readonly downloads = [`${cacheFolder()}/charts`, basesFolder()].map(stampOf).join();
  private readonly chartStamps = new Map<string, string>();

  constructor(private readonly db: Database) {
    this.file = `${this.folder}/${sha256(JSON.stringify([db.read(workspaceRoots), db.read(givenSettings)]))}`;
  }

  load(): Summary | undefined {
    try {
      const bytes = readFileSync(this.file);
      const content = bytes.subarray(CHECKSUM_LENGTH);
      if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== sha256(content)) return undefined;
      const { summary, chartPaths, stamp } = deserialize(content) as Entry;
      return stamp === this.stampWith(chartPaths.map(stampOfAllBelow)) ? summary : undefined;
    } catch {
      return undefined;
    }
  }

  /** Saves what `summarise` gives, which must make the database's first check. */
  save(summarise: () => Summary): void {
    const { db, chartStamps } = this;
    const store = db.read(chartStore);
    const note = (path: string) => chartStamps.has(path) || chartStamps.set(path, stampOfAllBelow(path));
    db.set(chartStore, {
      find: (pin, folders) => (folders.forEach(note), store.find(pin, folders)),
      read: (path) => (note(path), store.read(path)),
    });
    const summary = summarise();
    const entry: Entry = { summary, chartPaths: [...chartStamps.keys()], stamp: this.stampWith(chartStamps.values()) };
    const content = serialize(entry);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeAtomically(this.file, Buffer.concat([Buffer.from(sha256(content)), content]));
      this.removeOldest();
    } catch {
      // Where the cache cannot be written, the next run checks everything again.
    }
  }

  /** Two builds may have one version, so the program's own files count too. */
  private stampWith(charts: Iterable<string>): string {
    const program = [VERSION, stampOf(__dirname), stampOf(process.execPath)];
    return sha256([this.file, ...program, this.downloads, ...charts].join());
  }

  private removeOldest(): void {
    const entries = readdirSync(this.folder)
      .map((name) => `${this.folder}/${name}`)
      .map((path) => ({ path, stats: statSync(path) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = 0;
    for (const { path, stats } of entries) if ((bytes += stats.size) > MAX_BYTES) rmSync(path);
  }
}

const sha256 = (content: string | Buffer) => nodeCrypto().hash('sha256', content);

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'none';
  }
}

function stampOfAllBelow(path: string): string {
  try {
    const below = readdirSync(path, { recursive: true, withFileTypes: true });
    return below.map(({ parentPath, name }) => `${name} ${stampOf(`${parentPath}/${name}`)}`).join();
  } catch {
    return stampOf(path);
  }
}
