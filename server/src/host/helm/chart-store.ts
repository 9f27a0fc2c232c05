// Finds and reads charts in the folders that the user named and in the cache. Nothing is unpacked to disk.
import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { ChartPin } from '../../deploy/helm/release/model';
import { isChartText, type ChartFiles, type ChartStore } from '../../deploy/helm/store';
import { nodeCrypto, tarLibrary } from '../../libraries';
import type { Database } from '../../project/database';
import { workspaceRoots } from '../../project/files';
import { baseName, folderOf } from '../../project/paths';
import { givenSettings } from '../../project/settings';
import { literalDialect } from '../../text/dialects';
import { parseYaml } from '../../text/yaml/parse';
import { groupBy } from '../../util/grouping';
import { remember } from '../../util/memo';
import { newestInRange } from '../../values/version-ranges';
import { unlessItFails } from '../attempt';
import { chartArchiveFile, chartsFolder, chosenChart, readRecord, remoteSchemasFile } from '../cache/downloads';
import { sha256 } from '../digest';
import { Disk } from '../files/disk';
import { decode } from '../files/encoding';

/** helm's own limit for a chart with its subcharts. */
const LARGEST_CHART = 100 * 2 ** 20;
const DEEPEST_FOLDER = 16;
const DEEPEST_CHART_FOLDER = 2;
const ARCHIVE_NAME = /^(.+?)-(v?\d+\.\d+\.\d+(?:[-+].*)?)\.tgz$/;

interface ChartInFolder {
  readonly path: string;
  readonly name: string;
  readonly version: string;
}

/** It remembers what it has seen, so make a new one when charts may have changed. */
export class DiskChartStore implements ChartStore {
  readonly disk: Disk;
  private readonly chartsByName = remember((folder) => groupBy(this.chartsIn(folder, 0), ({ name }) => name));

  /** `roots` are the folders that may be read beside the cache. */
  constructor(roots: readonly string[]) {
    this.disk = new Disk([...roots, chartsFolder()]);
  }

  /** It reads in the workspace and in the folders that the user gave. A repository's own settings cannot widen that. */
  static forWorkspace(db: Database): DiskChartStore {
    return new DiskChartStore([...db.read(workspaceRoots), ...(db.read(givenSettings).chartFolders ?? [])]);
  }

  find(pin: ChartPin, folders: readonly string[]): string | undefined {
    const candidates = folders.flatMap((folder) => this.chartsByName(folder).get(baseName(pin.name)) ?? []);
    return chosenAmong(candidates, pin)?.path ?? this.downloaded(pin);
  }

  read(path: string): ChartFiles | undefined {
    const files = new Map<string, string>();
    let bytesLeft = LARGEST_CHART;
    const addArchive = (bytes: Buffer, prefix: string) => {
      const unpacked = gunzipSync(bytes, { maxOutputLength: bytesLeft });
      bytesLeft -= unpacked.length;
      for (const [name, content] of entriesOf(unpacked)) addFile(prefix + name.replace(/^[^/]*\//, ''), () => content);
    };
    const addFile = (name: string, bytes: () => Buffer) => {
      if (/(^|\/)charts\/[^/]+\.tgz$/.test(name) && name.split('/').length < DEEPEST_FOLDER)
        addArchive(bytes(), `${name}/`);
      else if (isChartText(name)) files.set(name, decode(bytes()));
    };
    return unlessItFails(() => {
      if (path.endsWith('.tgz')) addArchive(this.bytesOf(path), '');
      else for (const name of this.filesBelow(path)) addFile(name, () => this.bytesOf(`${path}/${name}`));
      const schemas = this.isDownloaded(path) ? readRecord<Record<string, string>>(remoteSchemasFile(path)) : undefined;
      return new Map([...files, ...Object.entries(schemas ?? {})]);
    });
  }

  /** While it stays the same, so does what `find` takes from the folder. */
  listingOf(folder: string): string {
    return JSON.stringify([...this.chartsByName(folder).values()]);
  }

  /** Of all its files. Undefined where only reading them can tell. */
  stampOf(chart: string): string | undefined {
    const files = chart.endsWith('.tgz') ? [chart] : this.filesBelow(chart).map((name) => `${chart}/${name}`);
    const stamps = files.map((file) => this.disk.stampOf(file));
    return stamps.includes(undefined) ? undefined : sha256(JSON.stringify([files, stamps]));
  }

  /** Of all its files. Undefined if one cannot be read. */
  digestOf(chart: string): string | undefined {
    const hash = nodeCrypto().createHash('sha256');
    return unlessItFails(() => {
      for (const name of chart.endsWith('.tgz') ? [''] : this.filesBelow(chart)) {
        const bytes = this.bytesOf(name ? `${chart}/${name}` : chart);
        hash.update(`${name}\0${bytes.length}\0`).update(bytes);
      }
      return hash.digest('hex');
    });
  }

  private bytesOf(path: string): Buffer {
    const real = this.disk.resolve(path);
    const stats = real === undefined ? undefined : statSync(real);
    if (!stats?.isFile() || stats.size > LARGEST_CHART) throw new Error(`${path} cannot be read`);
    return readFileSync(real!);
  }

  /** Their paths within the folder. `above` are the folders that led here, to which a link may lead back. */
  private filesBelow(folder: string, above: readonly string[] = []): string[] {
    const real = this.disk.resolve(folder);
    if (real === undefined || above.includes(real) || above.length > DEEPEST_FOLDER) return [];
    return (this.disk.list(folder) ?? []).flatMap(({ name, isFolder }) => {
      if (!isFolder) return name;
      if (name === '.git') return [];
      return this.filesBelow(`${folder}/${name}`, [...above, real]).map((below) => `${name}/${below}`);
    });
  }

  private chartsIn(folder: string, depth: number): ChartInFolder[] {
    const description = this.disk.read(`${folder}/Chart.yaml`);
    if (typeof description === 'string') {
      const root = parseYaml(folder, description, literalDialect).find((document) => document.root)?.root;
      return [{ path: folder, name: root?.get('name')?.text ?? '', version: root?.get('version')?.text ?? '' }];
    }
    return (this.disk.list(folder) ?? []).flatMap(({ name: entry, isFolder }) => {
      if (isFolder) return depth < DEEPEST_CHART_FOLDER ? this.chartsIn(`${folder}/${entry}`, depth + 1) : [];
      const [, name, version = ''] = ARCHIVE_NAME.exec(entry) ?? [];
      return name === undefined ? [] : { path: `${folder}/${entry}`, name, version };
    });
  }

  private isDownloaded(path: string): boolean {
    return folderOf(path) === this.disk.resolve(chartsFolder());
  }

  private downloaded(pin: ChartPin): string | undefined {
    const chosen = chosenChart(pin);
    return chosen && this.disk.resolve(chartArchiveFile(chosen));
  }
}

function chosenAmong(
  candidates: readonly ChartInFolder[],
  { source, version, digest }: ChartPin,
): ChartInFolder | undefined {
  // A branch or a digest does not tell the chart's version, so only one that has no rival can be meant.
  if (source === 'git' || (digest !== undefined && version === ''))
    return candidates.length === 1 ? candidates[0] : candidates.find((chart) => isBuiltFrom(chart.version, version));
  if (candidates.length === 0) return undefined;
  // An OCI tag has an underscore for a version's plus sign.
  const range = version === 'latest' ? '' : version.replaceAll('_', '+');
  const versions = candidates.map((chart) => chart.version);
  const best = newestInRange(range, versions);
  return candidates.find((chart) => chart.version === range) ?? candidates.find((chart) => chart.version === best);
}

/** A tag ends with the version, and Flux adds the start of a commit to it. */
function isBuiltFrom(version: string, revision: string): boolean {
  const commit = /\+([\da-f]{7,})$/.exec(version)?.[1];
  if (commit !== undefined && revision.startsWith(commit)) return true;
  return /(?:^|[-/_@])v?(\d+\.\d+\.\d+.*)$/.exec(revision)?.[1] === version.replace(/^v/, '');
}

function entriesOf(archive: Buffer): [string, Buffer][] {
  const entries: [string, Buffer[]][] = [];
  const parser = new (tarLibrary().Parser)({
    strict: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      if (entry.type === 'File') entries.push([entry.path.replace(/^\.\//, ''), chunks]);
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  // It would unpack a second layer of compression without a limit.
  if (archive.toString('latin1', 257, 262) !== 'ustar' || archive[0] === 0x1f) throw new Error('no tar archive');
  parser.end(archive);
  return entries.map(([name, chunks]) => [name, Buffer.concat(chunks)]);
}
