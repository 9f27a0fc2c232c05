import assert from 'node:assert/strict';
import { hover } from '../../server/src/assist/manifest/hover';
import { definition, references } from '../../server/src/assist/manifest/navigation';
import { cursorIn } from '../support/cursor';
import {
  configMap,
  ingress,
  object,
  pod,
  reading,
  secret,
  service,
  serviceAccount,
  together,
  webhook,
  WIDGET_CRD,
  workload,
} from '../support/objects';

function follow(ask, files) {
  const { cursor, spelled } = cursorIn(files);
  return ask(cursor).map(spelled).sort();
}

const web = workload('web', { container: 'ports: [{name: http, containerPort: 8080}]' });
const front = service('front', { selector: 'app: web', ports: '{name: public, port: 80}' });
const binding = (role, account) =>
  object(
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    'b',
    `roleRef: {kind: Role, name: ${role}}\nsubjects: [{kind: ServiceAccount, name: ${account}}]`,
  );

/** The referrer, what it says at the cursor, the target, and what that says where the cursor lands. */
const EDGES = {
  'a ConfigMap': [pod('p', { container: reading('‸app', 'mode') }), 'app', configMap('app'), 'app'],
  'a key': [pod('p', { container: reading('app', 'mo‸de') }), 'mode', configMap('app'), 'mode'],
  "an encrypted Secret's key": [
    pod('p', { container: reading('app', '‸mode', 'secretKeyRef') }),
    'mode',
    `${secret('app')}sops: {version: 3.9.4}\n`,
    'mode',
  ],
  'a Secret that a Certificate makes': [
    pod('p', { spec: 'volumes: [{name: a, secret: {secretName: ‸tls}}]' }),
    'tls',
    object('cert-manager.io/v1', 'Certificate', 'c', 'spec: {secretName: tls}'),
    'tls',
  ],
  'an account': [pod('p', { spec: 'serviceAccountName: runner‸' }), 'runner', serviceAccount('runner'), 'runner'],
  'a claim': [
    pod('p', { spec: 'volumes: [{name: a, persistentVolumeClaim: {claimName: ‸pages}}]' }),
    'pages',
    object('v1', 'PersistentVolumeClaim', 'pages'),
    'pages',
  ],
  'a role': [binding('‸reader', 'a'), 'reader', object('rbac.authorization.k8s.io/v1', 'Role', 'reader'), 'reader'],
  'a subject': [binding('a', '‸runner'), 'runner', serviceAccount('runner'), 'runner'],
  'a scale target': [
    object('autoscaling/v2', 'HorizontalPodAutoscaler', 'h', 'spec: {scaleTargetRef: {kind: Deployment, name: ‸web}}'),
    'web',
    web,
    'web',
  ],
  'an issuer': [
    object('cert-manager.io/v1', 'Certificate', 'c', 'spec: {issuerRef: {kind: ClusterIssuer, name: ‸acme}}'),
    'acme',
    object('cert-manager.io/v1', 'ClusterIssuer', 'acme'),
    'acme',
  ],
  'a class': [
    pod('p', { spec: 'priorityClassName: ‸high' }),
    'high',
    object('scheduling.k8s.io/v1', 'PriorityClass', 'high'),
    'high',
  ],
  'a backend': [ingress('i', '‸front'), 'front', front, 'front'],
  "a backend's port": [ingress('i', 'front', 'name: ‸public'), 'public', front, 'public'],
  "a webhook's Service": [webhook('name: ‸front, namespace: shop'), 'front', front, 'front'],
  'a selector': [service('s', { selector: '‸app: web' }), 'app: web', web, 'app: web'],
  'a named targetPort': [
    service('s', { selector: 'app: web', ports: '{port: 1, targetPort: ‸http}' }),
    'http',
    web,
    'http',
  ],
  'a numbered targetPort': [
    service('s', { selector: 'app: web', ports: '{port: 1, targetPort: ‸8080}' }),
    '8080',
    web,
    '8080',
  ],
};

describe('definition and references in manifests', () => {
  for (const [title, [referrer, written, target, defined]] of Object.entries(EDGES)) {
    it(`go to ${title} and back`, () => {
      const { cursor, spelled } = cursorIn({ 'one/a.yaml': referrer, 'two/b.yaml': target });
      const places = definition(cursor);
      assert.deepEqual(places.map(spelled), [`two/b.yaml: ${defined}`]);
      const uses = references({ ...cursor, file: places[0]!.file, offset: places[0]!.start }).map(spelled);
      // A workload selects its own pods.
      const own = defined === 'app: web' && target === web ? ['two/b.yaml: app: web'] : [];
      assert.deepEqual(uses.sort(), [`one/a.yaml: ${written}`, ...own]);
    });
  }

  it('go from a mount to its volume and back', () => {
    const text = pod('p', {
      container: 'volumeMounts: [{name: ‸data, mountPath: /a}]',
      spec: 'volumes: [{name: other}, {name: "data"}]',
    });
    const { cursor, spelled } = cursorIn({ 'a.yaml': text });
    const places = definition(cursor);
    assert.deepEqual(places.map(spelled), ['a.yaml: "data"']);
    assert.deepEqual(references({ ...cursor, offset: places[0]!.start }).map(spelled), ['a.yaml: data']);
  });

  it('find the other references from one of them', () => {
    const files = {
      'a.yaml': ingress('i', '‸front'),
      'b.yaml': front,
      'c.yaml': webhook('name: front, namespace: shop'),
    };
    assert.deepEqual(follow(references, files), ['a.yaml: front', 'c.yaml: front']);
  });

  it('keep to their environment', () => {
    const environment = (name) => together(configMap(name), pod('p', { container: reading('app', 'mode') }));
    assert.deepEqual(follow(references, { 'dev/a.yaml': environment('‸app'), 'prod/a.yaml': environment('app') }), [
      'dev/a.yaml: app',
    ]);
  });

  it('follow an edit', () => {
    const { cursor, spelled, workspace } = cursorIn({ 'a.yaml': configMap('‸app'), 'b.yaml': pod('p') });
    assert.deepEqual(references(cursor), []);
    workspace.setText(cursor.file.replace('a.yaml', 'b.yaml'), pod('p', { container: reading('app', 'mode') }));
    assert.deepEqual(references(cursor).map(spelled), ['b.yaml: app']);
  });
});

describe('hover in manifests', () => {
  const hovered = (text, others = {}) =>
    hover(cursorIn({ 'a.yaml': text, ...others }).cursor)?.markdown.replaceAll('\\', '');

  it("gives a field's type and description", () => {
    assert.match(
      hovered(pod('p').replace('containers', 'cont‸ainers'))!,
      /^\*\*containers\*\*: list of Container, required\n\nList of containers belonging to the pod/,
    );
  });

  it('gives choices', () =>
    assert.match(hovered(pod('p', { spec: '‸restartPolicy: Never' }))!, /One of: Always, Never, OnFailure/));
  it('describes a kind', () =>
    assert.match(
      hovered(web.replace('Deployment', 'Depl‸oyment'))!,
      /\(apps\/v1\)\n\nDeployment enables declarative updates/,
    ));

  it('describes a field that the client renames', () => {
    assert.match(
      hovered(object('v1', 'LimitRange', 'a', 'spec: {limits: [{‸default: {}}]}'))!,
      /Default resource requirement limit/,
    );
  });

  it("gives a CRD's description as text, not as Markdown", () => {
    const { cursor } = cursorIn({
      'a.yaml': object('example.com/v1', 'Widget', 'w', 'spec: {‸size: small}'),
      'crd.yaml': WIDGET_CRD,
    });
    assert.ok(hover(cursor)!.markdown.includes('How \\[big\\]\\(command\\:run\\) it is'));
  });

  it('is silent on values, free keys and unknown fields', () => {
    for (const text of [secret('a', 'mode: ‸fast'), secret('a', '‸mode: fast'), pod('p', { spec: '‸constructor: 1' })])
      assert.equal(hovered(text), undefined);
  });
});
