// Disks and shares, as a pod names them and as a PersistentVolume does.
import {
  absolutePath,
  between,
  csiDriverName,
  dnsLabel,
  dnsSubdomain,
  exactlyOne,
  has,
  is,
  keysNamed,
  matching,
  maxLength,
  must,
  notEmptyIfSet,
  optional,
  relativePath,
  required,
  sameFor,
  siteAt,
  UNSET,
  when,
  withoutBacksteps,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';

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
const LONGEST_ISCSI_INTERFACE = 64;
const ISCSI_NAME = /^(?=iqn).*iqn\.\d{4}-\d{2}\.[a-zA-Z\d.-]+:[^,;*&$|\s]+$|^eui.[a-zA-Z\d]{16}$|^naa.[a-zA-Z\d]{32}$/;

/** With an initiator, the volume's name and the portal make up the name of an interface. The paths start at the volume. */
export function iscsiInterfaceFits(namePath: string, sourcePath: string): Constraint {
  return when(has(`${sourcePath}.initiatorName`), (volume, validator) => {
    const name = siteAt(volume, ...namePath.split('.'));
    const portal = volume.node.select(`${sourcePath}.targetPortal`)[0]?.string;
    if (!name?.node.string || portal === undefined || `${name.node.string}:${portal}`.length <= LONGEST_ISCSI_INTERFACE)
      return;
    const demand = `the name and "targetPortal" together must be under ${LONGEST_ISCSI_INTERFACE} characters`;
    validator.refuse('conflict', name, demand);
  });
}

const byte = between(0, 255);
const iscsiName = matching(ISCSI_NAME, 'be an iSCSI name such as "iqn.2001-04.com.example:disk"');
const iscsi: Spec = [
  { iqn: iscsiName, initiatorName: [notEmptyIfSet, iscsiName], lun: [optional, byte] },
  when(is('chapAuthDiscovery', true), { secretRef: required }),
  when(is('chapAuthSession', true), { secretRef: required }),
];
const flex = {
  options: keysNamed({
    title: 'outside the reserved domains',
    fault: (key) =>
      /(^|\.)(kubernetes|k8s)\.io$/i.test(key.split('/')[0]!) ? 'kubernetes.io and k8s.io are reserved' : undefined,
  }),
};
const scaleIO = { volumeName: required, secretRef: optional };
const storageOS = { volumeName: [required, dnsLabel], volumeNamespace: dnsLabel };
const secretByName = { secretRef: { name: required } };
const secretInNamespace = { secretRef: { name: required, namespace: required } };
const csiSecret = { name: [required, dnsSubdomain], namespace: [required, dnsLabel] };

export const volumeSourceTypes: TypeTable = {
  'core.v1.HostPathVolumeSource': { path: withoutBacksteps },
  'core.v1.LocalVolumeSource': { path: withoutBacksteps },
  'core.v1.NFSVolumeSource': { path: absolutePath },
  'core.v1.GitRepoVolumeSource': { directory: relativePath },
  'core.v1.CSIVolumeSource': { driver: csiDriverName, nodePublishSecretRef: { name: [required, dnsSubdomain] } },
  'core.v1.CSIPersistentVolumeSource': {
    driver: csiDriverName,
    ...sameFor(
      ['controllerPublishSecretRef', 'controllerExpandSecretRef', 'nodePublishSecretRef', 'nodeExpandSecretRef'],
      csiSecret,
    ),
  },
  'core.v1.ISCSIVolumeSource': iscsi,
  'core.v1.ISCSIPersistentVolumeSource': [iscsi, secretByName],
  'core.v1.FCVolumeSource': [exactlyOne('targetWWNs', 'wwids'), when(has('targetWWNs'), { lun: [required, byte] })],
  'core.v1.AWSElasticBlockStoreVolumeSource': { partition: byte },
  'core.v1.GCEPersistentDiskVolumeSource': { partition: byte },
  'core.v1.AzureDiskVolumeSource': [
    { cachingMode: notEmptyIfSet, kind: notEmptyIfSet },
    when(is('kind', 'Managed'), { diskURI: matching(/^\/subscriptions\//, 'start with "/subscriptions/"') }),
    when(is('kind', UNSET, 'Shared', 'Dedicated'), { diskURI: matching(/^https:\/\//, 'start with "https://"') }),
  ],
  'core.v1.AzureFilePersistentVolumeSource': { secretNamespace: notEmptyIfSet },
  'core.v1.CinderVolumeSource': secretByName,
  'core.v1.CinderPersistentVolumeSource': secretInNamespace,
  'core.v1.FlexVolumeSource': flex,
  'core.v1.FlexPersistentVolumeSource': flex,
  'core.v1.FlockerVolumeSource': [
    exactlyOne('datasetName', 'datasetUUID'),
    { datasetName: matching(/^[^/]*$/, 'not contain "/"') },
  ],
  'core.v1.GlusterfsPersistentVolumeSource': { endpointsNamespace: [notEmptyIfSet, dnsLabel] },
  'core.v1.QuobyteVolumeSource': {
    registry: must('be host:port pairs between commas', (text) =>
      text.split(',').every((pair) => /^(\[[^\]]*\]|[^:[\]]*):[^:[\]]*$/.test(pair)),
    ),
    tenant: maxLength(64),
  },
  'core.v1.ScaleIOVolumeSource': scaleIO,
  'core.v1.ScaleIOPersistentVolumeSource': scaleIO,
  'core.v1.StorageOSVolumeSource': [storageOS, secretByName],
  'core.v1.StorageOSPersistentVolumeSource': [storageOS, secretInNamespace],
};
