import { listed } from '../../text/wording';
import { resourceRule } from '../rule';
import { isServedInView } from '../shared/served-in-view';
import { currentVersion, KINDS, migrationFix, oldFieldsOf } from './migration';

const REMOVED = /^(acme\.)?cert-manager\.io\/v1(alpha[123]|beta1)$/;

export const removedVersion = resourceRule({
  id: 'cert-manager/removed-version',
  severity: 'warning',
  summary: 'A cert-manager object has an API version that has not been served since cert-manager 1.6.',
  why:
    'The cluster refuses it. A new version line is not enough: the key settings moved under `privateKey` and `organization` under `subject`, ' +
    'and `uriSANs` and `emailSANs` were renamed. The fix does all of that in place.',
  prevents: ['no matches for kind "Certificate" in version "cert-manager.io/v1alpha2"'],
  fixes: 'unsafe',
  kinds: KINDS,
  example: {
    files: {
      'certificate.yaml': `
        apiVersion: «cert-manager.io/v1alpha2»
        kind: Certificate
        metadata:
          name: shop
        spec:
          secretName: shop-tls
          keyAlgorithm: ecdsa
          dnsNames: [shop.example.com]
          issuerRef: {name: internal}`,
    },
  },
  check(context) {
    const { resource, report } = context;
    const { apiVersion = '', root } = resource;
    if (!REMOVED.test(apiVersion) || isServedInView(context)) return;
    const moved = resource.kind === 'Certificate' ? oldFieldsOf(root.get('spec')).map(({ name }) => name) : [];
    const note = moved.length === 0 ? '' : `, where ${listed(moved)} moved as well`;
    const fault = `${apiVersion} is not served from cert-manager 1.6 on (no matches for kind)`;
    report(root.get('apiVersion')!, `${fault}; use ${currentVersion(resource)}${note}.`, {
      fix: migrationFix(resource),
    });
  },
});
