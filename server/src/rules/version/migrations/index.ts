// Rewrites an object of a retired API version, in place, for the version that succeeds it.
import { combine, remove, renameKey, replaceValue, type Edit, type Edits } from '../../../text/edit/edits';
import type { Source } from '../../../text/source';
import type { Node } from '../../../text/tree';
import { isKustomizationFile } from '../../../deploy/kustomize/kustomization';
import type { Resource } from '../../../kubernetes/resource';
import { migrateAutoscaler } from './autoscaler';
import { migrateDefinition } from './definition';
import { byHand, UNCHANGED, type Migration, type Migrator } from './migration';
import { migrateEndpointSlice, migrateIngress } from './networking';
import { migrateWebhooks } from './webhooks';
import { migrateWorkload } from './workloads';

const renaming =
  (path: string, name: string): Migrator =>
  ({ root }) => ({ edits: root.select(path).map((field) => renameKey(field, name)) });
const requiring =
  (...names: string[]): Migrator =>
  ({ root }) => {
    const missing = names.filter((name) => root.select(name).length === 0);
    return missing.length === 0 ? UNCHANGED : byHand(`It needs ${missing.join(' and ')}.`);
  };
const migrateDevices: Migrator = ({ apiVersion }) =>
  apiVersion?.endsWith('/v1beta1') ? byHand('Its devices and requests are laid out differently.') : UNCHANGED;

/** Kinds that are not here have the same fields in both versions. */
const MIGRATORS: Readonly<Record<string, Migrator>> = {
  CertificateSigningRequest: requiring('spec.signerName', 'spec.usages'),
  CustomResourceDefinition: migrateDefinition,
  DaemonSet: migrateWorkload,
  Deployment: migrateWorkload,
  EndpointSlice: migrateEndpointSlice,
  Event: requiring('eventTime', 'reportingController', 'reportingInstance', 'action', 'reason', 'type'),
  HorizontalPodAutoscaler: migrateAutoscaler,
  Ingress: migrateIngress,
  LocalSubjectAccessReview: renaming('spec.group', 'groups'),
  MutatingWebhookConfiguration: migrateWebhooks,
  PodDisruptionBudget: migrateBudget,
  PriorityLevelConfiguration: renaming('spec.limited.assuredConcurrencyShares', 'nominalConcurrencyShares'),
  ReplicaSet: migrateWorkload,
  ResourceClaim: migrateDevices,
  ResourceClaimTemplate: migrateDevices,
  ResourceSlice: migrateDevices,
  StatefulSet: migrateWorkload,
  SubjectAccessReview: renaming('spec.group', 'groups'),
  ValidatingWebhookConfiguration: migrateWebhooks,
};

export function migrate(resource: Resource, successor: string): { edits: Edits; caveat: string | undefined } {
  const { edits: parts, caveat } = MIGRATORS[resource.kind!]?.(resource) ?? UNCHANGED;
  const header = resource.root.get('apiVersion')!;
  const all = [replaceValue(header, successor), ...parts];
  const edits = all.includes(undefined) ? undefined : combine(withoutRepeats(all.flatMap((part) => part ?? [])));
  // The patches of an overlay are in the old layout too, and are not ours to rewrite from here.
  const isSound = edits?.every(({ source }) => source === header.source);
  const aboutPatches = isPatched(resource.root, header.source)
    ? 'Its patches name the old version, and must change with it.'
    : undefined;
  return { edits: isSound ? edits : undefined, caveat: caveat ?? aboutPatches };
}

function isPatched(node: Node, own: Source): boolean {
  const { source, traits } = node;
  const isFromPatch =
    source !== own && !traits?.derived && (source.embedding !== undefined || !isKustomizationFile(source.file));
  return isFromPatch || node.children.some((child) => isPatched(child, own));
}

/** An empty selector matched no pod in v1beta1, and matches every pod in v1. No selector matches none in both. */
function migrateBudget({ root }: Resource): Migration {
  const selector = root.at('spec', 'selector');
  if (selector?.kind !== 'map' || selector.fields.some((field) => field.children.length > 0 || field.isUnknown))
    return UNCHANGED;
  return { edits: [remove(selector)], caveat: 'An empty selector matched no pod, and would now match all.' };
}

/** Aliases lead to the same text more than once. */
function withoutRepeats(edits: readonly Edit[]): Edit[] {
  return [...new Map(edits.map((edit) => [`${edit.start} ${edit.end} ${edit.text}`, edit])).values()];
}
