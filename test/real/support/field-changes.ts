const labels = { app: 'web', tier: 'front' };
const container = {
  name: 'app',
  image: 'app:1',
  args: ['a', 'b'],
  env: [{ name: 'A', value: '1' }],
  resources: { requests: { cpu: 0.5, memory: '1024Mi' } },
};
const workload = {
  selector: { matchLabels: labels },
  template: { metadata: { labels: { ...labels, more: 'x' } }, spec: { containers: [container] } },
};
const claim = {
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'fast',
  resources: { requests: { storage: '2048Mi' } },
};
const job = { template: { spec: { restartPolicy: 'Never', containers: [container] } } };
const failurePolicy = (value) => ({ rules: [{ action: 'FailJob', onExitCodes: { operator: 'In', values: [value] } }] });
const binding = {
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
  subjects: [{ kind: 'User', name: 'a' }],
};
const source = (name) => ({ kind: 'PersistentVolumeClaim', name });
const fullClaimTemplate = {
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data', labels },
  spec: { ...claim, volumeMode: 'Filesystem' },
};
const fullPod = {
  restartPolicy: 'Never',
  dnsPolicy: 'ClusterFirst',
  serviceAccountName: 'runner',
  nodeSelector: labels,
  tolerations: [{ key: 'spot', operator: 'Exists' }],
  volumes: [
    { name: 'settings', configMap: { name: 'settings' } },
    { name: 'scratch' },
    { name: 'host', hostPath: { path: '/var/log' } },
  ],
  containers: [
    {
      ...container,
      env: [...container.env, { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }],
      ports: [{ containerPort: 80 }],
      volumeMounts: [
        { name: 'settings', mountPath: '/a' },
        { name: 'settings', mountPath: '/b' },
      ],
      livenessProbe: { httpGet: { port: 80 }, periodSeconds: 5 },
    },
  ],
};
const volume = {
  capacity: { storage: '1Gi' },
  accessModes: ['ReadWriteOnce'],
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'disk', operator: 'Exists' }] }] } },
};
const volumeOf = (volumeSource, changes) =>
  ['v1', 'PersistentVolume', 'persistentvolumes', { spec: { ...volume, ...volumeSource } }, changes] as const;
const SELECTOR_CHANGES = [
  ['spec.selector.matchLabels.more', 'x'],
  ['spec.selector.matchLabels', { app: 'web' }],
  ['spec.template.spec.containers.0.image', 'app:2'],
  ['spec.replicas', 3],
];

/** apiVersion, kind, plural, the stored content, the changes to try, and any status to give it. */
export const SUBJECTS = [
  [
    'v1',
    'Service',
    'services',
    { spec: { clusterIP: '10.96.0.50', ports: [{ port: 80 }] } },
    [
      ['spec.clusterIP', '10.96.0.51'],
      ['spec.clusterIP', 'None'],
      ['spec.clusterIP', ''],
      ['spec.clusterIP', undefined],
      ['spec.selector', labels],
      ['spec', { clusterIP: '10.96.0.51', clusterIPs: ['10.96.0.51'], ports: [{ port: 80 }] }],
      ['spec', { type: 'ExternalName', externalName: 'example.com' }],
    ],
  ],
  [
    'v1',
    'Service',
    'services',
    { spec: { type: 'LoadBalancer', loadBalancerClass: 'example.com/a', ports: [{ port: 80 }] } },
    [
      ['spec.loadBalancerClass', 'example.com/b'],
      ['spec.loadBalancerClass', undefined],
      ['spec', { ports: [{ port: 80 }] }],
    ],
  ],
  [
    'v1',
    'Pod',
    'pods',
    { spec: { containers: [container] } },
    [
      ['spec.containers.0.image', 'app:2'],
      ['spec.containers.0.args', ['c']],
      ['spec.containers.0.resources.requests.cpu', 1],
      ['spec.restartPolicy', 'Never'],
      ['spec.activeDeadlineSeconds', 60],
      ['spec.nodeSelector', labels],
    ],
  ],
  volumeOf({ nfs: { server: 'a.example.com', path: '/a', readOnly: true } }, [
    ['spec.nfs.server', 'b.example.com'],
    ['spec.nfs.readOnly', undefined],
    ['spec.capacity.storage', '2Gi'],
  ]),
  volumeOf({ csi: { driver: 'a.example.com', volumeHandle: 'a' } }, [
    ['spec.csi.volumeHandle', 'b'],
    ['spec.csi.controllerExpandSecretRef', { name: 'a', namespace: 'a' }],
  ]),
  volumeOf({ hostPath: { path: '/a' } }, [
    ['spec.hostPath.path', '/b'],
    ['spec.volumeMode', 'Block'],
  ]),
  volumeOf({ local: { path: '/a' } }, [['spec.local.path', '/b']]),
  [
    'storage.k8s.io/v1',
    'CSIDriver',
    'csidrivers',
    { spec: {} },
    [
      ['spec.attachRequired', false],
      ['spec.volumeLifecycleModes', ['Ephemeral']],
      ['spec.podInfoOnMount', true],
    ],
  ],
  ['v1', 'Secret', 'secrets', { type: 'example.com/own', data: { a: 'YQ==' } }, [['type', undefined]]],
  [
    'v1',
    'Secret',
    'secrets',
    { type: 'Opaque', immutable: true, data: { a: 'YQ==', b: 'Yg==' } },
    [
      ['type', undefined],
      ['data.b', undefined],
      ['immutable', undefined],
    ],
  ],
  [
    'storage.k8s.io/v1',
    'StorageClass',
    'storageclasses',
    { provisioner: 'example.com/a', parameters: { a: '1' }, reclaimPolicy: 'Retain', volumeBindingMode: 'Immediate' },
    [
      ['parameters', undefined],
      ['reclaimPolicy', undefined],
      ['volumeBindingMode', undefined],
    ],
  ],
  [
    'apps/v1',
    'StatefulSet',
    'statefulsets',
    {
      spec: {
        ...workload,
        serviceName: 'web',
        podManagementPolicy: 'Parallel',
        volumeClaimTemplates: [fullClaimTemplate],
      },
    },
    [
      'serviceName',
      'podManagementPolicy',
      'volumeClaimTemplates',
      'volumeClaimTemplates.0.kind',
      'volumeClaimTemplates.0.metadata.labels',
      'volumeClaimTemplates.0.spec.storageClassName',
      'volumeClaimTemplates.0.spec.volumeMode',
    ].map((path) => [`spec.${path}`, undefined]),
  ],
  [
    'batch/v1',
    'Job',
    'jobs',
    { spec: { completions: 3, template: { spec: fullPod } } },
    [
      ['spec.completions', undefined],
      ['spec.template.spec.containers.0.env', [fullPod.containers[0].env[1]]],
      ...[
        'dnsPolicy',
        'nodeSelector',
        'tolerations',
        'containers.0.args',
        'containers.0.ports',
        'containers.0.resources',
        'containers.0.volumeMounts',
        'containers.0.livenessProbe.periodSeconds',
      ].map((path) => [`spec.template.spec.${path}`, undefined]),
    ],
  ],
  [
    'v1',
    'Secret',
    'secrets',
    { data: { a: 'YQ==' } },
    [
      ['type', 'example.com/other'],
      ['type', 'Opaque'],
      ['data.a', 'Yg=='],
      ['immutable', true],
    ],
  ],
  [
    'v1',
    'Secret',
    'secrets',
    { immutable: true, data: { a: 'YQ==' } },
    [
      ['data.a', 'Yg=='],
      ['data.b', 'Yg=='],
      ['stringData', { a: 'a' }],
      ['stringData', { a: 'b' }],
      ['immutable', false],
    ],
  ],
  [
    'v1',
    'ConfigMap',
    'configmaps',
    { immutable: true, data: { a: 'x\ny\n' }, binaryData: { b: 'YQ==' } },
    [
      ['data.a', 'x\ny'],
      ['binaryData.b', 'Yg=='],
      ['metadata.labels', labels],
    ],
  ],
  [
    'v1',
    'PersistentVolumeClaim',
    'persistentvolumeclaims',
    { spec: claim },
    [
      ['spec.accessModes', ['ReadWriteMany']],
      ['spec.storageClassName', 'slow'],
      ['spec.storageClassName', ''],
      ['spec.volumeMode', 'Block'],
      ['spec.volumeMode', 'Filesystem'],
      ['spec.volumeName', 'disk'],
      ['spec.resources.requests.storage', '2Gi'],
      ['spec.resources.requests.storage', '3Gi'],
      ['spec.selector', { matchLabels: labels }],
      ['spec.dataSource', source('a')],
      ['spec.dataSourceRef', source('a')],
      ['spec.resources.limits', { storage: '9Gi' }],
      ['spec.volumeAttributesClassName', 'gold'],
    ],
  ],
  [
    'v1',
    'PersistentVolumeClaim',
    'persistentvolumeclaims',
    { spec: { ...claim, volumeName: 'disk' } },
    [
      ['spec.resources.requests.storage', '3Gi'],
      ['spec.resources.requests.storage', '1Gi'],
      ['spec.volumeName', 'other'],
      ['spec.volumeName', undefined],
      ['spec.storageClassName', undefined],
      ['spec.volumeAttributesClassName', 'gold'],
    ],
    { phase: 'Bound', capacity: { storage: '2Gi' } },
  ],
  [
    'apps/v1',
    'Deployment',
    'deployments',
    { spec: workload },
    [
      ...SELECTOR_CHANGES,
      ['spec.selector.matchExpressions', []],
      ['spec.selector.matchExpressions', [{ key: 'app', operator: 'Exists' }]],
    ],
  ],
  ['apps/v1', 'DaemonSet', 'daemonsets', { spec: workload }, SELECTOR_CHANGES.slice(0, 3)],
  ['apps/v1', 'ReplicaSet', 'replicasets', { spec: workload }, SELECTOR_CHANGES],
  [
    'apps/v1',
    'StatefulSet',
    'statefulsets',
    { spec: { ...workload, serviceName: 'web', volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] } },
    [
      ...SELECTOR_CHANGES,
      ['spec.serviceName', 'other'],
      ['spec.podManagementPolicy', 'Parallel'],
      ['spec.podManagementPolicy', 'OrderedReady'],
      ['spec.minReadySeconds', 5],
      ['spec.volumeClaimTemplates.0.spec.resources.requests.storage', '3Gi'],
      ['spec.volumeClaimTemplates.0.metadata.labels', labels],
      ['spec.volumeClaimTemplates', []],
      ['spec.volumeClaimTemplates.0.kind', 'PersistentVolumeClaim'],
      ['spec.volumeClaimTemplates.1', { metadata: { name: 'logs' }, spec: claim }],
    ],
  ],
  [
    'batch/v1',
    'Job',
    'jobs',
    { spec: { ...job, podFailurePolicy: failurePolicy(1) } },
    [
      ['spec.template.spec.containers.0.image', 'app:2'],
      ['spec.template.spec.containers.0.args', ['a']],
      ['spec.template.spec.containers.0.env.1', { name: 'B', value: '2' }],
      ['spec.template.spec.containers.0.env.0.value', ''],
      ['spec.template.spec.containers.0.resources.requests.cpu', '500m'],
      ['spec.template.spec.hostNetwork', false],
      ['spec.template.spec.nodeSelector', labels],
      ['spec.template.metadata', { labels }],
      ['spec.completions', 2],
      ['spec.completions', 1],
      ['spec.parallelism', 2],
      ['spec.completionMode', 'Indexed'],
      ['spec.podFailurePolicy', failurePolicy(2)],
      ['spec.backoffLimit', 1],
    ],
  ],
  [
    'batch/v1',
    'Job',
    'jobs',
    { spec: { ...job, suspend: true } },
    [
      ['spec.template.spec.nodeSelector', labels],
      ['spec.template.metadata', { labels }],
      ['spec.template.spec.containers.0.image', 'app:2'],
    ],
  ],
  [
    'batch/v1',
    'Job',
    'jobs',
    {
      spec: {
        ...job,
        ...workload,
        template: { ...workload.template, ...job.template },
        manualSelector: true,
        completionMode: 'Indexed',
        completions: 2,
        backoffLimitPerIndex: 1,
      },
    },
    [
      ['spec.selector.matchLabels.more', 'x'],
      ['spec.backoffLimitPerIndex', 2],
    ],
  ],
  [
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    'rolebindings',
    binding,
    [
      ['roleRef.name', 'edit'],
      ['roleRef.kind', 'Role'],
      ['subjects.0.name', 'b'],
    ],
  ],
  [
    'rbac.authorization.k8s.io/v1',
    'ClusterRoleBinding',
    'clusterrolebindings',
    binding,
    [
      ['roleRef.name', 'edit'],
      ['subjects', []],
    ],
  ],
  [
    'storage.k8s.io/v1',
    'StorageClass',
    'storageclasses',
    { provisioner: 'example.com/a', parameters: { a: '1', b: '2' } },
    [
      ['provisioner', 'example.com/b'],
      ['parameters.a', '2'],
      ['parameters', { a: '1' }],
      ['reclaimPolicy', 'Retain'],
      ['reclaimPolicy', 'Delete'],
      ['volumeBindingMode', 'WaitForFirstConsumer'],
      ['allowVolumeExpansion', true],
    ],
  ],
  [
    'networking.k8s.io/v1',
    'IngressClass',
    'ingressclasses',
    { spec: { controller: 'example.com/a' } },
    [['spec.controller', 'example.com/b']],
  ],
  ['node.k8s.io/v1', 'RuntimeClass', 'runtimeclasses', { handler: 'a' }, [['handler', 'b']]],
  [
    'scheduling.k8s.io/v1',
    'PriorityClass',
    'priorityclasses',
    { value: 5 },
    [
      ['value', 6],
      ['preemptionPolicy', 'Never'],
      ['description', 'x'],
    ],
  ],
  [
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'customresourcedefinitions',
    {
      metadata: { name: 'carts.shop.example.com' },
      spec: {
        group: 'shop.example.com',
        scope: 'Namespaced',
        names: { kind: 'Cart', plural: 'carts' },
        versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
      },
    },
    [
      ['spec.scope', 'Cluster'],
      ['spec.names.kind', 'Basket'],
      ['spec.names.shortNames', ['ca']],
    ],
  ],
] as const;
