// What a judged deployer deploys.
import { isApplicationSet, isFluxKustomization } from '../../deploy/deployers';
import { childrenOf, deployerOf, resourcesOfUnit } from '../../deploy/units/builds';
import { closureOf, unitsOfDeployer } from '../../deploy/units/deployments';
import type { UnitId } from '../../deploy/units/ids';
import { isInReach } from '../../deploy/units/undeployed';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import type { ResourceContext } from '../rule';

/** The unit of a deployer in the cluster that it is judged in; for an ApplicationSet, those of its Applications. */
export function unitsOf({ db, resource, scope }: ResourceContext): UnitId[] {
  // Flux hands patches down, so below a unit that we cannot follow, a Kustomization may be other than it is written.
  const isOpenAbove = scope.clusterId !== undefined && closureOf(db, scope.clusterId) === undefined;
  if (isOpenAbove && isFluxKustomization(resource) && isInReach(db, resource.file)) return [];
  const units = unitsOfDeployer(db, scope.clusterId, resource).filter(
    (unit) => db.get(deployerOf, unit)?.file === resource.file,
  );
  return isApplicationSet(resource) ? units.flatMap((unit) => [...db.get(childrenOf, unit).keys()]) : units;
}

/** Those that are built in full. */
export function objectsOf(db: Database, unit: UnitId): Resource[] {
  return resourcesOfUnit(db, unit).filter(({ isUnreadable }) => !isUnreadable);
}

export function objectsDeployedBy(context: ResourceContext): Resource[] {
  return unitsOf(context).flatMap((unit) => objectsOf(context.db, unit));
}
