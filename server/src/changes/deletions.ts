// What Flux and Argo CD will delete when a change is applied.
import { deployerLabel } from '../deploy/deployers';
import { buildsOf, deployerOf, failsToBuild, resourcesOfBuild } from '../deploy/units/builds';
import { unknownsOf } from '../deploy/units/unknowns';
import type { UnitId } from '../deploy/units/ids';
import { topsOfWorkspace } from '../deploy/units/overview';
import { unitsFrom, type Unit } from '../deploy/units/tree';
import { kubernetesDocuments } from '../kubernetes/classify';
import type { Resource } from '../kubernetes/resource';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { defineQuery } from '../project/query';
import { groupBy } from '../util/grouping';
import { rememberEach } from '../util/memo';
import { changedFiles } from './changed-files';
import { isNamespace } from './data';
import { builtDestinations, type Deployed, type Destination } from './deployed';
import { changedDestinations, changesUnit, type ChangedDestination } from './pairs';
import { cascades, isKept, prunes } from './policies';

/** An object that leaves a unit which prunes. */
export interface Deletion {
  readonly object: Deployed;
  readonly change: ChangedDestination;
  /** The present form of the deployer that prunes it. */
  readonly pruner: Resource;
  /** The same object in another unit, which saves it only by being applied first. */
  readonly moved: Deployed | undefined;
  /** If it is a deployer, the objects that go with it. */
  readonly dependents: readonly Deployed[];
}

/** A broken file hides objects, and stops the deployer before it deletes any. */
export const hasBrokenFile = defineQuery('a changed file is broken', (db) =>
  db.get(changedFiles, '').some((file) => kubernetesDocuments(db, file).some(({ problems }) => problems.length > 0)),
);

export const deletions = defineQuery('deletions', (db): readonly Deletion[] => {
  if (db.get(hasBrokenFile, '')) return [];
  const earlier = db.read(earlierSide)!.db;
  return db.get(changedDestinations, '').flatMap((change) =>
    change.pairs.flatMap((pair): Deletion[] => {
      const { before: object, after } = pair;
      if (!object?.deployer || (after && !changesUnit(pair))) return [];
      // Another unit may have deployed it all along.
      const moved = after ?? (change.after && byIdentity(change.after).get(object.identity)?.[0]);
      const unit = presentUnitOf(db, change, object);
      const pruner = unit && db.get(deployerOf, unit.id);
      // Which of the two specs is in force when the unit next runs is a race.
      if (!pruner || !(prunes(object.deployer) || prunes(pruner)) || isKept(object.resource, object.deployer, 'Prune'))
        return [];
      if (isNamespace(object.resource) && managesNamespace(pruner, object.resource)) return [];
      return [{ object, change, pruner, moved, dependents: dependentsOf(earlier, object) }];
    }),
  );
});

const byIdentity = rememberEach(({ objects }: Destination) => groupBy(objects, ({ identity }) => identity));

/** The unit that deployed an object, if it is still there, builds, and has no less in view. */
export function presentUnitOf(db: Database, change: ChangedDestination, { unit: old }: Deployed): Unit | undefined {
  const unit = change.after && old && db.get(unitsByLabel, '').get(`${change.after.id}\0${old.label}`);
  if (!unit || unit.isTentative || unit.builds.some((build) => db.get(failsToBuild, build))) return undefined;
  return db.get(unknownCountOf, unit.id) <= db.read(earlierSide)!.db.get(unknownCountOf, old.id) ? unit : undefined;
}

const unitsByLabel = defineQuery('units by label', (db) => {
  const units = topsOfWorkspace(db).flatMap(({ unit }) => unitsFrom(unit));
  return new Map(units.map((unit) => [`${unit.cluster ?? unit.id}\0${unit.label}`, unit]));
});

const unknownCountOf = defineQuery('number of unknowns', (db, unit: UnitId) => {
  const objects = db.get(buildsOf, unit).flatMap((build) => resourcesOfBuild(db, build));
  return unknownsOf(db, unit).length + objects.filter(({ name }) => name === undefined).length;
});

function managesNamespace({ root }: Resource, { name }: Resource): boolean {
  const spec = root.get('spec');
  return (
    spec?.at('syncPolicy', 'managedNamespaceMetadata') !== undefined &&
    spec.at('destination', 'namespace')?.text === name
  );
}

function dependentsOf(earlier: Database, { resource, unit, deployer }: Deployed): Deployed[] {
  const own = unit?.children.find(({ label }) => label === deployerLabel(resource));
  if (!own || !cascades(resource, deployer!)) return [];
  return (earlier.get(objectsByUnit, '').get(own.id) ?? [])
    .filter((object) => !isKept(object.resource, resource, 'Delete'))
    .flatMap((object) => [object, ...dependentsOf(earlier, object)]);
}

const objectsByUnit = defineQuery('objects by unit', (db) =>
  groupBy(
    db.get(builtDestinations, '').flatMap(({ objects }) => objects),
    ({ unit }) => unit?.id,
  ),
);
