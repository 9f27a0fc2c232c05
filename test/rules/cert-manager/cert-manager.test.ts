import { documents, familyTester } from '../../support/family-tester';
import { dedent } from '../../support/workspace';

const test = familyTester('cert-manager', 'tls.yaml');
const V1 = 'cert-manager.io/v1';
const ACCOUNT = 'server: "https://acme.example.com", privateKeySecretRef: {name: account}';
const object = (kind, name, spec, apiVersion = V1) => {
  const [own, namespace] = name.split('@');
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${own}${namespace ? `, namespace: ${namespace}` : ''}}\nspec:\n${dedent(spec).trimEnd().replace(/^/gm, '  ')}\n`;
};
const certificate = (more = '', apiVersion = V1, issuerRef = '{name: internal}') =>
  object(
    'Certificate',
    'shop@shop',
    `secretName: shop-tls\ndnsNames: [shop.example.com]\nissuerRef: ${issuerRef}\n${dedent(more)}`,
    apiVersion,
  );
const asking = (issuerRef) => certificate('', V1, issuerRef);
const issuer = (kind, name) => object(kind, name, 'selfSigned: {}');
const ingress = (...annotations) => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: shop
  annotations:
${annotations.map((line) => `    ${line}\n`).join('')}spec:
  defaultBackend: {service: {name: shop, port: {number: 80}}}
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]\n`;
const crd = (group, version) =>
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

const beside = (...others) => ({ files: { 'others.yaml': documents(...others) } });

test('issuer-reference', {
  'adds the kind': {
    text: asking('{name: «internal»}'),
    ...beside(issuer('ClusterIssuer', 'internal')),
    fixed: asking('{name: internal, kind: ClusterIssuer}'),
    severity: 'warning',
  },
  'changes the kind': {
    text: asking('{name: internal, kind: «ClusterIssuer»}'),
    ...beside(issuer('Issuer', 'internal@shop')),
    fixed: asking('{name: internal, kind: Issuer}'),
  },
  'changes the annotation': {
    text: ingress('cert-manager.io/issuer: «internal»'),
    ...beside(issuer('ClusterIssuer', 'internal')),
    fixed: ingress('cert-manager.io/cluster-issuer: internal'),
  },
  'finds an Issuer in another namespace': {
    text: asking('{name: «internal»}'),
    ...beside(issuer('Issuer', 'internal@tools')),
    message: /"shop", but is in "tools"/,
  },
  'finds a slip': {
    text: asking('{name: «intenral»}'),
    ...beside(issuer('Issuer', 'internal@shop')),
    fixed: asking('{name: internal}'),
  },
  'finds an Issuer that is kept with cert-manager': {
    files: {
      'apps/shop/tls.yaml': asking('{name: «internal»}'),
      'platform/issuers/internal.yaml': issuer('Issuer', 'internal@cert-manager'),
    },
    message: /only a ClusterIssuer serves other namespaces/,
  },
  "leaves another application's Issuer alone": {
    files: { 'apps/shop/tls.yaml': certificate(), 'apps/blog/issuer.yaml': issuer('Issuer', 'internal@blog') },
  },
  'finds a version in the group': {
    text: asking('{name: a, group: «cert-manager.io/v1»}'),
    fixed: asking('{name: a, group: cert-manager.io}'),
  },
  'is quiet when both exist': {
    text: certificate(),
    ...beside(issuer('Issuer', 'internal@shop'), issuer('ClusterIssuer', 'internal')),
  },
  'is quiet about one made elsewhere': { text: certificate(), ...beside(issuer('ClusterIssuer', 'public')) },
  'lets a foreign group have any kind': {
    text: asking('{name: internal, kind: StepIssuer, group: certmanager.step.sm}'),
    ...beside(issuer('ClusterIssuer', 'internal')),
  },
  'wants the group of an external issuer': { text: asking('{name: internal, kind: «StepIssuer»}'), severity: 'error' },
});

const secret = (namespace) =>
  `apiVersion: v1\nkind: Secret\nmetadata: {name: dns-access, namespace: ${namespace}}\nstringData: {token: example}\n`;
const acme = (name, key = 'token', kind = 'ClusterIssuer', own = 'public') =>
  object(
    kind,
    own,
    `acme:\n  privateKeySecretRef: {name: dns-acces}\n  solvers: [{dns01: {cloudflare: {apiTokenSecretRef: {name: ${name}, key: ${key}}}}}]`,
  );
const controller = (args) =>
  object(
    'Deployment',
    'cert-manager@security',
    `
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      containers:
        - name: main
          image: quay.io/jetstack/cert-manager-controller:v1.19.0
          args: [${args}]
          env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]`,
    'apps/v1',
  );
const application = (helm) =>
  object(
    'Application',
    'a@argocd',
    `source: {chart: cert-manager, helm: ${helm}}\ndestination: {namespace: security}`,
    'argoproj.io/v1alpha1',
  );
const OWN_NAMESPACE = '"--cluster-resource-namespace=$(POD_NAMESPACE)"';

test('issuer-secret', {
  "follows the chart's flag": { text: acme('dns-access'), ...beside(secret('security'), controller(OWN_NAMESPACE)) },
  'moves the Secret there': {
    text: acme('«dns-access»'),
    ...beside(secret('cert-manager'), controller(OWN_NAMESPACE)),
    fixed: { 'others.yaml': documents(secret('security'), controller(OWN_NAMESPACE)) },
  },
  "knows the bare program's default": {
    text: acme('«dns-access»'),
    ...beside(secret('security'), controller('')),
    message: /"kube-system"/,
  },
  'is quiet when a configuration file may set it': {
    text: acme('dns-access'),
    ...beside(secret('shop'), controller('--config=/a.yaml')),
  },
  'follows a HelmRelease': {
    text: acme('«dns-access»'),
    ...beside(
      secret('shop'),
      object('HelmRelease', 'a@security', 'chart: {spec: {chart: cert-manager}}', 'helm.toolkit.fluxcd.io/v2'),
    ),
    severity: 'warning',
  },
  'follows an Argo CD Application': {
    text: acme('«dns-access»'),
    ...beside(secret('shop'), application('{}')),
    message: /"security"/,
  },
  'is quiet when its values may set it': {
    text: acme('dns-access'),
    ...beside(secret('shop'), application('{values: "clusterResourceNamespace: shop"}')),
  },
  'warns of a Secret beside the application that asks': {
    text: acme('«dns-access»'),
    ...beside(secret('shop'), asking('{name: public}')),
    severity: 'warning',
  },
  'only notes it when no installation is in view': {
    text: acme('«dns-access»'),
    ...beside(secret('shop')),
    severity: 'info',
  },
  'follows a Secret that a Certificate makes': {
    text: object('ClusterIssuer', 'ca', 'ca: {secretName: «shop-tls»}'),
    ...beside(certificate(), controller(OWN_NAMESPACE)),
    fixed: false,
  },
  "looks in an Issuer's own namespace": {
    text: acme('«dns-access»', 'token', 'Issuer', 'public@shop'),
    ...beside(secret('cert-manager')),
  },
  'finds a missing key': {
    text: acme('dns-access', '«api-token»'),
    ...beside(secret('cert-manager')),
    fixed: acme('dns-access'),
  },
});

test('issuer', {
  'fills an empty type in': { text: object('Issuer', 'a', '«selfSigned»:'), fixed: issuer('Issuer', 'a'), safe: true },
  'refuses two types': object('Issuer', 'a', 'ca: {secretName: a}\n«selfSigned»: {}'),
  'wants the key of an ACME account': {
    text: object('Issuer', 'a', '«acme»: {server: "https://acme.example.com"}'),
    message: /lacks privateKeySecretRef/,
  },
  'leaves a misspelt type to its own finding': object('Issuer', 'a', 'selfsigned: {}'),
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

const solving = (solvers) => beside(object('Issuer', 'internal@shop', `acme: {${ACCOUNT}, solvers: [${solvers}]}`));
const wildcard = (name) => certificate().replace('shop.example.com', name);

test('wildcard-solver', {
  'wants a DNS solver': { text: wildcard('«"*.example.com"»'), ...solving('{http01: {}}') },
  'takes one among others': { text: wildcard('"*.example.com"'), ...solving('{http01: {}}, {dns01: {route53: {}}}') },
});
