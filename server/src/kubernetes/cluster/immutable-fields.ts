// What the API server refuses to change. test/real/immutable-fields.test.ts asks it about every row.
import { withChildren, withField, withoutField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { compareQuantities, firstChange, firstDifference, type Change } from './changes';

export interface ImmutableField {
  readonly path: string;
  /** The key phrase of the refusal. */
  readonly phrase: string;
  readonly compare: (written: Node, stored: Node | undefined, roots: Roots) => Change | undefined;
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

const IMMUTABLE = 'field is immutable';
const ONCE_SET = 'may not change once set';
const STATEFUL_SET = 'updates to statefulset spec for fields other than';
const CLAIM = 'spec is immutable after creation except resources.requests';

const VOLUME_SOURCES = ['spec.csi', 'spec.nfs', 'spec.hostPath', 'spec.local'];
const SCHEDULING = ['nodeSelector', 'affinity', 'tolerations', 'schedulingGates'];

const SELECTOR = fixed(['spec.selector'], { compare: firstDifference });
const ROLE_REF = fixed(['roleRef.kind', 'roleRef.name'], { phrase: 'cannot change roleRef' });

/** By `group Kind`. The data of immutable Secrets and ConfigMaps is compared elsewhere. */
export const IMMUTABLE_FIELDS: Readonly<Record<string, readonly ImmutableField[]>> = {
  ' Service': [
    ...fixed(['spec.clusterIP'], {
      phrase: ONCE_SET,
      compare: changeOnceSet,
      unless: isExternalName,
      mayBeLeftOut: true,
    }),
    ...fixed(['spec.clusterIPs'], {
      phrase: ONCE_SET,
      compare: changeOfFirstItem,
      unless: isExternalName,
      mayBeLeftOut: true,
    }),
    ...fixed(['spec.loadBalancerClass'], { phrase: ONCE_SET, unless: (roots) => !staysLoadBalancer(roots) }),
  ],
  ' ConfigMap': [],
  ' Secret': fixed(['type']),
  ' Pod': fixed(['spec'], {
    phrase: 'pod updates may not change fields other than',
    compare: changeInPod,
    mayBeLeftOut: true,
  }),
  ' PersistentVolumeClaim': [
    ...fixed(
      ['spec.accessModes', 'spec.volumeMode', 'spec.dataSource', 'spec.dataSourceRef', 'spec.resources.limits'],
      { phrase: CLAIM },
    ),
    ...fixed(['spec.selector'], { phrase: CLAIM, compare: firstDifference }),
    ...fixed(['spec.storageClassName'], {
      phrase: CLAIM,
      compare: (written, stored) => stored && firstDifference(written, stored),
    }),
    ...fixed(['spec.volumeName'], { phrase: CLAIM, compare: changeOnceSet }),
    ...fixed(['spec.resources.requests', 'spec.volumeAttributesClassName'], {
      phrase: `${CLAIM} and volumeAttributesClassName for bound claims`,
      unless: isBound,
    }),
    ...fixed(['spec.resources.requests.storage'], {
      phrase: 'field can not be less than',
      compare: shrinksBoundClaim,
      mayBeLeftOut: true,
    }),
  ],
  ' PersistentVolume': [
    ...fixed(VOLUME_SOURCES, {
      phrase: 'spec.persistentvolumesource is immutable after creation',
      compare: changeInVolumeSource,
    }),
    ...fixed(['spec.volumeMode']),
  ],
  'apps Deployment': SELECTOR,
  'apps DaemonSet': SELECTOR,
  'apps ReplicaSet': SELECTOR,
  'apps StatefulSet': [
    ...fixed(['spec.selector'], { phrase: STATEFUL_SET, compare: firstDifference }),
    ...fixed(['spec.serviceName', 'spec.podManagementPolicy'], { phrase: STATEFUL_SET }),
    ...fixed(['spec.volumeClaimTemplates'], { phrase: STATEFUL_SET, compare: changeInClaimTemplates }),
  ],
  'batch Job': [
    ...fixed(['spec.selector', 'spec.completionMode', 'spec.podFailurePolicy', 'spec.backoffLimitPerIndex']),
    ...fixed(['spec.completions'], { unless: ({ stored }) => stored.at('spec', 'completionMode')?.text === 'Indexed' }),
    ...fixed(['spec.template'], { unless: isSuspended }),
    ...fixed(['spec.template.spec'], {
      compare: changeInSuspendedJob,
      unless: (roots) => !isSuspended(roots),
      mayBeLeftOut: true,
    }),
  ],
  'rbac.authorization.k8s.io RoleBinding': ROLE_REF,
  'rbac.authorization.k8s.io ClusterRoleBinding': ROLE_REF,
  'storage.k8s.io StorageClass': [
    ...fixed(['provisioner', 'reclaimPolicy'], { phrase: 'are forbidden' }),
    ...fixed(['parameters'], { phrase: 'updates to parameters are forbidden', compare: firstDifference }),
    ...fixed(['volumeBindingMode']),
  ],
  'storage.k8s.io CSIDriver': fixed(['spec.attachRequired', 'spec.volumeLifecycleModes'], { mayBeLeftOut: true }),
  'apiextensions.k8s.io CustomResourceDefinition': fixed(['spec.scope', 'spec.names.kind']),
  'networking.k8s.io IngressClass': fixed(['spec.controller']),
  'node.k8s.io RuntimeClass': fixed(['handler']),
  'scheduling.k8s.io PriorityClass': [
    ...fixed(['value'], { phrase: 'may not be changed in an update' }),
    ...fixed(['preemptionPolicy']),
  ],
};

function fixed(paths: readonly string[], details: Partial<ImmutableField> = {}): ImmutableField[] {
  return paths.map((path) => ({ path, phrase: IMMUTABLE, compare: firstChange, ...details }));
}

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
  return firstChange(
    stored?.get('controllerExpandSecretRef') ? written : withoutField(written, 'controllerExpandSecretRef'),
    stored,
  );
}

function changeInClaimTemplates(written: Node, stored: Node | undefined): Change | undefined {
  if (written.kind !== 'list') return undefined;
  const [removed] = written.items.length === 0 ? (stored?.items ?? []) : [];
  // Whatever a template says of its own kind is dropped on decoding.
  return removed ? { written, stored, removed } : firstChange(itemsWithout(written, ['apiVersion', 'kind']), stored);
}

/** Until a suspended Job first starts, where and with what its pods run may still change. */
function changeInSuspendedJob(spec: Node, stored: Node | undefined): Change | undefined {
  return firstChange(containersWithout(SCHEDULING.reduce(withoutField, spec), ['resources']), stored);
}

function changeInPod(spec: Node, stored: Node | undefined): Change | undefined {
  const mutable = [
    'activeDeadlineSeconds',
    'terminationGracePeriodSeconds',
    ...(stored?.get('schedulingGates') ? SCHEDULING : ['tolerations']),
  ];
  return firstChange(containersWithout(mutable.reduce(withoutField, spec), ['image']), stored);
}

function containersWithout(spec: Node, names: readonly string[]): Node {
  const lists = [...spec.select('initContainers'), ...spec.select('containers')];
  return lists.reduce((rest, list) => withField(rest, list.name!, itemsWithout(list, names)), spec);
}

function itemsWithout(list: Node, names: readonly string[]): Node {
  return list.kind === 'list'
    ? withChildren(
        list,
        list.items.map((item) => names.reduce(withoutField, item)),
      )
    : list;
}
