import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { complete } from '../../server/src/assist/manifest/complete';
import { PULLED_FILE_NAME, writePulled } from '../../server/src/kubernetes/cluster/pulled-format';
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
  WIDGET_CRD,
  workload,
} from '../support/objects';
import { ROOT } from '../support/workspace';

const completions = (text, others = {}, settings = {}) =>
  complete(cursorIn({ 'app/a.yaml': text, ...others }, { settings }).cursor);
const labels = (...parts: Parameters<typeof completions>) =>
  completions(...parts)
    .map(({ label }) => label)
    .sort();
const POD = 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n';
const CONTAINER = `${POD}  containers:\n    - name: web\n`;

/** The text after a completion is accepted. */
function accepted(text, label, others = {}) {
  const { replaces, text: inserted } =
    completions(text, others).find((completion) => completion.label === label) ??
    assert.fail(`${label} is not offered`);
  const plain = text.replace('‸', '');
  return plain.slice(0, replaces.start) + inserted + plain.slice(replaces.end);
}

describe('completion in manifests', () => {
  it('begins an empty document', () => assert.deepEqual(labels('‸'), ['apiVersion', 'kind', 'metadata']));

  it("offers the apiVersion's kinds, and the kind's versions", () => {
    assert.deepEqual(labels('apiVersion: batch/v1\nkind: ‸'), ['CronJob', 'Job']);
    assert.deepEqual(labels('apiVersion: auto‸\nkind: HorizontalPodAutoscaler\nmetadata: {}\n'), [
      'autoscaling/v1',
      'autoscaling/v2',
    ]);
    assert.ok(labels('kind: Dep‸').includes('Deployment'));
  });

  it('offers only what the chosen release serves', () => {
    const offers = (kubernetesVersion) =>
      labels('kind: ‸', {}, { kubernetesVersion }).includes('ValidatingAdmissionPolicy');
    assert.deepEqual([offers('1.29'), offers('1.30')], [false, true]);
  });

  it("offers a CRD's kind", () =>
    assert.deepEqual(labels('apiVersion: example.com/v1\nkind: ‸', { 'crds/w.yaml': WIDGET_CRD }), ['Widget']));

  it("offers a CRD's fields and choices", () => {
    const [widget, crds] = [object('example.com/v1', 'Widget', 'w', 'spec:'), { 'crds/w.yaml': WIDGET_CRD }];
    assert.deepEqual(labels(`${widget}  ‸`, crds), ['size']);
    assert.equal(accepted(`${widget}  size: ‸`, 'on', crds), `${widget}  size: "on"`);
  });

  it('offers what is usual where the schema says only "string"', () => {
    assert.deepEqual(labels(`${CONTAINER}      resources:\n        limits:\n          cpu: 1\n          ‸`), [
      'ephemeral-storage',
      'memory',
    ]);
    assert.ok(
      labels(object('rbac.authorization.k8s.io/v1', 'Role', 'r', 'rules:\n- verbs: [get, ‸]')).includes('watch'),
    );
    assert.ok(labels(object('v1', 'Secret', 's', 'type: ‸')).includes('kubernetes.io/tls'));
  });

  it('leaves out the metadata that the server sets', () => {
    assert.deepEqual(labels(POD.replace('spec:', '  ‸')), [
      'annotations',
      'finalizers',
      'generateName',
      'labels',
      'namespace',
      'ownerReferences',
    ]);
  });

  it("offers a pod's own volumes and ports, and a workload's own labels", () => {
    assert.deepEqual(labels(`${CONTAINER}      volumeMounts:\n        - name: ‸\n  volumes: [{name: data}]`), ['data']);
    assert.deepEqual(labels(`${CONTAINER}      ports: [{name: http}]\n      startupProbe: {httpGet: {port: ‸}}`), [
      'http',
    ]);
    assert.deepEqual(
      labels(
        object(
          'apps/v1',
          'Deployment',
          'd',
          'spec:\n  template: {metadata: {labels: {app: web}}}\n  selector:\n    matchLabels:\n      app: ‸',
        ),
      ),
      ['web'],
    );
  });

  it('offers the kinds of pulled schemas', () => {
    const pulled = writePulled({
      kubernetesVersion: '1.34.3',
      types: new Map(),
      definitions: new Map([['Widget.example.com', JSON.stringify(parse(WIDGET_CRD))]]),
    });
    assert.deepEqual(labels('apiVersion: example.com/v1\nkind: ‸', { [PULLED_FILE_NAME]: pulled }), ['Widget']);
  });

  it('offers the kinds of crdFolders', () => {
    const { cursor, workspace } = cursorIn(
      { 'a.yaml': 'apiVersion: example.com/v1\nkind: ‸', 'vendor/w.yaml': WIDGET_CRD },
      { settings: { crdFolders: [`${ROOT}/vendor`] } },
    );
    workspace.remove(`${ROOT}/vendor/w.yaml`);
    assert.deepEqual(
      complete(cursor).map(({ label }) => label),
      ['Widget'],
    );
  });

  it('offers the fields that are not yet written, the required ones first', () => {
    const offered = completions(`${POD}  hostname: a\n  ‸\n`);
    assert.deepEqual(
      offered.filter(({ rank }) => rank === 0).map(({ label, detail }) => `${label}: ${detail}`),
      ['containers: list of Container, required'],
    );
    assert.ok(offered.some(({ label }) => label === 'volumes') && !offered.some(({ label }) => label === 'hostname'));
  });

  const typed = {
    'a half-typed key between others': [
      `${CONTAINER}      imageP‸\n      image: a\n`,
      'imagePullPolicy',
      `${CONTAINER}      imagePullPolicy: \n      image: a\n`,
    ],
    'a key that has its value': [`${CONTAINER}      im‸ge: a\n`, 'image', `${CONTAINER}      image: a\n`],
    'a list': [`${POD}  vol‸`, 'volumes', `${POD}  volumes:\n    - `],
    "an item's first key": [
      `${POD}  containers:\n    - res‸\n`,
      'resources',
      `${POD}  containers:\n    - resources:\n        \n`,
    ],
    'an enum': [`${POD}  restartPolicy: N‸ # why\n`, 'Never', `${POD}  restartPolicy: Never # why\n`],
    'a boolean': [`${POD}  hostPID: ‸\n`, 'true', `${POD}  hostPID: true\n`],
    'a value in quotes that are still open': [
      `${POD}  restartPolicy: "N‸\n  hostname: a\n`,
      'Never',
      `${POD}  restartPolicy: "Never\n  hostname: a\n`,
    ],
    'a key in braces that are still open': [
      `${CONTAINER}      ports: [{name: a, con‸\n`,
      'containerPort',
      `${CONTAINER}      ports: [{name: a, containerPort: \n`,
    ],
    'a key above a broken line': [
      `${POD}  hostn‸\n  a: [\n b: : c\n`,
      'hostname',
      `${POD}  hostname: \n  a: [\n b: : c\n`,
    ],
    'a later document': [`${POD}---\n${POD}  hostn‸`, 'hostname', `${POD}---\n${POD}  hostname: `],
    CRLF: [`${POD}  hostn‸\n`.replaceAll('\n', '\r\n'), 'hostname', `${POD}  hostname: \n`.replaceAll('\n', '\r\n')],
    JSON: [
      '{"apiVersion": "v1", "kind": "Pod", "spec": {"hostn‸"}}',
      'hostname',
      '{"apiVersion": "v1", "kind": "Pod", "spec": {"hostname"}}',
    ],
    'an item of a List': [
      'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Secret\n  ty‸',
      'type',
      'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Secret\n  type: ',
    ],
  };
  for (const [title, [before, label, after]] of Object.entries(typed))
    it(`completes ${title}`, () => assert.equal(accepted(before, label), after));

  it('completes an item of a list of choices', () => {
    assert.deepEqual(labels(`${object('networking.k8s.io/v1', 'NetworkPolicy', 'a')}spec:\n  policyTypes:\n    - ‸`), [
      'Egress',
      'Ingress',
    ]);
  });

  it("offers nothing in comments, in text blocks and in other tools' files", () => {
    for (const text of [
      `${POD}  # host‸`,
      `${CONTAINER}      args:\n        - |\n          ‸\n`,
      'on: push\njobs: {}\n‸',
      'services:\n  web:\n    ‸',
    ])
      assert.deepEqual(labels(text), []);
  });

  it('offers the names in scope, the nearest first', () => {
    const others = {
      'app/b.yaml': together(serviceAccount('near'), serviceAccount('edge/elsewhere')),
      'shared/c.yaml': serviceAccount('far'),
      'twin/a.yaml': together(pod('web'), serviceAccount('twin')),
    };
    const offered = completions(`${object('v1', 'Pod', 'shop/web')}spec:\n  serviceAccountName: ‸`, others);
    assert.deepEqual(
      offered.sort((a, b) => a.rank! - b.rank!).map(({ label }) => label),
      ['near', 'far'],
    );
  });

  it('offers Secrets that a controller makes', () => {
    const others = {
      'app/b.yaml': together(
        secret('login'),
        object('cert-manager.io/v1', 'Certificate', 'c', 'spec: {secretName: web-tls}'),
      ),
    };
    assert.deepEqual(labels(pod('web', { container: reading('‸', 'a', 'secretKeyRef') }), others), [
      'login',
      'web-tls',
    ]);
  });

  it("offers a Secret's keys, and never its values", () => {
    const offered = completions(pod('web', { container: reading('login', '‸', 'secretKeyRef') }), {
      'app/b.yaml': secret('login', 'password: hunter22'),
    });
    assert.deepEqual(
      offered.map(({ label }) => label),
      ['password'],
    );
    assert.doesNotMatch(JSON.stringify(offered), /hunter/);
  });

  it('quotes a key that would be read as a boolean', () => {
    assert.equal(
      accepted(pod('web', { container: reading('a', '‸') }), 'on', { 'app/b.yaml': configMap('a', '"on": x') }),
      pod('web', { container: reading('a', '"on"') }),
    );
  });

  it("offers a Service's ports, and its pods' labels and port names", () => {
    const others = {
      'app/b.yaml': service('web', { ports: '{name: http, port: 80}' }),
      'app/c.yaml': together(
        workload('web', { labels: 'app: web, tier: front', container: 'ports: [{name: admin, containerPort: 1}]' }),
        workload('db', { labels: 'app: db' }),
      ),
    };
    assert.deepEqual(labels(ingress('i', 'web', 'number: ‸'), others), ['80']);
    assert.deepEqual(labels(ingress('i', 'web', 'name: ‸'), others), ['http']);
    assert.deepEqual(labels(service('s', { selector: 'app: ‸' }), others), ['db', 'web']);
    assert.deepEqual(labels(service('s', { selector: 'app: web, ‸' }), others), ['tier']);
    assert.deepEqual(labels(service('s', { selector: 'app: web', ports: '{port: 1, targetPort: ‸}' }), others), [
      'admin',
    ]);
  });

  it('replaces only text of the line at the cursor, wherever typing stops', () => {
    const text = together(
      workload('web', { container: reading('a', 'b') }),
      `${CONTAINER}      image: "a:1"\n`,
      configMap('a'),
    );
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(40), (at, gap) => {
        const rest = text.slice(at + gap);
        for (const { replaces } of completions(`${text.slice(0, at)}‸${rest}`)) {
          assert.ok(
            replaces.start <= at &&
              at <= replaces.end &&
              !(text.slice(0, at) + rest).slice(replaces.start, replaces.end).includes('\n'),
          );
        }
      }),
      { seed: 9, numRuns: 400 },
    );
  });
});
