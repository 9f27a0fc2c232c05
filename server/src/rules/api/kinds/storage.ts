// Claims, persistent volumes, and the kinds of storage.k8s.io.
import * as forms from '../../../kubernetes/api/names';
import { nameOf } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import {
  all,
  amountNotNegative,
  amountPositive,
  anyCase,
  atLeast,
  atLeastOne,
  atMostOne,
  between,
  checkedSince,
  csiDriverName,
  dnsLabel,
  dnsSubdomain,
  each,
  exactlyOne,
  fieldValue,
  forbidden,
  gated,
  has,
  ignored,
  is,
  keysNamed,
  lacks,
  matching,
  maxItems,
  maxLength,
  maxTotalBytes,
  named,
  notEmptyIfSet,
  notEmptyMap,
  notNegative,
  oneOf,
  optional,
  qualifiedName,
  required,
  siteAt,
  unchecked,
  unique,
  uniqueBy,
  uniqueByKey,
  when,
  type Constraint,
  type TypeTable,
} from '../constraints';
import { iscsiInterfaceFits, STORAGE_SOURCES } from './volume-sources';

const ACCESS_MODES = ['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'];
const SOURCES = [...STORAGE_SOURCES, 'local'];
/** The server overlooks a flexVolume beside any other source than these. */
const CHECKED_AFTER_FLEX = [
  'azureDisk',
  'azureFile',
  'csi',
  'local',
  'photonPersistentDisk',
  'portworxVolume',
  'scaleIO',
  'storageos',
  'vsphereVolume',
];
const MOUNT_OPTIONS = 'volume.beta.kubernetes.io/mount-options';
/** Sources that may have `mountOptions`, but not that older annotation. */
const WITHOUT_ANNOTATED_OPTIONS = [
  'csi',
  'fc',
  'flexVolume',
  'flocker',
  'hostPath',
  'local',
  'portworxVolume',
  'scaleIO',
  'storageos',
];

const exclusiveModeAlone: Constraint = (site, validator) => {
  const modes = new Set(
    site.node.items.map(({ string }) => string).filter((mode) => ACCESS_MODES.includes(mode ?? '')),
  );
  if (modes.has('ReadWriteOncePod') && modes.size > 1) {
    validator.refuse('conflict', site, `${nameOf(site)} may not use ReadWriteOncePod with other access modes`);
  }
};

const accessModes = [required, each(oneOf(...ACCESS_MODES)), exclusiveModeAlone];
const someStorage = { storage: [required, amountPositive] };
const onlyStorage = keysNamed({
  title: '"storage"',
  fault: (key) => (key === 'storage' ? undefined : 'a volume has no other capacity'),
});
const attributesClass = [dnsSubdomain, checkedSince('1.34')];
const dataSource = [{ apiGroup: dnsSubdomain }, when(lacks('apiGroup'), { kind: oneOf('PersistentVolumeClaim') })];

/** A claim's `dataSource` is dropped if it stands alone and names neither a claim nor a snapshot. */
const dataSourcesAgree: Constraint = (spec, validator) => {
  const [source, reference] = [siteAt(spec, 'dataSource'), spec.node.get('dataSourceRef')];
  if (!source) return;
  const [group, kind] = [fieldValue(source.node, 'apiGroup'), fieldValue(source.node, 'kind')];
  const isKept =
    (group === '' && kind === 'PersistentVolumeClaim') ||
    (group === 'snapshot.storage.k8s.io' && kind === 'VolumeSnapshot');
  if (!reference)
    return isKept || validator.resource.kind !== 'PersistentVolumeClaim' ? undefined : ignored(source, validator);
  if (source.node.holdsUnknown || reference.holdsUnknown || reference.get('namespace')?.text) return;
  if (['apiGroup', 'kind', 'name'].some((name) => source.node.get(name)?.text !== reference.get(name)?.text)) {
    validator.refuse('conflict', source, '"dataSource" must match "dataSourceRef"', {
      related: [{ at: reference, message: 'This is "dataSourceRef".' }],
    });
  }
};

const keysNotEmpty = keysNamed({ title: 'a name', fault: (key) => (key === '' ? 'it is empty' : undefined) });
const parameters = all(maxItems(512), maxTotalBytes(256 * 1024), keysNotEmpty);

/** The order of requirements and of their values makes no difference. */
function keyOfTopology(term: Node): string | undefined {
  if (term.holdsUnknown) return undefined;
  const requirements = term.select('matchLabelExpressions[]').map((requirement) => {
    const values = requirement.select('values[]').map(({ text }) => text);
    return JSON.stringify([requirement.get('key'), values.sort()]);
  });
  return requirements.sort().join();
}

const distinctTopologies = uniqueByKey(keyOfTopology, 'the items of "allowedTopologies"');
const distinctAudiences = uniqueByKey(
  (request) => fieldValue(request, 'audience')?.toString(),
  'the audiences of "tokenRequests"',
  'audience',
);

export const storageTypes: TypeTable = {
  'core.v1.PersistentVolumeClaim': {
    spec: [required, { dataSourceRef: when(has('namespace'), gated) }],
    status: ignored,
  },
  'core.v1.PersistentVolumeClaimSpec': [
    {
      accessModes,
      dataSource,
      dataSourceRef: [dataSource, { namespace: dnsLabel }],
      resources: [required, { requests: [required, someStorage] }],
      storageClassName: dnsSubdomain,
      volumeAttributesClassName: attributesClass,
      volumeMode: notEmptyIfSet,
    },
    dataSourcesAgree,
  ],
  'core.v1.PersistentVolume': [
    { spec: [required, { capacity: [required, someStorage, onlyStorage] }] },
    iscsiInterfaceFits('metadata.name', 'spec.iscsi'),
    WITHOUT_ANNOTATED_OPTIONS.map((source) =>
      when(has(`spec.${source}`), { metadata: { annotations: { [MOUNT_OPTIONS]: [notEmptyIfSet, forbidden] } } }),
    ),
  ],
  'core.v1.PersistentVolumeSpec': [
    {
      accessModes,
      nodeAffinity: { required },
      storageClassName: dnsSubdomain,
      volumeAttributesClassName: [notEmptyIfSet, attributesClass],
      volumeMode: notEmptyIfSet,
    },
    atLeastOne(...SOURCES),
    atMostOne(...SOURCES.filter((name) => name !== 'flexVolume')),
    atMostOne('flexVolume', ...CHECKED_AFTER_FLEX),
    when(has('local'), { nodeAffinity: required }),
    when(lacks('csi'), { volumeAttributesClassName: forbidden }),
    when(is('persistentVolumeReclaimPolicy', 'Recycle'), { hostPath: { path: matching(/[^/.]/, 'not be "/"') } }),
  ],
  'storage.v1.StorageClass': {
    provisioner: named(anyCase(forms.qualifiedName)),
    parameters,
    reclaimPolicy: oneOf('Delete', 'Retain'),
    volumeBindingMode: notEmptyIfSet,
    allowedTopologies: [distinctTopologies, each({ matchLabelExpressions: [required, uniqueBy('key')] })],
  },
  'core.v1.TopologySelectorLabelRequirement': { key: qualifiedName, values: unique },
  'storage.v1.CSIDriver': { spec: optional },
  'storage.v1.CSIDriverSpec': {
    fsGroupPolicy: [notEmptyIfSet, oneOf('ReadWriteOnceWithFSType', 'File', 'None')],
    nodeAllocatableUpdatePeriodSeconds: [atLeast(10), gated],
    tokenRequests: distinctAudiences,
    volumeLifecycleModes: each(oneOf('Persistent', 'Ephemeral')),
  },
  'storage.v1.TokenRequest': { audience: optional, expirationSeconds: between(600, 2 ** 32) },
  'storage.v1.CSINode': { spec: optional },
  'storage.v1.CSINodeSpec': { drivers: [optional, uniqueBy('name')] },
  'storage.v1.CSINodeDriver': {
    name: csiDriverName,
    nodeID: maxLength(256),
    topologyKeys: [unique, each(qualifiedName)],
    allocatable: { count: notNegative },
  },
  'storage.v1.CSIStorageCapacity': { storageClassName: dnsSubdomain, capacity: amountNotNegative },
  'storage.v1.VolumeAttachment': [],
  'storage.v1.VolumeAttachmentSpec': { attacher: csiDriverName, nodeName: dnsSubdomain },
  'storage.v1.VolumeAttachmentSource': [
    exactlyOne('persistentVolumeName', 'inlineVolumeSpec'),
    {
      persistentVolumeName: [notEmptyIfSet, dnsSubdomain],
      inlineVolumeSpec: {
        csi: required,
        claimRef: forbidden,
        volumeAttributesClassName: [notEmptyIfSet, unchecked],
        capacity: each(forbidden),
        nodeAffinity: forbidden,
        storageClassName: forbidden,
        persistentVolumeReclaimPolicy: oneOf('Retain'),
        volumeMode: oneOf('Filesystem'),
      },
    },
  ],
  'storage.v1.VolumeAttributesClass': {
    driverName: named(anyCase(forms.qualifiedName)),
    parameters: [required, notEmptyMap, parameters],
  },
};
