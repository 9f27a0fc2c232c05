// Random bases, components and overlays. Some of them are faulty, as a chance combination of features is.
import { stringify } from 'yaml';
import { dice } from './random';

const NAMES = ['web', 'api', 'jobs'];

/** Files by name. The outermost kustomization is in `top`. */
export function randomOverlay(seed) {
  const { below, chance, pick } = dice(seed);
  const some = (items, probability = 0.5) => items.filter(() => chance(probability));
  const maybe = (probability, make) => (chance(probability) ? make() : undefined);
  const baseNamespace = pick([undefined, undefined, 'system']);
  const object = (apiVersion, kind, name, rest = {}) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: baseNamespace, labels: { app: name } },
    ...rest,
  });
  const variable = (name) =>
    pick([
      { name, value: pick(['1', 'yes', 'text']) },
      { name, valueFrom: { configMapKeyRef: { name: pick(['settings', 'plain']), key: 'A' } } },
      { name, valueFrom: { secretKeyRef: { name: 'login', key: 'user' } } },
    ]);
  const protocols = pick([[undefined], ['TCP'], ['TCP', 'UDP']]);
  const container = (name) => ({
    name,
    image: pick(['shop', 'shop:1.0', 'registry.test:5000/shop:2', 'proxy@sha256:abc', 'shopping:3']),
    args: maybe(0.4, () => some(['--a', '--b'])),
    env: some(['A', 'B', 'C']).map(variable),
    ports: maybe(0.8, () =>
      some([80, 443, 53], 0.7).map((containerPort) => ({
        containerPort,
        protocol: pick(protocols),
        name: pick(['one', 'two']),
      })),
    ),
  });
  const pod = (app) => ({
    metadata: { labels: { app } },
    spec: {
      serviceAccountName: pick(['runner', 'other']),
      containers: ['main', ...some(['side', 'log'])].map(container),
      volumes: some([
        { name: 'c', configMap: { name: 'settings' } },
        { name: 's', secret: { secretName: 'login' } },
        { name: 'p', persistentVolumeClaim: { claimName: 'disk' } },
      ]),
    },
  });
  const workload = (name) => ({ replicas: 1, selector: { matchLabels: { app: name } }, template: pod(name) });
  const rbac = 'rbac.authorization.k8s.io/v1';
  const subjects = [
    { kind: 'ServiceAccount', name: 'runner', namespace: baseNamespace },
    { kind: 'ServiceAccount', name: 'default' },
  ];
  const base = [
    object('apps/v1', 'Deployment', 'web', { spec: workload('web') }),
    object('v1', 'Service', 'web', {
      spec: { selector: { app: 'web' }, ports: [{ name: 'http', port: 80, protocol: 'TCP' }] },
    }),
    ...some([
      object('apps/v1', 'StatefulSet', 'api', {
        spec: { ...workload('api'), serviceName: 'web', volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
      }),
      object('batch/v1', 'CronJob', 'jobs', {
        spec: { schedule: '@daily', jobTemplate: { spec: { template: pod('jobs') } } },
      }),
      object('v1', 'ServiceAccount', 'runner'),
      object('v1', 'ConfigMap', 'plain', { data: { A: '1' } }),
      object('v1', 'PersistentVolumeClaim', 'disk'),
      object(rbac, 'Role', 'reader', { rules: [{ resourceNames: ['settings', 'login', 'else'] }] }),
      object(rbac, 'RoleBinding', 'reader', {
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'reader' },
        subjects,
      }),
      {
        apiVersion: rbac,
        kind: 'ClusterRoleBinding',
        metadata: { name: 'wide' },
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'reader' },
        subjects,
      },
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'system' } },
      object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
        spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } },
      }),
      object('networking.k8s.io/v1', 'Ingress', 'web', {
        spec: { defaultBackend: { service: { name: 'web' } }, tls: [{ secretName: 'login' }] },
      }),
      object('networking.k8s.io/v1', 'NetworkPolicy', 'web', {
        spec: { podSelector: { matchLabels: { app: 'web' } }, ingress: [{ from: [{ podSelector: {} }] }] },
      }),
      object('example.test/v1', 'Widget', 'web', { spec: { template: pod('widget') } }),
      {
        apiVersion: 'admissionregistration.k8s.io/v1',
        kind: 'ValidatingWebhookConfiguration',
        metadata: { name: 'hook' },
        webhooks: [
          {
            name: 'a.example.test',
            clientConfig: { service: { name: 'web', namespace: baseNamespace ?? pick(['system', 'default']) } },
          },
        ],
      },
    ]),
  ];

  const mergePatch = () => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {
      name: chance(0.97) ? 'web' : 'wep',
      namespace: baseNamespace,
      annotations: maybe(0.3, () => ({ note: pick(['a', 7, true]) })),
    },
    spec: {
      replicas: pick([undefined, 3, null, '4']),
      template: {
        spec: {
          containers: some(['extra', 'log', 'main', 'side']).map((name) =>
            chance(0.2) ? { name, $patch: 'delete' } : container(name),
          ),
          volumes: maybe(0.3, () => [
            { name: 'c', emptyDir: {}, configMap: null },
            ...some([{ $patch: 'replace' }], 0.3),
          ]),
          nodeSelector: maybe(0.3, () => ({ pool: pick(['a', 'b']), $patch: pick([undefined, 'replace', 'delete']) })),
        },
      },
    },
  });
  const pointer = () =>
    pick([
      '/spec/replicas',
      '/metadata/labels/a~1b',
      '/spec/template/spec/containers/0/args',
      '/spec/template/spec/containers/0/image',
      '/spec/paused',
    ]);
  const operation = () =>
    pick([
      ...Array.from({ length: 8 }, () => ({
        op: pick(['add', 'replace']),
        path: pointer(),
        value: pick(['x', 'yes']),
      })),
      {
        op: 'add',
        path: `/spec/template/spec/containers/${pick(['-', '0', '1', '3'])}`,
        value: container(`added-${below(1000)}`),
      },
      { op: 'add', path: '/metadata/annotations/added', value: 'x' },
      { op: 'remove', path: pointer() },
      { op: pick(['copy', 'move']), from: '/spec/selector', path: '/spec/other' },
      { op: 'test', path: '/spec/replicas', value: 1 },
    ]);
  const target = () =>
    pick([
      { kind: 'Deployment' },
      { name: 'web|api', group: 'apps' },
      { kind: 'Deployment', labelSelector: pick(['app=web', 'app!=web', 'app in (web, api)']) },
    ]);
  const patch = () =>
    pick([
      () => ({ patch: yaml(mergePatch()) }),
      () => ({ patch: yaml(mergePatch()), target: chance(0.2) ? { kind: 'Widget' } : target() }),
      () => ({ patch: yaml(Array.from({ length: 1 + below(2) }, operation)), target: target() }),
      () => ({
        patch: yaml({
          ...object('v1', 'Service', 'web'),
          spec: { ports: [{ port: pick([80, 81]), protocol: 'TCP', targetPort: 8080 }] },
        }),
      }),
      () => ({
        patch: yaml({ ...object('v1', 'ConfigMap', 'any'), $patch: 'delete' }),
        target: { name: pick(['plain', 'disk']) },
      }),
      () => ({
        patch: yaml([{ op: 'replace', path: '/metadata/name', value: `renamed-${below(1000)}` }]),
        target: { kind: 'ServiceAccount' },
      }),
    ])();
  const replacement = () => ({
    source: {
      kind: 'Service',
      fieldPath: pick([undefined, 'spec.ports.0.port', 'spec.ports.[name=http].name', 'metadata.labels.app']),
    },
    targets: [
      pick([
        {
          select: { kind: 'Deployment' },
          fieldPaths: ['spec.template.metadata.labels.app'],
          options: maybe(0.5, () => ({ delimiter: 'e', index: below(4) - 1 })),
        },
        {
          select: { name: pick(NAMES) },
          reject: [{ kind: 'Service' }],
          fieldPaths: ['metadata.labels.[example.test/from]'],
          options: { create: chance(0.9) },
        },
        {
          select: { kind: 'StatefulSet' },
          fieldPaths: ['spec.template.spec.containers.*.workingDir'],
          options: { create: true },
        },
      ]),
    ],
  });
  const changes = (level, often) => ({
    namespace: maybe(often, () => pick(['shop', 'system', level])),
    namePrefix: maybe(often, () => `${level}-`),
    nameSuffix: maybe(often / 2, () => `-${level}`),
    commonLabels: maybe(often / 2, () => ({ [level]: 'common' })),
    commonAnnotations: maybe(often / 2, () => ({ [level]: 'note' })),
    // Each level has a key of its own: kustomize shares one value among a label's places, so a later change leaks into all.
    labels: maybe(often, () => [
      { pairs: { [`${level}-tier`]: level }, includeSelectors: chance(0.3), includeTemplates: chance(0.5) },
    ]),
    images: maybe(often, () => [
      {
        name: pick(['shop', 'proxy', 'registry.test:5000/shop']),
        newName: maybe(0.4, () => 'other'),
        newTag: maybe(0.6, () => '9'),
        digest: maybe(0.3, () => 'sha256:def'),
      },
    ]),
    replicas: maybe(often / 2, () => [{ name: chance(0.9) ? 'web' : 'api', count: below(5) }]),
    patches: maybe(often * 1.5, () => Array.from({ length: 1 + below(2) }, patch)),
    replacements: maybe(often / 2, () => [replacement()]),
  });
  const generators = (behavior) => ({
    configMapGenerator: [
      {
        name: 'settings',
        namespace: baseNamespace,
        behavior,
        literals: some(['A=1', 'B="two"', 'C=x=y']),
        options: { labels: { made: String(behavior) } },
      },
    ],
    secretGenerator: maybe(behavior ? 0.3 : 0.95, () => [
      {
        name: 'login',
        namespace: baseNamespace,
        behavior,
        envs: ['login.env'],
        files: some(['note.txt', 'other=note.txt']),
      },
    ]),
  });
  const level = (name, kustomization) => ({
    [`${name}/kustomization.yaml`]: yaml(kustomization),
    [`${name}/login.env`]: `# ${name}\nuser=${name}\n\n${name}=1\n`,
    [`${name}/note.txt`]: `${name}\n`,
  });
  const overlay = (name, resources, more = {}) =>
    level(name, {
      resources,
      ...changes(name, 0.35),
      ...maybe(0.3, () => generators(pick(['merge', 'replace']))),
      ...more,
    });
  const usesBaseTwice = chance(0.15);
  return {
    'base/objects.yaml': base.map(yaml).join('---\n'),
    ...level('base', { resources: ['objects.yaml'], ...generators(undefined), ...changes('base', 0.1) }),
    ...level('extra', { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', ...changes('extra', 0.2) }),
    ...overlay('left', ['../base'], usesBaseTwice ? { namePrefix: 'left-', namespace: 'left' } : {}),
    ...overlay('right', ['../base'], { namePrefix: 'right-', namespace: pick(['left', 'right']) }),
    ...(usesBaseTwice
      ? level('top', { resources: ['../left', '../right'], namePrefix: pick(['', 'top-']) })
      : overlay('top', [pick(['../left', '../base'])], { components: some(['../extra'], 0.4) })),
  };
}

function yaml(data) {
  return stringify(data, { aliasDuplicateObjects: false, version: '1.1' });
}
