import { documents, familyTester } from '../../support/family-tester';
import { dedent } from '../../support/workspace';

export const test = familyTester('cert-manager', 'tls.yaml');
const V1 = 'cert-manager.io/v1';
export const ACCOUNT = 'server: "https://acme.example.com", privateKeySecretRef: {name: account}';
export const object = (kind, name, spec, apiVersion = V1) => {
  const [own, namespace] = name.split('@');
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${own}${namespace ? `, namespace: ${namespace}` : ''}}\nspec:\n${dedent(spec).trimEnd().replace(/^/gm, '  ')}\n`;
};
export const certificate = (more = '', apiVersion = V1, issuerRef = '{name: internal}') =>
  object(
    'Certificate',
    'shop@shop',
    `secretName: shop-tls\ndnsNames: [shop.example.com]\nissuerRef: ${issuerRef}\n${dedent(more)}`,
    apiVersion,
  );
export const asking = (issuerRef) => certificate('', V1, issuerRef);
export const ingress = (...annotations) => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: shop
  annotations:
${annotations.map((line) => `    ${line}\n`).join('')}spec:
  defaultBackend: {service: {name: shop, port: {number: 80}}}
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]\n`;
export const crd = (group, version) =>
  object(
    'CustomResourceDefinition',
    `certificates.${group.replace(/[«»]/g, '')}`,
    `
  group: ${group}
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions: [{name: ${version}, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`,
    'apiextensions.k8s.io/v1',
  );
export const beside = (...others) => ({ files: { 'others.yaml': documents(...others) } });
