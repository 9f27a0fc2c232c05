// A pod's volumes, and how its containers mount them.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import {
  amountNotNegative,
  atMostOne,
  between,
  checkedSince,
  containerSites,
  declaredNames,
  dnsLabel,
  enclosing,
  fieldValueAt,
  fileMode,
  forbidden,
  gated,
  ifPresent,
  is,
  isOff,
  itemsAt,
  keyOfFields,
  labels,
  membersOf,
  notEmptyIfSet,
  oncePerPod,
  oneOf,
  projectedPath,
  relativePath,
  required,
  requireDeclared,
  requireDistinct,
  sameFor,
  since,
  siteAt,
  uniqueBy,
  unlessZero,
  UNSET,
  when,
  withoutBacksteps,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';
import { annotations } from './metadata';
import { iscsiInterfaceFits, STORAGE_SOURCES } from './volume-sources';

const POD_SOURCES = [
  ...STORAGE_SOURCES,
  'configMap',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'gitRepo',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

export function claimTemplateNames(site: Site): Set<string> | undefined {
  return declaredNames(enclosing(site, 'apps.v1.StatefulSetSpec')?.node, 'volumeClaimTemplates', 'metadata', 'name');
}

/** The volumes of a StatefulSet's pods include its claim templates. */
function volumeNames(podSpec: Site, validator: Validator): Set<string> | undefined {
  const own = declaredNames(podSpec.node, 'volumes', 'name');
  const statefulSet = enclosing(podSpec, 'apps.v1.StatefulSetSpec')?.node;
  const claims = claimTemplateNames(podSpec);
  if (!own || !claims || own.has('')) return undefined;
  if (own.size === 0 && validator.isMisplaced(podSpec.node, 'volumes')) return undefined;
  if (statefulSet && validator.isMisplaced(statefulSet, 'volumeClaimTemplates')) return undefined;
  return claims.size === 0 ? own : new Set([...own, ...claims]);
}

const pathOf = (use: Node) => use.field('mountPath')?.string || use.field('devicePath')?.string || undefined;

const mountsAreSound: Constraint = (podSpec, validator) => {
  let names: Set<string> | undefined;
  for (const container of containerSites(podSpec)) {
    const [mounts, devices] = [itemsAt(container, 'volumeMounts'), itemsAt(container, 'volumeDevices')];
    if (mounts.length + devices.length === 0) continue;
    names ??= volumeNames(podSpec, validator);
    const uses = mounts.concat(devices);
    for (const use of uses) requireDeclared(siteAt(use, 'name'), names, 'volume', validator);
    requireDistinct(uses, pathOf, "the paths of a container's mounts and devices", validator, 'mountPath');
    for (const mount of mounts) checkPropagation(siteAt(mount, 'mountPropagation'), container, validator);
    for (const device of devices) checkDevice(siteAt(device, 'name'), mounts, podSpec, validator);
  }
};

function checkPropagation(site: Site | undefined, container: Site, validator: Validator): void {
  if (site?.node.string === 'Bidirectional' && isOff(fieldValueAt(container.node, 'securityContext', 'privileged')))
    validator.refuse('conflict', site, 'Bidirectional mount propagation is available only to privileged containers');
}

function checkDevice(site: Site | undefined, mounts: readonly Site[], podSpec: Site, validator: Validator): void {
  const name = site?.node.string;
  if (!site || !name) return;
  const isNamed = ({ node }: Site) => node.get('name')?.string === name;
  const volume =
    claimTemplateNames(podSpec)?.has(name) === false ? itemsAt(podSpec, 'volumes').find(isNamed)?.node : undefined;
  if (mounts.some(isNamed))
    validator.refuse('conflict', site, `${show(site.node)} must not exist in both "volumeDevices" and "volumeMounts"`);
  else if (volume && !volume.holdsUnknown && !volume.get('persistentVolumeClaim') && !volume.get('ephemeral')) {
    validator.refuse('conflict', site, 'a block device can only use a persistentVolumeClaim or an ephemeral volume');
  }
}

const distinctFiles: Constraint = (projected, validator) => {
  const files = itemsAt(projected, 'sources').flatMap((source) =>
    ['secret', 'configMap', 'downwardAPI'].flatMap((kind) => itemsAt(source, kind, 'items')),
  );
  requireDistinct(files, (file) => keyOfFields(file, ['path']), 'the paths in a projected volume', validator, 'path');
};

/** The server refuses all else in the metadata of what it will stamp out. */
export const templateMetadata = {
  labels,
  annotations,
  ...sameFor(['name', 'generateName', 'namespace', 'uid', 'resourceVersion', 'creationTimestamp'], forbidden),
  ...sameFor(['finalizers', 'ownerReferences', 'managedFields'], forbidden),
  generation: unlessZero(forbidden),
};

const LONGEST_CLAIM_NAME = 253;

/** The claim of an ephemeral volume is named after the Pod and the volume. */
const claimNameIsFree: Constraint = (ephemeral, validator) => {
  const [volume, podName] = [
    ephemeral.parent!,
    validator.resource.kind === 'Pod' ? validator.resource.name : undefined,
  ];
  const name = siteAt(volume, 'name');
  if (podName === undefined || !name?.node.string) return;
  const claimName = `${podName}-${name.node.string}`;
  if (claimName.length > LONGEST_CLAIM_NAME) {
    const demand = `the names of the Pod and its ephemeral volume together must be under ${LONGEST_CLAIM_NAME} characters`;
    validator.refuse('name', name, demand);
  }
  for (const other of membersOf(volume.parent)) {
    const used = siteAt(other, 'persistentVolumeClaim', 'claimName');
    if (used?.node.string !== claimName) continue;
    validator.refuse(
      'conflict',
      used,
      '"claimName" must not reference a PVC that gets created for an ephemeral volume',
    );
  }
};

export const volumeTypes: TypeTable = {
  'core.v1.Container': [
    { volumeDevices: uniqueBy('name') },
    ifPresent(['volumeMounts', 'volumeDevices'], oncePerPod(mountsAreSound)),
  ],
  'core.v1.VolumeMount': [
    { subPath: relativePath, subPathExpr: relativePath, mountPropagation: notEmptyIfSet },
    { recursiveReadOnly: [notEmptyIfSet, oneOf('Disabled', 'IfPossible', 'Enabled'), checkedSince('1.31')] },
    atMostOne('subPath', 'subPathExpr'),
    when(is('readOnly', UNSET, false), { recursiveReadOnly: oneOf('Disabled') }),
    when(is('mountPropagation', 'HostToContainer', 'Bidirectional'), { recursiveReadOnly: oneOf('Disabled') }),
  ],
  'core.v1.VolumeDevice': { devicePath: withoutBacksteps },
  'core.v1.Volume': [{ name: dnsLabel, image: gated }, atMostOne(...POD_SOURCES), iscsiInterfaceFits('name', 'iscsi')],
  'core.v1.EmptyDirVolumeSource': { sizeLimit: amountNotNegative },
  'core.v1.ConfigMapVolumeSource': { name: required, defaultMode: fileMode },
  'core.v1.SecretVolumeSource': { secretName: required, defaultMode: fileMode },
  'core.v1.DownwardAPIVolumeSource': { defaultMode: fileMode },
  'core.v1.KeyToPath': { path: projectedPath, mode: fileMode },
  'core.v1.EphemeralVolumeSource': [
    { volumeClaimTemplate: [required, { metadata: templateMetadata }] },
    claimNameIsFree,
  ],
  'core.v1.ProjectedVolumeSource': [{ defaultMode: fileMode }, distinctFiles],
  'core.v1.VolumeProjection': [
    { secret: { name: required }, configMap: { name: required }, clusterTrustBundle: gated, podCertificate: gated },
    atMostOne('secret', 'configMap', 'downwardAPI', 'serviceAccountToken'),
  ],
  'core.v1.ServiceAccountTokenProjection': {
    expirationSeconds: between(600, 2 ** 32),
    path: since('1.30', projectedPath),
  },
};
