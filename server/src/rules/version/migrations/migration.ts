import type { Edits } from '../../../text/edit/edits';
import type { Resource } from '../../../kubernetes/resource';

/** What an object needs besides a new apiVersion. */
export interface Migration {
  /** One that is undefined means that the object cannot be migrated mechanically. */
  readonly edits: readonly Edits[];
  /** How the result may act differently, as a sentence. It makes the migration a guess. */
  readonly caveat?: string | undefined;
}

export type Migrator = (resource: Resource) => Migration;

export const UNCHANGED: Migration = { edits: [] };

export const byHand = (caveat: string): Migration => ({ edits: [undefined], caveat });
