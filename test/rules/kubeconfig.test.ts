import { certificateData } from '../../server/src/rules/kubeconfig/certificate-data';
import { kubeconfigExpiry } from '../../server/src/rules/kubeconfig/expiry';
import { tlsSettings } from '../../server/src/rules/kubeconfig/tls-settings';
import { testRule } from '../support/rule-tester';
import { certificates, sharing } from '../support/webhooks';

const CA = 'certificate-authority-data: <<b64 ca.crt>>';
const pair = (certificate, key) => `client-certificate-data: ${certificate}, client-key-data: ${key}`;
const kubeconfig = ({ cluster = CA, user = 'token: abc', current = 'lab' }) => ({
  kubeconfig: `apiVersion: v1
kind: Config
current-context: ${current}
contexts: [{ name: lab, context: { cluster: lab, user: admin } }]
clusters: [{ name: lab, cluster: { server: "https://api.example.com", ${cluster} } }]
users:
  - { name: other, user: { ${pair('<<b64 leaf.crt>>', '<<b64 leaf.key>>')} } }
  - { name: admin, user: { ${user} } }
`,
});

testRule(
  tlsSettings,
  sharing(certificates, {
    'a CA beside insecure-skip-tls-verify': {
      files: kubeconfig({ cluster: `${CA}, insecure-skip-tls-verify: «true»` }),
      severity: 'error',
      fixed: kubeconfig({}),
      safe: false,
    },
    'only warns outside the current context': {
      files: kubeconfig({
        cluster: 'certificate-authority: ca.pem, insecure-skip-tls-verify: «true»',
        current: 'prod',
      }),
      severity: 'warning',
    },
    'a CA as both file and data': {
      files: kubeconfig({ cluster: `«certificate-authority»: ca.pem, ${CA}` }),
      fixed: kubeconfig({}),
    },
    'a certificate without a key': { files: kubeconfig({ user: '«client-certificate-data»: <<b64 client.crt>>' }) },
    'data in the place of a path': {
      files: kubeconfig({ cluster: '«certificate-authority»: <<b64 ca.crt>>' }),
      fixed: kubeconfig({}),
      safe: true,
    },
    'PEM in the place of a path': {
      files: kubeconfig({ cluster: '«certificate-authority»: <<json ca.crt>>' }),
      message: /belongs in certificate-authority-data/,
    },
    'accepts a key in a file': {
      files: kubeconfig({
        cluster: 'insecure-skip-tls-verify: true',
        user: 'client-certificate-data: <<b64 client.crt>>, client-key: key.pem',
      }),
    },
  }),
);

testRule(
  certificateData,
  sharing(certificates, {
    'the key of another user': {
      files: kubeconfig({ user: pair('«<<b64 client.crt>>»', '<<b64 leaf.key>>') }),
      message: /does not match/,
    },
    'a CA that is encoded twice': {
      files: kubeconfig({ cluster: 'certificate-authority-data: «<<b64x2 ca.crt>>»' }),
      fixed: kubeconfig({}),
    },
    'a path in place of the data': {
      files: kubeconfig({ cluster: 'certificate-authority-data: «/etc/ca.crt»' }),
      message: /input byte 7/,
    },
    'a certificate for servers': {
      certificates: { ...certificates, server: { subject: 'CN=api', usages: ['serverAuth'] } },
      files: kubeconfig({ user: pair('«<<b64 server.crt>>»', '<<b64 server.key>>') }),
      message: /without clientAuth/,
    },
    'accepts a client certificate from another CA': {
      files: kubeconfig({ user: pair('<<b64 database.crt>>', '<<b64 database.key>>') }),
    },
    'accepts what kubectl config view prints': { files: kubeconfig({ user: pair('DATA+OMITTED', 'REDACTED') }) },
  }),
);

testRule(
  kubeconfigExpiry,
  sharing(certificates, {
    'an expired client certificate': {
      files: kubeconfig({ user: pair('«<<b64 expired.crt>>»', '<<b64 expired.key>>') }),
      severity: 'error',
    },
    'a CA that expires soon': {
      files: kubeconfig({ cluster: 'certificate-authority-data: «<<b64 expiring-ca.crt>>»' }),
      severity: 'warning',
    },
  }),
);
