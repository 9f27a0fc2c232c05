import assert from 'node:assert/strict';
import { bindingNamespace } from '../../../server/src/rules/reference/binding-namespace';
import { image } from '../../../server/src/rules/reference/image';
import { probePort } from '../../../server/src/rules/reference/probe-port';
import { splitEntry } from '../../../server/src/rules/reference/split-entry';
import { volumeBinding } from '../../../server/src/rules/reference/volume-binding';
import { object, pod, serviceAccount, together } from '../../support/objects';
import { findingsOf, testRule } from '../../support/rule-tester';

const files = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const probing = (port, ports = '{name: web, containerPort: 80}') =>
  pod('a', { container: `ports: [${ports}], livenessProbe: {httpGet: {port: ${port}}}` });

testRule(probePort, {
  'a name that is not declared': { files: { 'a.yaml': probing('«http»') }, fixed: { 'a.yaml': probing('web') } },
  'a port without a name': {
    files: { 'a.yaml': probing('«http»', '{containerPort: 80}') },
    fixed: { 'a.yaml': probing('80', '{containerPort: 80}') },
  },
  "another container's port": files(
    pod('a', {
      container:
        'ports: [{name: web, containerPort: 80}]}, {name: b, image: b, lifecycle: {preStop: {httpGet: {port: «web»}}}',
    }),
  ),
  'never a number': files(probing('9999')),
  'not beside a name that is filled in': files(probing('http', '{name: "${PORT}", containerPort: 80}')),
});

const running = (text) => files(pod('a').replace('"app:1"', text));
const DIGEST = `sha256:${'0a'.repeat(32)}`;
const BROKEN = [
  'a.example//web',
  'https://a.example/web',
  'a.example/Shop/web',
  'web:1:2',
  '"web:"',
  `web:${DIGEST}`,
  'web@sha256:0a',
  'web:1.0+b2',
  'a.example:port/web',
  'a/web-:1',
];
const SOUND = [
  'localhost:5000/a/b__c-d:V1_x',
  `a.example/web:1@${DIGEST}`,
  'Registry/web',
  'ko://a.example/cmd',
  'gcr.io/PROJECT_ID/web',
  '<image>',
  'a/web:${TAG}',
  'myImage',
];

testRule(image, {
  ...Object.fromEntries(BROKEN.map((text) => [text, running(`«${text}»`)])),
  ...Object.fromEntries(SOUND.map((text) => [`not ${text}`, running(text)])),
});

describe("a kustomization's images", () => {
  const messagesOf = (base, entry) =>
    findingsOf({
      'base/a.yaml': pod('a'),
      'base/kustomization.yaml': `resources: [a.yaml]\nimages: [${base}]`,
      'prod/kustomization.yaml': `resources: [../base]\nimages: [${entry}]`,
    }).map(({ message }) => message);

  it('must make a valid reference', () => {
    const [message, ...others] = messagesOf('', '{name: app, newName: a.example//app}');
    assert.match(message, /a part of its name is empty/);
    assert.deepEqual(others, []);
  });

  it('must go by the name that the base gave', () => {
    const renamed = (tag) => `{name: app, newName: a.example/shop, newTag: "${tag}"}`;
    assert.match(messagesOf(renamed(2), renamed(3)).join(), /it is already "a.example\/shop"/);
    assert.deepEqual(messagesOf(renamed(2), renamed(2)), ['No container has the image "app", so nothing is changed.']);
  });
});

const volume = (more = 'storageClassName: manual', type = 'hostPath: {path: /a}') =>
  object(
    'v1',
    'PersistentVolume',
    'disk',
    `spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], ${type}, ${more}}`,
  );
const claim = (more = 'volumeName: disk, storageClassName: manual', size = '1024Mi', mode = 'ReadWriteOnce') =>
  object(
    'v1',
    'PersistentVolumeClaim',
    'shop/c',
    `spec: {accessModes: [${mode}], resources: {requests: {storage: ${size}}}, ${more}}`,
  );
const defaultClass = (name) =>
  object(
    'storage.k8s.io/v1',
    'StorageClass',
    name,
    'provisioner: a',
    'annotations: {storageclass.kubernetes.io/is-default-class: "true"}',
  );

testRule(volumeBinding, {
  'no class': { files: { 'v.yaml': volume(), 'c.yaml': claim('volumeName: «disk»') }, fixed: { 'c.yaml': claim() } },
  'another class': files(volume(), claim('volumeName: disk, storageClassName: «fast»')),
  'the default class, for a volume without one': files(
    volume('volumeMode: Filesystem'),
    defaultClass('fast'),
    claim('volumeName: «disk»'),
  ),
  'too large': files(volume(), claim(undefined, '«1025Mi»')),
  'another access mode': files(volume(), claim(undefined, '1Gi', '«ReadWriteMany»')),
  'another volume mode': files(volume(), claim('volumeName: disk, storageClassName: manual, volumeMode: «Block»')),
  "another claim's volume": files(volume('claimRef: {name: c, namespace: other}'), claim('volumeName: «disk»')),
  'not one that fits': files(volume(), claim()),
  'not a volume that is reserved for it': files(
    volume('storageClassName: manual, claimRef: {name: c, namespace: shop}'),
    claim('volumeName: disk'),
  ),
  'not the default class': files(volume(), defaultClass('manual'), claim('volumeName: disk')),
  'not a class that may be the default': files(
    volume('storageClassName: fast', 'csi: {driver: a, volumeHandle: b}'),
    claim('volumeName: disk'),
  ),
});

const routing = (rules) =>
  object(
    'networking.k8s.io/v1',
    'Ingress',
    'i',
    `spec:\n  defaultBackend: {service: {name: a, port: {number: 80}}}\n${rules}`,
  );

testRule(splitEntry, {
  'a Secret apart from its hosts': {
    files: { 'a.yaml': routing('  tls:\n    - hosts: [a.example]\n    - «secretName»: tls') },
    fixed: { 'a.yaml': routing('  tls:\n    - hosts: [a.example]\n      secretName: tls') },
  },
  'paths apart from their host': files(
    routing(
      '  rules:\n    - host: a.example\n    - «http»: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}',
    ),
  ),
  'not a whole entry beside one without hosts': files(
    routing('  tls: [{hosts: [a.example], secretName: a}, {secretName: b}]'),
  ),
});

const binding = (role, subject) =>
  object(
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    'kube-system/b',
    `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ${role}}\nsubjects: [{kind: ServiceAccount, name: source, namespace: ${subject}}]`,
  );
const moved = (...documents) => ({
  'kustomization.yaml': 'namespace: new\nresources: [a.yaml]',
  'a.yaml': together(...documents),
});

testRule(bindingNamespace, {
  "a binding that is moved away from Kubernetes' own Role": {
    files: moved(binding('«extension-apiserver-authentication-reader»', 'new')),
  },
  'not in kube-system': files(binding('extension-apiserver-authentication-reader', 'new')),
  'a subject that is left behind': {
    files: moved(serviceAccount('old/api'), binding('a', '«old»')),
    fixed: { 'a.yaml': together(serviceAccount('old/api'), binding('a', 'new')) },
  },
  "not another application's subject": { files: moved(serviceAccount('old/api'), binding('a', 'monitoring')) },
});
