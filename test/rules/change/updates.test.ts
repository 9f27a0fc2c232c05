import { caSwap } from '../../../server/src/rules/change/ca-swap';
import { clusterApiUpdate } from '../../../server/src/rules/change/cluster-api';
import { droppedStoredVersion } from '../../../server/src/rules/cluster/dropped-stored-version';
import { immutableField } from '../../../server/src/rules/cluster/immutable-field';
import { testChanges } from '../../support/changes';
import { claim, flux, object } from '../../support/deployers';
import { certificates, pod, secret, service, together, webhook } from '../../support/webhooks';

const edit = (before, after, more = {}) => ({
  before: flux({ 'wiki/a.yaml': before }),
  after: { 'wiki/a.yaml': after },
  ...more,
});
const job = (image, more = '') =>
  object(
    'batch/v1 Job',
    'migrate',
    `spec: {${more}template: {spec: {restartPolicy: Never, containers: [{name: a, image: ${image}}]}}}`,
  );
const bare = (policy) => object('v1 Pod', 'a', `spec: {restartPolicy: ${policy}, containers: [{name: a, image: a}]}`);
const frozen = (field, value) => object('v1 Secret', 'a', `immutable: true\n${field}: {key: ${value}}`);
const generator = (value, more = '') =>
  `configMapGenerator: [{name: a, literals: [key=${value}], options: {immutable: true${more}}}]\n`;
const pool = (zone) => object('example.com/v1 Pool', 'a', `spec: {placement: {zone: ${zone}}}`);
const POOLS = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                placement:
                  type: object
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                  properties: {zone: {type: string}, tier: {type: string, default: low}}
`;

testChanges(immutableField, {
  "a Job's image": edit(job('a:1'), job('«a:2»'), { severity: 'error', message: /delete it just before/ }),
  'a Job that removes itself': edit(
    job('a:1', 'ttlSecondsAfterFinished: 60, '),
    job('a:2', 'ttlSecondsAfterFinished: 60, '),
  ),
  'a Job under force': {
    before: flux({ 'wiki/a.yaml': job('a:1') }, 'force: true'),
    after: { 'wiki/a.yaml': job('a:2') },
  },
  ...Object.fromEntries(
    [
      ['a Job', 'warning', job('a:1'), job('«a:2»')],
      ['a Pod', 'warning', bare('Never'), bare('«Always»')],
      ['a claim', 'error', claim('a').replace('1Gi', '2Gi'), claim('a').replace('1Gi', '«1Gi»')],
    ].flatMap(([title, severity, before, after]) => [
      [
        `${title} in an overlay that someone applies`,
        {
          before: { 'prod/kustomization.yaml': 'resources: [a.yaml]\n', 'prod/a.yaml': before },
          after: { 'prod/a.yaml': after },
          severity,
          message: /\(In prod\.\)/,
        },
      ],
      [`${title} in a loose file`, { before: { 'a.yaml': before }, after: { 'a.yaml': after }, severity: 'warning' }],
    ]),
  ),
  'a loose file that moves': {
    before: { 'a.yaml': job('a:1') },
    after: { 'a.yaml': null, 'jobs/b.yaml': job('«a:2»') },
    severity: 'warning',
  },
  'a default that is spelt out': edit(job('a:1'), job('a:1, imagePullPolicy: IfNotPresent')),
  'a value other than the default': edit(job('a:1'), job('a:1, imagePullPolicy: «Always»')),
  'a claim that shrinks': edit(claim('a').replace('1Gi', '2Gi'), claim('a').replace('1Gi', '«1Gi»'), {
    message: /move the data/,
  }),
  'a claim that grows': edit(claim('a'), claim('a').replace('1Gi', '2Gi')),
  'an immutable Secret': edit(frozen('stringData', 'one'), frozen('stringData', '«two»'), {
    message: /"key" has another value/,
  }),
  'the same value, encoded': edit(frozen('stringData', 'one'), frozen('data', 'b25l')),
  'a generated ConfigMap, whose name changes with it': {
    before: { 'kustomization.yaml': generator('1') },
    after: { 'kustomization.yaml': generator('2') },
  },
  "a CRD's rule": {
    before: flux({ 'wiki/crd.yaml': POOLS, 'wiki/a.yaml': pool('a') }),
    after: { 'wiki/a.yaml': pool('«b»') },
  },
  "a CRD's default": {
    before: flux({ 'wiki/crd.yaml': POOLS, 'wiki/a.yaml': pool('a') }),
    after: { 'wiki/a.yaml': pool('a, tier: low') },
  },
  'two clusters that each keep their own': {
    before: {
      'dev/kustomization.yaml': 'resources: [a.yaml]\n',
      'dev/a.yaml': job('a:1'),
      'prod/kustomization.yaml': 'resources: [a.yaml]\n',
      'prod/a.yaml': job('a:2'),
    },
    after: { 'test/kustomization.yaml': 'resources: [a.yaml]\n', 'test/a.yaml': job('a:3') },
  },
});

testChanges(droppedStoredVersion, {
  'the storage version': edit(
    POOLS,
    POOLS.replace('v1\n      served', 'v2\n      served').replace('versions', '«$&»'),
    { severity: 'error', message: /as "v1".*First make/ },
  ),
  'a new storage version beside it': edit(
    POOLS,
    `${POOLS.replace('storage: true', 'storage: false')}    - {name: v2, served: true, storage: true}\n`,
  ),
});

const controlPlane = (version) =>
  object('controlplane.cluster.x-k8s.io/v1beta2 KubeadmControlPlane', 'edge', `spec: {version: ${version}}`);
const cluster = (range) =>
  object('cluster.x-k8s.io/v1beta2 Cluster', 'edge', `spec: {clusterNetwork: {pods: {cidrBlocks: [${range}]}}}`);
const template = (provider, fields) =>
  object(`infrastructure.cluster.x-k8s.io/v1beta2 ${provider}MachineTemplate`, 'edge', `spec: {template: {${fields}}}`);

testChanges(clusterApiUpdate, {
  'a skipped release': edit(controlPlane('v1.31.2'), controlPlane('«v1.34.0»'), {
    severity: 'error',
    message: /1.32 and 1.33 first/,
  }),
  'the next release': edit(controlPlane('v1.31.2'), controlPlane('v1.32.0')),
  'back by one': edit(controlPlane('v1.31.2'), controlPlane('«v1.30.9»'), { severity: 'warning' }),
  'another range': edit(cluster('10.1.0.0/16'), cluster('«10.2.0.0/16»'), { message: /from "10.1.0.0\/16"/ }),
  'an edited template': edit(
    template('AWS', 'spec: {instanceType: small}'),
    template('AWS', 'spec: {instanceType: «large»}'),
    { severity: 'error' },
  ),
  'a field that a template drops': edit(
    template('VSphere', 'spec: {numCPUs: 2, diskGiB: 9}'),
    template('VSphere', '«spec»: {numCPUs: 2}'),
    { severity: 'warning' },
  ),
  "a template's labels": edit(template('AWS', 'spec: {}'), template('AWS', 'metadata: {labels: {a: b}}, spec: {}')),
});

const rotation = ([oldBundle, oldLeaf], [bundle, leaf], severity?) => {
  const served = (name) =>
    together(service(), pod('tls'), secret({ 'tls.crt': `<<b64 ${name}.crt>>`, 'tls.key': `<<b64 ${name}.key>>` }));
  return {
    certificates: {
      ca: certificates.ca,
      twin: certificates.twin,
      leaf: certificates.leaf,
      next: { ...certificates.leaf, issuer: 'twin' },
    },
    before: { 'webhook.yaml': webhook(`<<b64 ${oldBundle}>>`), 'server.yaml': served(oldLeaf) },
    after: {
      'webhook.yaml': webhook(severity ? `«<<b64 ${bundle}>>»` : `<<b64 ${bundle}>>`),
      'server.yaml': served(leaf),
    },
    severity,
  };
};

testChanges(caSwap, {
  'both at once': rotation(['ca.crt', 'leaf'], ['twin.crt', 'next'], 'warning'),
  'the last two steps at once': rotation(['ca.crt twin.crt', 'leaf'], ['twin.crt', 'next'], 'warning'),
  'the first two steps at once': rotation(['ca.crt', 'leaf'], ['ca.crt twin.crt', 'next'], 'info'),
  'the first step': rotation(['ca.crt', 'leaf'], ['ca.crt twin.crt', 'leaf']),
  'the last step': rotation(['ca.crt twin.crt', 'next'], ['twin.crt', 'next']),
});
