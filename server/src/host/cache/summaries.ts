// Keeps one summary of each workspace in the user's cache. An entry that is damaged, or another build's, counts as none.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { chartStore } from '../../deploy/helm/store';
import type { Summary } from '../../engine/summary/format';
import { nodeCrypto } from '../../pki/crypto';
import type { Database } from '../../project/database';
import { workspaceRoots } from '../../project/files';
import { givenSettings } from '../../project/settings';
import { writeAtomically } from '../files/atomic-write';
import { basesFolder } from './bases';
import { cacheFolder } from './folder';
import { DiskChartStore } from '../helm/chart-store';
import { VERSION } from '../program/version';

const MAX_BYTES = 256 * 2 ** 20;
const CHECKSUM_LENGTH = 64;

interface Entry {
  readonly summary: Summary;
  /** Charts are read past the database, so their state is kept apart. */
  readonly chartFolders: readonly string[];
  readonly charts: readonly string[];
  readonly stamp: string;
}

export class SummaryCache {
  private readonly folder = `${cacheFolder()}/summaries`;
  private readonly file: string;
  private readonly downloads = [`${cacheFolder()}/charts`, basesFolder()].map(stampOf).join();
  private readonly store: DiskChartStore;

  constructor(private readonly db: Database) {
    this.file = `${this.folder}/${sha256(JSON.stringify([db.read(workspaceRoots), db.read(givenSettings)]))}`;
    this.store = DiskChartStore.forWorkspace(db);
  }

  load(): Summary | undefined {
    try {
      const bytes = readFileSync(this.file);
      const content = bytes.subarray(CHECKSUM_LENGTH);
      if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== sha256(content)) return undefined;
      const { summary, chartFolders, charts, stamp } = deserialize(content) as Entry;
      const states = [
        ...chartFolders.map((folder) => this.store.listingOf(folder)),
        ...charts.map((chart) => this.store.digestOf(chart)),
      ];
      return stamp === this.stampWith(states) ? summary : undefined;
    } catch {
      return undefined;
    }
  }

  /** Saves what `summarise` gives, which must make the database's first check. */
  save(summarise: () => Summary): void {
    const { db } = this;
    const store = db.read(chartStore);
    // Each state is taken before the check reads it, so that a change in between outdates the summary.
    const [listings, digests] = [new Map<string, string>(), new Map<string, string | undefined>()];
    db.set(chartStore, {
      find: (pin, folders) => {
        for (const folder of folders) if (!listings.has(folder)) listings.set(folder, this.store.listingOf(folder));
        return store.find(pin, folders);
      },
      read: (chart) => {
        if (!digests.has(chart)) digests.set(chart, this.store.digestOf(chart));
        return store.read(chart);
      },
    });
    const summary = summarise();
    const stamp = this.stampWith([...listings.values(), ...digests.values()]);
    const entry: Entry = { summary, chartFolders: [...listings.keys()], charts: [...digests.keys()], stamp };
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
  private stampWith(charts: readonly (string | undefined)[]): string {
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
