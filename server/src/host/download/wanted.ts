// The charts and remote bases that some files use, in one shape.
import { chartPinsIn } from '../../deploy/helm/release/usage';
import { pinKey, type ChartPin, type Release } from '../../deploy/helm/release/model';
import { chartStore } from '../../deploy/helm/store';
import { remoteEntriesIn } from '../../deploy/kustomize/remote-entries';
import { gitAddressOf, withoutCredentials } from '../../deploy/sources/addresses';
import type { Database } from '../../project/database';
import { settingsFor } from '../../project/settings';
import type { Node } from '../../text/tree';
import { isExactVersion } from '../../values/version-ranges';
import { chosenBase, chosenChart, type ChosenBase, type ChosenChart } from '../cache/downloads';
import { checkedHost } from './addresses';
import { downloadBase, hostOfBase } from './bases';
import { downloadChart } from './charts';
import { isFullCommit } from './git';
import type { Job } from './job';

export type Choice = ChosenChart | ChosenBase;

export interface Wanted {
  readonly key: string;
  readonly kind: 'chart' | 'base';
  /** With credentials, so not to be shown. */
  readonly url: string;
  readonly label: string;
  /** Where files name it. */
  readonly uses: readonly Node[];
  /** Undefined if its address is refused. */
  readonly host: string | undefined;
  readonly refusal: string | undefined;
  /** What the cache holds of it. */
  readonly cached: Choice | undefined;
  /** Neither the cache nor a folder of charts has it. */
  readonly isMissing: boolean;
  /** It is in the cache, and asking again would give the same. */
  readonly isSettled: boolean;
  download(job: Job): Promise<Choice>;
}

/** It reads the cache, and opens no connection. */
export function wantedIn(db: Database, files: readonly string[]): Wanted[] {
  const charts = chartPinsIn(db, files).map(({ pin, releases }) => wantedChart(db, pin, releases));
  const bases = [...remoteEntriesIn(db, files)].map(([address, entries]) => wantedBase(address, entries));
  return [...charts, ...bases].sort((a, b) => (a.label < b.label ? -1 : 1));
}

export function hostsOf(wanted: readonly Wanted[]): string[] {
  return [...new Set(wanted.flatMap(({ host, isSettled }) => (isSettled ? [] : (host ?? []))))].sort();
}

function wantedChart(db: Database, pin: ChartPin, releases: readonly Release[]): Wanted {
  const uses = releases.map(({ at }) => at);
  const { source, url, name, version, digest } = pin;
  const cached = chosenChart(pin);
  const from = url === undefined ? '' : ` from ${withoutCredentials(url)}`;
  return {
    key: pinKey(pin),
    kind: 'chart',
    url: url ?? '',
    label: `${[withoutCredentials(name), digest || version].filter(Boolean).join(' ')}${from}`,
    uses,
    ...verdictOn(() => checkedHost(url, source)),
    cached,
    isMissing: db.read(chartStore).find(pin, settingsFor(db, uses[0]!.source.file).chartFolders ?? []) === undefined,
    isSettled:
      cached !== undefined &&
      cached.schemaFailure === undefined &&
      (Boolean(digest) || (pin.versionIs !== 'branch' && isFixed(version))),
    download: (job) => downloadChart(job, pin),
  };
}

function wantedBase(address: string, uses: readonly Node[]): Wanted {
  const cached = chosenBase(address);
  return {
    key: address,
    kind: 'base',
    url: address,
    label: withoutCredentials(address),
    uses,
    ...verdictOn(() => hostOfBase(address)),
    cached,
    isMissing: cached === undefined,
    isSettled: cached !== undefined && isFixed(gitAddressOf(address)?.ref ?? ''),
    download: (job) => downloadBase(job, address),
  };
}

const isFixed = (version: string) => isExactVersion(version) || isFullCommit(version);

function verdictOn(hostOf: () => string): Pick<Wanted, 'host' | 'refusal'> {
  try {
    return { host: hostOf(), refusal: undefined };
  } catch (error) {
    return { host: undefined, refusal: (error as Error).message };
  }
}
