// Where downloaded remote bases lie in the user's cache.
import { existsSync } from 'node:fs';
import { baseStore } from '../../deploy/kustomize/remote-bases';
import { withoutCredentials } from '../../deploy/sources/addresses';
import { nodeCrypto } from '../../pki/crypto';
import type { Database } from '../../project/database';
import { joinPath } from '../../project/paths';
import { cacheFolder } from './folder';
import { readChoice } from './charts';
import type { Disk } from '../files/disk';

/** What a download chose for a remote entry. It is written last. */
export interface ChosenBase {
  /** The git commit, or the SHA-256 of a file. It names the folder that holds the download. */
  readonly revision: string;
  /** Within that folder. */
  readonly path: string;
}

export const basesFolder = (): string => `${cacheFolder()}/bases`;

/** A ChosenBase as JSON. A file's parameters may choose its content, so they count; its login does not. */
export function chosenBaseFile(address: string): string {
  const key = `${withoutCredentials(address)} ${address.split('?')[1]}`;
  return `${basesFolder()}/${nodeCrypto().createHash('sha256').update(key).digest('hex')}.json`;
}

/** Undefined unless it is downloaded. */
export function chosenBase(address: string): ChosenBase | undefined {
  const chosen = readChoice<ChosenBase>(chosenBaseFile(address));
  return chosen && existsSync(pathOf(chosen)) ? chosen : undefined;
}

const pathOf = ({ revision, path }: ChosenBase) => joinPath(`${basesFolder()}/${revision}`, `./${path}`);

/** Lets builds use what is downloaded. Call it again after a download. */
export function useDownloadedBases(db: Database, disk: Disk): void {
  disk.allowDownloads(basesFolder());
  db.set(baseStore, {
    folder: basesFolder(),
    find(address) {
      const chosen = chosenBase(address);
      return chosen && pathOf(chosen);
    },
  });
}
