// What the API server refuses to change. test/real/immutable-fields.test.ts asks it about every row.
import type { Node } from '../../text/tree';
import { withoutField } from '../../text/derive';
import { compareQuantities, firstChange, firstDifference, type Change } from './changes';

export interface ImmutableField {
  readonly path: string;
  /** The key phrase of the refusal. */
  readonly phrase: string;
  /** `roots` are the two whole objects. */
  compare(written: Node, stored: Node | undefined, roots: Roots): Change | undefined;
}

interface Roots {
  readonly written: Node;
  readonly stored: Node;
}

type Compare = ImmutableField['compare'];

const IMMUTABLE = 'field is immutable';
const STATEFUL_SET = 'updates to statefulset spec for fields other than';
const CLAIM = 'spec is immutable after creation except resources.requests';

const fixed = (paths: string, phrase = IMMUTABLE, compare: Compare = firstChange): ImmutableField[] => paths.split(' ').map((path) => ({ path, phrase, compare }));
const unless = (isExcused: (roots: Roots) => boolean, compare: Compare = firstChange): Compare => (written, stored, roots) =>
  isExcused(roots) ? undefined : compare(written, stored, roots);
const onceSet: Compare = (written, stored) => (stored?.text || stored?.children.length ? firstChange(written, stored) : undefined);
const firstOnceSet: Compare = (written, stored, roots) => written.items[0] && onceSet(written.items[0], stored?.items[0], roots);

const selector = fixed('spec.selector', IMMUTABLE, firstDifference);
const roleRef = fixed('roleRef.kind roleRef.name', 'cannot change roleRef');
const isBound = ({ stored }: Roots) => stored.at('status', 'phase')?.text === 'Bound';
const isExternalName = ({ written, stored }: Roots) => [written, stored].some((root) => root.at('spec', 'type')?.text === 'ExternalName');

/** By `group Kind`. The data of immutable Secrets and ConfigMaps is compared elsewhere. */
export const IMMUTABLE_FIELDS: Readonly<Record<string, readonly ImmutableField[]>> = {
  ' Service': [
    ...fixed('spec.clusterIP', 'may not change once set', unless(isExternalName, onceSet)),
    ...fixed('spec.clusterIPs', 'may not change once set', unless(isExternalName, firstOnceSet)),
  ],
  ' Secret': fixed('type'),
  ' PersistentVolumeClaim': [
    ...fixed('spec.accessModes spec.volumeMode spec.dataSource spec.dataSourceRef spec.resources.limits', CLAIM),
    ...fixed('spec.selector', CLAIM, firstDifference),
    ...fixed('spec.storageClassName', CLAIM, (written, stored) => stored && firstDifference(written, stored)),
    ...fixed('spec.volumeName', CLAIM, onceSet),
    ...fixed('spec.resources.requests spec.volumeAttributesClassName', `${CLAIM} and volumeAttributesClassName for bound claims`, unless(isBound)),
    ...fixed('spec.resources.requests.storage', 'field can not be less than', shrinksBoundClaim),
  ],
  'apps Deployment': selector,
  'apps DaemonSet': selector,
  'apps ReplicaSet': selector,
  'apps StatefulSet': [
    ...fixed('spec.selector', STATEFUL_SET, firstDifference),
    ...fixed('spec.serviceName spec.podManagementPolicy', STATEFUL_SET),
    ...fixed('spec.volumeClaimTemplates', STATEFUL_SET, changeInClaimTemplates),
  ],
  'batch Job': [
    ...fixed('spec.selector spec.completionMode spec.podFailurePolicy spec.backoffLimitPerIndex'),
    ...fixed('spec.completions', IMMUTABLE, unless(({ stored }) => stored.at('spec', 'completionMode')?.text === 'Indexed')),
    ...fixed('spec.template', IMMUTABLE, changeInJobTemplate),
  ],
  'rbac.authorization.k8s.io RoleBinding': roleRef,
  'rbac.authorization.k8s.io ClusterRoleBinding': roleRef,
  'storage.k8s.io StorageClass': [
    ...fixed('provisioner reclaimPolicy', 'are forbidden'),
    ...fixed('parameters', 'updates to parameters are forbidden', firstDifference),
    ...fixed('volumeBindingMode'),
  ],
  'apiextensions.k8s.io CustomResourceDefinition': fixed('spec.scope spec.names.kind'),
  'networking.k8s.io IngressClass': fixed('spec.controller'),
  'node.k8s.io RuntimeClass': fixed('handler'),
  'scheduling.k8s.io PriorityClass': [...fixed('value', 'may not be changed in an update'), ...fixed('preemptionPolicy')],
};

function shrinksBoundClaim(written: Node, stored: Node | undefined, roots: Roots): Change | undefined {
  const capacity = roots.stored.at('status', 'capacity', 'storage');
  const shrinks = isBound(roots) && stored && capacity && compareQuantities(written, stored) < 0 && compareQuantities(written, capacity) <= 0;
  return shrinks ? { written, stored } : undefined;
}

function changeInClaimTemplates(written: Node, stored: Node | undefined): Change | undefined {
  const removed = written.kind === 'list' && written.items.length === 0 ? stored?.items[0] : undefined;
  const change = firstChange(written, stored) ?? (removed && { written, stored, removed });
  // Whatever a template says of its own kind is dropped on decoding.
  return change?.written.parent?.parent === written && ['apiVersion', 'kind'].includes(change.written.name ?? '') && change.stored ? undefined : change;
}

/** Until a suspended Job first starts, where and with what its pods run may still change. */
function changeInJobTemplate(written: Node, stored: Node | undefined, roots: Roots): Change | undefined {
  if (roots.stored.at('spec', 'suspend')?.boolean !== true) return firstChange(written, stored);
  const spec = written.get('spec');
  const change = spec && firstChange(['nodeSelector', 'affinity', 'tolerations', 'schedulingGates'].reduce(withoutField, spec), stored?.get('spec'));
  return change?.written.path.includes('.resources.') ? undefined : change;
}
