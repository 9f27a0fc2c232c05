// Writes examples/webhook: two webhook configurations that trust a CA with the right name and another key.
// The private keys are thrown away, and the certificates last for a century.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificates } from './lib/certificates';
import { ROOT } from './lib/programs';

const lasting = { fromDay: -3650, toDay: 36_500 };
const pem = makeCertificates({
  old: { subject: 'CN=policy-ca', ca: true, ...lasting },
  ca: { subject: 'CN=policy-ca', ca: true, ...lasting },
  server: { subject: 'CN=policy.shop.svc', issuer: 'ca', san: ['policy.shop.svc'], usages: ['serverAuth'], ...lasting },
});
const base64 = (name: string) => Buffer.from(pem[name]!).toString('base64');

const configuration = (kind: string, verb: string) => `\
apiVersion: admissionregistration.k8s.io/v1
kind: ${kind}WebhookConfiguration
metadata:
  name: policy
webhooks:
  - name: ${verb}.policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service:
        name: policy
        namespace: shop
        path: /${verb}
      caBundle: ${base64('old.crt')}
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments]
`;

const secret = `\
# A real Secret would hold tls.key too.
apiVersion: v1
kind: Secret
metadata:
  name: policy-tls
  namespace: shop
data:
  ca.crt: ${base64('ca.crt')}
  tls.crt: ${base64('server.crt')}
`;

const server = `\
apiVersion: v1
kind: Service
metadata:
  name: policy
  namespace: shop
spec:
  selector:
    app: policy
  ports:
    - port: 443
      targetPort: 8443
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: policy
  namespace: shop
spec:
  selector:
    matchLabels:
      app: policy
  template:
    metadata:
      labels:
        app: policy
    spec:
      containers:
        - name: server
          image: registry.example.com/policy:1.4.0
          ports:
            - containerPort: 8443
          volumeMounts:
            - name: tls
              mountPath: /etc/tls
      volumes:
        - name: tls
          secret:
            secretName: policy-tls
`;

const folder = join(ROOT, 'examples/webhook');
const files = {
  validating: configuration('Validating', 'validate'),
  mutating: configuration('Mutating', 'mutate'),
  secret,
  server,
};
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, `${name}.yaml`), text);
