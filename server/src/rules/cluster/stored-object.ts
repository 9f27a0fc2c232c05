// The object that applying a file would change: the cluster's, or the one that an earlier commit has put there.
import type { Loss } from '../../changes/data';
import type { forcing } from '../../changes/policies';
import { authorsOf, WHOLE, type FieldSet } from '../../kubernetes/cluster/authorship';
import { existingObjectOf, FilesOverCluster, type ExistingObject } from '../../kubernetes/cluster/cluster-scope';
import { liveManagers } from '../../kubernetes/cluster/questions';
import type { ResourceContext } from '../rule';

/** With `--since`, the rules for updates run once more on each changed object, with its earlier form. */
export interface UpdateContext extends ResourceContext {
  readonly earlier?: EarlierObject | undefined;
}

export interface EarlierObject extends ExistingObject {
  readonly forcing: ReturnType<typeof forcing>;
  readonly loss: Loss | undefined;
}

export interface StoredObject extends ExistingObject {
  /** Those of its managers whose values an apply would take away. */
  readonly authors: readonly FieldSet[];
}

/** The `when` of the rules that judge an update. */
export const hasStoredObject = (context: UpdateContext): boolean =>
  context.earlier !== undefined || context.scope instanceof FilesOverCluster;

export function storedObjectOf(context: UpdateContext): StoredObject | undefined {
  const { db, earlier, scope, resource } = context;
  if (earlier) return { ...earlier, authors: [WHOLE] };
  const live = existingObjectOf(scope, resource);
  return live && { ...live, authors: authorsOf(resource.root, db.get(liveManagers, live.existing.file)) };
}
