// The parts that the examples of this family have in common.
import type { RuleExample } from '../rule';
import { objectExample } from '../shared/examples';

export const certificateExample = objectExample('certificate.yaml', 'cert-manager.io/v1', 'Certificate', 'shop');

export function ingressExample(...annotations: string[]): RuleExample {
  return objectExample(
    'ingress.yaml',
    'networking.k8s.io/v1',
    'Ingress',
    'shop',
  )(`
      annotations:
        ${annotations.join('\n        ')}
    spec:
      defaultBackend:
        service: {name: shop, port: {number: 80}}
      tls:
        - {hosts: [shop.example.com], secretName: shop-tls}`);
}

/** An ACME issuer with one solver, and a Certificate that it is to issue. */
export function acmeExample(solver: string, dnsNames: string): RuleExample {
  const text = `
    apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: {name: public}
    spec:
      acme:
        server: https://acme.example.com/directory
        privateKeySecretRef: {name: account}
        solvers: [${solver}]
    ---
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: shop}
    spec:
      secretName: shop-tls
      dnsNames: [${dnsNames}]
      issuerRef: {name: public}`;
  return { files: { 'certificate.yaml': text } };
}
