// The parts that the examples of this family have in common.
import type { RuleExample } from '../rule';

export function tlsSecretExample(certificate: string, key: string): string {
  return `
    apiVersion: v1
    kind: Secret
    metadata:
      name: shop-tls
    type: kubernetes.io/tls
    data:
      tls.crt: ${certificate}
      tls.key: ${key}`;
}

export function shopCertificates(shop: object = {}) {
  return {
    ca: { subject: 'CN=shop-ca', ca: true },
    shop: { subject: 'CN=shop', issuer: 'ca', san: ['*.example.com'], ...shop },
  };
}

/** The Secret "shop-tls" with these two values. `shop` changes the certificate of that name. */
export function shopSecretExample(certificate: string, key: string, shop: object = {}): RuleExample {
  return { certificates: shopCertificates(shop), files: { 'secret.yaml': tlsSecretExample(certificate, key) } };
}
