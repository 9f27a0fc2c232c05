// A cluster's own schemas, which take the place of the built-in pack: live, or as `kubeproof schemas pull` saved them.
import type { Database } from '../../project/database';
import { entryIn, fileContent, rootOf } from '../../project/files';
import { folderOf, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { settingsFor, type Settings } from '../../project/settings';
import { builtInKind } from '../../schema/pack';
import { publishedSchema, type PublishedTypes } from '../../schema/published';
import type { Schema } from '../../schema/schema';
import { derive } from '../../text/derive';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { minorVersion } from '../../text/versions';
import { targetRelease, type TargetRelease } from '../release';
import { Resource } from '../resource';
import { ClusterScope } from './cluster-scope';
import { withoutSchemas, type DefinitionSpec } from './crd-versions';
import { livePath } from './live-paths';
import { definitionKey, parseOrNothing, PULLED_FILE_NAME, readPulled, type PulledLines } from './pulled-format';
import { clusterOf, liveDefinition, liveResource, liveTypes } from './questions';
import { resourceName, type ServedKind } from './served-api';
import type { Cluster } from './snapshot';

/** The cluster's release, else the chosen one, else that of the pulled schemas. */
export function releaseOfFile(db: Database, file: string, settings = settingsFor(db, file)): TargetRelease {
  const version = clusterOf(db)?.version ?? settings.kubernetesVersion ?? pulledOver(db, file)?.kubernetesVersion;
  return targetRelease(version === settings.kubernetesVersion ? settings : { kubernetesVersion: version });
}

/** A release that we do not know is no assumption where it supplied the object's schema. */
export function releaseFor(db: Database, resource: Resource, settings: Settings): TargetRelease {
  const release = releaseOfFile(db, resource.file, settings);
  return release.isAssumed && release.chosen !== undefined && ownType(db, resource) ? { ...release, isAssumed: false } : release;
}

/** The schema of a built-in or aggregated kind. */
export function ownType(db: Database, { apiVersion, kind, file }: Resource): Schema | undefined {
  const cluster = clusterOf(db);
  const pulled = cluster ? undefined : pulledOver(db, file);
  if (apiVersion === undefined || kind === undefined || !(cluster ?? pulled)) return undefined;
  const published = cluster ? liveTypesOf(db, cluster, apiVersion, kind) : pulledTypes(db, pulled!, file, apiVersion);
  return published ? publishedSchema(published, kind) : undefined;
}

/** The CRD of a custom kind, with its schemas. */
export function ownDefinition(db: Database, file: string, group: string, kind: string): Resource | undefined {
  const cluster = clusterOf(db);
  const pulled = cluster ? undefined : pulledOver(db, file);
  if (pulled) return db.get(pulledDefinition, `${pulled.file}\n${definitionKey(group, kind)}`);
  const served = cluster?.api.preferred(kind, group);
  if (!cluster || !served || builtInKind(served.apiVersion, kind)) return undefined;
  return definitionOf(db, cluster, served).isAbsent ? undefined : db.get(wholeDefinition, resourceName(served));
}

/** All CRDs among the pulled schemas that apply to a file, without their schemas. */
export function pulledDefinitions(db: Database, file: string): readonly Resource[] {
  const pulled = clusterOf(db) ? undefined : pulledOver(db, file);
  return pulled ? db.get(pulledOutlines, pulled.file) : [];
}

/** Why the pulled schemas that apply to a file cannot be used. */
export function pulledSchemasProblem(db: Database, file: string): string | undefined {
  const found = db.get(pulledInOrAbove, folderOf(file));
  return typeof found === 'string' ? found : undefined;
}

function liveTypesOf(db: Database, cluster: Cluster, apiVersion: string, kind: string): PublishedTypes | null | undefined {
  const served = cluster.api.exactly(apiVersion, kind);
  // What is published for a CRD's kind is only a part of its schema.
  return served && (builtInKind(apiVersion, kind) || definitionOf(db, cluster, served).isAbsent) ? db.get(liveTypes, apiVersion) : undefined;
}

function definitionOf(db: Database, cluster: Cluster, served: ServedKind) {
  return new ClusterScope(db, cluster).find({ kind: 'CustomResourceDefinition', name: resourceName(served) });
}

const wholeDefinition = defineQuery('live CRD with its schemas', (db, name: string) => {
  const json = db.get(liveDefinition, name);
  if (!json) return undefined;
  const definition = JSON.parse(json) as { apiVersion: string; kind: string };
  const path = livePath({ ...definition, name });
  const stored = db.get(liveResource, path);
  return stored ? new Resource(derive(definition, stored.location)) : resourceIn(path, definition);
});

interface PulledFile extends PulledLines {
  readonly file: string;
}

function pulledOver(db: Database, file: string): PulledFile | undefined {
  const found = db.get(pulledInOrAbove, folderOf(file));
  return typeof found === 'string' ? undefined : found;
}

const pulledInOrAbove = defineQuery<string, PulledFile | string | undefined>('pulled schemas over a folder', (db, folder): PulledFile | string | undefined => {
  const file = joinPath(folder, PULLED_FILE_NAME);
  if (entryIn(db, folder, PULLED_FILE_NAME)) return db.get(pulledFile, file);
  return folder === rootOf(db, file) ? undefined : db.get(pulledInOrAbove, folderOf(folder));
});

const pulledFile = defineQuery('pulled schemas', (db, file: string): PulledFile | string => {
  const content = db.get(fileContent, file) ?? { reason: 'it is too large' };
  const lines = typeof content === 'string' ? readPulled(content) : content.reason;
  return typeof lines === 'string' ? `the schemas in ${PULLED_FILE_NAME}, as ${lines}; run "kubeproof schemas pull" again` : { ...lines, file };
});

function entryOf(db: Database, file: string, key: string): unknown {
  const pulled = db.get(pulledFile, file);
  const json = typeof pulled === 'string' ? undefined : pulled.entries.get(key);
  return json && parseOrNothing(json);
}

/** A user who names another release than the one pulled asks about that one. */
function pulledTypes(db: Database, pulled: PulledFile, file: string, apiVersion: string): PublishedTypes | undefined {
  const chosen = settingsFor(db, file).kubernetesVersion;
  return chosen === undefined || minorVersion(chosen) === minorVersion(pulled.kubernetesVersion ?? '') ? db.get(pulledVersion, `${pulled.file}\n${apiVersion}`) : undefined;
}

const pulledVersion = defineQuery('pulled types', (db, key: string) => {
  const [file = '', apiVersion] = key.split('\n');
  const published = entryOf(db, file, `types ${apiVersion}`) as Partial<PublishedTypes> | undefined;
  return published?.kinds && published.types ? (published as PublishedTypes) : undefined;
});

const pulledDefinition = defineQuery('pulled CRD', (db, key: string) => {
  const [file = '', name] = key.split('\n');
  const definition = entryOf(db, file, `crd ${name}`);
  return definition ? resourceIn(file, definition) : undefined;
});

const pulledOutlines = defineQuery('pulled CRDs without their schemas', (db, file: string) => {
  const pulled = db.get(pulledFile, file);
  const keys = typeof pulled === 'string' ? [] : [...pulled.entries.keys()].filter((key) => key.startsWith('crd '));
  return keys.flatMap((key) => {
    const definition = entryOf(db, file, key) as { spec?: DefinitionSpec } | undefined;
    return definition ? resourceIn(file, { ...definition, spec: withoutSchemas(definition.spec) }) : [];
  });
});

function resourceIn(file: string, data: unknown): Resource {
  return new Resource(derive(data, new Source(file, '', literalDialect).span(0, 0)));
}
