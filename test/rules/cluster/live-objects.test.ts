import assert from 'node:assert/strict';
import { kubectlCommand } from '../../../server/src/engine/kubectl-command';
import { maskedTextOf } from '../../../server/src/engine/secrecy';
import { Kubeconfig } from '../../../server/src/host/cluster';
import { nameInCluster } from '../../../server/src/kubernetes/cluster/live-paths';
import { allRules } from '../../../server/src/rules';
import { LIVE_RULES } from '../../../server/src/rules/cluster/live-rules';
import {
  crd,
  namespace,
  PASSWORD,
  passwordSecret,
  podReading,
  service,
  tlsSecret,
  together,
  webhook,
  WEBHOOK_PKI,
  WEBHOOK_SERVER,
} from '../../support/cluster-objects';
import { checkAgainst, objectsIn, startMockCluster } from '../../support/mock-cluster';
import { base64, pemsOf } from '../../support/pki';

const clusterWith = (...documents) => startMockCluster({ objects: objectsIn(together(...documents), WEBHOOK_PKI) });
const apiService = `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.metrics.example.com }
spec:
  service: { name: policy, namespace: shop }
  caBundle: <<b64 old-ca.crt>>`;
const injected = (configuration) =>
  configuration.replace(
    '{ name: policy }',
    '{ name: policy, annotations: { cert-manager.io/inject-ca-from: shop/policy } }',
  );
const CLUSTER_API = [
  crd({ group: 'cluster.x-k8s.io', kind: 'Cluster' }),
  crd({ group: 'controlplane.cluster.x-k8s.io', kind: 'KubeadmControlPlane' }),
  `
apiVersion: cluster.x-k8s.io/v1
kind: Cluster
metadata: { name: edge, namespace: shop }
spec: { controlPlaneRef: { kind: KubeadmControlPlane, name: edge } }`,
];
const controlPlane = (etcd) => `
apiVersion: controlplane.cluster.x-k8s.io/v1
kind: KubeadmControlPlane
metadata: { name: edge, namespace: shop }
spec: { kubeadmConfigSpec: { clusterConfiguration: { etcd: { ${etcd}: { endpoints: [] } } } } }`;
const supplied = (purpose, certificate) =>
  tlsSecret(`edge-${purpose}`, certificate)
    .replace('kubernetes.io/tls', 'Opaque')
    .replace('shop }', 'shop, labels: { cluster.x-k8s.io/cluster-name: edge } }');
const HOOK = 'ValidatingWebhookConfiguration policy';
const CARTS = 'CustomResourceDefinition carts.shop.example.com';

describe('live objects', () => {
  for (const [title, documents, expected, message] of [
    [
      'a healthy cluster',
      [
        WEBHOOK_SERVER,
        injected(webhook()),
        crd({ versions: ['v1beta1', 'v1'], stored: ['v1'], conversionService: 'policy' }),
      ],
      [],
    ],
    [
      'a caBundle of another key',
      [WEBHOOK_SERVER, webhook({ bundle: 'old-ca' })],
      [`error webhook/ca-bundle-mismatch ${HOOK}`],
      /right name but another key/,
    ],
    [
      'a stale caBundle that an injector should have mended',
      [WEBHOOK_SERVER, injected(webhook({ bundle: 'old-ca' }))],
      [`error webhook/ca-bundle-mismatch ${HOOK}`],
    ],
    [
      'an APIService with the wrong CA',
      [WEBHOOK_SERVER, apiService],
      ['error webhook/ca-bundle-mismatch APIService v1.metrics.example.com'],
    ],
    [
      'certificates at their end',
      [tlsSecret('a', 'ended'), tlsSecret('b', 'ending')],
      ['error certificate/expired Secret shop/a', 'warning certificate/expiring Secret shop/b'],
    ],
    [
      'a webhook without its Service',
      [webhook()],
      [`error cluster/missing-service ${HOOK}`],
      /no Service "shop\/policy", so every request that this webhook matches is refused/,
    ],
    [
      'one whose failures are ignored',
      [webhook({ failurePolicy: 'Ignore' })],
      [`warning cluster/missing-service ${HOOK}`],
      /skipped in silence/,
    ],
    [
      'an APIService without its Service',
      [apiService],
      ['error cluster/missing-service APIService v1.metrics.example.com'],
      /namespaces cannot be deleted/,
    ],
    [
      'a conversion Service named after the release',
      [service('shop-policy'), crd({ versions: ['v1beta1', 'v1'], conversionService: 'policy' })],
      [`error cluster/missing-service ${CARTS}`],
      /mean Service "shop\/shop-policy"/,
    ],
    ['a Service without pods', [service('policy'), webhook()], [`info cluster/no-endpoints ${HOOK}`]],
    [
      'one whose pods lack their Secret',
      [WEBHOOK_SERVER.replace('name: policy-tls,', 'name: other,').replace('ready: true', 'ready: false'), webhook()],
      [`info cluster/no-endpoints ${HOOK}`],
      /without the Secret "policy-tls"/,
    ],
    [
      'a Service without the port that is called',
      [WEBHOOK_SERVER.replace('port: 443', 'port: 9443'), webhook()],
      [`error cluster/missing-service ${HOOK}`],
      /no port 443, only 9443/,
    ],
    [
      'a stored version that is no longer served',
      [crd({ versions: ['v1beta1', 'v1'], unserved: ['v1beta1'], stored: ['v1beta1', 'v1'] })],
      [`info cluster/unserved-stored-version ${CARTS}`],
    ],
    [
      'a legacy CRD beside the new',
      ['certmanager.k8s.io', 'cert-manager.io'].map((group) => crd({ group, kind: 'Issuer' })),
      ['warning cluster/legacy-crd CustomResourceDefinition issuers.certmanager.k8s.io'],
      /kubectl get issuers/,
    ],
    ["Cluster API's Secrets in order", [...CLUSTER_API, controlPlane('local'), supplied('ca', 'ca')], []],
    [
      'an Opaque one that holds no CA',
      [...CLUSTER_API, controlPlane('local'), supplied('ca', 'server')],
      ['error cluster-api/secret-certificate Secret shop/edge-ca'],
    ],
    [
      'an external etcd without its Secrets',
      [...CLUSTER_API, controlPlane('external')],
      ['error cluster-api/external-etcd KubeadmControlPlane shop/edge'],
      /not in the cluster/,
    ],
    ['a legacy CRD alone', [crd({ group: 'certmanager.k8s.io', kind: 'Issuer' })], []],
  ] as const) {
    it(`${title}: ${expected.join(', ') || 'no finding'}`, async () => {
      const { findings } = await checkAgainst(await clusterWith(...documents));
      assert.deepEqual(
        findings.map(({ severity, rule, file }) => `${severity} ${rule} ${nameInCluster(file)}`),
        expected,
      );
      if (message) assert.match(findings[0].message, message);
    });
  }

  it('say when a caBundle could not be followed to a Secret', async () => {
    assert.match(
      (await checkAgainst(await clusterWith(service('policy'), webhook()))).notChecked.join(),
      /caBundle for Service "shop\/policy"/,
    );
  });

  it('are followed to bare Pods where no controller makes them', async () => {
    const objects = objectsIn(together(WEBHOOK_SERVER, webhook({ bundle: 'old-ca' })), WEBHOOK_PKI).map((object) =>
      object.kind === 'Deployment'
        ? {
            apiVersion: 'v1',
            kind: 'Pod',
            metadata: { ...object.metadata, ...object.spec.template.metadata },
            spec: object.spec.template.spec,
          }
        : object,
    );
    assert.deepEqual(
      (await checkAgainst(await startMockCluster({ objects }))).findings.map(({ rule }) => rule),
      ['webhook/ca-bundle-mismatch'],
    );
  });

  it("obey the workspace's configuration", async () => {
    const { findings } = await checkAgainst(await clusterWith(tlsSecret('a', 'ended')), {
      '.kubeproof.yaml': 'rules: { certificate/expired: info }\n',
    });
    assert.deepEqual(
      findings.map(({ severity }) => severity),
      ['info'],
    );
  });

  it('lose private values on arrival, and show no key', async () => {
    const { workspace } = await checkAgainst(
      await clusterWith(namespace('shop'), passwordSecret('database'), tlsSecret('a', 'server')),
      { 'pod.yaml': podReading('database', 'word') },
    );
    const held = workspace.textOf('/<cluster>/shop/v1/Secret/database.yaml');
    assert.match(held, /word: !masked/);
    assert.ok(!held.includes(PASSWORD) && !held.includes(base64(PASSWORD)));
    assert.match(maskedTextOf(workspace.db, '/<cluster>/shop/v1/Secret/a.yaml'), /name: a\n[^]*tls\.key: \*+\n/);
  });

  it('are judged by rules that exist', () => {
    assert.deepEqual(
      LIVE_RULES.filter((pattern) => !allRules.some(({ id }) => id.startsWith(pattern.replace('*', '')))),
      [],
    );
  });
});

describe('the kubectl command of a fix', () => {
  const commandFor = async (shell, contextName, ...documents) => {
    const mock = await clusterWith(...documents);
    const context = { ...Kubeconfig.load(mock.kubeconfig()).context(), name: contextName, chosenFile: undefined };
    const { workspace, findings } = await checkAgainst(mock, {}, { context });
    return kubectlCommand(workspace.db, findings[0], findings, shell);
  };
  const broken = [WEBHOOK_SERVER, webhook({ bundle: 'old-ca' }), webhook({ bundle: 'old-ca', kind: 'Mutating' })];

  it('patches every object with that fault, then restarts the server', async () => {
    const patch = [
      { op: 'test', path: '/webhooks/0/name', value: 'policy.example.com' },
      { op: 'replace', path: '/webhooks/0/clientConfig/caBundle', value: base64(pemsOf(WEBHOOK_PKI)['ca.crt']) },
    ];
    assert.deepEqual((await commandFor('posix', 'prod', ...broken)).split(' && '), [
      ...['mutating', 'validating'].map(
        (kind) =>
          `kubectl --context=prod patch ${kind}webhookconfigurations.admissionregistration.k8s.io/policy --type=json '--patch=${JSON.stringify(patch)}'`,
      ),
      'kubectl --context=prod --namespace=shop rollout restart deployments.apps/policy',
    ]);
  });

  it('has no double quote for PowerShell to lose', async () => {
    const command = await commandFor('powershell', "it's", ...broken);
    assert.match(command, /^kubectl '--context=it''s' patch .* '--patch=\[\{''op'': ''test''/);
    assert.doesNotMatch(command, /"|&&/);
  });

  it('mends a certificate in a Secret, then restarts only what mounts it', async () => {
    const server = WEBHOOK_SERVER.replace('b64 server.crt', 'b64x2 server.crt');
    const other = server.split('\n---')[3].replaceAll('policy', 'other');
    const patch = [{ op: 'replace', path: '/data/tls.crt', value: base64(pemsOf(WEBHOOK_PKI)['server.crt']) }];
    assert.deepEqual(
      (await commandFor('posix', 'prod', server, other, tlsSecret('other-tls', 'server'), webhook())).split(' && '),
      [
        `kubectl --context=prod --namespace=shop patch secrets/policy-tls --type=json '--patch=${JSON.stringify(patch)}'`,
        'kubectl --context=prod --namespace=shop rollout restart deployments.apps/policy',
      ],
    );
  });

  it('is withheld where a name holds a control character', async () => {
    assert.equal(await commandFor('posix', 'a\u001b[201~b', ...broken), undefined);
  });

  it('is withheld where it would hold a key', async () => {
    const secret = tlsSecret('a', 'server').replace('b64 server.key', 'b64x2 server.key');
    const { workspace, findings } = await checkAgainst(await clusterWith(secret));
    assert.deepEqual(
      findings.map(({ rule, fixes }) => [rule, fixes.length]),
      [['certificate/encoding', 1]],
    );
    assert.equal(kubectlCommand(workspace.db, findings[0], findings, 'posix'), undefined);
  });
});
