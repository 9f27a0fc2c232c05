import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { renameKey } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';
import { ingressExample } from './examples';
import { LEGACY_GROUP } from './migration';

/** The annotations without which cert-manager does something else, or nothing. */
const DECISIVE = [
  ...['issuer', 'cluster-issuer', 'issuer-kind', 'issuer-group'].map((name) => `${CERT_MANAGER}/${name}`),
  ...['inject-ca-from', 'inject-ca-from-secret', 'allow-direct-injection'].map((name) => `${CERT_MANAGER}/${name}`),
  ...['http01-edit-in-place', 'http01-ingress-class'].map((name) => `acme.${CERT_MANAGER}/${name}`),
];
const LIKE_CERT_MANAGER = /^(acme\.)?cert-?manager(\.k8s)?\.io\/(acme-)?(.+)$/i;

export const misspeltAnnotation = resourceRule({
  id: 'cert-manager/misspelt-annotation',
  severity: 'warning',
  summary: "An annotation narrowly misses one of cert-manager's.",
  why: 'cert-manager ignores it and logs nothing: no certificate is issued, or no CA injected.',
  prevents: ['Kubernetes Ingress Controller Fake Certificate'],
  fixes: 'unsafe',
  kinds: ['Ingress', 'Gateway', 'Secret', ...TLS_CLIENT_KINDS],
  example: ingressExample('«cert-manager.io/clusterissuer»: internal'),
  check({ resource, report }) {
    for (const field of resource.root.at('metadata', 'annotations')?.fields ?? []) {
      const meant = meantBy(field.name);
      if (meant === undefined || resource.annotation(meant)) continue;
      report(field.key, `cert-manager ignores ${quote(field.name)}. Did you mean ${meant}?`, {
        fix: unsafeFix(`Change to ${meant}`, renameKey(field, meant)),
      });
    }
  },
});

function meantBy(annotation: string): string | undefined {
  const written = LIKE_CERT_MANAGER.exec(annotation)?.at(-1);
  // The old group is cert-manager/legacy-annotation's finding.
  if (written === undefined || annotation.startsWith(`${LEGACY_GROUP}/`) || DECISIVE.includes(annotation))
    return undefined;
  const byName = new Map(DECISIVE.map((known) => [known.slice(known.indexOf('/') + 1), known]));
  return byName.get(written) ?? byName.get(closest(written, byName.keys()) ?? '');
}
