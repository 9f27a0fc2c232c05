// Seeded workspaces whose files refer to each other: loose manifests, overlays, inventories and configuration.
import { bootstrapped, sync } from './gitops';
import { configMap, deployment, service } from './manifests';

const FOLDERS = ['.', 'dev', 'prod', 'prod/extra', 'base'];
const NAMES = ['web', 'wep', 'db'];

const poolDefinition = (type) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: pools, kind: Pool}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {type: ${type}}
`;

function manifest({ pick, chance }) {
  const name = pick(NAMES);
  return pick([
    () =>
      deployment(
        name,
        'env:',
        '  - name: A',
        `    valueFrom: {configMapKeyRef: {name: ${pick(NAMES)}, key: ${pick(['level', 'levle'])}}}`,
      ),
    () => deployment(name, `imagePullPolicy: ${pick(['Always', 'always', '${POLICY}'])}`),
    () => deployment(name).replace('  replicas', chance(0.5) ? 'replicas' : '  replica'),
    () => service(name, ['port: 80', `targetPort: ${pick(['http', 'htpp', '70000'])}`]),
    () => configMap(name, `level: ${pick(['info', 'yes', '"open'])}`),
    () => configMap(name, '# kubeproof-disable-next-line schema/wrong-type', `level: ${pick(['info', 'no'])}`),
    () => poolDefinition(pick(['integer', 'string'])),
    () => `apiVersion: example.com/v1\nkind: Pool\nmetadata:\n  name: ${name}\nsize: ${pick(['3', 'three'])}\n`,
    () => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\nstringData:\n  level: x\n`,
  ])();
}

/** A file name with a text for it. */
export function randomFile(random) {
  const { pick, below, chance } = random;
  const manifests = () => [
    `${pick(FOLDERS)}/${pick(['a', 'b'])}.yaml`.replace('./', ''),
    Array.from({ length: 1 + below(3) }, () => manifest(random)).join('---\n'),
  ];
  const hosts = () => ['n1', 'n2', 'n3'].slice(0, 1 + below(3)).join('\n');
  return pick([
    manifests,
    manifests,
    manifests,
    manifests,
    () => [
      'base/kustomization.yaml',
      `resources: [a.yaml${chance(0.5) ? ', b.yaml' : ''}${chance(0.1) ? ', ../dev' : ''}]\n`,
    ],
    () => [
      `${pick(['dev', 'prod'])}/kustomization.yaml`,
      `resources: [../base]\n${pick(['', 'namePrefix: x-\n', 'namespace: Shop\n'])}${chance(0.6) ? 'patches:\n  - path: patch.yaml\n' : ''}`,
    ],
    () => [
      `${pick(['dev', 'prod'])}/patch.yaml`,
      `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${pick(NAMES)}\nspec:\n  replicas: ${pick(['3', '-1', '"3"'])}\n`,
    ],
    () => [
      `inventory/${pick(['inventory', 'hosts'])}.ini`,
      `[kube_control_plane]\nn1\n[etcd]\n${hosts()}\n[${pick(['kube_node', 'kube-node'])}]\n${hosts()}\n`,
    ],
    () => [
      `inventory/group_vars/${pick(['all.yml', 'all/main.yml', 'k8s_cluster.yml', 'nobody.yml'])}`,
      pick([
        'kube_version: v1.31.1\n',
        'kube_version: 1.32.5\n',
        'kubeadm_patches:\n  enabled: false\n',
        'kube_network_plugin: calicoo\n',
        'a: {{ b }}\n',
      ]),
    ],
    () => [
      pick(['.kubeproof.yaml', 'dev/.kubeproof.yaml']),
      pick([
        'ignore: [b.yaml]\n',
        'rules: {schema/wrong-type: warning}\n',
        'kubernetesVersion: "1.29"\n',
        'kubesprayVersion: 2.27.0\n',
      ]),
    ],
  ])();
}

/** As `randomFile`, and also roots and a chart. */
export function randomDeployedFile(random) {
  const { pick, chance } = random;
  const cluster = `clusters/${pick(['eu', 'us'])}`;
  const variables = `postBuild: {substitute: {${pick(['POLICY: Always', 'POLICY: always', 'POLICI: Never'])}}}`;
  return pick([
    () => randomFile(random),
    () => randomFile(random),
    () => randomFile(random),
    () => pick(Object.entries(bootstrapped(cluster))),
    () => [
      `${cluster}/apps.yaml`,
      sync('apps', `./${pick(['dev', 'prod', 'base', 'prod/extra'])}`, chance(0.6) ? variables : ''),
    ],
    () => [`${cluster}/more.yaml`, sync('more', './dev', `dependsOn: [{name: ${pick(['apps', 'aps', 'more'])}}]`)],
    () => ['chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n'],
    () => [`chart/templates/${pick(['a', 'b'])}.yaml`, manifest(random)],
  ])();
}

/** What helm prints for the chart on a disk. Its templates have no actions, so that is their text. */
export function chartOutput(disk, chart) {
  return [...disk]
    .filter(([path]) => path.startsWith(`${chart}/templates/`))
    .map(([path, text]) => `---\n# Source: shop${path.slice(chart.length)}\n${text}\n`)
    .join('');
}
