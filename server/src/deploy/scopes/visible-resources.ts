import type { Database } from '../../project/database';
import { indexIsComplete } from '../../project/files';
import { resourcesOfOverlay } from '../kustomize/overlay';
import { fileUsageOf } from '../kustomize/file-usage';
import { deploymentsAt } from '../kustomize/usage';
import { writtenResources, type Resource } from '../../kubernetes/resource';

/** The objects with which a file answers other files: a loose one's as written, an overlay's as built, and a patch's never. */
export function visibleResources(db: Database, path: string): readonly Resource[] {
  const written = db.get(writtenResources, path);
  const own = written.length === 0 || fileUsageOf(db, path) === 'loose' ? written : [];
  const deployments = deploymentsAt(db, path);
  return deployments.length === 0 || !db.read(indexIsComplete)
    ? own
    : [...own, ...deployments.flatMap((id) => resourcesOfOverlay(db, id))];
}
