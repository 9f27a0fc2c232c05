// Brings one chart into the cache.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { pinInRepository, type ChartPin } from '../../deploy/helm/release/model';
import { yamlLibrary } from '../../libraries';
import { isWithin, joinPath } from '../../project/paths';
import { quote } from '../../text/wording';
import { chartArchiveFile, chosenChartFile, type ChosenChart } from '../cache/downloads';
import { sha256 } from '../digest';
import { withoutSecretsOf } from './addresses';
import { checkOut } from './git';
import { archiveIn, pullFromRegistry, pullFromRepository, runHelm, type Pulled } from './helm';
import { LARGEST, record, tooLarge, type Job } from './job';
import { downloadSchemas } from './schemas';

const DEEPEST_DEPENDENCY = 8;

interface Metadata {
  readonly name?: string;
  readonly version?: string;
  readonly repository?: string;
  readonly dependencies?: readonly Metadata[];
}

export async function downloadChart(job: Job, pin: ChartPin): Promise<ChosenChart> {
  const { file, revision } = await pull(job, pin);
  const archive = boundedArchive(file);
  // helm refuses what is no chart, and paths that lead out of one.
  const { version = '' } = parsed((await runHelm(job, job.newFolder(), ['show', 'chart', '--', file])).output);
  const pulled = { version, revision, sha256: sha256(archive) };
  const stored = chartArchiveFile(pulled);
  renameSync(file, stored);
  const chosen = { ...pulled, schemaFailure: await downloadSchemas(job, stored) };
  record(job, chosenChartFile(pin), chosen);
  return chosen;
}

async function pull(job: Job, pin: ChartPin): Promise<Pulled> {
  if (pin.source === 'http') return pullFromRepository(job, pin);
  if (pin.source === 'oci') return pullFromRegistry(job, pin);
  const { folder, commit } = await checkOut(job, pin.url!, pin);
  const chart = joinPath(folder, `./${pin.name}`);
  if (!chart.endsWith('.tgz') || !isWithin(folder, chart) || !existsSync(chart))
    return { file: await pack(job, folder, chart, []), revision: commit };
  const file = `${job.newFolder()}/chart.tgz`;
  copyFileSync(chart, file);
  return { file, revision: commit };
}

function boundedArchive(file: string): Buffer {
  if (statSync(file).size > LARGEST.file) throw tooLarge('the archive', LARGEST.file);
  const archive = readFileSync(file);
  try {
    gunzipSync(archive, { maxOutputLength: LARGEST.unpackedChart });
  } catch (error) {
    throw error instanceof RangeError
      ? tooLarge('the unpacked chart', LARGEST.unpackedChart)
      : new Error('what the server sent is no whole chart archive');
  }
  return archive;
}

/** Not with `helm dependency build`, which would follow any address and any path that the chart names. */
async function pack(job: Job, top: string, chart: string, users: readonly string[]): Promise<string> {
  if (!isWithin(top, chart)) throw new Error('its path leads out of the git repository');
  if (!existsSync(`${chart}/Chart.yaml`))
    throw new Error(`the git repository has no ${quote(`${chart}/Chart.yaml`.slice(top.length + 1))}`);
  if (users.length > DEEPEST_DEPENDENCY) throw new Error('its dependencies form a cycle');
  const dependenciesIn = (...names: string[]) =>
    names
      .filter((name) => existsSync(`${chart}/${name}`))
      .flatMap((name) => parsed(readFileSync(`${chart}/${name}`, 'utf8')).dependencies ?? []);
  const locked = dependenciesIn('Chart.lock', 'requirements.lock');
  for (const { name = '', version = '', repository = '' } of dependenciesIn('Chart.yaml', 'requirements.yaml')) {
    mkdirSync(`${chart}/charts`, { recursive: true });
    const isPresent = (entry: string) => entry === name || entry.replace(/-v?\d+\.\d+.*\.tgz$/, '') === name;
    if (repository === '' || readdirSync(`${chart}/charts`).some(isPresent)) continue;
    const pin = pinInRepository(repository, name, locked.find((each) => each.name === name)?.version ?? version);
    try {
      const file = repository.startsWith('file://')
        ? await pack(job, top, joinPath(chart, repository.slice('file://'.length)), [...users, chart])
        : (await pull(job, pin)).file;
      boundedArchive(file);
      // Another download may be at work in the same checkout.
      if (!readdirSync(`${chart}/charts`).some(isPresent))
        renameSync(file, `${chart}/charts/${name.replace(/[^\w.-]/g, '_')}-0.0.0.tgz`);
    } catch (error) {
      if (users.length > 0 || job.signal.aborted) throw error;
      throw new Error(`its dependency ${quote(name)}: ${withoutSecretsOf(repository, (error as Error).message)}`);
    }
  }
  const destination = job.newFolder();
  await runHelm(job, job.newFolder(), ['package', `--destination=${destination}`, '--', chart]);
  return archiveIn(destination);
}

function parsed(text: string): Metadata {
  return (yamlLibrary().parseDocument(text, { schema: 'failsafe' }).toJS() as Metadata | null) ?? {};
}
