import type { ReferenceRow, Subject } from '../rows';

const CLASS = { nameAt: 'storageClassName', to: 'storage.k8s.io/StorageClass', kustomize: true } as const;
const CLASS_OF_CLAIM: Omit<ReferenceRow, 'from'> = {
  ...CLASS,
  when: (claim) => !claim.get('volumeName'),
  rule: 'cluster/missing-reference',
  ifAbsent: 'add-on',
  effect: 'the claim stays Pending (ProvisioningFailed)',
};

const VOLSYNC = 'volsync.backube';
const BACKUP = { effect: 'nothing is backed up or restored' };

export const storage: Subject = {
  clusterWide: 'StorageClass PersistentVolume',
  passive: 'snapshot.storage.k8s.io/* volsync.backube/ReplicationSource',
  references: [
    { ...CLASS_OF_CLAIM, from: 'PersistentVolumeClaim', at: 'spec' },
    { ...CLASS_OF_CLAIM, from: '*/StatefulSet', at: 'spec.volumeClaimTemplates[].spec' },
    { ...CLASS, from: 'PersistentVolume', at: 'spec' },
    { from: 'PersistentVolumeClaim', at: 'spec', nameAt: 'volumeName', to: 'PersistentVolume', kustomize: true },
    { from: 'PersistentVolume', at: 'spec.azureFile', nameAt: 'secretName', to: 'Secret', kustomize: true },
    {
      from: 'storage.k8s.io/StorageClass',
      at: 'parameters',
      nameAt: 'secretName adminSecretName userSecretName secretRef',
      to: 'Secret',
      kustomize: true,
    },
    { ...BACKUP, from: `${VOLSYNC}/ReplicationSource`, at: 'spec', nameAt: 'sourcePVC', to: 'PersistentVolumeClaim' },
    {
      ...BACKUP,
      from: `${VOLSYNC}/Replication{Source,Destination}`,
      at: 'spec.{restic,kopia}',
      nameAt: 'repository',
      to: 'Secret',
    },
    { ...BACKUP, from: 'velero.io/BackupStorageLocation', at: 'spec.credential', to: 'Secret', keysAt: 'key' },
    {
      ...BACKUP,
      from: 'velero.io/{Backup,Schedule}',
      at: 'spec spec.template',
      nameAt: 'storageLocation',
      to: 'velero.io/BackupStorageLocation',
    },
    {
      ...BACKUP,
      from: 'snapshot.storage.k8s.io/VolumeSnapshot',
      at: 'spec.source',
      nameAt: 'persistentVolumeClaimName',
      to: 'PersistentVolumeClaim',
    },
  ],
  outputs: [
    { from: 'objectbucket.io/ObjectBucketClaim', makes: 'ConfigMap Secret', nameAt: 'metadata.name' },
    {
      from: '*/StatefulSet',
      makes: 'PersistentVolumeClaim',
      nameAt: 'spec.volumeClaimTemplates[].metadata.name',
      names: ({ root }) => `*-${root.at('metadata', 'name')?.text ?? ''}-\${ORDINAL}`,
    },
  ],
};
