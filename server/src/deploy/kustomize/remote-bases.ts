// What the host has downloaded of the remote entries of kustomizations.
import type { Database } from '../../project/database';
import { isWithin } from '../../project/paths';
import { defineInput } from '../../project/query';
import { fromHost } from '../helm/store';

export interface BaseStore {
  /** Each download is a folder right below it, which the reader can read. */
  readonly folder: string;
  /** The file or folder that an entry stands for. */
  find(address: string): string | undefined;
}

export const baseStore = defineInput<BaseStore | undefined>('downloaded bases', undefined);

export function basesOf(db: Database): BaseStore | undefined {
  return fromHost(db, baseStore);
}

/** The top of the download that holds a path, if one does. */
export function downloadHolding(db: Database, path: string): string | undefined {
  const folder = basesOf(db)?.folder;
  if (folder === undefined || !isWithin(folder, path)) return undefined;
  return `${folder}/${path.slice(folder.length + 1).split('/', 1)[0]}`;
}
