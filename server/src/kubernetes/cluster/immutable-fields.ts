// What the API server refuses to change. test/real/immutable-fields.test.ts asks it about every row.
import { withChildren, withField, withoutField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { byGroupAndKind, entriesOf } from '../references/rows';
import { compareQuantities, firstChange, firstDifference, type Change } from './changes';

export interface ImmutableField {
  readonly path: string;
  /** The key phrase of the refusal. Left out, "field is immutable". */
  readonly phrase?: string;
  /** Left out, `firstChange`. */
  readonly compare?: (written: Node, stored: Node | undefined, roots: Roots) => Change | undefined;
  /** When it may change after all. */
  readonly unless?: (roots: Roots) => boolean;
  /** Leaving it out changes nothing, or nothing that the stored object can tell. */
  readonly mayBeLeftOut?: boolean;
}

/** The two whole objects. */
interface Roots {
  readonly written: Node;
  readonly stored: Node;
}

/** Kinds and paths are written as in the reference table. */
type Row = Omit<ImmutableField, 'path'> & { readonly from: string; readonly at: string };

const SERVICE = { from: 'Service', phrase: 'may not change once set' };
const CLUSTER_IP = { ...SERVICE, unless: isExternalName, mayBeLeftOut: true };
const CLAIM = { from: 'PersistentVolumeClaim', phrase: 'spec is immutable after creation except resources.requests' };
const STATEFUL_SET = { from: 'apps/StatefulSet', phrase: 'updates to statefulset spec for fields other than' };
const JOB = { from: 'batch/Job' };
const STORAGE_CLASS = { from: 'storage.k8s.io/StorageClass' };
const SCHEDULING = ['nodeSelector', 'affinity', 'tolerations', 'schedulingGates'];

const ROWS: readonly Row[] = [
  { ...CLUSTER_IP, at: 'spec.clusterIP', compare: changeOnceSet },
  { ...CLUSTER_IP, at: 'spec.clusterIPs', compare: changeOfFirstItem },
  { ...SERVICE, at: 'spec.loadBalancerClass', unless: (roots) => !staysLoadBalancer(roots) },
  { from: 'Secret', at: 'type' },
  {
    from: 'Pod',
    at: 'spec',
    phrase: 'pod updates may not change fields other than',
    compare: changeInPod,
    mayBeLeftOut: true,
  },
  { ...CLAIM, at: 'spec.{accessModes,volumeMode,dataSource,dataSourceRef,resources.limits}' },
  { ...CLAIM, at: 'spec.selector', compare: firstDifference },
  { ...CLAIM, at: 'spec.storageClassName', compare: (written, stored) => stored && firstDifference(written, stored) },
  { ...CLAIM, at: 'spec.volumeName', compare: changeOnceSet },
  {
    ...CLAIM,
    at: 'spec.{resources.requests,volumeAttributesClassName}',
    phrase: `${CLAIM.phrase} and volumeAttributesClassName for bound claims`,
    unless: isBound,
  },
  {
    ...CLAIM,
    at: 'spec.resources.requests.storage',
    phrase: 'field can not be less than',
    compare: shrinksBoundClaim,
    mayBeLeftOut: true,
  },
  {
    from: 'PersistentVolume',
    at: 'spec.{csi,nfs,hostPath,local}',
    phrase: 'spec.persistentvolumesource is immutable after creation',
    compare: changeInVolumeSource,
  },
  { from: 'PersistentVolume', at: 'spec.volumeMode' },
  { from: 'apps/{Deployment,DaemonSet,ReplicaSet}', at: 'spec.selector', compare: firstDifference },
  { ...STATEFUL_SET, at: 'spec.selector', compare: firstDifference },
  { ...STATEFUL_SET, at: 'spec.{serviceName,podManagementPolicy}' },
  { ...STATEFUL_SET, at: 'spec.volumeClaimTemplates', compare: changeInClaimTemplates },
  { ...JOB, at: 'spec.{selector,completionMode,podFailurePolicy,backoffLimitPerIndex}' },
  { ...JOB, at: 'spec.completions', unless: ({ stored }) => stored.at('spec', 'completionMode')?.text === 'Indexed' },
  { ...JOB, at: 'spec.template', unless: isSuspended },
  { ...JOB, at: 'spec.template.spec', compare: changeInSuspendedJob, mayBeLeftOut: true },
  {
    from: 'rbac.authorization.k8s.io/{,Cluster}RoleBinding',
    at: 'roleRef.{kind,name}',
    phrase: 'cannot change roleRef',
  },
  { ...STORAGE_CLASS, at: 'provisioner reclaimPolicy', phrase: 'are forbidden' },
  { ...STORAGE_CLASS, at: 'parameters', phrase: 'updates to parameters are forbidden', compare: firstDifference },
  { ...STORAGE_CLASS, at: 'volumeBindingMode' },
  { from: 'storage.k8s.io/CSIDriver', at: 'spec.{attachRequired,volumeLifecycleModes}', mayBeLeftOut: true },
  { from: 'apiextensions.k8s.io/CustomResourceDefinition', at: 'spec.{scope,names.kind}' },
  { from: 'networking.k8s.io/IngressClass', at: 'spec.controller' },
  { from: 'node.k8s.io/RuntimeClass', at: 'handler' },
  { from: 'scheduling.k8s.io/PriorityClass', at: 'value', phrase: 'may not be changed in an update' },
  { from: 'scheduling.k8s.io/PriorityClass', at: 'preemptionPolicy' },
];

/** The data of immutable Secrets and ConfigMaps is compared elsewhere. */
export const IMMUTABLE_FIELDS = ROWS.flatMap((row) => entriesOf(row.at).map((path) => ({ ...row, path })));
export const immutableFieldsOf = byGroupAndKind(IMMUTABLE_FIELDS);

function isBound({ stored }: Roots): boolean {
  return stored.at('status', 'phase')?.text === 'Bound';
}

function isSuspended({ stored }: Roots): boolean {
  return stored.at('spec', 'suspend')?.boolean === true;
}

function isExternalName({ written, stored }: Roots): boolean {
  return [written, stored].some((root) => root.at('spec', 'type')?.text === 'ExternalName');
}

function staysLoadBalancer({ written, stored }: Roots): boolean {
  return [written, stored].every((root) => root.at('spec', 'type')?.text === 'LoadBalancer');
}

function changeOnceSet(written: Node, stored: Node | undefined): Change | undefined {
  return stored?.text ? firstChange(written, stored) : undefined;
}

function changeOfFirstItem({ items: [first] }: Node, stored: Node | undefined): Change | undefined {
  return first && changeOnceSet(first, stored?.items[0]);
}

function shrinksBoundClaim(written: Node, stored: Node | undefined, roots: Roots): Change | undefined {
  const capacity = roots.stored.at('status', 'capacity', 'storage');
  const shrinks =
    isBound(roots) &&
    stored &&
    capacity &&
    compareQuantities(written, stored) < 0 &&
    compareQuantities(written, capacity) <= 0;
  return shrinks ? { written, stored } : undefined;
}

/** A CSI volume may gain the Secret that its expansion needs. */
function changeInVolumeSource(written: Node, stored: Node | undefined): Change | undefined {
  const field = 'controllerExpandSecretRef';
  return firstChange(stored?.get(field) ? written : withoutField(written, field), stored);
}

function changeInClaimTemplates(written: Node, stored: Node | undefined): Change | undefined {
  if (written.kind !== 'list') return undefined;
  const [removed] = written.items.length === 0 ? (stored?.items ?? []) : [];
  // Whatever a template says of its own kind is dropped on decoding.
  return removed ? { written, stored, removed } : firstChange(itemsWithout(written, ['apiVersion', 'kind']), stored);
}

/** Until a suspended Job first starts, where and with what its pods run may still change. */
function changeInSuspendedJob(spec: Node, stored: Node | undefined, roots: Roots): Change | undefined {
  if (!isSuspended(roots)) return undefined;
  return firstChange(containersWithout(SCHEDULING.reduce(withoutField, spec), ['resources']), stored);
}

function changeInPod(spec: Node, stored: Node | undefined): Change | undefined {
  const scheduling = stored?.get('schedulingGates') ? SCHEDULING : ['tolerations'];
  const mutable = ['activeDeadlineSeconds', 'terminationGracePeriodSeconds', ...scheduling];
  return firstChange(containersWithout(mutable.reduce(withoutField, spec), ['image']), stored);
}

function containersWithout(spec: Node, names: readonly string[]): Node {
  const lists = [...spec.select('initContainers'), ...spec.select('containers')];
  return lists.reduce((rest, list) => withField(rest, list.name!, itemsWithout(list, names)), spec);
}

function itemsWithout(list: Node, names: readonly string[]): Node {
  const items = list.items.map((item) => names.reduce(withoutField, item));
  return list.kind === 'list' ? withChildren(list, items) : list;
}
