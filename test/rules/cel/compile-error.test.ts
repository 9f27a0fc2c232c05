import { compileError } from '../../../server/src/rules/cel/compile-error';
import { poolFiles, SIZES } from '../../../server/src/rules/custom/examples';
import { testRule } from '../../support/rule-tester';

const policy = (expression, more = '') => ({
  'policy.yaml': `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  validations:
    - expression: ${expression}
${more}`,
});
const webhook = (expression) => ({
  'hook.yaml': `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://a.example.com/"}
    matchConditions:
      - name: a
        expression: ${expression}
`,
});
const crd = (rule) => poolFiles([...SIZES, 'x-kubernetes-validations:', `  - rule: ${rule}`], []);
const inRelease = (kubernetesVersion) => ({ settings: { kubernetesVersion } });

testRule(compileError, {
  'names an unclosed bracket': {
    files: policy('«(object.a == 1»'),
    message: /Syntax error: missing "\)"/,
    severity: 'error',
  },
  'names a word that is no operator': { files: policy('«object.a and object.b»'), message: /writes "and" as &&/ },
  'names an unknown escape': { files: policy(String.raw`«object.a.matches('\d')»`), message: /\\d is no escape/ },
  'takes optional values and two variables': {
    files: policy("object.?spec.ports.orValue([]).all(i, port, port[?'name'].hasValue())"),
  },
  'points at an undeclared variable': { files: policy('«self».a == 1'), message: /undeclared reference to 'self'/ },
  'has params only with a paramKind': { files: policy('«params».a == 1') },
  'has them with one': { files: policy('params.a == 1', '  paramKind: {apiVersion: v1, kind: ConfigMap}\n') },
  'knows the declared variables': {
    files: policy('variables.«sise» == 1', '  variables: [{name: size, expression: "1"}]\n'),
    message: /Did you mean 'size'/,
  },
  'wants a boolean': { files: policy('«object.spec.paused»'), message: /must evaluate to bool, but its type is dyn/ },
  'doubts a function that a later release may bring': { files: policy('object.a.«isPrime»()'), severity: 'warning' },
  'refuses it in a chosen release': { files: policy('object.a.«isPrime»()'), ...inRelease('1.34'), severity: 'error' },
  'names the release that a function needs': {
    files: policy('«isSemver»(object.a)'),
    ...inRelease('1.33'),
    message: /needs Kubernetes 1\.34/,
  },
  "checks a webhook's conditions": {
    files: webhook("request.«userinfo».username != 'a'"),
    fixed: webhook("request.userInfo.username != 'a'"),
  },
  'knows the fields of a CRD': { files: crd('self.«idel» < 3'), fixed: crd('self.idle < 3') },
  'knows their types': {
    files: crd(`«self.idle == 'a'»`),
    message: /no matching overload for '_==_' applied to '\(int, string\)'/,
  },
  'knows that a number is never null': { files: crd('«self.idle != null»'), message: /applied to '\(int, null\)'/ },
  'counts the clauses of a format': {
    files: policy("object.a == '%s of %d%%'.«format»([object.b])"),
    message: /2 clauses, but its list 1 value/,
  },
  'wants a time with its date': { files: policy("object.a > «timestamp»('2025-01-31')") },
  'leaves a placeholder alone': { files: policy('object.a == ${LIMIT}') },
  'survives deep nesting': { files: policy(`${'('.repeat(5000)}true${')'.repeat(5000)}`) },
});
