// The objects around a webhook that the Service "shop/policy" answers, and certificates for them.
export const HOST = 'policy.shop.svc';

const leaf = (more = {}) => ({ subject: 'CN=policy', issuer: 'ca', san: [HOST], ...more });

export const certificates = {
  ca: { subject: 'CN=policy-ca', ca: true },
  twin: { subject: 'CN=policy-ca', ca: true },
  stranger: { subject: 'CN=other-ca', ca: true },
  'expired-ca': { subject: 'CN=policy-ca', ca: true, keyOf: 'ca', toDay: -5 },
  'expiring-ca': { subject: 'CN=policy-ca', ca: true, keyOf: 'ca', toDay: 10 },
  issuing: { subject: 'CN=issuing-ca', ca: true, issuer: 'ca' },
  'expired-issuing': { subject: 'CN=issuing-ca', ca: true, issuer: 'ca', keyOf: 'issuing', toDay: -5 },
  leaf: leaf(),
  deep: leaf({ issuer: 'issuing' }),
  sha1: leaf({ hash: 'sha1' }),
  expired: leaf({ toDay: -30 }),
  expiring: leaf({ toDay: 10 }),
  early: leaf({ fromDay: 3 }),
  client: leaf({ usages: ['clientAuth'] }),
  moved: leaf({ san: ['policy.default.svc'] }),
  legacy: leaf({ subject: `CN=${HOST}`, san: undefined }),
  self: leaf({ issuer: undefined }),
  metrics: leaf({ subject: 'CN=metrics', issuer: 'stranger', san: ['metrics.shop.svc'] }),
  database: leaf({ subject: 'CN=app', issuer: 'stranger', san: undefined, usages: ['clientAuth'] }),
};

const lines = (...parts) => `${parts.flat().filter(Boolean).join('\n')}\n`;
const indented = (depth, texts) =>
  [texts]
    .flat()
    .filter(Boolean)
    .map((text) => ' '.repeat(depth) + text);
const SERVICE = 'service: { name: policy, namespace: shop }';

export const together = (...documents) => documents.join('---\n');

export function webhook(bundle, { target = SERVICE, annotation = '', kind = 'Validating' } = {}) {
  return lines(
    'apiVersion: admissionregistration.k8s.io/v1',
    `kind: ${kind}WebhookConfiguration`,
    'metadata:',
    indented(2, ['name: policy', annotation && 'annotations:', annotation && `  ${annotation}`]),
    'webhooks:',
    '  - name: policy.example.com',
    indented(4, ['admissionReviewVersions: [v1]', 'sideEffects: None', 'clientConfig:']),
    indented(6, [target, bundle && `caBundle: ${bundle}`]),
  );
}

export function apiService(bundle, more = '') {
  const spec = [
    'group: example.com',
    'version: v1',
    'groupPriorityMinimum: 100',
    'versionPriority: 100',
    SERVICE,
    bundle && `caBundle: ${bundle}`,
    more,
  ];
  return lines(
    'apiVersion: apiregistration.k8s.io/v1',
    'kind: APIService',
    'metadata: { name: v1.example.com }',
    'spec:',
    indented(2, spec),
  );
}

export function crd(bundle, annotations = '{}') {
  return lines(
    'apiVersion: apiextensions.k8s.io/v1',
    'kind: CustomResourceDefinition',
    `metadata: { name: tables.example.com, annotations: ${annotations} }`,
    'spec:',
    indented(2, ['group: example.com', 'scope: Cluster', 'names: { kind: Table, plural: tables }']),
    indented(2, [
      'versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]',
      'conversion:',
    ]),
    indented(4, ['strategy: Webhook', 'webhook:', '  conversionReviewVersions: [v1]', '  clientConfig:']),
    indented(8, [SERVICE, bundle && `caBundle: ${bundle}`]),
  );
}

export function service(more = '') {
  return lines(
    'apiVersion: v1',
    'kind: Service',
    'metadata: { name: policy, namespace: shop }',
    'spec:',
    indented(2, ['selector: { app: policy }', 'ports: [{ port: 443 }]', more]),
  );
}

/** A pod that mounts these Secrets. */
export function pod(...secrets) {
  return lines(
    'apiVersion: v1',
    'kind: Pod',
    'metadata: { name: policy, namespace: shop, labels: { app: policy } }',
    'spec:',
    `  containers: [{ name: server, image: "example.com/policy:1", volumeMounts: [${secrets.map((name) => `{ name: ${name}, mountPath: /${name} }`).join(', ')}] }]`,
    `  volumes: [${secrets.map((name) => `{ name: ${name}, secret: { secretName: ${name} } }`).join(', ')}]`,
  );
}

export function secret(data, { name = 'tls', type = 'Opaque', field = 'data', annotations = '{}' } = {}) {
  const header = [
    'apiVersion: v1',
    'kind: Secret',
    `metadata: { name: ${name}, namespace: shop, annotations: ${annotations} }`,
    `type: ${type}`,
  ];
  return lines(
    header,
    `${field}:`,
    indented(
      2,
      Object.entries<string>(data).map(([key, value]) => `${key}: ${value}`),
    ),
  );
}

export const tlsSecret = (certificate, key, options = {}) =>
  secret({ 'tls.crt': certificate, 'tls.key': key }, { type: 'kubernetes.io/tls', ...options });

/** A Service, its pod, and a Secret with these certificates. */
export function server(chain, ca = '') {
  return together(
    service(),
    pod('tls'),
    secret({ ...(ca && { 'ca.crt': `<<b64 ${ca}>>` }), 'tls.crt': `<<b64 ${chain}>>` }),
  );
}

export function certManagerCertificate(
  dnsNames,
  { name = 'serving', secretName = 'tls', issuerName = 'own', more = '' } = {},
) {
  const spec = [`secretName: ${secretName}`, `dnsNames: [${dnsNames}]`, `issuerRef: { name: ${issuerName} }`, more];
  return lines(
    'apiVersion: cert-manager.io/v1',
    'kind: Certificate',
    `metadata: { name: ${name}, namespace: shop }`,
    'spec:',
    indented(2, spec),
  );
}

export const issuer = (spec, name = 'own') =>
  lines(
    'apiVersion: cert-manager.io/v1',
    'kind: Issuer',
    `metadata: { name: ${name}, namespace: shop }`,
    `spec: ${spec}`,
  );

/** A CA Issuer, and its Secret with this certificate. */
export function caIssuer(ca, name = 'own') {
  return together(
    issuer(`{ ca: { secretName: ${name}-ca } }`, name),
    tlsSecret(`<<b64 ${ca}.crt>>`, `<<b64 ${ca}.key>>`, { name: `${name}-ca` }),
  );
}

/** Gives every case of a table the same certificates. */
export function sharing(table, cases) {
  return Object.fromEntries(
    Object.entries<object>(cases).map(([title, testCase]) => [title, { certificates: table, ...testCase }]),
  );
}

export const configMap = (...data) =>
  lines('apiVersion: v1', 'kind: ConfigMap', 'metadata: { name: trust }', 'data:', indented(2, data));

export function route(...tls) {
  const spec = [`host: ${HOST}`, 'to: { kind: Service, name: policy }', 'tls:'];
  return lines(
    'apiVersion: route.openshift.io/v1',
    'kind: Route',
    'metadata: { name: policy }',
    'spec:',
    indented(2, spec),
    indented(4, ['termination: edge', ...tls]),
  );
}
