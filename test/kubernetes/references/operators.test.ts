import { testRows } from '../../support/references';

const GATEWAY = 'gateway.networking.k8s.io/v1';
const ESO = 'external-secrets.io/v1';
const CNPG = 'postgresql.cnpg.io/v1';
const ISTIO = 'networking.istio.io/v1';
const PROMETHEUS = 'monitoring.coreos.com/v1';
const IMAGES = 'image.toolkit.fluxcd.io/v1';

testRows('Gateway API', [
  [`${GATEWAY} HTTPRoute`, 'spec: {rules: [{backendRefs: [{name: a, namespace: b, port: 80}]}]}', 'Service b/a:80'],
  [`${GATEWAY} HTTPRoute`, 'spec: {rules: [{backendRefs: [{name: a, group: example.com}]}]}'],
  [`${GATEWAY} TCPRoute`, 'spec: {parentRefs: [{name: a}, {name: b, kind: Service, group: ""}]}', 'Gateway shop/a'],
  [
    `${GATEWAY} Gateway`,
    'spec: {gatewayClassName: a, listeners: [{tls: {certificateRefs: [{name: b}]}}]}',
    'Secret shop/b',
    'GatewayClass a',
  ],
  [
    'gateway.envoyproxy.io/v1alpha1 SecurityPolicy',
    'spec: {targetRefs: [{kind: HTTPRoute, name: a}], oidc: {clientSecret: {name: b}}}',
    'HTTPRoute shop/a',
    'Secret shop/b',
  ],
]);

testRows('cert-manager', [
  ['cert-manager.io/v1 Certificate', 'spec: {secretName: a, issuerRef: {name: b}}', 'Issuer shop/b', 'makes Secret a'],
  ['cert-manager.io/v1 Certificate', 'spec: {issuerRef: {name: b, kind: Issuer, group: example.com}}'],
  ['networking.k8s.io/v1 Ingress', 'annotations: {cert-manager.io/cluster-issuer: a}', 'ClusterIssuer a'],
  [
    'cert-manager.io/v1 ClusterIssuer',
    'spec: {acme: {privateKeySecretRef: {name: a}, solvers: [{dns01: {cloudflare: {apiTokenSecretRef: {name: b, key: k}}}}]}}',
    'Secret b[k]',
  ],
  ['apiregistration.k8s.io/v1 APIService', 'annotations: {cert-manager.io/inject-ca-from: a/b}', 'Certificate a/b'],
]);

testRows('Cluster API', [
  [
    'cluster.x-k8s.io/v1beta2 Machine',
    'spec: {clusterName: a, infrastructureRef: {apiGroup: example.com, kind: Host, name: b}}',
    'Host shop/b',
    'Cluster shop/a',
  ],
]);

testRows('secrets', [
  [
    `${ESO} ExternalSecret`,
    'spec: {secretStoreRef: {name: a, kind: ClusterSecretStore}}',
    'ClusterSecretStore a',
    'makes Secret it',
  ],
  [
    `${ESO} PushSecret`,
    'spec: {secretStoreRefs: [{name: a}], selector: {secret: {name: b}}}',
    'SecretStore shop/a',
    'Secret shop/b',
  ],
  [
    `${ESO} ClusterSecretStore`,
    'spec: {provider: {vault: {auth: {kubernetes: {serviceAccountRef: {name: a}, secretRef: {name: b, key: k, namespace: c}}}}}}',
    'Secret c/b[k]',
  ],
]);

testRows('databases and backups', [
  [`${CNPG} Pooler`, 'spec: {cluster: {name: a}}', 'Cluster shop/a', 'makes Service it'],
  [
    'barmancloud.cnpg.io/v1 ObjectStore',
    'spec: {configuration: {s3Credentials: {accessKeyId: {name: a, key: k}}}}',
    'Secret shop/a[k]',
  ],
  [
    'rabbitmq.com/v1beta1 RabbitmqCluster',
    'spec: {}',
    'makes Service it',
    'makes Service it-nodes',
    'makes Secret it-default-user',
  ],
  [
    'volsync.backube/v1alpha1 ReplicationSource',
    'spec: {sourcePVC: a, restic: {repository: b}}',
    'PersistentVolumeClaim shop/a',
    'Secret shop/b',
  ],
  ['velero.io/v1 Schedule', 'spec: {template: {storageLocation: a}}', 'BackupStorageLocation shop/a'],
]);

testRows('proxies', [
  [`${ISTIO} VirtualService`, 'spec: {gateways: [mesh, a, b/c]}', 'Gateway shop/a', 'Gateway b/c'],
  [
    `${ISTIO} VirtualService`,
    'spec: {tcp: [{route: [{destination: {host: a.b.svc.cluster.local, port: {number: 80}}}, {destination: {host: a.example}}]}]}',
    'Service b/a:80',
  ],
  [
    'traefik.containo.us/v1alpha1 IngressRoute',
    'spec: {routes: [{services: [{name: a, port: web}], middlewares: [{name: b}, {name: c@file}]}]}',
    'Service shop/a:web',
    'Middleware shop/b',
  ],
  ['metallb.io/v1beta1 L2Advertisement', 'spec: {ipAddressPools: [a]}', 'IPAddressPool shop/a'],
]);

testRows('monitoring', [
  [
    `${PROMETHEUS} ServiceMonitor`,
    'spec: {endpoints: [{basicAuth: {password: {name: a, key: k}}}]}',
    'Secret shop/a[k]',
  ],
  [
    `${PROMETHEUS}alpha1 AlertmanagerConfig`,
    'spec: {receivers: [{name: a, slackConfigs: [{apiURL: {name: b, key: k}}]}]}',
    'Secret shop/b[k]',
  ],
  [
    'grafana.integreatly.org/v1beta1 GrafanaDashboard',
    'spec: {configMapRef: {name: a, key: k}}',
    'ConfigMap shop/a[k]',
  ],
]);

testRows('delivery', [
  [`${IMAGES} ImagePolicy`, 'spec: {imageRepositoryRef: {name: a, namespace: b}}', 'ImageRepository b/a'],
  [
    'argoproj.io/v1alpha1 Rollout',
    'spec: {strategy: {canary: {stableService: a, steps: [{analysis: {templates: [{templateName: b}]}}]}}}',
    'Service shop/a',
    'AnalysisTemplate shop/b',
  ],
  [
    'tekton.dev/v1 Pipeline',
    'spec: {tasks: [{taskRef: {name: a}}, {taskRef: {name: b, kind: ClusterTask}}]}',
    'Task shop/a',
  ],
  [
    'keda.sh/v1alpha1 ScaledObject',
    'spec: {scaleTargetRef: {name: a}, triggers: [{authenticationRef: {name: b}}]}',
    'Deployment shop/a',
    'TriggerAuthentication shop/b',
  ],
]);

testRows('Kyverno', [
  ['kyverno.io/v1 ClusterPolicy', 'spec: {rules: [{generate: {kind: Middleware, name: lan}}]}', 'makes Middleware lan'],
  ['kyverno.io/v1 Policy', 'spec: {rules: [{generate: {cloneList: {kinds: [v1/Secret]}}}]}', 'makes Secret ${name}'],
]);
