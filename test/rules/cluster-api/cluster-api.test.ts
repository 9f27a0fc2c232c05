import { documents, familyTester } from '../../support/family-tester';
import { dedent } from '../../support/workspace';

const test = familyTester('cluster-api', 'shop.yaml');
const object =
  (kind, group) =>
  (spec, version = 'v1beta2', name = 'shop') =>
    `apiVersion: ${version.replace(/v1/, `${group}cluster.x-k8s.io/v1`)}\nkind: ${kind}\nmetadata: {name: ${name}, namespace: fleet}\nspec:\n${dedent(spec).trimEnd().replace(/^/gm, '  ')}\n`;
const [cluster, workers, pool] = ['Cluster', 'MachineDeployment', 'MachinePool'].map((kind) => object(kind, ''));
const controlPlane = object('KubeadmControlPlane', 'controlplane.');
const bootstrap = object('KubeadmConfig', 'bootstrap.');
const template = (name) => object('DockerMachineTemplate', 'infrastructure.')('template: {}', 'v1beta2', name);
const machines = (kind, name) =>
  `template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ${kind}, name: ${name}}}}`;
const external = (key = 'external') =>
  `kubeadmConfigSpec: {clusterConfiguration: {etcd: {${key}: {endpoints: ["https://etcd:2379"]}}}}`;
const beside = (...others) => ({ files: { 'others.yaml': documents(...others) } });

const referring = (version) => `
  controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/${version}, kind: KubeadmControlPlane, name: a}
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha4, kind: AWSCluster, name: a}`;

test('api-version', {
  'names the release': { text: workers('clusterName: shop', '«v1alpha3»'), message: /from Cluster API 1\.5 on/ },
  'raises v1alpha4 with its references to core kinds': {
    text: cluster(referring('v1alpha4'), '«v1alpha4»'),
    fixed: cluster(referring('v1beta1'), 'v1beta1'),
  },
  "leaves a provider's versions alone": object('TalosControlPlane', 'controlplane.')('replicas: 2', 'v1alpha3'),
  "leaves another operator's Cluster alone": 'apiVersion: example.com/v1alpha3\nkind: Cluster\nmetadata: {name: a}',
});

test('deprecated-version', {
  'marks the Cluster alone': documents(cluster('paused: true', '«v1beta1»'), workers('clusterName: shop', 'v1beta1')),
});

test('version-fields', {
  'turns apiVersion into apiGroup': {
    text: cluster(
      'infrastructureRef: {«apiVersion»: infrastructure.cluster.x-k8s.io/v1beta2, kind: DockerCluster, name: a}',
    ),
    fixed: cluster('infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerCluster, name: a}'),
    safe: true,
  },
  'refuses a version in apiGroup, and a namespace': cluster(
    'infrastructureRef: {apiGroup: «a.example.com/v1», kind: A, name: a, «namespace»: fleet}',
  ),
  'refuses apiGroup in v1beta1': cluster('infrastructureRef: {«apiGroup»: a.example.com, kind: A, name: a}', 'v1beta1'),
  "moves the control plane's template": {
    text: controlPlane(
      'machineTemplate:\n  «infrastructureRef»:\n    apiGroup: a.example.com\n    kind: ATemplate # large\n    name: a',
    ),
    fixed: controlPlane(
      'machineTemplate:\n  spec:\n    infrastructureRef:\n      apiGroup: a.example.com\n      kind: ATemplate # large\n      name: a',
    ),
  },
  'finds the new place in v1beta1': cluster('topology: {classRef: {«name»: a}}', 'v1beta1'),
  'moves the class': {
    text: cluster('topology:\n  «class»: a'),
    fixed: cluster('topology:\n  classRef:\n    name: a'),
  },
  'reads the template of a control plane': object(
    'KubeadmControlPlaneTemplate',
    'controlplane.',
  )('template: {spec: {«rolloutStrategy»: {type: RollingUpdate}}}'),
  'reads the workers of a class': object(
    'ClusterClass',
    '',
  )('workers: {machinePools: [{class: a, «namingStrategy»: {template: a}}]}'),
  'drops the header of a kubeadm configuration': bootstrap(
    'joinConfiguration: {«kind»: JoinConfiguration, caCertPath: /a.crt}',
  ),
  'leaves a timeout to the user': {
    text: workers('template: {spec: {«nodeDrainTimeout»: 5m}}'),
    message: /nodeDrainTimeoutSeconds/,
    fixed: false,
  },
  'converts arguments': {
    text: bootstrap('joinConfiguration: {nodeRegistration: {«kubeletExtraArgs»: {v: "2"}}}'),
    fixed: bootstrap('joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: v, value: "2"}]}}'),
  },
  'takes a mapping in v1beta1': bootstrap(
    'joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: "2"}}}',
    'v1beta1',
  ),
});

test('replicas', {
  'takes an even count with an external etcd': controlPlane(`replicas: 2\n${external()}`),
  'never takes none': controlPlane(`replicas: «0»\n${external()}`),
  'is quiet about a variable': controlPlane('replicas: ${COUNT:=2}'),
  'is quiet when etcd is unknown': controlPlane('replicas: 2\nkubeadmConfigSpec: ${SPEC}'),
});

test('kubernetes-version', {
  'takes a version without "v"': controlPlane('version: 1.34.0'),
  'refuses a number': workers('template: {spec: {version: «1.34»}}'),
  'reads a topology': { text: cluster('topology: {version: «v1.34»}'), fixed: cluster('topology: {version: v1.34.0}') },
});

const selecting = (selector, labels) => workers(`selector: ${selector}\ntemplate: {metadata: {labels: {${labels}}}}`);

test('machine-template', {
  'mends a label': {
    text: selecting('{matchLabels: {pool: «a»}}', 'pool: b'),
    fixed: selecting('{matchLabels: {pool: a}}', 'pool: a'),
  },
  'knows the label that the webhook adds': selecting('{matchLabels: {cluster.x-k8s.io/cluster-name: shop}}', ''),
  'takes an empty selector': selecting('{matchLabels: null}', 'pool: a'),
  'evaluates expressions': selecting(
    '{matchExpressions: [{«key»: pool, operator: NotIn, values: [a]}, {key: pool, operator: Exists}]}',
    'pool: a',
  ),
});

test('reference', {
  'wants a template': {
    text: workers(machines('«DockerMachine»', 'a')),
    fixed: workers(machines('DockerMachineTemplate', 'a')),
  },
  'lets a pool name the object itself': pool(machines('DockerMachinePool', 'a')),
  'wants no template for a Cluster': cluster(
    'infrastructureRef: {apiGroup: a.example.com, kind: «DockerClusterTemplate», name: a}',
  ),
  'finds a slip': {
    text: workers(machines('DockerMachineTemplate', '«shop-worker»')),
    ...beside(template('shop-workers'), cluster('paused: true')),
    severity: 'warning',
  },
  'takes no numbered sibling for a slip': {
    text: workers(machines('DockerMachineTemplate', 'shop-md-1')),
    ...beside(template('shop-md-0')),
  },
  'finds a renamed template that nothing uses': {
    text: documents(template('shop-md-2'), workers(machines('DockerMachineTemplate', '«shop-md-1»'))),
    fixed: documents(template('shop-md-2'), workers(machines('DockerMachineTemplate', 'shop-md-2'))),
  },
  'takes no template that is in use for it': documents(
    template('large'),
    workers(machines('DockerMachineTemplate', 'small')),
    workers(machines('DockerMachineTemplate', 'large'), 'v1beta2', 'batch'),
  ),
  'finds a template in another namespace': {
    text: workers(machines('DockerMachineTemplate', '«a»')),
    ...beside(template('a').replace('fleet', 'default')),
  },
  'keeps a reference in its namespace': cluster(
    'infrastructureRef: {apiVersion: a.example.com/v1, kind: A, name: a, namespace: «other»}',
    'v1beta1',
  ),
});

test('bootstrap-config', {
  'refuses two contents': bootstrap('files: [{path: /a, content: a, «contentFrom»: {secret: {name: a, key: a}}}]'),
  'refuses two kinds of etcd': controlPlane(external('local: {}, «external»')),
  'finds an unmounted file': {
    text: controlPlane(
      'kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: audit-policy-file, value: «/etc/a.yaml»}]}}}',
    ),
    severity: 'warning',
  },
  'knows that kubeadm 1.30 mounts all of /etc/pki': controlPlane(
    'version: v1.30.3, kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: oidc-ca-file, value: /etc/pki/a.crt}]}}}',
  ),
});

test('cluster-network', { 'wants CIDRs': cluster('clusterNetwork: {pods: {cidrBlocks: [«10.0.0.0», "${MORE}"]}}') });

const secret = (name, data, { label = 'shop', namespace = 'fleet', type = 'Opaque' } = {}) => `apiVersion: v1
kind: Secret
metadata:
  name: ${name}
  namespace: ${namespace}
${label && `  labels: {cluster.x-k8s.io/cluster-name: ${label}}\n`}type: ${type}
data: {${data}}\n`;
const pair = (name, key = 'tls.crt') => `${key}: "<<b64 ${name}.crt>>", tls.key: "<<b64 ${name}.key>>"`;
const shop = (kind = 'KubeadmControlPlane') =>
  cluster(`controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: ${kind}, name: shop}`);
const certificates = {
  ca: { subject: 'CN=kubernetes', ca: true },
  twin: { subject: 'CN=kubernetes', ca: true },
  expired: { subject: 'CN=admin', issuer: 'ca', toDay: -1 },
  etcd: { subject: 'CN=etcd-ca', ca: true },
  client: { subject: 'CN=client', issuer: 'etcd', usages: ['clientAuth'] },
  stranger: { subject: 'CN=client', issuer: 'ca', usages: ['clientAuth'] },
  server: { subject: 'CN=server', issuer: 'etcd', usages: ['serverAuth'] },
};
const supplying = (text, ...others) => ({ text, certificates, ...beside(shop(), ...others) });
const ETCD_CA = 'tls.crt: "<<b64 etcd.crt>>"';

test('resource-set', {
  'takes the right type': {
    text: object('ClusterResourceSet', 'addons.')('resources: [{kind: Secret, name: a}]'),
    ...beside(secret('a', '', { type: 'addons.cluster.x-k8s.io/resource-set' })),
  },
});

test('secret-label', {
  'is an error on the kubeconfig': {
    ...supplying(secret('«shop-kubeconfig»', '', { label: '' })),
    severity: 'error',
    safe: true,
  },
  'is a warning on a CA': { ...supplying(secret('«shop-ca»', '', { label: '' })), severity: 'warning' },
  "finds another cluster's name": supplying(secret('shop-ca', '', { label: '«bank»' })),
  'leaves another namespace alone': supplying(secret('shop-ca', '', { label: '', namespace: 'other' })),
  "leaves a database's Cluster alone": {
    text: secret('shop-ca', '', { label: '' }),
    ...beside('apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: shop}'),
  },
});

test('secret-keys', {
  'renames a key': { ...supplying(secret('shop-proxy', pair('ca', '«ca.crt»'))), safe: false },
  'wants the key of a stacked etcd': supplying(secret('«shop-etcd»', ETCD_CA), controlPlane('replicas: 1')),
  'but not of an external one': supplying(secret('shop-etcd', ETCD_CA), controlPlane(external())),
  'lets a CA do without beside a kubeconfig': supplying(
    secret('shop-ca', ETCD_CA),
    secret('shop-kubeconfig', 'value: ""'),
  ),
  'leaves other providers their own keys': {
    text: secret('shop-ca', 'crt: YQ=='),
    ...beside(shop('TalosControlPlane')),
  },
});

test('secret-namespace', {
  'is quiet about a copy': supplying(secret('shop-ca', '', { namespace: 'default' }), secret('shop-ca', '')),
  'is quiet about an unmarked Secret': supplying(secret('shop-ca', '', { namespace: 'default', label: '' })),
});

const kubeconfig = (client, key, trusted = 'ca') =>
  secret('shop-kubeconfig', '').replace(
    'data: {}',
    `stringData:
  ${key}: |
    clusters:
      - cluster:
          certificate-authority-data: <<b64 ${trusted}.crt>>
    users:
      - user:
          client-certificate-data: <<b64 ${client}.crt>>`,
  );

test('secret-certificate', {
  "takes a kubeconfig of the cluster's CA": supplying(kubeconfig('stranger', 'value'), secret('shop-ca', pair('ca'))),
  'warns of one from another CA': {
    ...supplying(kubeconfig('client', '«value»'), secret('shop-ca', pair('ca'))),
    severity: 'warning',
  },
  'warns of one that trusts an earlier CA': {
    ...supplying(kubeconfig('stranger', '«value»', 'twin'), secret('shop-ca', pair('ca'))),
    message: /another key/,
  },
  'lets it trust the CA of a proxy': supplying(kubeconfig('stranger', 'value', 'etcd'), secret('shop-ca', pair('ca'))),
  'warns of an expired client': { ...supplying(kubeconfig('expired', '«value»')), message: /expired on/ },
  "warns of etcd's CA as the cluster's": {
    ...supplying(secret('shop-ca', pair('etcd', '«tls.crt»')), secret('shop-etcd', ETCD_CA)),
    severity: 'warning',
  },
  'takes a CA': supplying(secret('shop-ca', pair('ca'))),
  "takes a client of etcd's CA": supplying(
    secret('shop-apiserver-etcd-client', pair('client')),
    secret('shop-etcd', ETCD_CA),
  ),
  "warns of another CA's client": {
    ...supplying(secret('shop-apiserver-etcd-client', pair('stranger', '«tls.crt»')), secret('shop-etcd', ETCD_CA)),
    severity: 'warning',
  },
  'wants the client usage': supplying(secret('shop-apiserver-etcd-client', pair('server', '«tls.crt»'))),
  'takes a key pair for service accounts': supplying(
    secret('shop-sa', 'tls.crt: "<<b64 ca.pub>>", tls.key: "<<b64 ca.key>>"'),
  ),
  'finds halves of two pairs': supplying(secret('shop-sa', '«tls.crt»: "<<b64 ca.pub>>", tls.key: "<<b64 etcd.key>>"')),
});

const PLAIN_MACHINE = object(
  'Machine',
  '',
)('clusterName: shop\nbootstrap: {configRef: {kind: KubeadmConfig, name: first}}');
const plainConfig = (key) =>
  bootstrap(`clusterConfiguration: {etcd: {${key}: {endpoints: ["https://etcd:2379"]}}}`, 'v1beta2', 'first');

test('external-etcd', {
  'follows a plain Machine to its cluster': {
    text: documents(plainConfig('«external»'), PLAIN_MACHINE),
    message: /"shop-etcd" and "shop-apiserver-etcd-client"/,
  },
  'leaves a KubeadmConfig of no cluster alone': plainConfig('external'),
  'says where the CA went': {
    ...supplying(controlPlane(external('«external»')), secret('shop-ca', pair('etcd'))),
    severity: 'warning',
    message: /stored as "shop-ca"/,
  },
  'names only what is missing': {
    ...supplying(controlPlane(external('«external»')), secret('shop-etcd', ETCD_CA)),
    message: /the Secret "shop-apiserver-etcd-client", which/,
  },
  'only notes it when all Secrets are kept elsewhere': {
    ...supplying(controlPlane(external('«external»'))),
    severity: 'info',
  },
  'finds them in another namespace': {
    ...supplying(controlPlane(external('«external»')), secret('shop-etcd', ETCD_CA, { namespace: 'default' })),
    message: /another namespace/,
  },
  'finds one under another name': {
    ...supplying(controlPlane(external('«external»')), secret('shop-etcd-ca', ETCD_CA)),
    severity: 'warning',
    message: /under its name/,
  },
  "takes the cluster's name from the label": {
    text: controlPlane(external('«external»')).replace(
      'fleet}',
      'fleet, labels: {cluster.x-k8s.io/cluster-name: shop}}',
    ),
    certificates,
    ...beside(secret('shop-etcd', ETCD_CA)),
  },
  'counts Secrets that a controller makes': supplying(
    controlPlane(external()),
    ...['shop-etcd', 'shop-apiserver-etcd-client'].map(
      (name) => `apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: ${name}}`,
    ),
  ),
});

test('secret-name', {
  "renames etcd's CA": { ...supplying(secret('«shop-etcd-ca»', ETCD_CA)), fixed: secret('shop-etcd', ETCD_CA) },
  'is quiet beside the right one': supplying(secret('shop-etcd-ca', ETCD_CA), secret('shop-etcd', ETCD_CA)),
});

const running = (version) =>
  supplying(workers(`clusterName: shop\ntemplate: {spec: {version: ${version}}}`), controlPlane('version: v1.33.4'));

test('version-skew', {
  'finds workers that are ahead': running('«v1.34.0»'),
  'takes a newer patch': running('v1.33.9'),
  'is quiet about a variable': running('"${VERSION}"'),
});
