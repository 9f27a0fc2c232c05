import { documents } from '../../support/family-tester';
import { ACCOUNT, asking, beside, certificate, ingress, object, test } from './objects';

const issuer = (kind, name) => object(kind, name, 'selfSigned: {}');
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

const solving = (solvers) => beside(object('Issuer', 'internal@shop', `acme: {${ACCOUNT}, solvers: [${solvers}]}`));
const wildcard = (name) => certificate().replace('shop.example.com', name);

test('wildcard-solver', {
  'wants a DNS solver': { text: wildcard('«"*.example.com"»'), ...solving('{http01: {}}') },
  'takes one among others': { text: wildcard('"*.example.com"'), ...solving('{http01: {}}, {dns01: {route53: {}}}') },
});
