// Objects that the tests of the cluster check have in common. A real API server accepts them all.

export const WEBHOOK_PKI = {
  ca: { subject: 'CN=policy-ca', ca: true },
  'old-ca': { subject: 'CN=policy-ca', ca: true },
  server: { subject: 'CN=policy', issuer: 'ca', san: ['policy.shop.svc'], fromDay: -10, toDay: 200.5 },
  ending: { subject: 'CN=shop.example.com', issuer: 'ca', san: ['shop.example.com'], toDay: 9.5 },
  ended: { subject: 'CN=legacy.example.com', issuer: 'ca', san: ['legacy.example.com'], toDay: -3 },
};

export const together = (...documents) => documents.join('\n---');

export const namespace = (name) => `
apiVersion: v1
kind: Namespace
metadata: { name: ${name} }`;

export const tlsSecret = (name, certificate, inNamespace = 'shop') => `
apiVersion: v1
kind: Secret
metadata: { name: ${name}, namespace: ${inNamespace} }
type: kubernetes.io/tls
data:
  ca.crt: <<b64 ca.crt>>
  tls.crt: <<b64 ${certificate}.crt>>
  tls.key: <<b64 ${certificate}.key>>`;

export const service = (name) => `
apiVersion: v1
kind: Service
metadata: { name: ${name}, namespace: shop }
spec:
  selector: { app: policy }
  ports: [{ port: 443, targetPort: 8443 }]`;

/** The Service "shop/policy", the Deployment behind it, and the Secret that it serves. */
export const WEBHOOK_SERVER = together(
  namespace('shop'),
  service('policy'),
  tlsSecret('policy-tls', 'server'),
  `
apiVersion: apps/v1
kind: Deployment
metadata: { name: policy, namespace: shop }
spec:
  selector: { matchLabels: { app: policy } }
  template:
    metadata: { labels: { app: policy } }
    spec:
      containers:
        - name: server
          image: example.com/policy:1.0
          volumeMounts: [{ name: tls, mountPath: /tls }]
      volumes: [{ name: tls, secret: { secretName: policy-tls } }]`,
  `
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: policy-1, namespace: shop, labels: { kubernetes.io/service-name: policy } }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.20], conditions: { ready: true } }]`,
);

export const webhook = ({
  bundle = 'ca',
  serviceName = 'policy',
  kind = 'Validating',
  failurePolicy = 'Fail',
} = {}) => `
apiVersion: admissionregistration.k8s.io/v1
kind: ${kind}WebhookConfiguration
metadata: { name: policy }
webhooks:
  - name: policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: ${failurePolicy}
    clientConfig:
      service: { name: ${serviceName}, namespace: shop }
      caBundle: <<b64 ${bundle}.crt>>`;

/** The last of `versions` is the storage version, and those in `unserved` are only listed. */
export const crd = ({
  group = 'shop.example.com',
  kind = 'Cart',
  versions = ['v1'],
  unserved = [],
  stored,
  conversionService,
} = {}) => `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${kind.toLowerCase()}s.${group}${group.endsWith('.k8s.io') ? '\n  annotations: { api-approved.kubernetes.io: unapproved }' : ''}
spec:
  group: ${group}
  scope: Namespaced
  names: { kind: ${kind}, plural: ${kind.toLowerCase()}s }
  versions:${versions
    .map(
      (name) => `
    - name: ${name}
      served: ${!unserved.includes(name)}
      storage: ${name === versions.at(-1)}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { size: { type: integer, maximum: 9, description: How many fit. } } }`,
    )
    .join('')}${
    conversionService
      ? `
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: { name: ${conversionService}, namespace: shop }
        caBundle: <<b64 ca.crt>>`
      : ''
  }${stored ? `\nstatus: { storedVersions: [${stored.join(', ')}] }` : ''}`;

export const podReading = (secret, key, inNamespace = 'shop') => `
apiVersion: v1
kind: Pod
metadata: { name: reader${inNamespace && `, namespace: ${inNamespace}`} }
spec:
  containers:
    - name: app
      image: example.com/app:1.0
      env: [{ name: VALUE, valueFrom: { secretKeyRef: { name: ${secret}, key: ${key} } } }]`;

export const PASSWORD = 'planted-password-8d1c';

export const passwordSecret = (name, more = '') => `
apiVersion: v1
kind: Secret
metadata:
  name: ${name}
  namespace: shop
  annotations: { kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"word":"${PASSWORD}"}}' }
data: { word: ${Buffer.from(PASSWORD).toString('base64')} }
${more}`;
