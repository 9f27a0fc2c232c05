// Where downloaded charts and remote bases lie in the user's cache. What a download chose is recorded as JSON, and
// written last, so whatever has no record counts as not downloaded.
import { existsSync, readFileSync } from 'node:fs';
import { pinKey, type ChartPin } from '../../deploy/helm/release/model';
import { baseStore } from '../../deploy/kustomize/remote-bases';
import { withoutCredentials } from '../../deploy/sources/addresses';
import type { Database } from '../../project/database';
import { joinPath } from '../../project/paths';
import { unlessItFails } from '../attempt';
import { sha256 } from '../digest';
import type { Disk } from '../files/disk';
import { cacheFolder } from './folder';

export interface ChosenChart {
  readonly version: string;
  /** The OCI manifest's digest, or the git commit. */
  readonly revision?: string;
  /** Of the archive, in hexadecimal. */
  readonly sha256: string;
  /** Why a schema that the chart refers to did not come with it. */
  readonly schemaFailure?: string;
}

export interface ChosenBase {
  /** The git commit, or the SHA-256 of a file. It names the folder that holds the download. */
  readonly revision: string;
  /** Within that folder. */
  readonly path: string;
}

export const chartsFolder = (): string => `${cacheFolder()}/charts`;
export const basesFolder = (): string => `${cacheFolder()}/bases`;

/** A damaged record counts as none, so the next download replaces it. */
export function readRecord<Content>(file: string): Content | undefined {
  return unlessItFails(() => JSON.parse(readFileSync(file, 'utf8')) as Content);
}

export function chosenChartFile(pin: ChartPin): string {
  return `${chartsFolder()}/${sha256(pinKey({ ...pin, url: pin.url && withoutCredentials(pin.url) }))}.json`;
}

export function chosenChart(pin: ChartPin): ChosenChart | undefined {
  const chosen = readRecord<ChosenChart>(chosenChartFile(pin));
  return chosen && existsSync(chartArchiveFile(chosen)) ? chosen : undefined;
}

/** As `helm package` makes it: one top folder, with the dependencies in its `charts`. */
export const chartArchiveFile = (chosen: ChosenChart): string => `${chartsFolder()}/${chosen.sha256}.tgz`;

/** The texts of the remote schemas that a downloaded chart refers to, by address. */
export const remoteSchemasFile = (archive: string): string => archive.replace(/\.tgz$/, '.schemas.json');

/** A file's parameters may choose its content, so they count; its login does not. */
export function chosenBaseFile(address: string): string {
  return `${basesFolder()}/${sha256(`${withoutCredentials(address)} ${address.split('?')[1]}`)}.json`;
}

export function chosenBase(address: string): ChosenBase | undefined {
  const chosen = readRecord<ChosenBase>(chosenBaseFile(address));
  return chosen && existsSync(pathOfBase(chosen)) ? chosen : undefined;
}

const pathOfBase = ({ revision, path }: ChosenBase) => joinPath(`${basesFolder()}/${revision}`, `./${path}`);

/** Lets builds use what is downloaded. Call it again after a download. */
export function useDownloadedBases(db: Database, disk: Disk): void {
  disk.allowDownloads(basesFolder());
  db.set(baseStore, {
    folder: basesFolder(),
    find(address) {
      const chosen = chosenBase(address);
      return chosen && pathOfBase(chosen);
    },
  });
}
