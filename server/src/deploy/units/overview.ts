// Everything that the workspace deploys, for those who show it or compare it.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { pathFromRoot } from '../../project/folders';
import { folderOf } from '../../project/paths';
import { defineIndex } from '../../project/query';
import { chartToRender, isChartFile } from '../helm/chart/folders';
import { chartPlacements } from '../helm/chart/rendered';
import { allKustomizations, isOverlay } from '../kustomize/usage';
import { partOf, resourcesOfBuild } from './builds';
import { isDeployed } from './deployments';
import type { BuildId } from './ids';
import { rootsOfWorkspace } from './roots';
import type { Unit } from './tree';

/** What nothing else deploys. */
export interface Top {
  readonly is: 'root' | 'overlay' | 'chart';
  readonly folder: string;
  /** Its folder, from the top of the repository. */
  readonly name: string;
  readonly unit: Unit;
}

const charts = defineIndex<string>('charts', (_db, file) => (isChartFile(file) ? [{ key: '', item: file }] : []));

/** The roots, and then the overlays and charts that no root deploys. */
export function topsOfWorkspace(db: Database): Top[] {
  const top = (is: Top['is'], folder: string, unit: Unit) => ({
    is,
    folder,
    name: pathFromRoot(db, folder) || '.',
    unit,
  });
  const unlessDeployed = (is: Top['is'], file: string, builds: readonly BuildId[]) => {
    const unit = { id: file, label: '', cluster: undefined, isTentative: false, builds, children: [] };
    return isDeployed(db, file) ? [] : top(is, folderOf(file), unit);
  };
  const overlays = allKustomizations(db).filter((file) => isOverlay(db, file));
  const outerCharts = db.lookUp(charts, '').filter((file) => chartToRender(db, file) === folderOf(file));
  return [
    ...db.get(rootsOfWorkspace, '').map(({ folder, entry }) => top('root', folder, entry)),
    ...overlays.flatMap((file) => unlessDeployed('overlay', file, [file])),
    ...outerCharts.flatMap((file) => unlessDeployed('chart', file, [])),
  ];
}

/** A unit's own objects, as the cluster would get them. Those of a chart that is not rendered are left out. */
export function objectsOfUnit(db: Database, { id, builds }: Unit): Resource[] {
  if (isChartFile(id)) return chartPlacements(db, id).map(({ resource }) => resource);
  return builds.flatMap((build) =>
    resourcesOfBuild(db, build).filter(({ isUnreadable }) => !isUnreadable || !partOf(db, build)?.chart),
  );
}
