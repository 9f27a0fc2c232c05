// How rules read a cluster. Each question is a recorded query, so those that are left without an answer are exactly
// what the rules still need: host/cluster/ fetches that and no more, and asks again.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { defineInput, defineQuery, sameItems } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { parseDocument } from '../../text/yaml/parse';
import { Resource } from '../resource';
import type { FieldSet } from './authorship';
import {
  NO_CLUSTER,
  select,
  selectionKey,
  selectionOfKey,
  UNREAD,
  type Cluster,
  type Selected,
  type Selection,
  type Snapshot,
} from './snapshot';

export const clusterSnapshot = defineInput<Snapshot>('cluster snapshot', NO_CLUSTER);

const currentCluster = defineQuery('cluster', (db) => db.read(clusterSnapshot).cluster);

/** The cluster that the user asked to check, if any. */
export function clusterOf(db: Database): Cluster | undefined {
  return db.get(currentCluster, undefined);
}

const selected = defineQuery<string, Selected | undefined>(
  'live objects',
  (db, key) => {
    const snapshot = db.read(clusterSnapshot);
    const selection = snapshot.cluster && selectionOfKey(snapshot.cluster.api, key);
    return selection ? select(snapshot, selection) : UNREAD;
  },
  (a, b) => a === b || (a !== undefined && a.isComplete === b?.isComplete && sameItems(a.paths, b.paths)),
);

export const liveTypes = defineQuery('types that a cluster publishes', (db, apiVersion: string) =>
  db.read(clusterSnapshot).types.get(apiVersion),
);
export const liveDefinition = defineQuery('whole live CRD', (db, name: string) =>
  db.read(clusterSnapshot).definitions.get(name),
);
export const liveDigests = defineQuery(
  'digests of a live Secret',
  (db, path: string) => db.read(clusterSnapshot).objects.get(path)?.digests,
);
export const liveManagers = defineQuery(
  'field managers of a live object',
  (db, path: string) => JSON.parse(db.read(clusterSnapshot).objects.get(path)?.managers ?? '[]') as FieldSet[],
);
export const dryRunVerdicts = defineQuery('verdicts of a dry run', (db) => db.read(clusterSnapshot).verdicts);

export const liveResource = defineQuery('live object', parseLiveObject);

/** For a look at every object. Thousands of trees, with their decoded certificates, are too large to keep. */
export function parseLiveObject(db: Database, path: string): Resource | undefined {
  const { root } = parseDocument(new Source(path, textOf(db, path) ?? '', literalDialect));
  return root && new Resource(root);
}

export function liveObjects(db: Database, selection: Selection): { resources: Resource[]; isComplete: boolean } {
  const { paths, isComplete } = db.get(selected, selectionKey(selection)) ?? UNREAD;
  const resources = paths.flatMap((path) => db.get(liveResource, path) ?? []);
  return { resources, isComplete: isComplete && resources.length === paths.length };
}

export interface OpenQuestions {
  readonly selections: readonly Selection[];
  /** API versions whose types are wanted. */
  readonly apiVersions: readonly string[];
  /** CRDs that are wanted with their schemas. */
  readonly definitions: readonly string[];
}

/** What the last check asked and the snapshot could not answer. */
export function openQuestions(db: Database, { api }: Cluster): OpenQuestions {
  return {
    selections: db
      .keysOf(selected)
      .filter((key) => db.get(selected, key) === undefined)
      .flatMap((key) => selectionOfKey(api, key) ?? []),
    apiVersions: db.keysOf(liveTypes).filter((key) => db.get(liveTypes, key) === undefined),
    definitions: db.keysOf(liveDefinition).filter((key) => db.get(liveDefinition, key) === undefined),
  };
}
