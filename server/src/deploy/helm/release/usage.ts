// The releases of a workspace: those that roots deploy, those of kustomizations, and loose ones.
import { writtenResources, type Resource } from '../../../kubernetes/resource';
import type { Database } from '../../../project/database';
import { kindByName } from '../../../project/documents';
import { namesIn } from '../../../project/folders';
import { folderOf, joinPath } from '../../../project/paths';
import { defineIndex, defineQuery } from '../../../project/query';
import { groupBy } from '../../../util/grouping';
import { isApplication, isHelmRelease } from '../../deployers';
import { fileUsageOf } from '../../file-usage';
import { buildOf } from '../../kustomize/build';
import { isKustomizationFile } from '../../kustomize/kustomization';
import { releaseOfBuild, resourcesOfBuild } from '../../units/builds';
import { contentOfDeployer } from '../../units/contents';
import { buildIn, deploymentsAt, nameOfDeployment, unitsDeploying } from '../../units/deployments';
import { chartOf } from '../chart/contents';
import { filesOfRelease, finderAmong, pinKey, type ChartPin, type Finder, type Release } from './model';
import { releaseOf } from './objects';

export interface ScopedRelease {
  readonly release: Release;
  /** What messages call its cluster or overlay. */
  readonly scope?: string | undefined;
  /** Its objects belong to no build, so they are judged among themselves. */
  readonly standsAlone?: boolean;
}

const NONE: readonly never[] = [];

/** The releases that are judged on behalf of a file. */
export function releasesAt(db: Database, file: string): readonly ScopedRelease[] {
  const mayHaveAny = deploymentsAt(db, file).length > 0 || isKustomizationFile(file);
  return mayHaveAny || db.get(writtenResources, file).some(mayDeployChart) ? db.get(releasesOfFile, file) : NONE;
}

const mayDeployChart = (resource: Resource) => isHelmRelease(resource) || isApplication(resource);

const releasesOfFile = defineQuery('releases at a file', (db, file: string): readonly ScopedRelease[] => {
  const deployed = deploymentsAt(db, file).flatMap((id): ScopedRelease[] => {
    const scope = db.get(nameOfDeployment, id);
    const release = db.get(releaseOfBuild, buildIn(id));
    if (release) return [{ release, scope }];
    const resources = unitsDeploying(db, id).length > 0 ? [] : resourcesOfBuild(db, buildIn(id));
    return releasesAmong(db, resources, finderAmong(resources), scope);
  });
  const inflated = isKustomizationFile(file) ? (db.get(buildOf, file)?.releases ?? []) : [];
  const written = db.get(writtenResources, file);
  const isLoose = written.some(mayDeployChart) && fileUsageOf(db, file) === 'loose';
  return [
    ...deployed,
    ...inflated.map((release) => ({ release })),
    ...(isLoose ? releasesAmong(db, written, findBeside(db, file)) : []),
  ];
});

function releasesAmong(db: Database, resources: readonly Resource[], find: Finder, scope?: string): ScopedRelease[] {
  return resources.filter(mayDeployChart).flatMap((deployer) =>
    db.get(contentOfDeployer, deployer).parts.flatMap(({ chart }) => {
      const release = chart && releaseOf(db, deployer, chart, find);
      return release ? { release, scope, standsAlone: true } : [];
    }),
  );
}

export function findBeside(db: Database, file: string): Finder {
  return (...wanted) => finderAmong(db.get(resourcesInFolder, folderOf(file)))(...wanted);
}

const resourcesInFolder = defineQuery('objects in a folder', (db, folder: string) =>
  namesIn(db, folder)
    .map((name) => joinPath(folder, name))
    .flatMap((path) => (kindByName(path) === 'data' ? db.get(writtenResources, path) : [])),
);

/** The charts from elsewhere that some files use, each with the releases that do. */
export function chartPinsIn(db: Database, files: Iterable<string>): { pin: ChartPin; releases: Release[] }[] {
  const pinned = [...files].flatMap((file) =>
    releasesAt(db, file).flatMap(({ release }) => (release.pin ? release : [])),
  );
  return [...groupBy(pinned, ({ pin }) => pinKey(pin!)).values()].map((releases) => ({
    pin: releases[0]!.pin!,
    releases,
  }));
}

export const releasesByFile = defineIndex<Release>('releases by the files of their values', (db, file) =>
  releasesAt(db, file).flatMap(({ release }) => filesOfRelease(release).map((key) => ({ key, item: release }))),
);

export const releasesByChartFolder = defineIndex<Release>('releases by the folders of their charts', (db, file) =>
  releasesAt(db, file).flatMap(({ release }) =>
    release.folder === undefined ? [] : { key: release.folder, item: release },
  ),
);

const missingCharts = defineIndex<string>('missing charts', (db, file) =>
  releasesAt(db, file).flatMap(({ release }) =>
    release.pin && !chartOf(db, release) ? { key: '', item: pinKey(release.pin) } : [],
  ),
);

export const missingChartCount = defineQuery(
  'number of missing charts',
  (db, _key: '') => new Set(db.lookUp(missingCharts, '')).size,
);
