// The parts that the examples of this family have in common.
export const WEBHOOK_CERTIFICATES = {
  ca: { subject: 'CN=policy-ca', ca: true },
  'old-ca': { subject: 'CN=policy-ca', ca: true },
  server: { subject: 'CN=policy', issuer: 'ca', san: ['policy.shop.svc'] },
};

/** A webhook that calls the Service "shop/policy". */
export function webhookExample({ bundle = '', name = 'policy', annotation = '' }): string {
  return `
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: policy${annotation && `\n      annotations:\n        ${annotation}`}
    webhooks:
      - name: policy.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig:
          service: { name: ${name}, namespace: shop }${bundle && `\n          caBundle: ${bundle}`}`;
}

/** That Service, its pod, and the Secret that the pod serves. */
export function serverExample(certificate = 'server'): string {
  return `
    apiVersion: v1
    kind: Service
    metadata: { name: policy, namespace: shop }
    spec:
      selector: { app: policy }
      ports: [{ port: 443 }]
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: policy, namespace: shop, labels: { app: policy } }
    spec:
      containers:
        - name: server
          image: example.com/policy:1.0
          volumeMounts: [{ name: tls, mountPath: /tls }]
      volumes: [{ name: tls, secret: { secretName: policy-tls } }]
    ---
    apiVersion: v1
    kind: Secret
    metadata: { name: policy-tls, namespace: shop }
    data:
      ca.crt: <<b64 ca.crt>>
      tls.crt: <<b64 ${certificate}.crt>>
      tls.key: <<b64 ${certificate}.key>>`;
}
