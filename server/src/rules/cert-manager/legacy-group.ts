import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { replaceValue } from '../../text/edit/edits';
import { resourceRule, unsafeFix } from '../rule';
import { currentVersion, KINDS, LEGACY_GROUP, migrationFix, needsSolversByHand } from './migration';

export const legacyGroup = resourceRule({
  id: 'cert-manager/legacy-group',
  severity: 'warning',
  summary: `An object or CRD is in the group ${LEGACY_GROUP}, which cert-manager left in 0.11.`,
  why:
    'Without the old CRDs the object is refused. With them it is stored and nothing ever reads it, ' +
    'and a bare `kubectl get certificates` shows only one of the two groups.',
  prevents: [`no matches for kind "Certificate" in version "${LEGACY_GROUP}/v1alpha1"`],
  fixes: 'unsafe',
  kinds: [...KINDS, 'CustomResourceDefinition'],
  example: {
    files: {
      'issuer.yaml': `
        apiVersion: «certmanager.k8s.io/v1alpha1»
        kind: ClusterIssuer
        metadata:
          name: internal
        spec:
          selfSigned: {}`,
    },
  },
  check({ resource, report }) {
    const { root, group, kind } = resource;
    const history = `cert-manager left the group ${LEGACY_GROUP} in 0.11`;
    const [defined, referred] = [root.at('spec', 'group'), root.at('spec', 'issuerRef', 'group')];
    if (group === LEGACY_GROUP) {
      const byHand = needsSolversByHand(resource)
        ? ' Its ACME challenge settings have to be rewritten as the issuer\'s "solvers".'
        : '';
      const message = `${history}, and reads this ${kind} only as ${currentVersion(resource)}.${byHand}`;
      report(root.get('apiVersion')!, message, { fix: migrationFix(resource) });
    } else if (kind === 'CustomResourceDefinition' && defined?.string === LEGACY_GROUP) {
      const harm = `it can hide its namesake in ${CERT_MANAGER} from a bare "kubectl get"`;
      report(defined, `${history}. Nothing reads the objects of this CRD, and ${harm}.`);
    } else if (resource.apiVersion === currentVersion(resource) && referred?.string === LEGACY_GROUP) {
      report(referred, `${history}, and now takes it for an external issuer's; use ${CERT_MANAGER}.`, {
        fix: unsafeFix(`Change to ${CERT_MANAGER}`, replaceValue(referred, CERT_MANAGER)),
      });
    }
  },
});
