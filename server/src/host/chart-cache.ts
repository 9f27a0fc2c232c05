// Where downloaded charts lie in the user's cache.
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { pinKey, type ChartPin } from '../deploy/helm/release/model';
import { enginePath } from './native-paths';

/** What a download chose for a pin. It is written last, so a pin without one counts as not downloaded. */
export interface ChosenChart {
  readonly version: string;
  /** The OCI manifest's digest, or the git commit. */
  readonly revision?: string;
  /** Of the archive, in hexadecimal. */
  readonly sha256: string;
}

export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  const given = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && isAbsolute(folder));
  return enginePath(join(given ?? usual, 'kubeproof'));
}

/** A ChosenChart as JSON. */
export function chosenChartFile(pin: ChartPin): string {
  return `${cacheFolder()}/charts/${createHash('sha256').update(pinKey(pin)).digest('hex')}.json`;
}

/** As `helm package` makes it: one top folder, with the dependencies in its `charts`. */
export function chartArchiveFile({ sha256 }: ChosenChart): string {
  return `${cacheFolder()}/charts/${sha256}.tgz`;
}
