import { outputsOf, OWNING_KINDS, type Output } from '../../kubernetes/references/outputs';
import type { Resource } from '../../kubernetes/resource';
import { nameKey } from '../../kubernetes/scope/keys';
import { show } from '../../text/wording';
import { resourceRule } from '../rule';
import { titleOf } from './links';

export const sharedOutput = resourceRule({
  id: 'reference/shared-output',
  severity: 'warning',
  summary: 'Two objects that are applied together, such as two ExternalSecrets, write the same Secret.',
  why: `Each controller takes the Secret for its own, so one of them fails or the two overwrite each other. An ExternalSecret that is
to add keys to another's Secret needs \`creationPolicy: Merge\`. For two Certificates, see \`cert-manager/shared-secret\`.`,
  prevents: ['is already owned by another', 'already exists and is not managed by SealedSecret'],
  kinds: OWNING_KINDS,
  example: {
    files: {
      'secrets.yaml': `
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: database}
        spec:
          secretStoreRef: {name: vault}
          target: {name: «till»}
          dataFrom: [{extract: {key: database}}]
        ---
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: mail}
        spec:
          secretStoreRef: {name: vault}
          target: {name: «till»}
          dataFrom: [{extract: {key: mail}}]`,
    },
  },
  check({ resource, scope, report }) {
    if (resource.root.at('metadata', 'namespace')?.isUnknown) return;
    for (const { kind, name, node } of ownedBy(resource)) {
      // Loose files in one folder may be alternatives. The same object twice is another fault.
      const isRival = (other: Resource) =>
        other.home === resource.home &&
        other.namespace === resource.namespace &&
        (other.kind !== resource.kind || (other.kind !== 'Certificate' && other.name !== resource.name)) &&
        ownedBy(other).some((output) => output.name === name);
      const [rival] = scope.nearest(nameKey(kind, name), isRival).resources;
      if (!rival) continue;
      report(node, `${titleOf(rival)} writes the ${kind} ${show(node)} too, and only one of them can own it.`, {
        related: [{ at: rival.location, message: `The other ${rival.kind}` }],
      });
    }
  },
});

function ownedBy(creator: Resource): Output[] {
  return outputsOf(creator).filter(
    ({ row, isUnknownName }) => !isUnknownName && !creator.isUnreadable && row.owns?.(creator),
  );
}
