// Everything that the workspace deploys, for those who show it or compare it.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { folderOf, relativePath } from '../../project/paths';
import { defineIndex } from '../../project/query';
import { chartToRender, isChartFile } from '../helm/chart/folders';
import { chartPlacements } from '../helm/chart/rendered';
import { isComponent, planOf } from '../kustomize/kustomization';
import { allKustomizations, isOutermost } from '../kustomize/usage';
import { partOf, resourcesOfBuild } from './builds';
import { isDeployed } from './deployments';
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
  const top = (is: Top['is'], folder: string, unit: Unit): Top => ({
    is,
    folder,
    name: relativePath(rootOf(db, `${folder}/_`), folder) || '.',
    unit,
  });
  const bare = (is: Top['is'], file: string) =>
    isDeployed(db, file)
      ? []
      : top(is, folderOf(file), {
          id: file,
          label: '',
          cluster: undefined,
          isTentative: false,
          builds: is === 'chart' ? [] : [file],
          children: [],
        });
  return [
    ...db.get(rootsOfWorkspace, '').map(({ folder, entry }) => top('root', folder, entry)),
    ...allKustomizations(db).flatMap((file) =>
      isOutermost(db, file) && !isComponent(db.get(planOf, file)!) ? bare('overlay', file) : [],
    ),
    ...db.lookUp(charts, '').flatMap((file) => (chartToRender(db, file) === folderOf(file) ? bare('chart', file) : [])),
  ];
}

/** A unit's own objects, as the cluster would get them. Those of a chart that is not rendered are left out. */
export function objectsOfUnit(db: Database, { id, builds }: Unit): Resource[] {
  if (isChartFile(id)) return chartPlacements(db, id).map(({ resource }) => resource);
  return builds.flatMap((build) =>
    resourcesOfBuild(db, build).filter(({ isUnreadable }) => !isUnreadable || !partOf(db, build)?.chart),
  );
}
