import { CERT_MANAGER, certificatesBehind, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { show } from '../../text/wording';
import { resourceRule } from '../rule';

export const sharedSecret = resourceRule({
  id: 'cert-manager/shared-secret',
  severity: 'warning',
  summary: 'Two Certificates that are applied together write the same Secret.',
  why:
    'cert-manager leaves one of them unissued. In older releases the two overwrite each other without end, ' +
    'which soon uses up the rate limit of a public CA.',
  prevents: ['IncorrectCertificate', 'too many certificates already issued'],
  kinds: ['Certificate'],
  example: {
    files: {
      'certificates.yaml': `
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: shop}
        spec:
          secretName: «shop-tls»
          dnsNames: [shop.example.com]
          issuerRef: {name: internal}
        ---
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: blog}
        spec:
          secretName: «shop-tls»
          dnsNames: [blog.example.com]
          issuerRef: {name: internal}`,
    },
  },
  check({ resource, scope, report }) {
    const { root, group, name, namespace } = resource;
    const node = root.at('spec', 'secretName');
    if (group !== CERT_MANAGER || name === undefined || !node?.string || isToBeReplaced(node.text)) return;
    // Loose files in one folder may be alternatives, such as one for a staging CA.
    const isRival = (other: Resource) =>
      other.home === resource.home && other.namespace === namespace && (other.name ?? name) !== name;
    const writers = certificatesBehind(scope.find({ kind: 'Secret', group: '', name: node.text, namespace }));
    const rival = writers.find(isRival);
    if (!rival || root.at('metadata', 'namespace')?.isUnknown) return;
    const message = `${rival.label} writes the Secret ${show(node)} too, and it can hold only one certificate ("IncorrectCertificate").`;
    report(node, message, { related: [{ at: rival.location, message: 'The other Certificate' }] });
  },
});
