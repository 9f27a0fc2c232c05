import { testRows } from '../../support/references';

const GATEWAY = 'gateway.networking.k8s.io/v1';

testRows('Gateway API', [
  [`${GATEWAY} HTTPRoute`, 'spec: {rules: [{backendRefs: [{name: a, namespace: b, port: 80}]}]}', 'Service b/a:80'],
  [`${GATEWAY} HTTPRoute`, 'spec: {rules: [{backendRefs: [{name: a, group: example.com}]}]}'],
]);

testRows('cert-manager', [
  ['cert-manager.io/v1 Certificate', 'spec: {secretName: a, issuerRef: {name: b}}', 'Issuer shop/b', 'makes Secret a'],
  ['cert-manager.io/v1 Certificate', 'spec: {issuerRef: {name: b, kind: Issuer, group: example.com}}'],
  ['networking.k8s.io/v1 Ingress', 'annotations: {cert-manager.io/cluster-issuer: a}', 'ClusterIssuer a'],
  [
    'cert-manager.io/v1 ClusterIssuer',
    'spec: {acme: {privateKeySecretRef: {name: a}, solvers: [{dns01: {cloudflare: {apiTokenSecretRef: {name: b, key: k}}}}]}}',
    'Secret b[k]',
  ],
  ['apiregistration.k8s.io/v1 APIService', 'annotations: {cert-manager.io/inject-ca-from: a/b}', 'Certificate a/b'],
]);

testRows('Cluster API', [
  [
    'cluster.x-k8s.io/v1beta2 Machine',
    'spec: {clusterName: a, infrastructureRef: {apiGroup: example.com, kind: Host, name: b}}',
    'Host shop/b',
    'Cluster shop/a',
  ],
]);
