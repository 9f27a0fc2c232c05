// Decides in which scopes objects are judged.
import { rememberEach } from '../../util/memo';
import type { Database } from '../../project/database';
import { indexIsComplete } from '../../project/files';
import { defineQuery, sameItems } from '../../project/query';
import type { YamlDocument } from '../../text/yaml/document';
import { kubernetesDocuments } from '../../kubernetes/classify';
import { ClosedScope } from '../../kubernetes/scope/closed-scope';
import { Resource, writtenResources } from '../../kubernetes/resource';
import type { Placement } from '../../kubernetes/scope/scope';
import { fileUsageOf } from '../file-usage';
import { releasesAt } from '../helm/release/usage';
import { isDefinitionOfChart } from '../helm/release/rendered';
import { objectsOfRelease } from '../helm/release/objects';
import { fromHost, releaseRenderer } from '../helm/store';
import { chartPlacements } from '../helm/chart/rendered';
import { isKustomizationFile } from '../kustomize/kustomization';
import { fragmentOf } from '../kustomize/reading';
import { isLaidOverAnother } from '../partial-objects';
import { kustomizeBuildOf, outputOfBuild } from '../units/builds';
import { buildIn, deploymentsAt, deploymentsUsing, nameOfDeployment, type DeploymentId } from '../units/deployments';
import { BuildScope } from './build-scope';
import { loosePlacement } from './loose-scope';

/** The objects that are judged on behalf of a file. They may be written in others. */
export function placementsFrom(db: Database, path: string): readonly Placement[] {
  const own = ownPlacements(db, path);
  const deployments = deploymentsAt(db, path);
  const released = fromHost(db, releaseRenderer) ? db.get(placementsOfLoneReleases, path) : [];
  return deployments.length + released.length === 0 || !db.read(indexIsComplete)
    ? own
    : [...own, ...released, ...deployments.flatMap((id) => db.get(placementsOfDeployment, id))];
}

function ownPlacements(db: Database, path: string): readonly Placement[] {
  const written = db.get(writtenResources, path);
  const usage = written.length === 0 ? 'built' : fileUsageOf(db, path);
  if (usage === 'built') return chartPlacements(db, path);
  if (usage === 'fragment') return written.filter(({ isUnreadable }) => !isUnreadable).map(asFragment);
  return written.map((resource) => (isLaidOverAnother(resource) ? asFragment(resource) : loosePlacement(resource)));
}

/** With no cluster to join, a release's objects see only each other. */
const placementsOfLoneReleases = defineQuery('placements of lone releases', (db, path: string) =>
  releasesAt(db, path).flatMap(({ release, scope, standsAlone }) => {
    if (!standsAlone) return [];
    const { objects, isRendered } = objectsOfRelease(db, release);
    if (!isRendered) return objects.filter(({ doubt }) => doubt === 'partial').map(asFragment);
    const resources = objects.map(({ root, doubt }) => new Resource(root, doubt !== undefined));
    return new ClosedScope(scope, resources).placements.filter(({ resource }) => !isDefinitionOfChart(resource.root));
  }),
);

/** A file's documents and those of the files that it builds, which the search for files may have passed over as ignored. */
export function documentsFrom(db: Database, path: string): readonly YamlDocument[] {
  return [path, ...filesListedFrom(db, path)].flatMap((file) => kubernetesDocuments(db, file));
}

/** The kustomizations and resource files that go into the builds at a file. */
export function filesListedFrom(db: Database, path: string): readonly string[] {
  const deployments = deploymentsAt(db, path);
  if (deployments.length === 0) return [];
  const files = new Set([path]);
  for (const file of files) {
    const builds = (file === path ? deployments.map(buildIn) : isKustomizationFile(file) ? [file] : []).map((id) =>
      db.get(kustomizeBuildOf, id),
    );
    for (const { found, expects } of builds.flatMap((build) => build?.links ?? [])) {
      if (found.is === 'kustomization' || (found.is === 'file' && expects === 'either')) files.add(found.path);
    }
  }
  return [...files].slice(1);
}

/** The names of the scopes that a file's text ends up in. A fix is safe only if it is right in all of them. */
export function scopesUsing(db: Database, path: string): readonly string[] {
  return [...new Set(deploymentsUsing(db, path).map((id) => db.get(nameOfDeployment, id)))];
}

const fragmentPlacement = rememberEach((resource: Resource): Placement => ({
  resource,
  isFragment: true,
  scopeIn: () => new ClosedScope(undefined, []),
}));

const asFragment = ({ root }: Pick<Resource, 'root'>) => fragmentPlacement(fragmentOf(root));

const placementsOfDeployment = defineQuery<DeploymentId, readonly Placement[]>(
  'placements of a deployment',
  (db, id, previous = []) => {
    const { members, unappliedPatches } = db.get(outputOfBuild, buildIn(id));
    const kept = new Map(previous.map((placement) => [placement.resource, placement]));
    const scopeIn = (current: Database) => new BuildScope(current, id);
    const judged = [...members.values()].filter(({ resource }) => !isDefinitionOfChart(resource.root));
    const own = judged.map(({ resource, fragment }) => {
      if (fragment) return fragmentPlacement(fragment);
      return isLaidOverAnother(resource) ? asFragment(resource) : (kept.get(resource) ?? { resource, scopeIn });
    });
    return [...own, ...unappliedPatches.map(fragmentPlacement)];
  },
  sameItems,
);
