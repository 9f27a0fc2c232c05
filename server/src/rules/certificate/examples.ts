// The parts that the examples of this family have in common.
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
