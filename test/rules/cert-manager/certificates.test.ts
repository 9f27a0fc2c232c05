import { documents } from '../../support/family-tester';
import { asking, beside, certificate, crd, ingress, object, test } from './objects';

test('shape', {
  'finds an old field under a new version line': {
    text: certificate('«keySize»: 4096'),
    fixed: certificate('privateKey:\n  size: 4096'),
  },
  'is sure of a slip': { text: certificate('«commonname»: a'), severity: 'error' },
  'only warns of what may be new': { text: certificate('«somethingNew»: a'), severity: 'warning' },
  'explains a namespace in issuerRef': {
    text: asking('{name: a, «namespace»: tools}'),
    severity: 'error',
    message: /own namespace/,
  },
  'checks types': certificate('isCA: «"true"»'),
  'leaves the rest to a CRD in view': documents(crd('cert-manager.io', 'v1'), certificate('somethingNew: a')),
});

test('certificate', {
  'wants some name': object('Certificate', 'a', 'secretName: a\nissuerRef: {name: a}\ndnsNames: []').replace(
    'spec',
    '«spec»',
  ),
  'takes an address alone': object('Certificate', 'a', 'secretName: a\nissuerRef: {name: a}\nipAddresses: [192.0.2.1]'),
  'counts the bytes of a common name': certificate(`commonName: «${'é'.repeat(33)}»`),
  'respells days': { text: certificate('duration: «90d»'), fixed: certificate('duration: 2160h') },
  'wants an hour and five minutes': certificate('duration: «30m»\nrenewBefore: «1m»'),
  'takes exactly those': certificate('duration: 1h\nrenewBefore: 5m'),
  'compares with the default duration': { text: certificate('renewBefore: «2160h»'), message: /2160h by default/ },
  'does not compare with an unknown one': certificate('duration: ${LIFE}\nrenewBefore: 8760h'),
  'refuses two ways to renew': certificate('renewBefore: 24h\n«renewBeforePercentage»: 30'),
  'fits the size to the algorithm': { text: certificate('privateKey: {size: «256»}'), message: /default algorithm/ },
  'wants capitals': {
    text: certificate('privateKey: {algorithm: «ecdsa»}'),
    fixed: certificate('privateKey: {algorithm: ECDSA}'),
  },
});

test('ingress-annotations', {
  'refuses a kind beside cluster-issuer': ingress(
    'cert-manager.io/cluster-issuer: a',
    '«cert-manager.io/issuer-kind»: ClusterIssuer',
  ),
  'takes it beside issuer': ingress(
    'cert-manager.io/issuer: a',
    'cert-manager.io/issuer-kind: AWSPCAClusterIssuer',
    'cert-manager.io/issuer-group: awspca.cert-manager.io',
  ),
  'notes an Ingress without TLS': {
    text: ingress('«cert-manager.io/issuer»: a').replace(/ {2}tls.*\n/, ''),
    severity: 'info',
  },
  'reads durations': ingress('cert-manager.io/issuer: a', 'cert-manager.io/duration: «90d»'),
});

test('misspelt-annotation', {
  'mends the prefix': { text: ingress('«certmanager.io/issuer»: a'), fixed: ingress('cert-manager.io/issuer: a') },
  'mends a half-done migration': {
    text: ingress('«cert-manager.io/acme-http01-edit-in-place»: "true"'),
    fixed: ingress('acme.cert-manager.io/http01-edit-in-place: "true"'),
  },
  'leaves its other annotations alone': ingress(
    'cert-manager.io/issuer-name: a',
    'acme.cert-manager.io/http01-ingress-ingressclassname: a',
  ),
});

const sibling = (name) => certificate().replace('name: shop, namespace: shop', name);

test('shared-secret', {
  'lets two namespaces use one name': documents(certificate(), sibling('name: blog, namespace: blog')),
  'takes two loose files for alternatives': {
    text: certificate(),
    ...beside(sibling('name: staging, namespace: shop')),
  },
});
