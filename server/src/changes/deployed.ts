// The objects that one side of a change deploys, each with where it goes and what applies it.
import { isApplicationSet } from '../deploy/deployers';
import { fileUsageOf } from '../deploy/file-usage';
import { isNamespacedKind } from '../deploy/namespaces';
import { isLaidOverAnother } from '../deploy/partial-objects';
import { BuildScope } from '../deploy/scopes/build-scope';
import { loosePlacement } from '../deploy/scopes/loose-scope';
import { buildsOf, deployerOf, outputOfBuild, resourcesOfBuild } from '../deploy/units/builds';
import { objectsOfUnit, topsOfWorkspace, type Top } from '../deploy/units/overview';
import { deploymentId, nameOfCluster } from '../deploy/units/deployments';
import { unitsFrom, type Unit } from '../deploy/units/tree';
import { isClusterWide } from '../kubernetes/references/references';
import { writtenResources, type Resource } from '../kubernetes/resource';
import { ClosedScope } from '../kubernetes/scope/closed-scope';
import type { Scope } from '../kubernetes/scope/scope';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { pathInRoot } from '../project/folders';
import { defineQuery } from '../project/query';
import { catalogKind } from '../schema/catalog';

/** Where objects go: a cluster, or as far as the files tell, wherever an overlay, a chart or a loose file is applied. */
export interface Destination {
  readonly is: Top['is'] | 'file';
  readonly id: string;
  readonly name: string;
  readonly objects: Deployed[];
}

export interface Deployed {
  readonly resource: Resource;
  readonly identity: string;
  readonly destination: Destination;
  readonly unit: Unit | undefined;
  /** Undefined for what is applied by hand. */
  readonly deployer: Resource | undefined;
  /** Every field is in view. */
  readonly isWhole: boolean;
  scopeIn(db: Database): Scope;
}

/** The clusters, and the overlays and charts that no root deploys. */
export const builtDestinations = defineQuery('destinations', (db): readonly Destination[] => {
  const destinations = new Map<string, Destination>();
  for (const { is, name, unit: top } of topsOfWorkspace(db)) {
    for (const unit of unitsFrom(top)) {
      const id = unit.cluster ?? unit.id;
      if (!destinations.has(id)) {
        const shown = unit.cluster ? nameOfCluster(db, unit.cluster) : unit.label || name;
        destinations.set(id, { is, id, name: shown, objects: [] });
      }
      addObjectsOf(db, unit, destinations.get(id)!);
    }
  }
  return [...destinations.values()];
});

/** Builds the earlier side a step at a time, which the first edit would otherwise do at once. Most builds are on both sides. */
export function* prepareEarlierSide(db: Database): Generator<void> {
  const earlier = db.read(earlierSide);
  for (const { id, builds } of topsOfWorkspace(db).flatMap(({ unit }) => unitsFrom(unit))) {
    if (!earlier || earlier !== db.read(earlierSide)) return;
    const known = id.includes('\n') ? earlier.db.get(buildsOf, id) : builds;
    for (const build of known) earlier.db.get(outputOfBuild, build);
    yield;
  }
}

function addObjectsOf(db: Database, unit: Unit, destination: Destination): void {
  const deployer = unit.label === '' ? undefined : db.get(deployerOf, unit.id);
  const add = (resource: Resource, scopeIn: Deployed['scopeIn']) => {
    const [identity, isWhole] = [identityOf(resource), !resource.isUnreadable && !isLaidOverAnother(resource)];
    if (identity) destination.objects.push({ resource, identity, destination, unit, deployer, isWhole, scopeIn });
  };
  for (const build of unit.builds) {
    const scopeIn = (current: Database) => new BuildScope(current, deploymentId(build, unit.cluster));
    for (const resource of resourcesOfBuild(db, build)) add(resource, scopeIn);
  }
  // What a chart prints, and the Applications that a set generates, come from no build.
  const generated = deployer && isApplicationSet(deployer) ? unit.children : [];
  const others =
    destination.is === 'chart' ? objectsOfUnit(db, unit) : generated.flatMap(({ id }) => db.get(deployerOf, id) ?? []);
  for (const resource of others) add(resource, () => new ClosedScope(undefined, others));
}

/** Undefined unless the file is applied as it stands. */
export function looseDestination(db: Database, file: string): Destination | undefined {
  const resources = db.get(writtenResources, file);
  if (resources.length === 0 || fileUsageOf(db, file) !== 'loose') return undefined;
  const destination: Destination = { is: 'file', id: file, name: pathInRoot(db, file), objects: [] };
  for (const resource of resources) {
    const [identity, { scopeIn }] = [identityOf(resource), loosePlacement(resource)];
    const facts = { unit: undefined, deployer: undefined, isWhole: !resource.isUnreadable };
    if (identity) destination.objects.push({ resource, identity, destination, scopeIn, ...facts });
  }
  return destination;
}

/** A placeholder counts as its text, since it is filled in alike on both sides. */
function identityOf(resource: Resource): string | undefined {
  const { group, kind = '', root } = resource;
  const [name, namespace] = ['name', 'namespace'].map((part) => root.at('metadata', part)?.text);
  const isNamespaced = isNamespacedKind(resource) ?? catalogKind(group ?? '', kind)?.namespaced ?? !isClusterWide(kind);
  return name && `${group} ${kind} ${isNamespaced ? (namespace ?? '') : ''}/${name}`;
}
