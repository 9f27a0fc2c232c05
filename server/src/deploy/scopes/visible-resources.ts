import type { Database } from '../../project/database';
import { indexIsComplete } from '../../project/files';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { fileUsageOf } from '../file-usage';
import { partOf, resourcesOfBuild } from '../units/builds';
import { buildIn, deploymentsAt } from '../units/deployments';

/** The objects with which a file answers other files: a loose one's as written, an overlay's as built, and a patch's never. */
export function visibleResources(db: Database, path: string): readonly Resource[] {
  const written = db.get(writtenResources, path);
  const own = written.length === 0 || fileUsageOf(db, path) === 'loose' ? written : [];
  const deployments = deploymentsAt(db, path);
  if (deployments.length === 0 || !db.read(indexIsComplete)) return own;
  const builds = [...new Set(deployments.map(buildIn))].filter((id) => !partOf(db, id)?.chart);
  return [...own, ...builds.flatMap((id) => resourcesOfBuild(db, id))];
}
