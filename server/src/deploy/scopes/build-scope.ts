// The scope of a build: its own objects first, and then its cluster's or, with no cluster, whatever else the workspace deploys.
import type { Reference } from '../../kubernetes/references/references';
import type { Database } from '../../project/database';
import { folderEntries } from '../../project/files';
import { folderOf } from '../../project/paths';
import { defineIndex, defineQuery, defineSlice, sameItems } from '../../project/query';
import { groupByKey } from '../../kubernetes/scope/closed-scope';
import type { Resource } from '../../kubernetes/resource';
import {
  found,
  type Match,
  MAX_NEIGHBOURS,
  NO_MATCH,
  type Reach,
  Scope,
  SIBLINGS,
  UNKNOWN_MATCH,
} from '../../kubernetes/scope/scope';
import { definitionKey, kindKey } from '../../kubernetes/scope/keys';
import { printedAt } from '../helm/release/rendered';
import { fromHost, releaseRenderer } from '../helm/store';
import { isKustomizationFile } from '../kustomize/kustomization';
import { deployerOf, outputOfBuild, partOf, resourcesOfBuild } from '../units/builds';
import { homeOf, partsOfId, type BuildId, type ClusterId } from '../units/ids';
import {
  buildIn,
  closureOf,
  clusterIn,
  deploymentsAt,
  nameOfDeployment,
  unitsDeploying,
  type DeploymentId,
} from '../units/deployments';
import { provesAbsence } from '../units/unknowns';
import { LooseScope } from './loose-scope';
import { remember } from '../../util/memo';

/** The builds whose objects stand beside each other: a build alone, or the plain files of a folder that go to one place. */
const buildsOfGroup = defineQuery<string, readonly BuildId[]>(
  'builds of a group',
  (db, group) => {
    const folder = homeOf(buildIn(group));
    if (!folder.endsWith('/')) return [group];
    const ids = (db.get(folderEntries, folder.slice(0, -1)) ?? []).flatMap(({ name }) =>
      deploymentsAt(db, folder + name),
    );
    return ids.filter((id) => groupOf(id) === group).map(buildIn);
  },
  sameItems,
);

const groupOf = remember((id: DeploymentId): string => {
  const { home, unit } = partsOfId(buildIn(id));
  return unit !== undefined || isKustomizationFile(home) ? buildIn(id) : `${folderOf(home)}/${id.slice(home.length)}`;
});

const resourcesOfGroup = defineQuery<string, readonly Resource[]>(
  'resources of a group',
  (db, group) => db.get(buildsOfGroup, group).flatMap((id) => resourcesOfBuild(db, id)),
  sameItems,
);

const membersByKey = defineQuery('members by key', (db, group: string) => groupByKey(db.get(resourcesOfGroup, group)));
const isIncomplete = defineQuery('build is incomplete', (db, id: BuildId) => db.get(outputOfBuild, id).isIncomplete);

const memberFiles = defineQuery<string, ReadonlySet<string>>(
  'files of a group',
  (db, group) => new Set(db.get(resourcesOfGroup, group).map(({ file }) => file)),
  (a, b) => sameItems([...a], [...b]),
);

const membersAt = defineSlice('members under a key', (db, group, key) => db.get(membersByKey, group).get(key) ?? []);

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
  private readonly group: string;

  constructor(
    private readonly db: Database,
    private readonly id: DeploymentId,
  ) {
    super();
    this.name = db.get(nameOfDeployment, id);
    this.clusterId = clusterIn(id);
    this.build = buildIn(id);
    this.group = groupOf(id);
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    const { db, build, clusterId } = this;
    const own = membersAt.of(db, this.group, key).filter(accepts);
    if (own.length > 0) return found(own);
    const inCluster = this.inCluster(key).filter(accepts);
    if (inCluster.length > 0) return found(inCluster, 1);
    if (db.get(isIncomplete, build)) return { ...UNKNOWN_MATCH, distance: 1 };
    // A cluster's CRDs are often installed apart from its root.
    if (clusterId !== undefined && !key.startsWith(definitionKey(''))) return NO_MATCH;
    // Another build of the same files is an alternative to this one.
    const home = homeOf(build);
    let files: ReadonlySet<string> | undefined;
    const isForeign = (candidate: Resource) =>
      candidate.home !== home && accepts(candidate) && !(files ??= db.get(memberFiles, this.group)).has(candidate.file);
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
    return closureOf(db, clusterId) === 'surely' || this.inCluster(kindKey(reference.kind)).length > 0;
  }

  override neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const own = membersAt.of(this.db, this.group, kindKey(kind));
    const members = reach === 'beside' ? [...own, ...this.acrossRelease(kind)] : this.inCluster(kindKey(kind));
    if (members.length > MAX_NEIGHBOURS) return [];
    return members.filter((member) => !member.isUnreadable && (reach === 'beside' || !own.includes(member)));
  }

  override companions(of?: Resource): readonly Resource[] {
    const home = homeOf(this.build);
    const release =
      of &&
      isPrinted(of) &&
      deploymentsAt(this.db, of.home)
        .map(buildIn)
        .find((id) => resourcesOfBuild(this.db, id).includes(of));
    if (release) return this.db.get(resourcesOfGroup, release);
    return of && of.home !== home && !this.db.get(memberFiles, this.group).has(of.file)
      ? new LooseScope(this.db, home).companions(of)
      : this.db.get(resourcesOfGroup, this.group);
  }

  private inCluster(key: string): readonly Resource[] {
    return this.clusterId === undefined ? [] : membersOfCluster(this.db, this.clusterId, key);
  }

  /** A rendered release stands beside the manifests of its folder, and they beside it. */
  private acrossRelease(kind: string): Resource[] {
    if (!fromHost(this.db, releaseRenderer)) return [];
    const part = partOf(this.db, this.build);
    // Where Flux writes the kustomization itself, the build's home is the file of its deployer.
    const folder = part?.plan?.folder ?? folderOf(homeOf(this.build));
    const isRelease = part?.chart !== undefined;
    const own = this.db.get(resourcesOfGroup, this.group);
    return this.inCluster(kindKey(kind)).filter(
      (each) => isPrinted(each) !== isRelease && folderOf(each.file) === folder && !own.includes(each),
    );
  }
}

const isPrinted = ({ root }: Resource) => printedAt(root) !== undefined;
