// Reads a cluster for a workspace. First come the objects that are always judged; then the rules run, and what they
// asked for in vain is fetched, until they ask for nothing new.
import type { Workspace } from '../../engine/workspace';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import { openQuestions } from '../../kubernetes/cluster/questions';
import {
  NO_CLUSTER,
  type Cluster,
  type Selection,
  type Snapshot,
  type Verdict,
} from '../../kubernetes/cluster/snapshot';
import { placementsFrom } from '../../deploy/scopes/placements';
import { isIgnored } from '../../project/settings';
import { PURPOSES } from '../../rules/cluster-api/secrets';
import { counted } from '../../text/wording';
import { withConnection, type Connection, type ConnectOptions } from './connection';
import { submitAll } from './dry-run';
import type { Kubeconfig } from './kubeconfig';
import { ObjectReader } from './object-reader';
import { SchemaReader } from './schema-reader';

/** Kinds whose every object is judged, where the cluster serves them. */
const SURVEYED: readonly (readonly [kind: string, group: string, fieldSelector?: string])[] = [
  ['CustomResourceDefinition', 'apiextensions.k8s.io'],
  ['Secret', '', 'type=kubernetes.io/tls'],
  ['Secret', '', 'type=cluster.x-k8s.io/secret'],
  ['ValidatingWebhookConfiguration', 'admissionregistration.k8s.io'],
  ['MutatingWebhookConfiguration', 'admissionregistration.k8s.io'],
  ['APIService', 'apiregistration.k8s.io'],
  ['Cluster', 'cluster.x-k8s.io'],
  ['KubeadmControlPlane', 'controlplane.cluster.x-k8s.io'],
];

/** The longest chain of references is webhook, Service, workload, Secret, issuer and its Secret. */
const MAX_ROUNDS = 10;

export interface CheckOptions extends ConnectOptions {
  readonly kubeconfig: Kubeconfig;
  /** The files whose objects are submitted by server-side dry run. None, if left out. */
  readonly dryRun?: ((path: string) => boolean) | undefined;
  /** Resolves once the workspace has checked everything. An editor does that between its requests. */
  readonly checkAll: () => Promise<void> | void;
}

/** Afterwards the workspace's findings include the cluster's. After an error they include nothing of it. */
export async function checkCluster(workspace: Workspace, options: CheckOptions): Promise<void> {
  try {
    await withConnection(
      options,
      (connection) => read(workspace, connection, options),
      (failedHandshake) => {
        const notChecked = ['the cluster, as its certificate failed verification'];
        workspace.setCluster({ ...NO_CLUSTER, failedHandshake, notChecked }, options.kubeconfig.texts);
      },
    );
  } catch (error) {
    workspace.setCluster(NO_CLUSTER);
    throw error;
  }
}

async function read(
  workspace: Workspace,
  connection: Connection,
  { namespaces, dryRun, checkAll, onProgress, signal }: CheckOptions,
): Promise<void> {
  const { cluster } = connection;
  const objects = new ObjectReader(connection, namespaces);
  const schemas = new SchemaReader(connection);
  const notes = cluster.api.brokenVersions.map((apiVersion) => `the kinds of ${apiVersion}: that API does not answer`);
  const publish = (verdicts: ReadonlyMap<string, Verdict> = NO_CLUSTER.verdicts) => {
    const snapshot: Snapshot = {
      cluster,
      objects: new Map(objects.objects),
      selections: new Map(objects.selections),
      types: new Map(schemas.types),
      definitions: new Map(schemas.definitions),
      verdicts,
      notChecked: [...notes, ...objects.notChecked, ...schemas.notChecked],
    };
    workspace.setCluster(snapshot);
  };

  onProgress?.('Reading webhooks, CRDs and certificates');
  await Promise.all([
    objects.confirmNamespaces(),
    ...SURVEYED.flatMap(([kind, group, fieldSelector]) => {
      const served = cluster.api.preferred(kind, group);
      return served ? [objects.survey(served, fieldSelector)] : [];
    }),
  ]);
  await objects.answer(suppliedSecrets(objects, cluster));
  for (let round = 1; ; round++) {
    onProgress?.(`Checking ${counted(objects.objects.size, 'object')}`);
    publish();
    await checkAll();
    signal?.throwIfAborted();
    const { selections, apiVersions, definitions } = openQuestions(workspace.db, cluster);
    if (selections.length + apiVersions.length + definitions.length === 0) break;
    if (round === MAX_ROUNDS) {
      notes.push('references that lead through too many objects');
      publish();
      break;
    }
    await Promise.all([
      objects.answer(selections),
      ...apiVersions.map((name) => schemas.readTypes(name)),
      ...definitions.map((name) => schemas.readDefinition(name)),
    ]);
  }
  if (!dryRun) return;
  const files = [...workspace.files].filter((path) => dryRun(path) && !isIgnored(workspace.db, path));
  const resources = files
    .flatMap((path) => placementsFrom(workspace.db, path))
    .flatMap(({ resource, isFragment }) => (isFragment ? [] : resource));
  publish(await submitAll(connection, resources, namespaces, onProgress));
}

/** Nothing refers to Cluster API's Secrets, and one that a user supplied may be of any type. */
function suppliedSecrets({ objects }: ObjectReader, { api }: Cluster): Selection[] {
  const served = api.preferred('Secret', '');
  const clusters = [...objects.keys()]
    .flatMap((path) => identityOf(path) ?? [])
    .filter(({ kind }) => kind === 'Cluster');
  return served
    ? clusters.flatMap(({ namespace, name }) =>
        PURPOSES.map((purpose) => ({ served, namespace, name: `${name}-${purpose}` })),
      )
    : [];
}
