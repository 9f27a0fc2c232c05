// What a CA rotation leaves behind, wherever trust is declared.
import { staleSecret } from '../../../server/src/rules/cert-manager/stale-secret';
import { backendTls } from '../../../server/src/rules/certificate/backend-tls';
import { customBundle } from '../../../server/src/rules/certificate/custom-bundle';
import { expired } from '../../../server/src/rules/certificate/expired';
import { inventoryVariable } from '../../../server/src/rules/certificate/inventory-variable';
import { staleCa } from '../../../server/src/rules/kubeconfig/stale-ca';
import { serverExample } from '../../../server/src/rules/webhook/examples';
import { testRule } from '../../support/rule-tester';

const certificates = {
  'old-ca': { subject: 'CN=policy-ca', ca: true, fromDay: -900 },
  dead: { subject: 'CN=first-ca', ca: true, toDay: -3 },
  ca: { subject: 'CN=policy-ca', ca: true },
  public: { subject: 'CN=public-ca', ca: true },
  server: { subject: 'CN=policy', issuer: 'ca', san: ['policy.shop.svc'] },
  client: { subject: 'CN=admin', issuer: 'ca' },
  stranger: { subject: 'CN=admin', issuer: 'public' },
};
const server = serverExample();
const withAll = (cases) =>
  Object.fromEntries(Object.entries<object>(cases).map(([title, each]) => [title, { certificates, ...each }]));
const object = (apiVersion, kind, name, rest, more = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: ${name}, namespace: shop${more} }\n${rest}\n`;
const store = (bundle, beside = 'port: 1') =>
  object('example.com/v1', 'Store', 'a', `spec:\n  ${beside}\n  tls:\n    caBundle: ${bundle}`);

testRule(
  customBundle,
  withAll({
    'is verified against the Service above it, and keeps its other CAs when mended': {
      files: { 'a.yaml': store('«<<b64 public.crt old-ca.crt>>»', 'service: { name: policy }'), 'b.yaml': server },
      message: /^The CA "policy-ca" in caBundle has the right name but another key/,
      fixed: { 'a.yaml': store('<<b64 public.crt ca.crt>>', 'service: { name: policy }') },
      safe: false,
    },
    'is compared with the Secrets beside it where it names no server': {
      files: { 'a.yaml': store('«<<b64 old-ca.crt>>»'), 'b.yaml': server },
      fixed: { 'a.yaml': store('<<b64 ca.crt>>') },
    },
    'may hold both CAs': { files: { 'a.yaml': store('<<b64 old-ca.crt ca.crt>>'), 'b.yaml': server } },
    'may be for another server': {
      files: { 'a.yaml': store('<<b64 public.crt>>', 'url: https://vault.example.com'), 'b.yaml': server },
    },
  }),
);

testRule(
  expired,
  withAll({
    "a custom resource's bundle": {
      files: { 'a.yaml': store('«<<b64 dead.crt>>»', 'url: https://policy.shop.svc'), 'b.yaml': server },
      severity: 'warning',
      fixed: { 'a.yaml': store('<<b64 ca.crt>>', 'url: https://policy.shop.svc') },
    },
  }),
);

const policy = (name, hostname = 'policy.shop.svc') =>
  object(
    'gateway.networking.k8s.io/v1',
    'BackendTLSPolicy',
    'a',
    `spec:\n  targetRefs: [{ group: "", kind: Service, name: policy }]\n  validation:\n    hostname: ${hostname}\n    caCertificateRefs: [{ group: "", kind: ConfigMap, name: ${name} }]`,
  );
const trust = (names, name = 'trust') => object('v1', 'ConfigMap', name, `data:\n  ca.crt: <<json ${names}>>`);

testRule(
  backendTls,
  withAll({
    'gets the CA that a ConfigMap nearby holds': {
      files: {
        'a.yaml': policy('«trust»'),
        'b.yaml': trust('old-ca.crt'),
        'c.yaml': server.replace(/ +ca\.crt: .*\n/, ''),
        'd.yaml': trust('ca.crt', 'next'),
      },
      fixed: { 'b.yaml': trust('ca.crt') },
    },
    'names a host that the certificate lacks': {
      files: { 'a.yaml': policy('trust', '«policy.example.com»'), 'b.yaml': trust('ca.crt'), 'c.yaml': server },
    },
    'is quiet when the Service is out of view, whatever Secret has the hostname': {
      files: { 'a.yaml': policy('trust'), 'b.yaml': trust('old-ca.crt'), 'c.yaml': server.split('---').at(-1) },
    },
    'is quiet when the ConfigMap is out of view': { files: { 'a.yaml': policy('trust'), 'c.yaml': server } },
  }),
);

const issuer = [
  object('cert-manager.io/v1', 'Issuer', 'own', 'spec: { ca: { secretName: own } }'),
  object('v1', 'Secret', 'own', 'data:\n  tls.crt: <<b64 ca.crt>>\n  tls.key: <<b64 ca.key>>'),
  object(
    'cert-manager.io/v1',
    'Certificate',
    'web',
    'spec: { secretName: web, dnsNames: [a], issuerRef: { name: own } }',
  ),
].join('---\n');
const issued = (leaf, bundle) => object('v1', 'Secret', 'web', `data:\n  ${leaf}\n  ${bundle}`);

testRule(
  staleSecret,
  withAll({
    'finds its issuer through the Certificate': {
      files: { 'a.yaml': issuer, 'b.yaml': issued('«tls.crt»: <<b64 stranger.crt>>', '') },
      message: /cmctl renew/,
    },
    'has a ca.crt that stayed behind': {
      files: { 'a.yaml': issuer, 'b.yaml': issued('tls.crt: <<b64 server.crt>>', '«ca.crt»: <<b64 old-ca.crt>>') },
      fixed: { 'b.yaml': issued('tls.crt: <<b64 server.crt>>', 'ca.crt: <<b64 ca.crt>>') },
    },
    'is quiet when both are new': {
      files: { 'a.yaml': issuer, 'b.yaml': issued('tls.crt: <<b64 server.crt>>', 'ca.crt: <<b64 ca.crt>>') },
    },
  }),
);

const kubeconfig = (bundle, client) => `
  clusters: [{ name: a, cluster: { server: "https://192.0.2.1", certificate-authority-data: ${bundle} } }]
  contexts: [{ name: a, context: { cluster: a, user: a } }]
  users:
    - { name: a, user: { client-certificate-data: <<b64 ${client}.crt>>, client-key-data: <<b64 ${client}.key>> } }`;

testRule(
  staleCa,
  withAll({
    'trusts only the old CA': { files: { kubeconfig: kubeconfig('«<<b64 old-ca.crt>>»', 'client') }, fixed: false },
    'may trust both': { files: { kubeconfig: kubeconfig('<<b64 old-ca.crt ca.crt>>', 'client') } },
    'may have a client from a CA of another name': { files: { kubeconfig: kubeconfig('<<b64 ca.crt>>', 'stranger') } },
  }),
);

const inventory = (all, web = 'a: 1') => ({
  'inventory.ini': '[web]\nweb1\n',
  'group_vars/all.yml': all,
  'group_vars/web.yml': web,
});

testRule(
  inventoryVariable,
  withAll({
    'holds the old CA, while another holds the new': {
      files: inventory('registries:\n  - «ca»: |\n      <<pem old-ca.crt>>\n', 'root_ca: <<b64 ca.crt>>'),
      fixed: { 'group_vars/all.yml': 'registries:\n  - ca: |\n      <<pem ca.crt>>\n' },
    },
    'holds the old CA beside a certificate from the new': {
      files: inventory('ca: «<<b64 old-ca.crt>>»', 'certificate: <<b64 server.crt>>'),
      fixed: false,
    },
    'may have another CA for each group, and keep a retired one': {
      files: inventory('ca: <<b64 old-ca.crt>>\nprevious_ca: <<b64 dead.crt>>', 'ca: <<b64 ca.crt>>'),
    },
  }),
);
