import { unknownField } from '../../../server/src/rules/schema/unknown-field';
import { testRule } from '../../support/rule-tester';

const pod = (spec) => ({
  'pod.yaml': `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n      image: a:1\n  ${spec}\n`,
});
const ingress = (backend) => ({
  'ingress.yaml': `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: a\nspec:\n  defaultBackend: ${backend}\n`,
});
const budget = (selector) => ({
  'a.yaml': `apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: a\nspec:\n  selector:${selector}\n`,
});
const withCrlf = (files) => ({ 'pod.yaml': files['pod.yaml'].replaceAll('\n', '\r\n') });
const inRelease = (kubernetesVersion) => ({ settings: { kubernetesVersion } });

testRule(unknownField, {
  'is sure of a near miss in any release': {
    files: pod('«hostnetwork»: true'),
    fixed: pod('hostNetwork: true'),
    severity: 'error',
    safe: false,
  },
  'is sure of a misplaced field in any release': {
    files: pod('«workingDir»: /srv'),
    fixed: pod('    workingDir: /srv'),
    severity: 'error',
  },
  'writes the level that was left out': {
    files: pod('    «runAsUser»: 1000 # not root'),
    fixed: pod('    securityContext:\n        runAsUser: 1000 # not root'),
    severity: 'error',
  },
  'writes it with the line ends of the file': {
    files: withCrlf(pod('    «capabilities»:\n        drop: [ALL]')),
    fixed: withCrlf(pod('    securityContext:\n        capabilities:\n          drop: [ALL]')),
  },
  'takes a bare amount for a request': {
    files: pod('    resources: {«cpu»: 1}'),
    fixed: pod('    resources: {requests: {cpu: 1}}'),
    severity: 'error',
  },
  'takes a bare label for one to match': {
    files: budget('\n    matchLabels:\n      app: web\n    «example.com/tier»: front'),
    fixed: budget('\n    matchLabels:\n      app: web\n      example.com/tier: front'),
    severity: 'error',
  },
  'finds no level for a name that many types have': { files: pod('«name»: web'), severity: 'warning' },
  'names the API version that has the field': {
    files: {
      'a.yaml':
        'apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: a\nspec:\n  «metrics»: []\n',
    },
    severity: 'error',
    message: /a field of autoscaling\/v2/,
  },
  'doubts any other field when no release is chosen': {
    files: pod('«teleport»: true'),
    severity: 'warning',
    message: /1\.37 is the newest.*set kubernetesVersion/,
  },
  'doubts it in a release newer than it knows': {
    files: pod('«teleport»: true'),
    ...inRelease('1.40'),
    severity: 'info',
    message: /1\.37 is the newest/,
  },
  'doubts it in a release older than it knows': {
    files: pod('«teleport»: true'),
    ...inRelease('1.20'),
    severity: 'warning',
    message: /1\.29 is the oldest/,
  },
  'refuses it in a chosen release': { files: pod('«teleport»: true'), ...inRelease('1.34'), severity: 'error' },
  'names the release that brought a field': {
    files: pod('«hostnameOverride»: a'),
    ...inRelease('1.31'),
    severity: 'error',
    message: /came with Kubernetes 1\.34/,
  },
  'knows what 1.36 brought': {
    files: pod('«schedulingGroup»: {podGroupName: a}'),
    ...inRelease('1.35'),
    message: /came with Kubernetes 1\.36/,
  },
  'accepts that in 1.36': { files: pod('schedulingGroup: {podGroupName: a}'), ...inRelease('1.36') },
  'checks the inside of a new field': { files: pod('schedulingGroup: {«podgroupName»: a}'), severity: 'error' },
  'names the last release that had a field': {
    files: pod('«workloadRef»: {name: a}'),
    ...inRelease('1.36'),
    message: /last release that has it is Kubernetes 1\.35/,
  },
  'rewrites what is left of a removed version': {
    files: ingress('{«serviceName»: shop, «servicePort»: 80}'),
    fixed: ingress('{service: {name: shop, port: {number: 80}}}'),
    message: /left over from the removed version v1beta1/,
  },
  'only warns of a key that kubectl drops': { files: pod('«teleport»:'), ...inRelease('1.34'), severity: 'warning' },
});
