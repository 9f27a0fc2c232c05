// Units and their builds. The two call each other: a unit's deployer is an object that its parent has built.
import { roleOfTree } from '../../kubernetes/classify';
import { Resource, writtenResources } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { applicationsOfSet, type ChildDeployer } from '../argo/application-set';
import { NO_CONTENT, type Content, type Part } from '../content';
import { deployerLabel, isApplicationSet, isDeployer, isFluxKustomization } from '../deployers';
import { kustomizationOfInstance, syncOfInstance } from '../flux/instance';
import { withCommonMetadata } from '../flux/kustomization';
import {
  variablesOf,
  variableSourceKeys,
  withVariablesFilled,
  type Substitution,
  type Variables,
} from '../flux/post-build';
import { finderAmong, type Release } from '../helm/release/model';
import { objectsOfRelease, releaseOf } from '../helm/release/objects';
import { build, buildOf, outputOf } from '../kustomize/build';
import type { Build } from '../kustomize/builder';
import { isComponent, isKustomizationFile, planOf } from '../kustomize/kustomization';
import { builtObjectOf, identityKey, inDoubt, withRoot, type BuiltObject } from '../kustomize/object';
import { fragmentOf } from '../kustomize/reading';
import { sameTree } from '../trees';
import { contentOfDeployer, contentOfEntry } from './contents';
import { buildId, childId, parentOf, partsOfId, type BuildId, type UnitId } from './ids';
import { memberOf, withDefaultNamespace, type Member } from './members';

export interface Output {
  readonly members: ReadonlyMap<string, Member>;
  /** Patches for objects that are out of view. */
  readonly unappliedPatches: readonly Resource[];
  /** What `postBuild` has filled in. */
  readonly substitutions: readonly Substitution[];
  /** There may be further objects, or these may have other names. */
  readonly isIncomplete: boolean;
}

/** The units directly below one. */
export const childrenOf = defineQuery<UnitId, ReadonlyMap<UnitId, ChildDeployer>>(
  'children of a unit',
  (db, unit) => {
    const children = new Map<UnitId, ChildDeployer>();
    for (const child of deployersMadeBy(db, unit)) {
      const id = childId(unit, deployerLabel(child.deployer).replace(/[\n\0]/g, ' '));
      children.set(children.has(id) ? `${id} #${children.size + 1}` : id, child);
    }
    return children;
  },
  (a, b) => a.size === b.size && [...a].every(([id, { deployer }]) => b.get(id)?.deployer === deployer),
);

function deployersMadeBy(db: Database, unit: UnitId): ChildDeployer[] {
  const own = db.get(deployerOf, unit);
  if (own && isApplicationSet(own)) {
    const mayExist = ({ deployer, isTentative }: ChildDeployer) =>
      !isTentative || db.get(contentOfDeployer, deployer).missingPaths.length === 0;
    return db.get(applicationsOfSet, own).applications.filter(mayExist);
  }
  const deployers = db.get(buildsOf, unit).flatMap((id) => db.get(deployersIn, id));
  return deployers.map((deployer) => ({ deployer, isTentative: false }));
}

export const deployersIn = defineQuery<BuildId, readonly Resource[]>(
  'deployers in a build',
  (db, id) =>
    resourcesOfBuild(db, id).flatMap((resource) => [
      ...(isDeployer(resource) ? [resource] : []),
      ...(syncOfInstance(resource) ? [db.get(kustomizationOfInstance, resource)] : []),
    ]),
  sameItems,
);

/** As its parent has built it. Undefined for a root's entry. */
export const deployerOf = defineQuery('deployer of a unit', (db, unit: UnitId): Resource | undefined => {
  const parent = parentOf(unit);
  return parent === undefined ? undefined : db.get(childrenOf, parent).get(unit)?.deployer;
});

export const contentOf = defineQuery('content of a unit', (db, unit: UnitId): Content => {
  if (parentOf(unit) === undefined) return contentOfEntry(db, unit);
  const deployer = db.get(deployerOf, unit);
  return deployer ? db.get(contentOfDeployer, deployer) : NO_CONTENT;
});

export const buildsOf = defineQuery<UnitId, readonly BuildId[]>(
  'builds of a unit',
  (db, unit) => db.get(contentOf, unit).parts.map((part, position) => buildId(part, unit, position)),
  sameItems,
);

export function partOf(db: Database, id: BuildId): Part | undefined {
  const { home, unit, position } = partsOfId(id);
  return unit === undefined ? { home } : db.get(contentOf, unit).parts[position];
}

/** Undefined for plain manifests and charts. */
export const kustomizeBuildOf = defineQuery('Kustomize build', (db, id: BuildId): Build | undefined => {
  const part = partOf(db, id);
  if (part?.plan) return build(db, part.plan);
  return part && !part.chart && isKustomizationFile(part.home) ? db.get(buildOf, part.home) : undefined;
});

/** What Kustomize prints, or what a file of manifests holds. */
const printedBy = defineQuery('printed objects', (db, id: BuildId): readonly BuiltObject[] => {
  const { home, defaultNamespace, unit } = partsOfId(id);
  if (defaultNamespace && unit === undefined) return db.get(printedBy, home);
  const built = db.get(kustomizeBuildOf, id);
  if (!built) return unit === undefined ? db.get(writtenResources, home).map(builtObjectOf) : [];
  const objects = outputOf(built).filter(({ root }) => roleOfTree(root) === 'manifest');
  const plan = partOf(db, id)?.plan ?? db.get(planOf, home)!;
  // A component that nothing uses lacks what its overlay would add.
  return isComponent(plan) && unit === undefined ? objects.map(inDoubt) : objects;
});

export const outputOfBuild = defineQuery<BuildId, Output>('objects of a build', (db, id, previous) => {
  const { home, defaultNamespace, unit } = partsOfId(id);
  const chart = partOf(db, id)?.chart;
  const deployer = unit === undefined ? undefined : db.get(deployerOf, unit);
  const release = chart && objectsOfRelease(db, db.get(releaseOfBuild, id), chart.folder);
  const variables = unit === undefined ? undefined : db.get(variablesOfUnit, unit);
  const [members, substitutions] = [new Map<string, Member>(), [] as Substitution[]];
  for (let object of release?.objects ?? db.get(printedBy, id)) {
    if (variables) object = withRoot(object, withVariablesFilled(object.root, variables, substitutions));
    if (deployer && !chart) object = withRoot(object, withCommonMetadata(object.root, deployer));
    if (defaultNamespace) object = withDefaultNamespace(object, defaultNamespace);
    const key = members.has(identityKey(object.id)) ? String(members.size) : identityKey(object.id);
    members.set(key, memberOf(object, home, previous?.members.get(key)));
  }
  const built = db.get(kustomizeBuildOf, id);
  const unappliedPatches = built?.unappliedPatches.map(fragmentOf) ?? [];
  const isIncomplete = built?.isIncomplete ?? release?.isRendered === false;
  return { members, unappliedPatches, substitutions, isIncomplete };
});

/** Undefined unless it is a chart. */
export const releaseOfBuild = defineQuery('release of a build', (db, id: BuildId): Release | undefined => {
  const { unit } = partsOfId(id);
  const chart = partOf(db, id)?.chart;
  if (!chart) return undefined;
  return releaseOf(db, db.get(deployerOf, unit!)!, chart, (kind, name, namespace = '') =>
    findAbove(unit!, (above) => {
      const own = db.get(objectInUnit, [above, kind, name, namespace].join('\0'));
      const isData = kind === 'ConfigMap' || kind === 'Secret';
      return own ?? (isData ? db.get(variableSourceAt, `${above}\0${kind} ${namespace}/${name}`) : undefined);
    }),
  );
});

/** The answer of the nearest ancestor that has one. */
function findAbove(unit: UnitId, find: (above: UnitId) => Resource | undefined): Resource | undefined {
  const parent = parentOf(unit);
  return parent === undefined ? undefined : (find(parent) ?? findAbove(parent, find));
}

const objectInUnit = defineQuery('an object of a unit', (db, all: string) => {
  const [unit = '', kind = '', name = '', namespace] = all.split('\0');
  return finderAmong(db.get(objectsByName, unit).get(name) ?? [])(kind, name, namespace || undefined);
});

const objectsByName = defineQuery('objects of a unit by name', (db, unit: UnitId) =>
  groupBy(resourcesOfUnit(db, unit), ({ name = '' }) => name),
);

/** Whether the real Kustomize would stop, here or in a base. */
export const failsToBuild = defineQuery('build fails', (db, id: BuildId) => {
  const levels = new Set([id]);
  for (const level of levels) {
    const { problems = [], links = [] } = db.get(kustomizeBuildOf, level) ?? {};
    if (problems.some(({ severity, kind }) => !severity && kind !== 'not built')) return true;
    for (const { found, expects } of links) {
      if (found.is === 'missing' && expects !== 'secret file') return true;
      if (found.is === 'kustomization' && expects === 'either') levels.add(found.path);
    }
  }
  return false;
});

export function resourcesOfBuild(db: Database, id: BuildId): Resource[] {
  return [...db.get(outputOfBuild, id).members.values()].map(({ resource }) => resource);
}

export function resourcesOfUnit(db: Database, unit: UnitId): Resource[] {
  return db.get(buildsOf, unit).flatMap((id) => resourcesOfBuild(db, id));
}

export function substitutionsOfUnit(db: Database, unit: UnitId): Substitution[] {
  return db.get(buildsOf, unit).flatMap((id) => db.get(outputOfBuild, id).substitutions);
}

/** Undefined unless it is a Flux Kustomization that fills in variables. */
export const variablesOfUnit = defineQuery('variables of a unit', (db, unit: UnitId): Variables | undefined => {
  const deployer = db.get(deployerOf, unit);
  if (!deployer || !isFluxKustomization(deployer)) return undefined;
  return variablesOf(deployer, (kind, name) =>
    findAbove(unit, (above) => db.get(variableSourceAt, `${above}\0${kind} ${deployer.namespace ?? ''}/${name}`)),
  );
});

/** Of a unit's own objects, and of its children's before their variables are filled in, which may depend on these. */
const variableSourcesAt = defineQuery('sources of variables at a unit', (db, unit: UnitId) => {
  const ofChildren = [...db.get(childrenOf, unit).keys()].flatMap((child) => db.get(buildsOf, child));
  const resources = [...ofChildren.flatMap((id) => db.get(printedResources, id)), ...resourcesOfUnit(db, unit)];
  return new Map(resources.flatMap((resource) => variableSourceKeys(resource).map((key) => [key, resource])));
});

const printedResources = defineQuery<BuildId, readonly Resource[]>(
  'printed sources of variables',
  (db, id) =>
    db
      .get(printedBy, id)
      .map(({ root, doubt }) => new Resource(root, doubt !== undefined))
      .filter((resource) => variableSourceKeys(resource).length > 0),
  (a, b) => a.length === b.length && a.every((resource, i) => isSameResource(resource, b[i])),
);

export const variableSourceAt = defineQuery(
  'a source of variables',
  (db, both: string) =>
    db.get(variableSourcesAt, both.slice(0, both.indexOf('\0'))).get(both.slice(both.indexOf('\0') + 1)),
  isSameResource,
);

function isSameResource(a: Resource | undefined, b: Resource | undefined): boolean {
  return a && b ? a.isUnreadable === b.isUnreadable && sameTree(a.root, b.root) : a === b;
}
