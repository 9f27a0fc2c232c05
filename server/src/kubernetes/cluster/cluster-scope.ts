import type { Database } from '../../project/database';
import type { Reference } from '../references/references';
import { mayCarry, type Label } from '../workloads/pods';
import type { Resource } from '../resource';
import { found, isMissing, type Match, NO_MATCH, type Reach, Scope, UNKNOWN_MATCH } from '../scope/scope';
import { clusterOf, liveObjects } from './questions';
import type { Cluster, Selection } from './snapshot';

/** The kinds that keep pods running, which `kubectl rollout restart` replaces. */
export const CONTROLLERS = ['Deployment', 'StatefulSet', 'DaemonSet'];
/** Too large, or too private, to be listed for a rule that is only looking around. */
const READ_BY_NAME_ONLY = new Set(['Secret', 'ConfigMap', 'Pod']);
/** Any file stands nearer than the cluster. */
const DISTANCE = 1000;
const ABSENT: Match = { ...NO_MATCH, is: 'absent' };

/** The objects that a cluster holds. What has not been read, or may not be, is unknown and never absent. */
export class ClusterScope extends Scope {
  readonly name = undefined;
  override readonly isLive = true;

  constructor(
    private readonly db: Database,
    readonly cluster: Cluster,
  ) {
    super();
  }

  nearest(): Match {
    return UNKNOWN_MATCH;
  }

  /** With no namespace, kubectl's default answers first; any other may be the one that is meant. */
  override find({ kind, name, namespace, group }: Reference): Match {
    const match = this.matching(kind, group, { name, namespace: namespace ?? this.cluster.defaultNamespace });
    const { isNamespaceChosen, api } = this.cluster;
    if (namespace !== undefined || isNamespaceChosen || !api.preferred(kind, group)?.isNamespaced) return match;
    const anywhere = match.is === 'absent' ? this.matching(kind, group, { name }) : match;
    return anywhere.resources.length > 0 ? { ...anywhere, isDistant: true } : anywhere;
  }

  /** Pod templates say what is meant to run. Pods are read only where no controller that we know makes them. */
  override podsWith(labels: readonly Label[], namespace = this.cluster.defaultNamespace): Match {
    if (labels.length === 0) return NO_MATCH;
    const controllers = CONTROLLERS.map((kind) => this.matching(kind, 'apps', { namespace }));
    const resources = controllers
      .flatMap((match) => match.resources)
      .filter((workload) => labels.every((label) => mayCarry(workload, label)));
    if (controllers.some(({ is }) => is === 'unknown')) return UNKNOWN_MATCH;
    if (resources.length > 0) return found(resources, DISTANCE);
    return this.labelled('Pod', '', namespace, labels);
  }

  override ofKind(kind: string, accepts: (candidate: Resource) => boolean = () => true): Match {
    const match = READ_BY_NAME_ONLY.has(kind) ? NO_MATCH : this.matching(kind, undefined, {});
    return found(match.resources.filter(accepts), DISTANCE);
  }

  /** All of a kind; with no namespace, in the whole cluster. */
  all(kind: string, group: string | undefined, namespace?: string): Match {
    return this.matching(kind, group, { namespace });
  }

  labelled(kind: string, group: string, namespace: string, labels: readonly Label[]): Match {
    return this.matching(kind, group, { namespace, labels: labels.map(([key, value]) => `${key}=${value}`).join(',') });
  }

  private matching(kind: string, group: string | undefined, selection: Omit<Selection, 'served'>): Match {
    const { api } = this.cluster;
    const served = api.preferred(kind, group);
    if (!served) return api.mayHide(group) ? UNKNOWN_MATCH : ABSENT;
    const { resources, isComplete } = liveObjects(this.db, { served, ...selection });
    return resources.length > 0 ? found(resources, DISTANCE) : isComplete ? ABSENT : UNKNOWN_MATCH;
  }
}

/** The scope of a file that is about to be applied: the files answer first, and the cluster for what they lack. */
export class FilesOverCluster extends Scope {
  readonly name: string | undefined;
  override readonly clusterId: string | undefined;

  constructor(
    readonly files: Scope,
    readonly live: ClusterScope,
  ) {
    super();
    this.name = files.name;
    this.clusterId = files.clusterId;
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    return this.files.nearest(key, accepts);
  }

  override find(reference: Reference): Match {
    return orElse(this.files.find(reference), () => this.live.find(reference));
  }

  override podsWith(labels: readonly Label[], namespace: string | undefined): Match {
    return orElse(this.files.podsWith(labels, namespace), () => {
      const match = this.live.podsWith(labels, namespace);
      // A workload that the files also define is about to get their labels.
      const isReplaced = ({ kind = '', name = '', group, namespace: own }: Resource) =>
        !isMissing(this.files.find({ kind, name, group, namespace: own }));
      const isAssumed = namespace === undefined && !this.live.cluster.isNamespaceChosen;
      return match.resources.some(isReplaced) || (isAssumed && match.is === 'absent')
        ? NO_MATCH
        : { ...match, isDistant: isAssumed };
    });
  }

  override provesAbsence(reference: Reference): boolean {
    return this.files.provesAbsence(reference);
  }

  override deployers(): readonly Resource[] {
    return this.files.deployers();
  }

  override neighbours(kind: string, reach?: Reach): readonly Resource[] {
    return this.files.neighbours(kind, reach);
  }

  override companions(of?: Resource): readonly Resource[] {
    return this.files.companions(of);
  }
}

export function scopeWithCluster(db: Database, files: Scope): Scope {
  const cluster = clusterOf(db);
  return cluster ? new FilesOverCluster(files, new ClusterScope(db, cluster)) : files;
}

/** The cluster behind a scope, when there is one. */
export function liveScopeOf(scope: Scope): ClusterScope | undefined {
  return scope instanceof FilesOverCluster ? scope.live : scope instanceof ClusterScope ? scope : undefined;
}

export interface ExistingObject {
  readonly existing: Resource;
  /** The cluster may hold another object, or none. */
  readonly isAssumed: boolean;
}

/** The stored object that applying a file's object would change. */
export function existingObjectOf(scope: Scope, resource: Resource): ExistingObject | undefined {
  const { kind, group, name, namespace, root } = resource;
  if (!(scope instanceof FilesOverCluster) || kind === undefined || name === undefined) return undefined;
  if (root.at('metadata', 'namespace')?.isUnknown) return undefined;
  const { defaultNamespace, isNamespaceChosen } = scope.live.cluster;
  const [existing] = scope.live.find({ kind, group, name, namespace: namespace ?? defaultNamespace }).resources;
  const isAssumed = existing?.namespace !== undefined && namespace === undefined && !isNamespaceChosen;
  return existing && { existing, isAssumed };
}

/** A cluster that cannot answer leaves things as they are without one. */
function orElse(inFiles: Match, inCluster: () => Match): Match {
  if (!isMissing(inFiles)) return inFiles;
  const match = inCluster();
  return match.is === 'unknown' ? inFiles : match;
}
