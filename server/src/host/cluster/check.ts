// Reads a cluster for a workspace. First come the objects that are always judged; then the rules run, and what they
// asked for in vain is fetched, until they ask for nothing new.
import { isRecreated } from '../../changes/policies';
import type { Workspace } from '../../engine/workspace';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import { openQuestions } from '../../kubernetes/cluster/questions';
import { scopeWithCluster } from '../../kubernetes/cluster/cluster-scope';
import { NO_CLUSTER, type Cluster, type Selection, type Snapshot } from '../../kubernetes/cluster/snapshot';
import { placementsFrom } from '../../deploy/scopes/placements';
import { isIgnored } from '../../project/settings';
import { PURPOSES } from '../../rules/cluster-api/secrets';
import { counted } from '../../text/wording';
import { withConnection, type Connection, type ConnectOptions } from './connection/connect';
import { DryRunner } from './dry-run/runner';
import type { Kubeconfig } from './connection/kubeconfig';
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
  ['BackendTLSPolicy', 'gateway.networking.k8s.io'],
  ['Cluster', 'cluster.x-k8s.io'],
  ['KubeadmConfig', 'bootstrap.cluster.x-k8s.io'],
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
  { kubeconfig, namespaces, dryRun, checkAll, onProgress, signal }: CheckOptions,
): Promise<void> {
  const { cluster } = connection;
  const { db } = workspace;
  const runner = new DryRunner(connection, namespaces, onProgress);
  const objects = new ObjectReader(connection, namespaces);
  const schemas = new SchemaReader(connection);
  const notes = cluster.api.brokenVersions.map((apiVersion) => `the kinds of ${apiVersion}: that API does not answer`);
  const publish = () => {
    const snapshot: Snapshot = {
      cluster,
      server: connection.server,
      objects: new Map(objects.objects),
      selections: new Map(objects.selections),
      types: new Map(schemas.types),
      definitions: new Map(schemas.definitions),
      verdicts: new Map(runner.verdicts),
      notChecked: [...notes, ...objects.notChecked, ...schemas.notChecked],
    };
    workspace.setCluster(snapshot, kubeconfig.texts);
  };

  /** Fetches what `ask` asks in vain, until it asks for nothing new. */
  const settle = async (ask: () => Promise<void> | void) => {
    for (let round = 1; ; round++) {
      publish();
      await ask();
      signal?.throwIfAborted();
      const { selections, apiVersions, definitions } = openQuestions(db, cluster);
      if (selections.length + apiVersions.length + definitions.length === 0) return;
      if (round === MAX_ROUNDS) {
        notes.push('references that lead through too many objects');
        return publish();
      }
      await Promise.all([
        objects.answer(selections),
        ...apiVersions.map((name) => schemas.readTypes(name)),
        ...definitions.map((name) => schemas.readDefinition(name)),
      ]);
    }
  };
  const placementsIn = (isWanted: (path: string) => boolean) =>
    [...workspace.files]
      .filter((path) => isWanted(path) && !isIgnored(db, path))
      .flatMap((path) => placementsFrom(db, path))
      .filter(({ isFragment }) => !isFragment);

  onProgress?.('Reading webhooks, CRDs and certificates');
  await Promise.all([
    objects.confirmNamespaces((name) =>
      placementsIn(() => true).some(({ resource }) => resource.kind === 'Namespace' && resource.name === name),
    ),
    ...SURVEYED.flatMap(([kind, group, fieldSelector]) => {
      const served = cluster.api.preferred(kind, group);
      return served ? [objects.survey(served, fieldSelector)] : [];
    }),
  ]);
  await objects.answer(suppliedSecrets(objects, cluster));
  await settle(() => {
    onProgress?.(`Checking ${counted(objects.objects.size, 'object')}`);
    return checkAll();
  });
  if (dryRun) {
    const placements = placementsIn(dryRun);
    await runner.apply(placements.map(({ resource }) => resource));
    const refused = placements.filter(({ resource }) => runner.isRefused(resource));
    const recreated = () =>
      refused.filter((each) => isRecreated(scopeWithCluster(db, each.scopeIn(db)), each.resource));
    await settle(() => void recreated());
    await runner.create(recreated().map(({ resource }) => resource));
    publish();
  }
  if (![...runner.verdicts.values()].some(({ notChecked }) => notChecked === undefined)) objects.confirmAccess();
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
