import { documents } from '../../support/family-tester';
import { ACCOUNT, asking, certificate, crd, ingress, object, test } from './objects';

test('removed-version', {
  'migrates every moved field in place': {
    text: certificate(
      `
      keyAlgorithm: ecdsa # small and fast
      keySize: 256
      keyEncoding: pkcs8
      organization:
        - Shop
      uriSANs: ["spiffe://shop"]
      emailSANs: [a@example.com]`,
      '«cert-manager.io/v1alpha2»',
    ),
    fixed: certificate(`
      privateKey: # small and fast
        algorithm: ECDSA
        size: 256
        encoding: PKCS8
      subject:
        organizations:
          - Shop
      uris: ["spiffe://shop"]
      emailAddresses: [a@example.com]`),
  },
  'adds to a holder that exists': {
    text: certificate('keySize: 4096\nprivateKey:\n  rotationPolicy: Always', '«cert-manager.io/v1alpha3»'),
    fixed: certificate('privateKey:\n  rotationPolicy: Always\n  size: 4096'),
  },
  'respells a DNS provider': {
    text: object(
      'Issuer',
      'a',
      `acme: {${ACCOUNT}, solvers: [{dns01: {clouddns: {project: a}}}]}`,
      '«cert-manager.io/v1alpha2»',
    ),
    fixed: object('Issuer', 'a', `acme: {${ACCOUNT}, solvers: [{dns01: {cloudDNS: {project: a}}}]}`),
  },
  'is quiet when a CRD in view serves the version': documents(
    crd('cert-manager.io', 'v1alpha2'),
    certificate('', 'cert-manager.io/v1alpha2'),
  ),
  'leaves other groups alone': certificate('', 'networking.internal.knative.dev/v1alpha1'),
});

test('legacy-group', {
  'migrates the object and its reference': {
    text: certificate('', '«certmanager.k8s.io/v1alpha1»', '{name: a, group: certmanager.k8s.io}'),
    fixed: asking('{name: a, group: cert-manager.io}'),
  },
  'leaves old challenge settings to the user': {
    text: certificate('acme: {config: []}', '«certmanager.k8s.io/v1alpha1»'),
    fixed: false,
    message: /solvers/,
  },
  "turns an issuer's lone http01 into a solver": {
    text: object(
      'Issuer',
      'a',
      'acme:\n  server: https://acme.example.com\n  privateKeySecretRef: {name: a}\n  http01: {}',
      '«certmanager.k8s.io/v1alpha1»',
    ),
    fixed: object(
      'Issuer',
      'a',
      'acme:\n  server: https://acme.example.com\n  privateKeySecretRef: {name: a}\n  solvers:\n    - http01:\n        ingress: {}',
    ),
  },
  'finds the group in a reference': asking('{name: a, group: «certmanager.k8s.io»}'),
  'finds its CRDs': crd('«certmanager.k8s.io»', 'v1alpha1'),
});

test('legacy-annotation', {
  'knows the ACME names': {
    text: ingress('«certmanager.k8s.io/acme-http01-edit-in-place»: "true"'),
    fixed: ingress('acme.cert-manager.io/http01-edit-in-place: "true"'),
  },
  'only hints beside the successor': {
    text: ingress('«certmanager.k8s.io/issuer»: a', 'cert-manager.io/issuer: a'),
    severity: 'hint',
    fixed: ingress('cert-manager.io/issuer: a'),
  },
  'ignores what the old controller wrote': ingress('certmanager.k8s.io/alt-names: a'),
});
