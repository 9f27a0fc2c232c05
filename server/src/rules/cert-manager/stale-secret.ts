import { secretField } from '../../kubernetes/data/secret-fields';
import { issuerOfSecret, signerOfIssuer } from '../../kubernetes/tls/issuers';
import { pemOf } from '../../pki/certificate';
import { isSelfIssued } from '../../pki/signature';
import { certificatesIn, replacePem } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { failureAgainst, verify } from '../../pki/verify';
import { resourceRule, unsafeFix } from '../rule';

export const staleSecret = resourceRule({
  id: 'cert-manager/stale-secret',
  severity: 'warning',
  summary: "A Secret that cert-manager issued is from an earlier CA than its issuer's.",
  why:
    "cert-manager does not reissue anything when a CA issuer's Secret changes. Clients that already trust only the new CA refuse the old " +
    'certificates until each is renewed, with `cmctl renew NAME` or by deleting its Secret.',
  prevents: ['certificate signed by unknown authority', 'crypto/rsa: verification error'],
  fixes: 'unsafe',
  kinds: ['Secret'],
  example: {
    certificates: {
      ca: { subject: 'CN=shop-ca', ca: true },
      'old-ca': { subject: 'CN=shop-ca', ca: true },
      web: { subject: 'CN=web', issuer: 'old-ca' },
    },
    files: {
      'issuer.yaml': `
        apiVersion: cert-manager.io/v1
        kind: Issuer
        metadata: { name: shop }
        spec:
          ca: { secretName: shop-ca }
        ---
        apiVersion: v1
        kind: Secret
        metadata: { name: shop-ca }
        data:
          tls.crt: <<b64 ca.crt>>
          tls.key: <<b64 ca.key>>`,
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: web-tls
          annotations: { cert-manager.io/issuer-name: shop }
        data:
          «tls.crt»: <<b64 web.crt>>
          tls.key: <<b64 web.key>>`,
    },
  },
  check(context) {
    const { resource, report } = context;
    const field = resource.isEncrypted ? undefined : secretField(resource, 'tls.crt');
    const issuer = field && issuerOfSecret(context.scope, resource);
    const signer = issuer && signerOfIssuer(context.scope, issuer);
    if (!field || !issuer || !signer) return;
    const chain = certificatesIn(field);
    const related = [{ at: signer.field.node.key, message: "The issuer's CA" }];
    const verdict = verify(chain.slice(0, 1), [signer.chain[0]]);
    if (verdict.kind === 'other-key' || verdict.kind === 'unknown-authority') {
      const message = explainFailure(verdict, issuer.label, 'cert-manager does not reissue it when the CA changes');
      return report(field.node.key, `${message} Renew it with "cmctl renew", then restart the pods that mount it.`, {
        related,
      });
    }
    const bundle = secretField(resource, 'ca.crt');
    const trust = failureAgainst([...chain, ...signer.chain], certificatesIn(bundle));
    if (!bundle || verdict.kind !== 'trusted' || !trust) return;
    // An issuer's Secret need not hold the root above its intermediate.
    const root = signer.chain.find(isSelfIssued);
    if (!root && trust.kind !== 'other-key') return;
    report(bundle.node.key, explainFailure(trust, 'ca.crt', 'Clients that trust it refuse tls.crt'), {
      related,
      fix: root && unsafeFix(`Replace ca.crt with the CA of ${issuer.label}`, replacePem(bundle, pemOf([root]))),
    });
  },
});
