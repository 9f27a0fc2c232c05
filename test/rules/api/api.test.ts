// What each rule underlines, says and mends. test/real/differential.test.ts tests the verdicts themselves.
import assert from 'node:assert/strict';
import { conflict } from '../../../server/src/rules/api/conflict';
import { duplicate } from '../../../server/src/rules/api/duplicate';
import { invalidName } from '../../../server/src/rules/api/invalid-name';
import { invalidValue } from '../../../server/src/rules/api/invalid-value';
import { repeatedListKey } from '../../../server/src/rules/api/repeated-list-key';
import { resources } from '../../../server/src/rules/api/resources';
import { schedule } from '../../../server/src/rules/api/schedule';
import { selectorMismatch } from '../../../server/src/rules/api/selector-mismatch';
import { undeclaredName } from '../../../server/src/rules/api/undeclared-name';
import { findingsOf, testRule } from '../../support/rule-tester';
import { cronJob, object, pod, release, service, workload } from './manifests';

testRule(invalidName, {
  'says what is wrong with a name': {
    files: pod('ports: [{name: «grpc-replication-in», containerPort: 80}]'),
    message: /19 characters.*no more than 15/,
    fixed: false,
  },
  'renames a volume with its mounts': {
    files: pod('volumeMounts: [{name: My_Cache, mountPath: /c}]', 'volumes: [{name: «My_Cache», emptyDir: {}}]'),
    fixed: pod('volumeMounts: [{name: my-cache, mountPath: /c}]', 'volumes: [{name: my-cache, emptyDir: {}}]'),
    safe: false,
  },
  'renames a label in the selector and the template together': {
    files: workload('Deployment', { selector: '«my app»: web', labels: '«my app»: web' }),
    fixed: workload('Deployment', { selector: 'my-app: web', labels: 'my-app: web' }),
  },
  'knows that each kind has its own form of name': {
    files: object('rbac.authorization.k8s.io/v1', 'Role', '', 'name: "shop:Reader"'),
  },
  'is sure of the labels of an unknown kind': {
    files: object('example.com/v1', 'Widget', '', 'name: web, labels: {team: «a b»}'),
    severity: 'error',
  },
  'only warns of the name of an unknown kind': {
    files: object('example.com/v1', 'Widget', '', 'name: «Web»'),
    severity: 'warning',
  },
  'knows that OpenShift takes other names': {
    files: object('user.openshift.io/v1', 'Group', 'users: []', 'name: Shop_Admins'),
  },
  'reads as text what no tool would expand': {
    files: object('v1', 'ConfigMap', '', 'name: «"${my-app}"», namespace: "${shop}"'),
    severity: 'error',
  },
  'follows a release that is stricter': {
    files: pod('env: [{name: «1st», value: a}]'),
    settings: release('1.31'),
    severity: 'error',
  },
  'follows a release that is laxer': { files: pod('env: [{name: 1st, value: a}]'), settings: release('1.32') },
});

testRule(invalidValue, {
  'mends a file mode that was meant as octal': {
    files: object(
      'v1',
      'Pod',
      'spec:\n  containers: [{name: web, image: web}]\n  volumes:\n    - name: a\n      secret:\n        secretName: a\n        defaultMode: «644»',
    ),
    fixed: object(
      'v1',
      'Pod',
      'spec:\n  containers: [{name: web, image: web}]\n  volumes:\n    - name: a\n      secret:\n        secretName: a\n        defaultMode: 0644',
    ),
  },
  'only warns of zero replicas that a feature gate would allow': {
    files: object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      `spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: «0»
  maxReplicas: 1
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: 1}}}]`,
    ),
    settings: { kubernetesVersion: '1.34' },
    severity: 'warning',
    message: /HPAScaleToZero/,
  },
  'is quiet about such zero replicas when no release is chosen': {
    files: object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      `spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 0
  maxReplicas: 1
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: 1}}}]`,
    ),
    settings: {},
  },
  'makes a path relative': {
    files: pod('volumeMounts: [{name: a, mountPath: /a, subPath: «/app»}]', 'volumes: [{name: a}]'),
    fixed: pod('volumeMounts: [{name: a, mountPath: /a, subPath: app}]', 'volumes: [{name: a}]'),
  },
  'keeps a registry login out of its message': {
    files: object(
      'v1',
      'Secret',
      'type: kubernetes.io/dockerconfigjson\nstringData: {«.dockerconfigjson»: hunter2-hunter2}',
    ),
    message: /^(?!.*hunter2).*JSON/,
  },
  'refuses more than a mebibyte of data': {
    files: object('v1', 'ConfigMap', `«data»: {a: ${'x'.repeat(2 ** 20 + 1)}}`),
    message: /1048576 bytes/,
  },
  'only warns of an image that a template may have but its pods may not': {
    files: object('v1', 'PodTemplate', 'template: {spec: {containers: [{name: web, image: «"web "»}]}}'),
    severity: 'warning',
  },
});

testRule(conflict, {
  'names the default that rules a field out': {
    files: service('ports: [{port: 80, «nodePort»: 30080}]'),
    message: /"nodePort" may not be set when "type" is not set/,
    fixed: service('ports: [{port: 80}]'),
  },
  'is quiet when the deciding field is unknown': {
    files: service('type: "${TYPE}", ports: [{port: 80, nodePort: 30080}]'),
  },
  'is quiet when the deciding field is misspelt': {
    files: service('tpye: NodePort, ports: [{port: 80, nodePort: 30080}]'),
  },
  'is quiet when a value may turn out empty': {
    files: pod('env: [{name: A, value: "${A}", valueFrom: {fieldRef: {fieldPath: metadata.name}}}]'),
  },
  'knows that a value with fixed text cannot': {
    files: pod('env: [{name: A, value: "${A}/bin", «valueFrom»: {fieldRef: {fieldPath: metadata.name}}}]'),
  },
  'names a caBundle without quoting it': {
    files: object(
      'apiregistration.k8s.io/v1',
      'APIService',
      `spec:
  {group: a.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: a, namespace: a},
   caBundle: "\${CA}Cg==", «insecureSkipTLSVerify»: true}`,
      'name: v1.a.example.com',
    ),
    message: /^Forbidden: "insecureSkipTLSVerify" and "caBundle" are mutually exclusive.$/,
  },
  'warns of a source that the release drops': {
    files: pod('env: [{name: A, valueFrom: {«fileKeyRef»: {volumeName: a, path: a, key: a}}}]', 'volumes: [{name: a}]'),
    settings: release('1.34'),
    severity: 'warning',
    message: /EnvFiles/,
  },
  'warns of a hook that the release drops': {
    files: pod('lifecycle: {preStop: {«sleep»: {seconds: 5}}}'),
    settings: release('1.29'),
    severity: 'warning',
  },
  'takes that hook from the next release on': {
    files: pod('lifecycle: {preStop: {sleep: {seconds: 5}}}'),
    settings: release('1.30'),
  },
  "keeps the kubelet's port from an older release's load balancer": {
    files: service('type: LoadBalancer, ports: [{port: «10250»}]'),
    settings: release('1.32'),
  },
  'applies the default of a DaemonSet': {
    files: workload('DaemonSet', { spec: 'updateStrategy: {rollingUpdate: {maxSurge: «1»}}' }),
    message: /1 by default/,
  },
});

testRule(duplicate, {
  'counts a port with the default protocol': {
    files: service('ports: [{name: a, port: 80}, {name: b, port: «80», protocol: TCP}]'),
    fixed: false,
  },
  'removes an exact copy': {
    files: pod('', 'volumes: [{name: a, emptyDir: {}}, {name: «a», emptyDir: {}}]'),
    fixed: pod('', 'volumes: [{name: a, emptyDir: {}}]'),
  },
  'takes two unknown names for different': {
    files: pod('', 'volumes: [{name: "${A}", emptyDir: {}}, {name: "${A}", emptyDir: {}}]'),
  },
});

testRule(repeatedListKey, {
  'warns of what only server-side apply refuses': {
    files: pod('env: [{name: A, value: a}, {name: «A», value: b}]'),
    severity: 'warning',
    fixed: pod('env: [{name: A, value: b}]'),
  },
  'leaves what every apply refuses to the other rule': { files: pod('', 'volumes: [{name: a}, {name: a}]') },
  'tells ports apart by protocol': { files: pod('ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]') },
});

testRule(selectorMismatch, {
  'changes the template, not the selector': {
    files: workload('Deployment', { selector: 'app: «web»', labels: 'app: site' }),
    message: /"app" to be "web" and the template has "site"/,
    fixed: workload('Deployment', {}),
  },
  'adds a missing label': {
    files: workload('DaemonSet', { selector: 'app: web, tier: «front»' }),
    fixed: workload('DaemonSet', { selector: 'app: web, tier: front', labels: 'app: web, tier: front' }),
  },
  'is quiet about an unknown label': { files: workload('Deployment', { labels: 'app: "${APP}"' }) },
});

const mountsData = 'volumeMounts: [{name: «data», mountPath: /data}]';
testRule(undeclaredName, {
  'offers the nearest volume': {
    files: pod(mountsData, 'volumes: [{name: date}]'),
    fixed: pod('volumeMounts: [{name: date, mountPath: /data}]', 'volumes: [{name: date}]'),
  },
  'is quiet when a volume has an unknown name': {
    files: pod('volumeMounts: [{name: data, mountPath: /data}]', 'volumes: [{name: "${VOLUME}"}]'),
  },
  'is an error in a StatefulSet': { files: workload('StatefulSet', { container: mountsData }), severity: 'error' },
  'is a warning where the server stores a StatefulSet unchecked': {
    files: workload('StatefulSet', { container: mountsData }),
    settings: release('1.33'),
    severity: 'warning',
    message: /fails to create its pods/,
  },
});

testRule(resources, {
  'compares across units': {
    files: pod('resources: {requests: {memory: «1Gi»}, limits: {memory: 1G}}'),
    message: /its limit of "1G"/,
  },
  'takes equal amounts': { files: pod('resources: {requests: {cpu: 500m}, limits: {cpu: 0.5}}') },
  'names the setting when releases differ': {
    files: pod('', 'resources: {requests: {cpu: «2»}, limits: {cpu: 1}}'),
    severity: 'warning',
    message: /kubernetesVersion/,
  },
});

testRule(schedule, {
  'counts Sunday as 0': { files: cronJob('schedule: «"0 3 * * 7"»'), fixed: cronJob('schedule: "0 3 * * 0"') },
  'refuses a zone that only JavaScript knows': { files: cronJob('schedule: "@daily", timeZone: «PST»') },
  'refuses another name of a zone in the wrong case': { files: cronJob('schedule: "@daily", timeZone: «Etc/Utc»') },
  'takes the older name of a zone': { files: cronJob('schedule: "@daily", timeZone: Asia/Calcutta') },
});

describe('one fault in an object', () => {
  for (const [title, files] of Object.entries({
    'a misspelt choice in a Job': object(
      'batch/v1',
      'Job',
      'spec: {template: {spec: {restartPolicy: never, containers: [{name: a, image: a}]}}}',
    ),
    'a misspelt list of volumes': pod('volumeMounts: [{name: a, mountPath: /a}]', 'volume: [{name: a}]'),
    'a misspelt handler': pod('livenessProbe: {httpget: {port: 80}}'),
    'a map where a list belongs': pod('ports: {containerPort: 80}'),
    'a field of a removed version': object(
      'networking.k8s.io/v1',
      'Ingress',
      'spec: {backend: {service: {name: web, port: {number: 80}}}}',
    ),
    'a bad name for a Service': object('v1', 'Service', 'spec: {ports: [{port: 80}]}', 'name: Web'),
  })) {
    it(`gives one finding for ${title}`, () => {
      const findings = findingsOf(files, { settings: release('1.34') }).filter(({ severity }) => severity === 'error');
      assert.equal(findings.length, 1, findings.map(({ message }) => message).join('\n'));
    });
  }
});
