import type { Subject } from '../rows';

const makes = 'Secret';

export const secretOperators: Subject = {
  outputs: [
    { from: 'bitnami.com/SealedSecret', makes, nameAt: 'spec.template.metadata.name metadata.name' },
    { from: '*/ExternalSecret', makes, nameAt: 'spec.target.name metadata.name' },
    {
      from: 'external-secrets.io/ClusterExternalSecret',
      makes,
      nameAt: 'spec.externalSecretSpec.target.name spec.externalSecretName metadata.name',
    },
    { from: '*/SopsSecret', makes, nameAt: 'spec.secretTemplates[].name' },
    { from: 'secrets-store.csi.x-k8s.io/SecretProviderClass', makes, nameAt: 'spec.secretObjects[].secretName' },
    { from: 'onepassword.com/OnePasswordItem', makes, nameAt: 'metadata.name' },
    { from: 'secrets.hashicorp.com/Vault{Static,Dynamic,PKI}Secret', makes, nameAt: 'spec.destination.name' },
  ],
};
