import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { remove, renameKey } from '../../text/edit/edits';
import { resourceRule, unsafeFix } from '../rule';
import { ingressExample } from './examples';
import { LEGACY_GROUP } from './migration';

const PREFIX = `${LEGACY_GROUP}/`;
const SAME_NAMES = [
  'issuer',
  'cluster-issuer',
  'inject-ca-from',
  'inject-ca-from-secret',
  'inject-apiserver-ca',
  'allow-direct-injection',
];

/** What users write. The annotations that the old controller put on its own Secrets do no harm. */
const SUCCESSORS = new Map<string, string | undefined>([
  ...SAME_NAMES.map((name) => [name, `${CERT_MANAGER}/${name}`] as const),
  ['acme-http01-edit-in-place', `acme.${CERT_MANAGER}/http01-edit-in-place`],
  ['acme-http01-ingress-class', `acme.${CERT_MANAGER}/http01-ingress-class`],
  ['acme-challenge-type', undefined],
  ['acme-dns01-provider', undefined],
]);

export const legacyAnnotation = resourceRule({
  id: 'cert-manager/legacy-annotation',
  severity: 'warning',
  summary: `An annotation starts with ${PREFIX}, which cert-manager has ignored since 0.11.`,
  why: 'Nothing is logged: no certificate is issued for the Ingress, or no CA injected into the webhook.',
  prevents: ['Kubernetes Ingress Controller Fake Certificate'],
  fixes: 'unsafe',
  kinds: ['Ingress', 'Secret', ...TLS_CLIENT_KINDS],
  example: ingressExample('«certmanager.k8s.io/cluster-issuer»: internal'),
  check({ resource, report }) {
    for (const field of resource.root.at('metadata', 'annotations')?.fields ?? []) {
      if (!field.name.startsWith(PREFIX) || !SUCCESSORS.has(field.name.slice(PREFIX.length))) continue;
      const successor = SUCCESSORS.get(field.name.slice(PREFIX.length));
      const fact = `cert-manager has ignored ${field.name} since 0.11`;
      const removal = () => unsafeFix('Remove the annotation', remove(field));
      if (successor === undefined) {
        report(field.key, `${fact}; the "solvers" of a ${CERT_MANAGER} issuer choose the challenge.`, {
          severity: 'info',
          fix: removal(),
        });
      } else if (resource.annotation(successor)) {
        report(field.key, `${fact}; ${successor} beside it does the work.`, { severity: 'hint', fix: removal() });
      } else {
        report(field.key, `${fact}; it reads ${successor}.`, {
          fix: unsafeFix(`Change to ${successor}`, renameKey(field, successor), 'Rename all cert-manager annotations'),
        });
      }
    }
  },
});
