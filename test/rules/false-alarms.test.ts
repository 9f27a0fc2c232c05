// Files that look faulty and work, each beside a twin that is at fault.
import assert from 'node:assert/strict';
import { withCertificates } from '../support/pki';
import { findingsOf } from '../support/rule-tester';

const object = (apiVersion, kind, name, body) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${name}}\n${body}\n`;
const rbac = (kind, name, body) => object('rbac.authorization.k8s.io/v1', kind, name, body);
const rulesIn = (...documents) =>
  findingsOf(
    withCertificates({ 'a.yaml': documents.join('---\n') }, { filler: { subject: 'CN=a', ca: true, toDay: -1 } }),
  )
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ rule }) => rule);

describe('no false alarm', () => {
  it('for an expired caBundle that its controller overwrites', () => {
    const hook = object(
      'admissionregistration.k8s.io/v1',
      'ValidatingWebhookConfiguration',
      'lb',
      'webhooks:\n- name: a.lb.example\n  sideEffects: None\n  admissionReviewVersions: [v1]\n  clientConfig:\n    service: {name: a, namespace: a}\n    caBundle: <<b64 filler.crt>>',
    );
    const role = (name) =>
      rbac(
        'ClusterRole',
        'lb',
        `rules: [{apiGroups: ["*"], resources: [validatingwebhookconfigurations], resourceNames: [${name}], verbs: [patch]}]`,
      );
    assert.deepEqual(rulesIn(hook, role('lb')), []);
    assert.deepEqual(rulesIn(hook, role('other')), ['certificate/expired']);
  });

  it("for an Ingress of ingress-nginx that names a Service's targetPort", () => {
    const service = object('v1', 'Service', 'web', 'spec: {ports: [{port: 80, targetPort: 3000}]}');
    const ingress = (name, port) =>
      object(
        'networking.k8s.io/v1',
        'Ingress',
        'web',
        `spec: {ingressClassName: ${name}, defaultBackend: {service: {name: web, port: {number: ${port}}}}}`,
      );
    const internal = object(
      'networking.k8s.io/v1',
      'IngressClass',
      'internal',
      'spec: {controller: k8s.io/ingress-nginx}',
    );
    assert.deepEqual(rulesIn(service, ingress('nginx', 3000)), []);
    assert.deepEqual(rulesIn(service, ingress('internal', 3000), internal), []);
    assert.deepEqual(rulesIn(service, ingress('nginx', 3001)), ['reference/service-port']);
    assert.deepEqual(rulesIn(service, ingress('traefik', 3000)), ['reference/service-port']);
  });

  it('for a role that OpenShift ships', () => {
    const beside = (name) => [
      rbac('ClusterRole', `our-${name}`, 'rules: []'),
      rbac(
        'ClusterRoleBinding',
        'a',
        `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ${name}}`,
      ),
    ];
    assert.deepEqual(rulesIn(...beside('cluster-reader')), []);
    assert.deepEqual(rulesIn(...beside('shop-reader')), ['reference/near-miss']);
  });

  it('for any number of quoted values that go on in the column of their key', () => {
    const values = Array.from({ length: 300 }, (_, i) => `  a${i}: 'one\n  two'`).join('\n');
    const map = (last) => object('v1', 'ConfigMap', 'a', `data:\n  script: |\n    a: 'b\n${values}\n  z: ${last}`);
    assert.deepEqual(rulesIn(map('a')), []);
    assert.deepEqual(rulesIn(map('1')), ['schema/wrong-type']);
  });
});
