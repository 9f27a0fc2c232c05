import assert from 'node:assert/strict';
import { NO_CLUSTER } from '../../../server/src/kubernetes/cluster/snapshot';
import { applyEdits } from '../../../server/src/text/edit/file-edits';
import {
  crd,
  PASSWORD,
  passwordSecret,
  podReading,
  service,
  together,
  webhook,
  WEBHOOK_SERVER,
} from '../../support/cluster-objects';
import { checkAgainst, objectsIn, status } from '../../support/mock-cluster';
import { POD_MONITOR, POD_MONITOR_CRD } from '../../support/releases';
import { ROOT } from '../../support/workspace';
import { addressed, clusterWith, filled, frozen, SHOP } from './shop';

const cart = (version = 'v1', spec = '{}') =>
  `\napiVersion: shop.example.com/${version}\nkind: Cart\nmetadata: { name: a, namespace: default }\nspec: ${spec}`;
const storedAsBeta = crd({ versions: ['v1beta1', 'v1'], stored: ['v1beta1', 'v1'] });
const legacyCrd = `
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: { name: carts.shop.example.com }
spec: { group: shop.example.com, version: v1beta1, scope: Namespaced, names: { kind: Cart, plural: carts } }`;
const job = (image, annotations = '{}') => `
apiVersion: batch/v1
kind: Job
metadata: { name: migrate, namespace: shop, annotations: ${annotations} }
spec: { template: { spec: { restartPolicy: Never, containers: [{ name: app, image: "${image}" }] } } }`;
const issuerKinds = ['Certificate', 'Issuer'].map((kind) =>
  crd({ group: 'cert-manager.io', kind }).replace(/\n {6}schema:[^]*/, ''),
);
const certManagerObject = (kind, spec) =>
  `\napiVersion: cert-manager.io/v1\nkind: ${kind}\nmetadata: { name: own, namespace: shop }\nspec: ${spec}`;
const request = certManagerObject(
  'Certificate',
  '{ secretName: tls, dnsNames: [a.example], issuerRef: { name: own } }',
);
const fixedSize = crd().replace(
  'maximum: 9',
  'x-kubernetes-validations: [{ rule: self == oldSelf, message: is for good }]',
);
const ofClass = (kind, name) => `\nkind: ${kind}\nmetadata: { name: ${name} }`;
const ingress = (metadata, spec) => `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop, ${metadata} }
spec: { rules: [{ host: a.example }], tls: [{ hosts: [a.example]${metadata && ', secretName: tls'} }], ${spec} }`;
const claim = (storageClass) => `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: shop }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }, storageClassName: ${storageClass} }`;
const secretCreator = `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: setup, namespace: shop }
rules: [{ apiGroups: [""], resources: [secrets], verbs: [create] }]`;
const typed = (manager) =>
  `${frozen('x').replace('shop }', `shop, managedFields: [{ fieldsV1: { ${manager} } }] }`)}\ntype: example.com/own`;

describe('files against a cluster', () => {
  for (const [title, live, files, expected, message] of [
    [
      'a CRD that drops a stored version',
      [storedAsBeta],
      crd(),
      ['error cluster/dropped-stored-version versions'],
      /stored objects as "v1beta1"/,
    ],
    ['one that keeps it unserved', [storedAsBeta], crd({ versions: ['v1beta1', 'v1'], unserved: ['v1beta1'] }), []],
    [
      'a v1beta1 CRD that drops one',
      [storedAsBeta],
      legacyCrd,
      ['error version/removed-api apiextensions.k8s.io/v1beta1', 'error cluster/dropped-stored-version v1beta1'],
    ],
    [
      'another clusterIP',
      [SHOP, addressed('10.96.0.5')],
      addressed('10.96.0.6'),
      ['error cluster/immutable-field 10.96.0.6'],
      /"10.96.0.5" there, not "10.96.0.6"/,
    ],
    [
      'one in a file without a namespace',
      [addressed('10.96.0.5', 'default')],
      addressed('10.96.0.6', ''),
      ['warning cluster/immutable-field 10.96.0.6'],
      /names no namespace/,
    ],
    ['one behind a placeholder', [SHOP, addressed('10.96.0.5')], addressed('${IP}'), []],
    ["a Job's new image", [SHOP, job('app:1')], job('app:2'), ['error cluster/immutable-field "app:2"']],
    ['that of a Job which Helm makes anew', [SHOP, job('app:1')], job('app:2', '{ helm.sh/hook: pre-upgrade }'), []],
    [
      'a new value in an immutable Secret',
      [SHOP, passwordSecret('database', 'immutable: true')],
      frozen('other-value'),
      ['error cluster/immutable-field other-value'],
      /^(?!.*other-value).*"word" has another value/,
    ],
    ['the same value', [SHOP, passwordSecret('database', 'immutable: true')], frozen(PASSWORD), []],
    [
      'a type that an apply wrote, and the file drops',
      [SHOP, typed('"f:type": {}, "f:data": {}')],
      frozen('x'),
      ['warning cluster/immutable-field database'],
      /leaves out "type"/,
    ],
    ['one that another manager wrote', [SHOP, typed('"f:type": {}')], frozen('x'), []],
    [
      'a field that its CRD fixes',
      [fixedSize, cart('v1', '{ size: 1 }')],
      cart('v1', '{ size: 2 }'),
      ['error cluster/immutable-field 2'],
      /1 there, not 2 \("is for good"\)/,
    ],
    ['one that is set for the first time', [fixedSize, cart()], cart('v1', '{ size: 2 }'), []],
    [
      'a slip for a custom kind',
      [crd()],
      cart().replace('Cart', 'Card'),
      ['error cluster/unserved-kind Card'],
      /Did you mean "Cart"/,
    ],
    [
      'one for a built-in kind',
      [SHOP],
      service('web').replace('Service', 'Servce'),
      ['error schema/unknown-kind Servce'],
    ],
    [
      'a kind without its CRD',
      [],
      cart(),
      ['error cluster/unserved-kind shop.example.com/v1'],
      /Install its CRD first/,
    ],
    [
      'a version that is not served',
      [crd()],
      cart('v2'),
      ['error cluster/unserved-kind shop.example.com/v2'],
      /It serves Cart in shop.example.com\/v1/,
    ],
    ['a kind whose CRD is among the files', [], { 'apps/cart.yaml': cart(), 'crds/carts.yaml': crd() }, []],
    [
      'a version that the files add',
      [crd({ stored: ['v1'] })],
      together(crd({ versions: ['v1', 'v2'] }), cart('v2')),
      [],
    ],
    [
      'a Secret that neither side has',
      [SHOP],
      podReading('database', 'word'),
      ['warning cluster/missing-reference database'],
      /Neither the cluster nor these files have Secret "shop\/database"/,
    ],
    ['one that the cluster has', [SHOP, passwordSecret('database')], podReading('database', 'word'), []],
    [
      'one that lacks the key',
      [SHOP, passwordSecret('database')],
      podReading('database', 'ward'),
      ['warning reference/missing-key ward'],
    ],
    ['one that the files bring', [SHOP], together(podReading('database', 'word'), frozen('x')), []],
    [
      'one in some namespace, for a file that names none',
      [passwordSecret('database')],
      podReading('database', 'word', ''),
      [],
    ],
    ['an optional one', [SHOP], podReading('database', 'word, optional: true'), []],
    ['an Issuer that neither side has', [SHOP, ...issuerKinds], request, ['warning cluster/missing-reference own']],
    [
      'one that the cluster has',
      [SHOP, ...issuerKinds, certManagerObject('Issuer', '{ selfSigned: {} }')],
      request,
      [],
    ],
    [
      'one that an Ingress asks for',
      [SHOP, ...issuerKinds],
      ingress('annotations: { cert-manager.io/issuer: own }', ''),
      ['warning cluster/missing-reference own'],
    ],
    [
      'one of an external group',
      [SHOP, ...issuerKinds],
      request.replace('{ name: own } }', '{ name: own, kind: Vault, group: example.com } }'),
      [],
    ],
    [
      'an IngressClass that neither side has',
      [SHOP, ofClass('IngressClass', 'traefik')],
      ingress('', 'ingressClassName: nginx'),
      ['warning cluster/missing-reference nginx'],
      /cluster has "traefik"/,
    ],
    [
      'a PriorityClass',
      [SHOP],
      job('app:1').replace('restartPolicy', 'priorityClassName: high, $&'),
      ['warning cluster/missing-reference high'],
    ],
    ['a StorageClass', [SHOP, ofClass('StorageClass', 'gp3')], claim('gp2'), ['warning cluster/missing-reference gp2']],
    ['one that the cluster has', [SHOP, ofClass('StorageClass', 'gp3')], claim('gp3'), []],
    ['one for a cluster that has none yet', [SHOP], claim('gp2'), ['info cluster/missing-reference gp2']],
    ['one of a claim that exists', [SHOP, ofClass('StorageClass', 'gp3'), claim('gp2')], claim('gp2'), []],
    [
      'one that only names hand-made volumes',
      [SHOP, `${ofClass('PersistentVolume', 'disk')}\nspec: { storageClassName: manual }`],
      claim('manual'),
      [],
    ],
    [
      'a Secret that a Job among the files may make',
      [SHOP],
      together(podReading('database', 'word'), secretCreator),
      ['info cluster/missing-reference database'],
      /through Role "shop\/setup"/,
    ],
    [
      'one that an operator may make',
      [SHOP, crd()],
      together(podReading('a-login', 'word'), cart()),
      ['info cluster/missing-reference a-login'],
      /through Cart/,
    ],
    [
      'one that is a slip for a Secret among the files',
      [SHOP],
      together(podReading('databse', 'word'), frozen('x')),
      ['warning reference/near-miss databse'],
    ],
    [
      "a selector that misses the live workload of the Service's name",
      [WEBHOOK_SERVER],
      service('policy').replace('app: policy', 'app: hook'),
      ['warning cluster/unselected-workload hook'],
      /"app" is "policy", not "hook"/,
    ],
    ['one whose pods may come later', [WEBHOOK_SERVER], service('web').replace('app: policy', 'app: web'), []],
    ['a namespace that neither side has', [], service('web'), ['warning cluster/missing-reference shop']],
    ["a webhook's Service that neither side has", [], webhook(), ['warning cluster/missing-service policy']],
  ] as const) {
    it(`${title}: ${expected.join(', ') || 'no finding'}`, async () => {
      const { findings } = await checkAgainst(await clusterWith(live), filled(files));
      assert.deepEqual(
        findings.map(({ severity, rule, text }) => `${severity} ${rule} ${text}`),
        expected,
      );
      if (message) assert.match(findings[0].message, message);
    });
  }

  it("offers the CA that the cluster really uses for a file's caBundle", async () => {
    const files = filled(webhook({ bundle: 'old-ca' }));
    const { findings } = await checkAgainst(await clusterWith([WEBHOOK_SERVER]), files);
    assert.deepEqual(
      findings.map(({ rule, severity }) => [rule, severity]),
      [['webhook/ca-bundle-mismatch', 'error']],
    );
    assert.equal(applyEdits(files['a.yaml'], findings[0].fixes[0].edits), filled(webhook())['a.yaml']);
  });

  it('keeps the fixes of files and of live objects in batches of their own', async () => {
    const { findings } = await checkAgainst(
      await clusterWith([WEBHOOK_SERVER, webhook({ bundle: 'old-ca' })]),
      filled(webhook({ bundle: 'old-ca' })),
    );
    assert.equal(new Set(findings.map(({ fixes }) => fixes[0].batch)).size, 2);
  });

  it('judges a custom resource by the published schema where its CRD may not be read', async () => {
    const [{ spec }] = objectsIn(crd());
    const schema = {
      ...spec.versions[0].schema.openAPIV3Schema,
      'x-kubernetes-group-version-kind': [{ group: spec.group, version: 'v1', kind: 'Cart' }],
    };
    const intercept = ({ path }) => {
      if (path.includes('/customresourcedefinitions')) return status(403);
      return path === '/openapi/v3/apis/shop.example.com/v1'
        ? { body: { components: { schemas: { Cart: schema } } } }
        : undefined;
    };
    const { findings } = await checkAgainst(
      await clusterWith([crd()], { intercept }),
      filled(cart('v1', '{ size: 10 }')),
    );
    assert.deepEqual(
      findings.map(({ severity, rule, text }) => [severity, rule, text]),
      [['error', 'custom/invalid-value', '10']],
    );
  });

  it("lets the cluster's CRD outrank the catalog", async () => {
    const { findings } = await checkAgainst(await clusterWith([SHOP, `\n${POD_MONITOR_CRD}`]), filled(POD_MONITOR));
    assert.deepEqual(
      findings.map(({ severity, rule, text }) => [severity, rule, text]),
      [['error', 'custom/unknown-field', 'jobLabel']],
    );
  });

  it('judges an overlay as it is built', async () => {
    const files = {
      'base/web.yaml': addressed('10.96.0.6', ''),
      'base/kustomization.yaml': 'resources: [web.yaml]\n',
      'prod/kustomization.yaml': 'namespace: shop\nresources: [../base]\n',
    };
    const { findings } = await checkAgainst(await clusterWith([SHOP, addressed('10.96.0.5')]), files);
    assert.deepEqual(
      findings.map(({ severity, file }) => [severity, file]),
      [['error', `${ROOT}/base/web.yaml`]],
    );
  });

  it('follows edits without asking again, and forgets the cluster when told to', async () => {
    const mock = await clusterWith([SHOP, addressed('10.96.0.5')]);
    const { workspace } = await checkAgainst(mock, filled(addressed('10.96.0.6')));
    const asked = mock.requests.length;
    const countAfter = (text) => (workspace.setText(`${ROOT}/a.yaml`, text), workspace.allFindings().length);
    assert.deepEqual(
      [
        countAfter(addressed('10.96.0.5')),
        countAfter(podReading('never-asked-for', 'k')),
        countAfter(addressed('10.96.0.7')),
      ],
      [0, 0, 1],
    );
    workspace.setCluster(NO_CLUSTER);
    assert.deepEqual([workspace.allFindings(), mock.requests.length], [[], asked]);
  });
});
