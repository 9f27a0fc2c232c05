import type { Subject } from '../rows';

const GROUP = 'image.toolkit.fluxcd.io';

export const fluxImages: Subject = {
  passive: `${GROUP}/*`,
  references: [
    {
      from: `${GROUP}/ImagePolicy`,
      at: 'spec.imageRepositoryRef',
      to: `${GROUP}/ImageRepository`,
      namespaceAt: 'namespace',
      effect: 'the policy picks no tag, and the image is never updated',
    },
    {
      from: `${GROUP}/ImageRepository`,
      at: 'spec.{secretRef,certSecretRef,proxySecretRef}',
      to: 'Secret',
      use: 'pull',
      effect: 'the registry is not scanned',
    },
    {
      from: `${GROUP}/ImageUpdateAutomation`,
      at: 'spec.sourceRef',
      to: 'source.toolkit.fluxcd.io/GitRepository',
      namespaceAt: 'namespace',
      effect: 'no update is committed',
    },
  ],
};
