import { testRows } from '../../support/references';

const RBAC = 'rbac.authorization.k8s.io/v1';

testRows('built-in kinds', [
  [
    'v1 Pod',
    'spec: {initContainers: [{env: [{valueFrom: {secretKeyRef: {name: a, key: k, optional: true}}}]}]}',
    'Secret shop/a?[k]',
  ],
  [
    'example.com/v1 Custom',
    'spec: {template: {spec: {containers: [], volumes: [{projected: {sources: [{configMap: {name: a}}]}}]}}}',
    'ConfigMap shop/a',
  ],
  ['v1 Pod', 'spec: {serviceAccount: old, serviceAccountName: new}', 'ServiceAccount shop/new'],
  ['v1 Pod', 'spec: {serviceAccountName: "${ACCOUNT}", priorityClassName: high}', 'PriorityClass high'],
  [
    'apps/v1 StatefulSet',
    'spec: {template: {spec: {volumes: [{name: a, secret: {secretName: b}}]}}, volumeClaimTemplates: [{metadata: {name: a}}]}',
    'makes PersistentVolumeClaim a-it-${ORDINAL}',
  ],
  [`${RBAC} RoleBinding`, 'roleRef: {kind: ClusterRole, name: a}', 'ClusterRole a'],
  [`${RBAC} RoleBinding`, 'roleRef: {kind: "${KIND}", name: a}'],
  [
    `${RBAC} RoleBinding`,
    'subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: b, namespace: other}]',
    'ServiceAccount other/b',
  ],
  [`${RBAC} Role`, 'rules: [{resources: [secrets], resourceNames: [a, b]}]', 'Secret shop/a', 'Secret shop/b'],
  [
    'networking.k8s.io/v1 Ingress',
    'spec: {defaultBackend: {service: {name: a, port: {name: web}}}}',
    'Service shop/a:web',
  ],
  ['config.openshift.io/v1 Ingress', 'spec: {defaultBackend: {service: {name: a}}}'],
  ['v1 Service', 'annotations: {service.beta.openshift.io/serving-cert-secret-name: a}', 'makes Secret a'],
]);
