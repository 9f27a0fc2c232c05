// The scope of a build: its own objects first, and then its cluster's or, with no cluster, whatever else the workspace deploys.
import type { Database } from '../../project/database';
import { defineIndex, defineQuery, sameItems } from '../../project/query';
import { fileByKey } from '../../kubernetes/scope/closed-scope';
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
  type Reference,
} from '../../kubernetes/scope/scope';
import { definitionKey, kindKey } from '../../kubernetes/scope/keys';
import { deployerOf, outputOfBuild, resourcesOfBuild } from '../units/builds';
import { homeOf, type BuildId, type ClusterId } from '../units/ids';
import {
  buildIn,
  closureOf,
  clusterIn,
  deploymentsAt,
  nameOfDeployment,
  unitsDeploying,
  type DeploymentId,
} from '../units/placed';
import { provesAbsence } from '../units/unknowns';
import { LooseScope } from './loose-scope';

const membersByKey = defineQuery('members by key', (db, id: BuildId) => fileByKey(resourcesOfBuild(db, id)));
const isIncomplete = defineQuery('build is incomplete', (db, id: BuildId) => db.get(outputOfBuild, id).isIncomplete);

const memberFiles = defineQuery<BuildId, ReadonlySet<string>>(
  'files of a build',
  (db, id) => new Set(resourcesOfBuild(db, id).map(({ file }) => file)),
  (a, b) => sameItems([...a], [...b]),
);

/** A query for each build and key keeps an edit from rerunning the rules on objects that did not ask for it. */
const membersAt = defineQuery<string, readonly Resource[]>(
  'members under a key',
  (db, both) =>
    db.get(membersByKey, both.slice(0, both.indexOf('\x01'))).get(both.slice(both.indexOf('\x01') + 1)) ?? [],
  sameItems,
);

const clusterMembers = defineIndex<Resource>('members of clusters', (db, file) =>
  deploymentsAt(db, file).flatMap((id) => {
    const cluster = clusterIn(id);
    if (cluster === undefined) return [];
    return [...db.get(membersByKey, buildIn(id))].flatMap(([key, items]) =>
      items.map((item) => ({ key: `${cluster}\0${key}`, item })),
    );
  }),
);

/** The objects of a cluster that are filed under a key of keys.ts. */
export function membersOfCluster(db: Database, cluster: ClusterId, key: string): readonly Resource[] {
  return db.lookUp(clusterMembers, `${cluster}\0${key}`);
}

export class BuildScope extends Scope {
  readonly name: string;
  override readonly clusterId: ClusterId | undefined;
  private readonly build: BuildId;

  constructor(
    private readonly db: Database,
    private readonly id: DeploymentId,
  ) {
    super();
    this.name = db.get(nameOfDeployment, id);
    this.clusterId = clusterIn(id);
    this.build = buildIn(id);
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    const { db, build, clusterId } = this;
    const own = db.get(membersAt, `${build}\x01${key}`).filter(accepts);
    if (own.length > 0) return found(own);
    const inCluster = clusterId === undefined ? [] : membersOfCluster(db, clusterId, key).filter(accepts);
    if (inCluster.length > 0) return found(inCluster, 1);
    if (db.get(isIncomplete, build)) return { ...UNKNOWN_MATCH, distance: 1 };
    // A cluster's CRDs are often installed apart from its root.
    if (clusterId !== undefined && !key.startsWith(definitionKey(''))) return NO_MATCH;
    // Another build of the same files is an alternative to this one.
    const home = homeOf(build);
    const isForeign = (candidate: Resource) =>
      candidate.home !== home && accepts(candidate) && !db.get(memberFiles, build).has(candidate.file);
    const outside = new LooseScope(db, home).nearest(key, isForeign);
    return outside === NO_MATCH
      ? outside
      : { ...outside, isDistant: true, distance: Math.max(outside.distance, SIBLINGS) };
  }

  override deployers(): readonly Resource[] {
    return unitsDeploying(this.db, this.id).flatMap((unit) => this.db.get(deployerOf, unit) ?? []);
  }

  override provesAbsence(reference: Reference): boolean {
    const { db, clusterId } = this;
    if (clusterId === undefined || !provesAbsence(db, clusterId, reference)) return false;
    // A root that has none of a kind, and may not be the outermost, rather gets them from above.
    return closureOf(db, clusterId) === 'surely' || membersOfCluster(db, clusterId, kindKey(reference.kind)).length > 0;
  }

  override neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const { db, build, clusterId } = this;
    const own = db.get(membersAt, `${build}\x01${kindKey(kind)}`);
    const members =
      reach === 'beside' ? own : clusterId === undefined ? [] : membersOfCluster(db, clusterId, kindKey(kind));
    if (members.length > MAX_NEIGHBOURS) return [];
    return members.filter((member) => !member.isUnreadable && (members === own || !own.includes(member)));
  }

  override companions(of?: Resource): readonly Resource[] {
    const home = homeOf(this.build);
    return of && of.home !== home
      ? new LooseScope(this.db, home).companions(of)
      : resourcesOfBuild(this.db, this.build);
  }
}
