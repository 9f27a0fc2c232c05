import { deprecatedApi } from '../../../server/src/rules/version/deprecated-api';
import { removedApi } from '../../../server/src/rules/version/removed-api';
import { unservedApi } from '../../../server/src/rules/version/unserved-api';
import { testRule } from '../../support/rule-tester';
import { dedent } from '../../support/workspace';

const object = (apiVersion, kind, body = '', name = 'a') => ({
  'a.yaml': `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${dedent(body)}`,
});
const inRelease = (kubernetesVersion) => ({ settings: { kubernetesVersion } });
const migrated = (kind, [from, before], [to, after], safe = true) => ({
  files: object(`«${from}»`, kind, before),
  fixed: object(to, kind, after),
  safe,
  ...inRelease('1.34'),
});
const RBAC = 'rbac.authorization.k8s.io';
const FLOW = 'flowcontrol.apiserver.k8s.io';
const EXEMPT = 'spec: {type: Exempt}\n';
const PODS =
  '  template:\n    metadata:\n      labels: {app: a}\n    spec:\n      containers: [{name: a, image: "a:1"}]\n';
const SELECTOR = '  selector:\n    matchLabels:\n      app: a\n';

testRule(removedApi, {
  'names the release and the successor': {
    ...migrated('Role', [`${RBAC}/v1beta1`], [`${RBAC}/v1`]),
    message: /removed in Kubernetes 1\.22.*Use rbac\S+\/v1\./,
    severity: 'error',
  },
  'does not migrate unattended for an assumed release': {
    files: object(`«${RBAC}/v1beta1»`, 'Role'),
    severity: 'error',
    safe: false,
  },
  'only warns where some known release still serves it': {
    files: object(`«${FLOW}/v1beta3»`, 'PriorityLevelConfiguration', EXEMPT, 'exempt'),
    severity: 'warning',
    message: /Set kubernetesVersion/,
  },
  'is quiet before the removal': { files: object(`${RBAC}/v1beta1`, 'Role'), ...inRelease('1.21') },
  'advises where there is no successor': {
    files: object('«policy/v1beta1»', 'PodSecurityPolicy'),
    message: /Pod Security admission/,
    fixed: false,
  },
  'nests Ingress backends and keeps their comments': migrated(
    'Ingress',
    [
      'extensions/v1beta1',
      `
    spec:
      backend: {serviceName: other, servicePort: http}
      rules:
        - http:
            paths:
              - path: /
                backend:
                  serviceName: 'shop' # the new one
                  # not the admin port
                  servicePort: 80`,
    ],
    [
      'networking.k8s.io/v1',
      `
    spec:
      defaultBackend: {service: {name: other, port: {name: http}}}
      rules:
        - http:
            paths:
              - path: /
                pathType: ImplementationSpecific
                backend:
                  service:
                    name: 'shop' # the new one
                    port:
                      # not the admin port
                      number: 80`,
    ],
  ),
  'migrates a base whose Service an overlay renames': {
    files: {
      ...object('«extensions/v1beta1»', 'Ingress', 'spec:\n  backend:\n    serviceName: shop\n    servicePort: 80\n'),
      'service.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec: {ports: [{port: 80}]}\n',
      'kustomization.yaml': 'resources: [a.yaml, service.yaml]\nnamePrefix: dev-\nnamespace: dev\n',
    },
    fixed: object(
      'networking.k8s.io/v1',
      'Ingress',
      'spec:\n  defaultBackend:\n    service:\n      name: shop\n      port:\n        number: 80\n',
    ),
    safe: true,
    ...inRelease('1.34'),
  },
  'makes a selector from the pod labels': migrated(
    'Deployment',
    ['apps/v1beta1', `spec:\n  replicas: 2\n${PODS}`],
    ['apps/v1', `spec:\n  replicas: 2\n${SELECTOR}${PODS}`],
  ),
  'keeps the old update strategy': migrated(
    'DaemonSet',
    ['extensions/v1beta1', `spec:\n${SELECTOR}${PODS}`],
    ['apps/v1', `spec:\n${SELECTOR}  updateStrategy:\n    type: OnDelete\n${PODS}`],
  ),
  'says when defaults change': {
    ...migrated(
      'Deployment',
      ['extensions/v1beta1', `spec:\n${SELECTOR}${PODS}`],
      ['apps/v1', `spec:\n${SELECTOR}${PODS}`],
      false,
    ),
    message: /maxSurge/,
  },
  'offers no fix for a workload without labels': {
    files: object('«apps/v1beta1»', 'Deployment', 'spec: {replicas: 1}\n'),
    fixed: false,
    message: /needs a selector/,
  },
  'regroups metrics': migrated(
    'HorizontalPodAutoscaler',
    [
      'autoscaling/v2beta1',
      `
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      maxReplicas: 3
      metrics:
        - type: Resource
          resource:
            name: cpu
            targetAverageUtilization: 60`,
    ],
    [
      'autoscaling/v2',
      `
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      maxReplicas: 3
      metrics:
        - type: Resource
          resource:
            name: cpu
            target:
              averageUtilization: 60
              type: Utilization`,
    ],
  ),
  'keeps an empty selector from matching every pod': migrated(
    'PodDisruptionBudget',
    ['policy/v1beta1', 'spec:\n  minAvailable: 1\n  selector: {}\n'],
    ['policy/v1', 'spec:\n  minAvailable: 1\n'],
    false,
  ),
  'keeps a webhook failing open': migrated(
    'ValidatingWebhookConfiguration',
    [
      'admissionregistration.k8s.io/v1beta1',
      `
    webhooks:
      - name: a.example.com
        sideEffects: None
        clientConfig: {url: "https://a.example.com/"}`,
    ],
    [
      'admissionregistration.k8s.io/v1',
      `
    webhooks:
      - name: a.example.com
        sideEffects: None
        clientConfig: {url: "https://a.example.com/"}
        admissionReviewVersions:
          - v1beta1
        failurePolicy: Ignore
        matchPolicy: Exact
        timeoutSeconds: 30`,
    ],
  ),
  "moves a CRD's schema into its version": {
    files: object(
      '«apiextensions.k8s.io/v1beta1»',
      'CustomResourceDefinition',
      `
      spec:
        group: example.com
        names: {kind: Kite, plural: kites}
        version: v1
        validation:
          openAPIV3Schema:
            properties:
              spec:
                type: string # for now
                minLength: 1`,
      'kites.example.com',
    ),
    fixed: object(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      `
      spec:
        group: example.com
        names: {kind: Kite, plural: kites}
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: string # for now
                    minLength: 1
                x-kubernetes-preserve-unknown-fields: true`,
      'kites.example.com',
    ),
  },
  'keeps the comment of a field that it drops': {
    files: object(
      '«apps/v1beta1»',
      'Deployment',
      `spec:\n  rollbackTo:\n    revision: 1 # the last good one\n${SELECTOR}${PODS}`,
    ),
    fixed: object('apps/v1', 'Deployment', `spec:\n  # the last good one\n${SELECTOR}${PODS}`),
  },
});

testRule(deprecatedApi, {
  'names both releases': {
    files: object(`«${RBAC}/v1beta1»`, 'Role'),
    ...inRelease('1.20'),
    message: /since Kubernetes 1\.17, and unavailable from 1\.22/,
    severity: 'warning',
  },
  'does not migrate to a version that the release lacks': {
    files: object('«extensions/v1beta1»', 'Ingress'),
    ...inRelease('1.18'),
    message: /needs Kubernetes 1\.19/,
    fixed: false,
  },
  'is quiet before the deprecation': { files: object('v1', 'Endpoints'), ...inRelease('1.32') },
  'only notes what is not planned to go': {
    files: object('«v1»', 'Endpoints'),
    ...inRelease('1.33'),
    severity: 'info',
  },
});

testRule(unservedApi, {
  'names the release that brought a version': {
    files: object('«admissionregistration.k8s.io/v1»', 'MutatingAdmissionPolicy'),
    ...inRelease('1.35'),
    severity: 'error',
    message: /came with Kubernetes 1\.36/,
  },
  'names the release that removed an alpha version': {
    files: object('«networking.k8s.io/v1alpha1»', 'ServiceCIDR'),
    ...inRelease('1.34'),
    message: /removed in Kubernetes 1\.31/,
  },
  'notes a version that is off by default': {
    files: object('«networking.k8s.io/v1beta1»', 'ServiceCIDR'),
    ...inRelease('1.32'),
    severity: 'info',
  },
  'leaves a removed beta version to its own rule': {
    files: object(`${FLOW}/v1beta3`, 'PriorityLevelConfiguration', EXEMPT),
    ...inRelease('1.34'),
  },
});
