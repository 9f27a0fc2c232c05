// A deployment's objects, kept the same from one build to the next where an edit did not reach them.
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { roleOfTree } from '../classify';
import { Resource } from '../resource';
import { build, buildOf, outputOf } from './build';
import { isComponent } from './kustomization';
import { identityKey, type BuiltObject } from './object';
import { fragmentOf } from './standing';
import { sameTree } from './trees';
import { homeOf, planOfDeployment, type DeploymentId } from './usage';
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
  readonly spareParts: readonly Resource[];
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
  if (!plan || !built) return { members, spareParts: [], isIncomplete: true };
  for (const object of outputOf(built)) {
    if (roleOfTree(object.root) !== 'manifest') continue;
    const key = members.has(identityKey(object.id)) ? String(members.size) : identityKey(object.id);
    // A component that nothing uses lacks what its overlay would add.
    const doubt = object.doubt ?? (isComponent(plan) ? 'partial' : undefined);
    const writtenName = object.earlier[0]?.name;
    const old = previous?.members.get(key);
    const isSame = old && old.doubt === doubt && old.resource.writtenName === (writtenName ?? old.resource.name) && sameTree(old.resource.root, object.root);
    const fresh = () => ({
      resource: new Resource(object.root, doubt !== undefined, { home: homeOf(id), writtenName }),
      fragment: doubt === 'partial' ? fragmentOf(object.root) : undefined,
      doubt,
    });
    members.set(key, isSame ? old : fresh());
  }
  return { members, spareParts: built.spareParts.map(fragmentOf), isIncomplete: built.isIncomplete };
});

export function resourcesOfOverlay(db: Database, id: DeploymentId): Resource[] {
  return [...db.get(overlayOf, id).members.values()].map(({ resource }) => resource);
}
