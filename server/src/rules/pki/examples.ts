// The parts that the examples of this family have in common.
export function nodeCertificates(server: object = {}) {
  const san = ['kubernetes', 'kubernetes.default', 'kubernetes.default.svc', '192.0.2.10'];
  return {
    ca: { subject: 'CN=kubernetes', ca: true },
    'old-ca': { subject: 'CN=kubernetes', ca: true },
    apiserver: { subject: 'CN=kube-apiserver', issuer: 'ca', san, usages: ['serverAuth'], ...server },
  };
}

export function nodeExample({ certificate = 'apiserver.crt', key = 'apiserver.key' } = {}) {
  return {
    'kubernetes/manifests/kube-apiserver.yaml': `
      apiVersion: v1
      kind: Pod
      metadata: { name: kube-apiserver, namespace: kube-system }
      spec:
        containers:
          - name: kube-apiserver
            image: registry.k8s.io/kube-apiserver:v1.34.3
            command:
              - kube-apiserver
              - «--tls-cert-file=/etc/kubernetes/pki/apiserver.crt»
              - --tls-private-key-file=/etc/kubernetes/pki/apiserver.key
            volumeMounts: [{ name: pki, mountPath: /etc/kubernetes/pki }]
        volumes: [{ name: pki, hostPath: { path: /etc/kubernetes/pki } }]`,
    'kubernetes/pki/ca.crt': '<<pem ca.crt>>',
    'kubernetes/pki/apiserver.crt': `<<pem ${certificate}>>`,
    'kubernetes/pki/apiserver.key': `<<pem ${key}>>`,
  };
}
