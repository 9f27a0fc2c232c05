// A deployment's objects, kept the same from one build to the next where an edit did not reach them.
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { roleOfTree } from '../../kubernetes/classify';
import { Resource } from '../../kubernetes/resource';
import { build, buildOf, outputOf } from './build';
import { isComponent } from './kustomization';
import { identityKey, inDoubt, type BuiltObject } from './object';
import { fragmentOf } from './file-usage';
import { sameTree } from './trees';
import { homeOf, kindsWithUnseenDefaults, planOfDeployment, type DeploymentId } from './usage';
import type { Build } from './workbench';

export interface Member {
  /** As look-ups find it. */
  readonly resource: Resource;
  /** What may be checked of an object that we could not build in full. */
  readonly fragment: Resource | undefined;
  readonly doubt: BuiltObject['doubt'];
}

export interface Overlay {
  readonly members: ReadonlyMap<string, Member>;
  /** Patches for objects that are out of view. */
  readonly unappliedPatches: readonly Resource[];
  readonly isIncomplete: boolean;
}

export const buildOfDeployment = defineQuery('build a deployment', (db, id: DeploymentId): Build | undefined => {
  if (id === homeOf(id)) return db.get(buildOf, id);
  const plan = db.get(planOfDeployment, id);
  return plan && build(db, plan);
});

export const overlayOf = defineQuery<DeploymentId, Overlay>('objects of a deployment', (db, id, previous) => {
  const [plan, built] = [db.get(planOfDeployment, id), db.get(buildOfDeployment, id)];
  const members = new Map<string, Member>();
  if (!plan || !built) return { members, unappliedPatches: [], isIncomplete: true };
  const defaultedKinds = db.get(kindsWithUnseenDefaults, '');
  for (const object of outputOf(built)) {
    if (roleOfTree(object.root) !== 'manifest') continue;
    const key = members.has(identityKey(object.id)) ? String(members.size) : identityKey(object.id);
    // A component that nothing uses lacks what its overlay would add.
    const mayLackFields = isComponent(plan) || defaultedKinds.includes(object.id.kind);
    members.set(key, memberOf(mayLackFields ? inDoubt(object) : object, homeOf(id), previous?.members.get(key)));
  }
  return { members, unappliedPatches: built.unappliedPatches.map(fragmentOf), isIncomplete: built.isIncomplete };
});

/** The old one, if nothing has changed. */
function memberOf({ root, doubt, earlier }: BuiltObject, home: string, old: Member | undefined): Member {
  const writtenName = earlier[0]?.name;
  const isSame =
    old &&
    old.doubt === doubt &&
    old.resource.writtenName === (writtenName ?? old.resource.name) &&
    sameTree(old.resource.root, root);
  if (isSame) return old;
  const resource = new Resource(root, doubt !== undefined, { home, writtenName });
  return { resource, fragment: doubt === 'partial' ? fragmentOf(root) : undefined, doubt };
}

export function resourcesOfOverlay(db: Database, id: DeploymentId): Resource[] {
  return [...db.get(overlayOf, id).members.values()].map(({ resource }) => resource);
}
