import { counted } from '../../text/wording';
import { fluxKustomization } from '../deploy/examples';
import { objectsDeployedBy } from '../deploy/units';
import { resourceRule } from '../rule';

export const missingDecryption = resourceRule({
  id: 'flux/missing-decryption',
  severity: 'error',
  summary: 'A Flux Kustomization deploys a Secret that SOPS has encrypted, and has no `decryption`.',
  why: 'The whole Kustomization fails. A child does not inherit `decryption`: give it its own, or hand it down by a patch.',
  prevents: ['is SOPS encrypted, configuring decryption is required'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization('«web»', 'path: ./apps/web'),
      'apps/web/login.yaml': `
        apiVersion: v1
        kind: Secret
        metadata: {name: login, namespace: default}
        stringData:
          password: ENC[AES256_GCM,data:AAAA,type:str]
        sops:
          mac: ENC[AES256_GCM,data:AAAA,type:str]`,
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    const { resource, report } = context;
    if (resource.root.at('spec', 'decryption')) return;
    const secrets = objectsDeployedBy(context).filter(({ kind, isEncrypted }) => kind === 'Secret' && isEncrypted);
    if (secrets.length === 0) return;
    const message = `This Kustomization has no "decryption", but deploys ${counted(secrets.length, 'encrypted Secret')} (is SOPS encrypted).`;
    const related = secrets.map(({ location, label }) => ({ at: location, message: label }));
    report(resource.location, message, { related });
  },
});
