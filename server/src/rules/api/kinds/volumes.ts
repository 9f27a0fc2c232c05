// A pod's volumes, and how its containers mount them.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import {
  alike,
  amountNotNegative,
  atMostOne,
  between,
  checkedSince,
  containerSites,
  declaredNames,
  demandDeclared,
  demandDistinct,
  dnsLabel,
  enclosing,
  fileMode,
  filled,
  forbidden,
  gated,
  has,
  is,
  itemsAt,
  keyOfFields,
  labels,
  membersOf,
  needing,
  oneOf,
  onItsPod,
  projectedPath,
  relativePath,
  required,
  settingAt,
  since,
  siteAt,
  uniqueBy,
  unlessZero,
  UNSET,
  when,
  withoutBacksteps,
  type Constraint,
  type Judge,
  type TypeTable,
} from '../vocabulary';
import { annotations } from './metadata';

/** Sources that both a pod's volume and a PersistentVolume can have. */
export const STORAGE_SOURCES = [
  'hostPath',
  'nfs',
  'csi',
  'iscsi',
  'fc',
  'awsElasticBlockStore',
  'azureDisk',
  'azureFile',
  'cephfs',
  'cinder',
  'flexVolume',
  'flocker',
  'gcePersistentDisk',
  'glusterfs',
  'photonPersistentDisk',
  'portworxVolume',
  'quobyte',
  'rbd',
  'scaleIO',
  'storageos',
  'vsphereVolume',
];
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
function volumeNames(podSpec: Site, judge: Judge): Set<string> | undefined {
  const own = declaredNames(podSpec.node, 'volumes', 'name');
  const statefulSet = enclosing(podSpec, 'apps.v1.StatefulSetSpec')?.node;
  const claims = claimTemplateNames(podSpec);
  if (!own || !claims || own.has('')) return undefined;
  if (
    (own.size === 0 && judge.isMisplaced(podSpec.node, 'volumes')) ||
    (statefulSet && judge.isMisplaced(statefulSet, 'volumeClaimTemplates'))
  ) {
    return undefined;
  }
  return claims.size === 0 ? own : new Set([...own, ...claims]);
}

const pathOf = (use: Node) => use.field('mountPath')?.string || use.field('devicePath')?.string || undefined;

const mountsAreSound: Constraint = (podSpec, judge) => {
  let names: Set<string> | undefined;
  for (const container of containerSites(podSpec)) {
    const [mounts, devices] = [itemsAt(container, 'volumeMounts'), itemsAt(container, 'volumeDevices')];
    if (mounts.length + devices.length === 0) continue;
    names ??= volumeNames(podSpec, judge);
    const uses = mounts.concat(devices);
    for (const use of uses) demandDeclared(siteAt(use, 'name'), names, 'volume', judge);
    demandDistinct(uses, pathOf, "the paths of a container's mounts and devices", judge, 'mountPath');
    for (const mount of mounts) judgePropagation(siteAt(mount, 'mountPropagation'), container, judge);
    for (const device of devices) judgeDevice(siteAt(device, 'name'), mounts, podSpec, judge);
  }
};

function judgePropagation(site: Site | undefined, container: Site, judge: Judge): void {
  if (site?.node.string !== 'Bidirectional') return;
  const privileged = settingAt(container.node, 'securityContext', 'privileged');
  if (privileged === UNSET || privileged === false) {
    judge.refuse('conflict', site, 'Bidirectional mount propagation is available only to privileged containers');
  }
}

function judgeDevice(site: Site | undefined, mounts: readonly Site[], podSpec: Site, judge: Judge): void {
  const name = site?.node.string;
  if (!site || !name) return;
  const isNamed = ({ node }: Site) => node.get('name')?.string === name;
  const volume =
    claimTemplateNames(podSpec)?.has(name) === false ? itemsAt(podSpec, 'volumes').find(isNamed)?.node : undefined;
  if (mounts.some(isNamed))
    judge.refuse('conflict', site, `${show(site.node)} must not exist in both "volumeDevices" and "volumeMounts"`);
  else if (volume && !volume.holdsUnknown && !volume.get('persistentVolumeClaim') && !volume.get('ephemeral')) {
    judge.refuse('conflict', site, 'a block device can only use a persistentVolumeClaim or an ephemeral volume');
  }
}

const distinctFiles: Constraint = (projected, judge) => {
  const files = itemsAt(projected, 'sources').flatMap((source) =>
    ['secret', 'configMap', 'downwardAPI'].flatMap((kind) => itemsAt(source, kind, 'items')),
  );
  demandDistinct(files, (file) => keyOfFields(file, ['path']), 'the paths in a projected volume', judge, 'path');
};

/** The server refuses all else in the metadata of what it will stamp out. */
export const templateMetadata = {
  labels,
  annotations,
  ...alike(
    [
      'name',
      'generateName',
      'namespace',
      'uid',
      'resourceVersion',
      'creationTimestamp',
      'finalizers',
      'ownerReferences',
      'managedFields',
    ],
    forbidden,
  ),
  generation: unlessZero(forbidden),
};

const LONGEST_ISCSI_INTERFACE = 64;
const LONGEST_CLAIM_NAME = 253;

/** `name` is that of a pod's volume or of a PersistentVolume. */
export function demandShortInterfaceName(name: Site | undefined, iscsi: Node | undefined, judge: Judge): void {
  const portal = iscsi?.get('targetPortal')?.string;
  if (!name?.node.string || portal === undefined || `${name.node.string}:${portal}`.length <= LONGEST_ISCSI_INTERFACE)
    return;
  judge.refuse(
    'conflict',
    name,
    `the name and "targetPortal" together must be under ${LONGEST_ISCSI_INTERFACE} characters`,
  );
}

const interfaceNameFits: Constraint = (volume, judge) =>
  demandShortInterfaceName(siteAt(volume, 'name'), volume.node.get('iscsi'), judge);

/** The claim of an ephemeral volume is named after the Pod and the volume. */
const claimNameIsFree: Constraint = (ephemeral, judge) => {
  const [volume, podName] = [ephemeral.parent!, judge.resource.kind === 'Pod' ? judge.resource.name : undefined];
  const name = siteAt(volume, 'name');
  if (podName === undefined || !name?.node.string) return;
  const claimName = `${podName}-${name.node.string}`;
  if (claimName.length > LONGEST_CLAIM_NAME) {
    judge.refuse(
      'name',
      name,
      `the names of the Pod and its ephemeral volume together must be under ${LONGEST_CLAIM_NAME} characters`,
    );
  }
  for (const other of membersOf(volume.parent)) {
    const used = siteAt(other, 'persistentVolumeClaim', 'claimName');
    if (used?.node.string !== claimName) continue;
    judge.refuse('conflict', used, '"claimName" must not reference a PVC that gets created for an ephemeral volume');
  }
};

export const volumeTypes: TypeTable = {
  'core.v1.Container': [
    { volumeDevices: uniqueBy('name') },
    needing(['volumeMounts', 'volumeDevices'], onItsPod(mountsAreSound)),
  ],
  'core.v1.VolumeMount': [
    { subPath: relativePath, subPathExpr: relativePath, mountPropagation: filled },
    { recursiveReadOnly: [filled, oneOf('Disabled', 'IfPossible', 'Enabled'), checkedSince('1.31')] },
    atMostOne('subPath', 'subPathExpr'),
    when(is('readOnly', UNSET, false), { recursiveReadOnly: oneOf('Disabled') }),
    when(is('mountPropagation', 'HostToContainer', 'Bidirectional'), { recursiveReadOnly: oneOf('Disabled') }),
  ],
  'core.v1.VolumeDevice': { devicePath: withoutBacksteps },
  'core.v1.Volume': [
    { name: dnsLabel, image: gated },
    atMostOne(...POD_SOURCES),
    when(has('iscsi.initiatorName'), interfaceNameFits),
  ],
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
