// What the API takes, or what is usual, where its published schema says only "string".
import type { Site } from '../../schema/walk';

const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection'];
const RESOURCE_NAMES = ['cpu', 'memory', 'ephemeral-storage'];
const SECRET_TYPES = ['tls', 'dockerconfigjson', 'basic-auth', 'ssh-auth', 'service-account-token'];
const POD_FIELDS = [
  'metadata.name',
  'metadata.namespace',
  'metadata.uid',
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.podIP',
];
const RBAC = 'rbac.authorization.k8s.io';

/** By type and field: a string's values, a list's items or a map's keys. */
const USUAL = new Map<string, readonly string[]>([
  ['core.v1.Secret type', ['Opaque', ...SECRET_TYPES.map((type) => `kubernetes.io/${type}`)]],
  ['core.v1.ObjectFieldSelector fieldPath', POD_FIELDS],
  ['core.v1.ResourceRequirements limits', RESOURCE_NAMES],
  ['core.v1.ResourceRequirements requests', RESOURCE_NAMES],
  ['core.v1.VolumeResourceRequirements requests', ['storage']],
  ['meta.v1.LabelSelectorRequirement operator', ['In', 'NotIn', 'Exists', 'DoesNotExist']],
  ['rbac.v1.PolicyRule verbs', VERBS],
  ['rbac.v1.RoleRef apiGroup', [RBAC]],
  ['rbac.v1.RoleRef kind', ['Role', 'ClusterRole']],
  ['rbac.v1.Subject kind', ['ServiceAccount', 'User', 'Group']],
]);

const SERVER_METADATA = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];

export function usualWordsAt(site: Site): readonly string[] {
  const { node, parent } = site.node.name === undefined && site.parent ? site.parent : site;
  return USUAL.get(`${parent?.schema.name} ${node.name}`) ?? [];
}

/** Fields that have no place in a file. */
export function isSetByServer({ schema, parent }: Site, field: string): boolean {
  return parent ? schema.name === 'meta.v1.ObjectMeta' && SERVER_METADATA.includes(field) : field === 'status';
}
