// The parts that the examples of this family have in common.
export function kubeconfigCertificates(admin: object = {}) {
  return {
    ca: { subject: 'CN=kubernetes', ca: true },
    admin: { subject: 'CN=admin', issuer: 'ca', usages: ['clientAuth'], ...admin },
  };
}

export function kubeconfigExample({
  cluster = '',
  certificate = '<<b64 admin.crt>>',
  key = '<<b64 admin.key>>',
}): string {
  return `
    apiVersion: v1
    kind: Config
    current-context: lab
    contexts:
      - { name: lab, context: { cluster: lab, user: admin } }
    clusters:
      - name: lab
        cluster:
          server: https://api.example.com:6443
          certificate-authority-data: <<b64 ca.crt>>${cluster && `\n          ${cluster}`}
    users:
      - name: admin
        user:
          client-certificate-data: ${certificate}
          client-key-data: ${key}`;
}
