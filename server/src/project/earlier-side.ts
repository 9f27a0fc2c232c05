// With `--since`, and in the editor, a second database holds the files as an earlier commit has them. It never changes.
import type { Database } from './database';
import { defineInput } from './query';

export interface EarlierSide {
  readonly db: Database;
  readonly files: readonly string[];
}

export const earlierSide = defineInput<EarlierSide | undefined>('earlier side', undefined);

/** Set in the earlier side's database, which takes from this one the documents of unchanged files. */
export const presentSide = defineInput<Database | undefined>('present side', undefined);
