// Where downloaded charts lie in the user's cache.
import { existsSync, readFileSync } from 'node:fs';
import { pinKey, type ChartPin } from '../../deploy/helm/release/model';
import { withoutCredentials } from '../../deploy/sources/addresses';
import { nodeCrypto } from '../../pki/crypto';
import { cacheFolder } from './folder';

/** What a download chose for a pin. It is written last, so a pin without one counts as not downloaded. */
export interface ChosenChart {
  readonly version: string;
  /** The OCI manifest's digest, or the git commit. */
  readonly revision?: string;
  /** Of the archive, in hexadecimal. */
  readonly sha256: string;
  /** Why a schema that the chart refers to did not come with it. */
  readonly schemaFailure?: string;
}

/** A ChosenChart as JSON. */
export function chosenChartFile(pin: ChartPin): string {
  const key = pinKey({ ...pin, url: pin.url && withoutCredentials(pin.url) });
  return `${cacheFolder()}/charts/${nodeCrypto().createHash('sha256').update(key).digest('hex')}.json`;
}

/** Undefined unless it is downloaded. */
export function chosenChart(pin: ChartPin): ChosenChart | undefined {
  const chosen = readChoice<ChosenChart>(chosenChartFile(pin));
  return chosen && existsSync(chartArchiveFile(chosen)) ? chosen : undefined;
}

/** A damaged record counts as none, so the next download replaces it. */
export function readChoice<Choice>(file: string): Choice | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Choice;
  } catch {
    return undefined;
  }
}

/** As `helm package` makes it: one top folder, with the dependencies in its `charts`. */
export function chartArchiveFile({ sha256 }: ChosenChart): string {
  return `${cacheFolder()}/charts/${sha256}.tgz`;
}

/** The texts of the remote schemas that a downloaded chart refers to, by address, as JSON. */
export const remoteSchemasFile = (archive: string): string => archive.replace(/\.tgz$/, '.schemas.json');
