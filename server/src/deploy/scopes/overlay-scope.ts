// The scope of a built overlay: its own objects first, and then whatever else the workspace deploys.
import type { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import { fileByKey } from '../../kubernetes/scope/closed-scope';
import { overlayOf, resourcesOfOverlay } from '../kustomize/overlay';
import { homeOf, nameOfDeployment, type DeploymentId } from '../kustomize/usage';
import { LooseScope } from './loose-scope';
import type { Resource } from '../../kubernetes/resource';
import {
  found,
  MAX_NEIGHBOURS,
  NO_MATCH,
  Scope,
  SIBLINGS,
  UNKNOWN_MATCH,
  type Match,
  type Reach,
} from '../../kubernetes/scope/scope';
import { kindKey } from '../../kubernetes/scope/keys';

const membersByKey = defineQuery('members by key', (db, id: DeploymentId) => fileByKey(resourcesOfOverlay(db, id)));
const isIncomplete = defineQuery('overlay is incomplete', (db, id: DeploymentId) => db.get(overlayOf, id).isIncomplete);

const memberFiles = defineQuery<DeploymentId, ReadonlySet<string>>(
  'files of an overlay',
  (db, id) => new Set(resourcesOfOverlay(db, id).map(({ file }) => file)),
  (a, b) => sameItems([...a], [...b]),
);

/** A query for each deployment and key keeps an edit from rerunning the rules on objects that did not ask for it. */
const membersAt = defineQuery<string, readonly Resource[]>(
  'members under a key',
  (db, both) => db.get(membersByKey, both.slice(0, both.indexOf('\0'))).get(both.slice(both.indexOf('\0') + 1)) ?? [],
  sameItems,
);

export class OverlayScope extends Scope {
  readonly name: string;

  constructor(
    private readonly db: Database,
    private readonly id: DeploymentId,
  ) {
    super();
    this.name = db.get(nameOfDeployment, id);
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    const { db, id } = this;
    const resources = db.get(membersAt, `${id}\0${key}`).filter(accepts);
    if (resources.length > 0) return found(resources);
    if (db.get(isIncomplete, id)) return { ...UNKNOWN_MATCH, distance: 1 };
    // Another build of the same files is an alternative to this one.
    const home = homeOf(id);
    const isForeign = (candidate: Resource) =>
      candidate.home !== home && accepts(candidate) && !db.get(memberFiles, id).has(candidate.file);
    const outside = new LooseScope(db, home).nearest(key, isForeign);
    return outside === NO_MATCH
      ? outside
      : { ...outside, isDistant: true, distance: Math.max(outside.distance, SIBLINGS) };
  }

  override neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const members = reach === 'beside' ? this.db.get(membersAt, `${this.id}\0${kindKey(kind)}`) : [];
    return members.length > MAX_NEIGHBOURS ? [] : members.filter(({ isUnreadable }) => !isUnreadable);
  }

  override companions(of?: Resource): readonly Resource[] {
    const home = homeOf(this.id);
    return of && of.home !== home ? new LooseScope(this.db, home).companions(of) : resourcesOfOverlay(this.db, this.id);
  }
}
