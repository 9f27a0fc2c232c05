// A cluster's own schemas, which take the place of the built-in pack: live, or as `kubeproof schemas pull` saved them.
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { settingsFor, type Settings } from '../../project/settings';
import { builtInKind } from '../../schema/pack';
import { publishedSchema } from '../../schema/published';
import type { Schema } from '../../schema/schema';
import { derive } from '../../text/derive';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { targetRelease, type TargetRelease } from '../api/release';
import { Resource } from '../resource';
import { ClusterScope } from './cluster-scope';
import { livePath } from './live-paths';
import { pulledDefinition, pulledRelease, pulledTypes } from './pulled-schemas';
import { clusterOf, liveDefinition, liveResource, liveTypes } from './questions';
import { resourceName, type ServedKind } from './served-api';
import type { Cluster } from './snapshot';

/** The cluster's release, else the chosen one, else that of the pulled schemas. */
export function releaseOfFile(db: Database, file: string, settings = settingsFor(db, file)): TargetRelease {
  const version = clusterOf(db)?.version ?? settings.kubernetesVersion ?? pulledRelease(db, file);
  return targetRelease(version === settings.kubernetesVersion ? settings : { kubernetesVersion: version });
}

/** A release that we do not know is no assumption where it supplied the object's schema. */
export function releaseFor(db: Database, resource: Resource, settings: Settings): TargetRelease {
  const release = releaseOfFile(db, resource.file, settings);
  return release.isAssumed && release.chosen !== undefined && ownType(db, resource)
    ? { ...release, isAssumed: false }
    : release;
}

/** The schema of a built-in or aggregated kind. */
export function ownType(db: Database, { apiVersion, kind, file }: Resource): Schema | undefined {
  if (apiVersion === undefined || kind === undefined) return undefined;
  const cluster = clusterOf(db);
  const published = cluster ? liveTypesOf(db, cluster, apiVersion, kind) : pulledTypes(db, file, apiVersion);
  return published ? publishedSchema(published, kind) : undefined;
}

/** The CRD of a custom kind, with its schemas. */
export function ownDefinition(db: Database, file: string, group: string, kind: string): Resource | undefined {
  const cluster = clusterOf(db);
  if (!cluster) return pulledDefinition(db, file, group, kind);
  const served = cluster.api.preferred(kind, group);
  if (!served || builtInKind(served.apiVersion, kind)) return undefined;
  return definitionOf(db, cluster, served).is === 'absent' ? undefined : db.get(wholeDefinition, resourceName(served));
}

function liveTypesOf(db: Database, cluster: Cluster, apiVersion: string, kind: string) {
  const served = cluster.api.exactly(apiVersion, kind);
  // What is published for a CRD's kind is only a part of its schema.
  const isWhole = served && (builtInKind(apiVersion, kind) || definitionOf(db, cluster, served).is === 'absent');
  return isWhole ? db.get(liveTypes, apiVersion) : undefined;
}

function definitionOf(db: Database, cluster: Cluster, served: ServedKind) {
  return new ClusterScope(db, cluster).find({ kind: 'CustomResourceDefinition', name: resourceName(served) });
}

const wholeDefinition = defineQuery('live CRD with its schemas', (db, name: string) => {
  const json = db.get(liveDefinition, name);
  if (!json) return undefined;
  const definition = JSON.parse(json) as { apiVersion: string; kind: string };
  const path = livePath({ ...definition, name });
  const origin = db.get(liveResource, path)?.location ?? new Source(path, '', literalDialect).span(0, 0);
  return new Resource(derive(definition, origin));
});
