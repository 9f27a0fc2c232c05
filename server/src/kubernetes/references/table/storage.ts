import type { ReferenceRow, Subject } from '../rows';

const CLASS = { nameAt: 'storageClassName', to: 'storage.k8s.io/StorageClass', kustomize: true } as const;
const CLASS_OF_CLAIM: Omit<ReferenceRow, 'from'> = {
  ...CLASS,
  when: (claim) => !claim.get('volumeName'),
  rule: 'cluster/missing-reference',
  ifAbsent: 'add-on',
  effect: 'the claim stays Pending (ProvisioningFailed)',
};

export const storage: Subject = {
  clusterWide: 'StorageClass PersistentVolume',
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
  ],
  outputs: [
    {
      from: '*/StatefulSet',
      makes: 'PersistentVolumeClaim',
      nameAt: 'spec.volumeClaimTemplates[].metadata.name',
      names: ({ root }) => `*-${root.at('metadata', 'name')?.text ?? ''}-\${ORDINAL}`,
    },
  ],
};
