// Keeps one summary of each workspace in the user's cache. An entry that is damaged, or another build's, counts as none.
import { deserialize, serialize } from 'node:v8';
import { chartStore } from '../../deploy/helm/store';
import type { Summary } from '../../engine/summary/format';
import type { Database } from '../../project/database';
import { workspaceRoots } from '../../project/files';
import { givenSettings } from '../../project/settings';
import { unlessItFails } from '../attempt';
import { sha256 } from '../digest';
import { stampOf } from '../files/disk';
import { DiskChartStore } from '../helm/chart-store';
import { VERSION } from '../program/version';
import { basesFolder, chartsFolder } from './downloads';
import { PrunedCache } from './pruned-cache';

const CHECKSUM_LENGTH = 64;

const cache = new PrunedCache('summaries', { maxBytes: 256 * 2 ** 20 });

interface Entry {
  readonly summary: Summary;
  /** Charts are read past the database, so their state is kept apart. */
  readonly chartFolders: readonly string[];
  readonly charts: readonly string[];
  readonly stamp: string;
}

export class SummaryCache {
  private readonly name: string;
  private readonly store: DiskChartStore;
  private readonly downloads = [chartsFolder(), basesFolder()].map((folder) => stampOf(folder));

  constructor(private readonly db: Database) {
    this.name = sha256(JSON.stringify([db.read(workspaceRoots), db.read(givenSettings)]));
    this.store = DiskChartStore.forWorkspace(db);
  }

  load(): Summary | undefined {
    const bytes = cache.read(this.name);
    if (!bytes) return undefined;
    const content = bytes.subarray(CHECKSUM_LENGTH);
    if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== sha256(content)) return undefined;
    // Another build's entry may have any form.
    return unlessItFails(() => {
      const { summary, chartFolders, charts, stamp } = deserialize(content) as Entry;
      const listings = chartFolders.map((folder) => this.store.listingOf(folder));
      const digests = charts.map((chart) => this.store.digestOf(chart));
      return stamp === this.stampWith([...listings, ...digests]) ? summary : undefined;
    });
  }

  /** Saves what `summarise` gives, which must make the database's first check. */
  save(summarise: () => Summary): void {
    const { db, store } = this;
    // Each state is taken before the check reads it, so that a change in between outdates the summary.
    const [listings, digests] = [new Map<string, string>(), new Map<string, string | undefined>()];
    db.set(chartStore, {
      find(pin, folders) {
        for (const folder of folders) if (!listings.has(folder)) listings.set(folder, store.listingOf(folder));
        return store.find(pin, folders);
      },
      read(chart) {
        if (!digests.has(chart)) digests.set(chart, store.digestOf(chart));
        return store.read(chart);
      },
    });
    const summary = summarise();
    const stamp = this.stampWith([...listings.values(), ...digests.values()]);
    const entry: Entry = { summary, chartFolders: [...listings.keys()], charts: [...digests.keys()], stamp };
    const content = serialize(entry);
    cache.write(this.name, Buffer.from(sha256(content)), content);
  }

  /** Two builds may have one version, so the program's own files count too. */
  private stampWith(charts: readonly (string | undefined)[]): string {
    const program = [VERSION, stampOf(__dirname), stampOf(process.execPath)];
    return sha256([cache.pathOf(this.name), ...program, ...this.downloads, ...charts].join());
  }
}
