import { baseline } from '../../server/src/rules/pod-security/baseline';
import { restricted } from '../../server/src/rules/pod-security/restricted';
import { object, pod, podSpec, workload } from '../support/objects';
import { testRule } from '../support/rule-tester';

const namespace = (level, more = '') =>
  object('v1', 'Namespace', 'shop', '', `labels: {pod-security.kubernetes.io/enforce: ${level}${more}}`);
const privileged = (value, name = 'shop/web') =>
  workload(name, { container: `securityContext: {privileged: ${value}}` });
const under = (preset, text, more = {}) => ({ settings: { presets: [preset], ...more }, files: { 'a.yaml': text } });
const sysctl = (name) => pod('shop/web', { spec: `securityContext: {sysctls: [{name: ${name}, value: "1"}]}` });

testRule(baseline, {
  'is off by default': { files: { 'a.yaml': privileged('true') } },
  'is on with its preset': {
    ...under('baseline', privileged('«true»')),
    fixed: { 'a.yaml': privileged('false') },
    safe: false,
    message: /"baseline" \(privileged\)/,
  },
  'is on with the restricted preset': under('restricted', privileged('«true»')),
  'is on when it is named': {
    settings: { rules: { 'pod-security/baseline': 'error' } },
    files: { 'a.yaml': privileged('«true»') },
    severity: 'error',
  },
  'is on where a Namespace enforces it': {
    files: { 'namespaces/a.yaml': namespace('baseline'), 'apps/a.yaml': privileged('«true»') },
    message: /Its Namespace enforces/,
  },
  'can be switched off even there': {
    settings: { rules: { 'pod-security/*': 'off' } },
    files: { 'n.yaml': namespace('baseline'), 'a.yaml': privileged('true') },
  },
  'stays off in another namespace, and in none': {
    files: {
      'n.yaml': namespace('baseline'),
      'a.yaml': privileged('true', 'edge/web'),
      'b.yaml': privileged('true', 'api'),
    },
  },
  'stays off where the Namespace is privileged': {
    files: { 'n.yaml': namespace('privileged'), 'a.yaml': privileged('true') },
  },
  'stays off unless all tied Namespaces enforce': {
    files: {
      'dev/n.yaml': namespace('privileged'),
      'prod/n.yaml': namespace('baseline'),
      'a.yaml': privileged('true'),
    },
  },
  'leaves unknown values alone': under('baseline', privileged('"${PRIVILEGED}"')),
  'follows the release': under('baseline', sysctl('«net.ipv4.tcp_rmem»'), { kubernetesVersion: '1.31' }),
  'allows what a later release allows': under('baseline', sysctl('net.ipv4.tcp_rmem'), { kubernetesVersion: '1.32' }),
  "follows the Namespace's version": {
    files: {
      'n.yaml': namespace('baseline', ', pod-security.kubernetes.io/enforce-version: v1.31'),
      'a.yaml': sysctl('«net.ipv4.tcp_rmem»'),
    },
  },
  'offers a fix for each setting that can simply go': under(
    'baseline',
    pod('web', {
      container:
        'ports: [{containerPort: 80, hostPort: «80»}], securityContext: {capabilities: {add: [KILL, «SYS_ADMIN»]}, seccompProfile: {type: «Unconfined»}}',
      spec: 'hostIPC: «true», securityContext: {seLinuxOptions: {user: «root»}}',
    }),
  ),
});

const HARDENED = 'allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}';
const INHERITED = 'securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}';
const marked = (parts) => object('v1', 'Pod', 'web', `spec: ${podSpec(parts).replace('main', '«main»')}`);
const blockPod = (name, context) => `
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers:
      - name: ${name}
        image: app:1
        securityContext:
          capabilities:
            add: [NET_BIND_SERVICE]${context}`;

testRule(restricted, {
  'is off under baseline': under('baseline', pod('web')),
  'is on where a Namespace enforces it': {
    files: { 'n.yaml': namespace('restricted'), 'a.yaml': pod('shop/web').replace('main', '«main»') },
  },
  'accepts settings that the pod gives to all': under(
    'restricted',
    pod('web', { container: `securityContext: {${HARDENED}}`, spec: INHERITED }),
  ),
  'adds only what is lacking': {
    ...under('restricted', marked({ spec: INHERITED })),
    fixed: { 'a.yaml': pod('web', { container: `securityContext: {${HARDENED}}`, spec: INHERITED }) },
  },
  'fills an empty context': under('restricted', marked({ container: 'securityContext: {}' })),
  'completes the capabilities and the context around them': {
    ...under('restricted', blockPod('«web»', '')),
    fixed: {
      'a.yaml': blockPod(
        'web',
        `
            drop:
              - ALL
          allowPrivilegeEscalation: false
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault`,
      ),
    },
  },
  'points at forbidden values': under(
    'restricted',
    pod('web', {
      container:
        'securityContext: {allowPrivilegeEscalation: «true», runAsUser: «0», runAsNonRoot: «false», capabilities: {drop: [ALL], add: [«KILL»]}}',
      spec: `${INHERITED}, volumes: [{name: a, «nfs»: {server: a, path: /}}]`,
    }),
  ),
  'asks less of Windows pods': under(
    'restricted',
    pod('web', { spec: 'os: {name: windows}, securityContext: {runAsNonRoot: true}' }),
  ),
  'lets a user namespace run as root from 1.35': under(
    'restricted',
    pod('web', {
      container: `securityContext: {${HARDENED}, runAsUser: 0, seccompProfile: {type: RuntimeDefault}}`,
      spec: 'hostUsers: false',
    }),
    { kubernetesVersion: '1.35' },
  ),
  'leaves an unknown context alone': under('restricted', pod('web', { container: 'securityContext: "${CONTEXT}"' })),
});
