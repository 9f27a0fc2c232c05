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
  readonly stamp: string;
  /** Charts are read past the database, so their state is kept apart: by folder of charts, and by chart. */
  readonly listings: ReadonlyMap<string, string>;
  readonly charts: ReadonlyMap<string, ChartState>;
}

interface ChartState {
  readonly stamp: string | undefined;
  readonly digest: string | undefined;
}

export class SummaryCache {
  private readonly name: string;
  private readonly store: DiskChartStore;
  private readonly stamp: string;

  constructor(private readonly db: Database) {
    this.name = sha256(JSON.stringify([db.read(workspaceRoots), db.read(givenSettings)]));
    this.store = DiskChartStore.forWorkspace(db);
    // Two builds may have one version, so the program's own files count too.
    const stamps = [__dirname, process.execPath, chartsFolder(), basesFolder()].map((path) => stampOf(path));
    this.stamp = sha256([cache.pathOf(this.name), VERSION, ...stamps].join());
  }

  load(): Summary | undefined {
    const bytes = cache.read(this.name);
    if (!bytes) return undefined;
    const content = bytes.subarray(CHECKSUM_LENGTH);
    if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== sha256(content)) return undefined;
    // Another build's entry may have any form.
    return unlessItFails(() => {
      const entry = deserialize(content) as Entry;
      return entry.stamp === this.stamp && this.hasSameCharts(entry) ? entry.summary : undefined;
    });
  }

  /** Saves what `summarise` gives, which must make the database's first check. */
  save(summarise: () => Summary): void {
    const { db, store, stamp } = this;
    // Each state is taken before the check reads it, so that a change in between outdates the summary.
    const [listings, charts] = [new Map<string, string>(), new Map<string, ChartState>()];
    db.set(chartStore, {
      find(pin, folders) {
        for (const folder of folders) if (!listings.has(folder)) listings.set(folder, store.listingOf(folder));
        return store.find(pin, folders);
      },
      read(chart) {
        if (!charts.has(chart)) charts.set(chart, { stamp: store.stampOf(chart), digest: store.digestOf(chart) });
        return store.read(chart);
      },
    });
    const content = serialize({ summary: summarise(), stamp, listings, charts } satisfies Entry);
    cache.write(this.name, Buffer.from(sha256(content)), content);
  }

  private hasSameCharts({ listings, charts }: Entry): boolean {
    const { store } = this;
    const isSame = ([chart, { stamp, digest }]: [string, ChartState]) =>
      (stamp !== undefined && stamp === store.stampOf(chart)) || digest === store.digestOf(chart);
    return [...listings].every(([folder, listing]) => listing === store.listingOf(folder)) && [...charts].every(isSame);
  }
}
