import { missingKind } from '../../../server/src/rules/schema/missing-kind';
import { unknownKind } from '../../../server/src/rules/schema/unknown-kind';
import { testRule } from '../../support/rule-tester';

const object = (apiVersion, kind) => ({ 'a.yaml': `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: a\n` });
const wrongVersion = (written, kind, meant, severity = 'error') => ({
  files: object(`«${written}»`, kind),
  fixed: object(meant, kind),
  severity,
  safe: false,
});
const wrongKind = (apiVersion, written, meant) => ({
  files: object(apiVersion, `«${written}»`),
  fixed: object(apiVersion, meant),
  severity: 'error',
});
const chosen = { kubernetesVersion: '1.34' };

testRule(unknownKind, {
  'refuses a name for the core group': wrongVersion('core/v1', 'ConfigMap', 'v1'),
  'refuses a capital V': wrongVersion('V1', 'ConfigMap', 'v1'),
  'refuses a core kind in another group': wrongVersion('apps/v1', 'ConfigMap', 'v1'),
  'refuses a kind without its group': wrongVersion('v1', 'Role', 'rbac.authorization.k8s.io/v1'),
  'refuses a shortened group': wrongVersion('rbac/v1', 'Role', 'rbac.authorization.k8s.io/v1'),
  'refuses a group without a version': wrongVersion(
    'rbac.authorization.k8s.io',
    'Role',
    'rbac.authorization.k8s.io/v1',
  ),
  'only doubts a misspelt group that a CRD could have': wrongVersion(
    'rbac.authorisation.k8s.io/v1',
    'Role',
    'rbac.authorization.k8s.io/v1',
    'warning',
  ),
  'only doubts a version that a later release may bring': wrongVersion(
    'rbac.authorization.k8s.io/v2',
    'Role',
    'rbac.authorization.k8s.io/v1',
    'warning',
  ),
  'refuses that version in a chosen release': {
    ...wrongVersion('rbac.authorization.k8s.io/v2', 'Role', 'rbac.authorization.k8s.io/v1'),
    settings: chosen,
  },
  'only doubts an alpha version in a release older than it knows': {
    ...wrongVersion('rbac.authorization.k8s.io/v1alpha1', 'Role', 'rbac.authorization.k8s.io/v1', 'warning'),
    settings: { kubernetesVersion: '1.20' },
  },
  'mends the letter case of a kind': wrongKind('v1', 'Configmap', 'ConfigMap'),
  'mends a plural': wrongKind('rbac.authorization.k8s.io/v1', 'Roles', 'Role'),
  'doubts a kind that a later release may bring': {
    files: object('apps/v1', '«Rollout»'),
    severity: 'warning',
    message: /set kubernetesVersion/,
  },
  'refuses that kind in a chosen release': {
    files: object('apps/v1', '«Rollout»'),
    settings: chosen,
    severity: 'error',
  },
  "leaves a custom group's namesake alone": { files: object('serving.knative.dev/v1', 'Service') },
  "leaves another tool's namesake alone": { files: object('openslo/v1', 'Service') },
  "leaves OpenShift's kinds without a group alone": { files: object('v1', 'Template'), settings: chosen },
  'leaves a removed version to its own rule': { files: object('batch/v1beta1', 'CronJob') },
  'leaves a placeholder alone': { files: object('${API}', 'Deployment') },
});

testRule(missingKind, {
  'adds the apiVersion of a known kind': {
    files: { 'a.yaml': 'kind: «ConfigMap»\nmetadata:\n  name: a\n' },
    fixed: { 'a.yaml': 'kind: ConfigMap\napiVersion: v1\nmetadata:\n  name: a\n' },
  },
  "leaves another tool's file alone, which has kinds of its own and no apiVersion at all": {
    files: { 'a.yaml': 'kind: Service\nmetadata: {name: a}\n---\nkind: Tunnel\nmetadata: {name: b}\n' },
  },
  'misses it in each of several built-in objects': {
    files: { 'a.yaml': 'kind: «ConfigMap»\nmetadata: {name: a}\n---\nkind: «Secret»\nmetadata: {name: b}\n' },
  },
  'fills an empty apiVersion': {
    files: { 'a.yaml': '«apiVersion»:\nkind: ConfigMap\nmetadata:\n  name: a\n' },
    fixed: object('v1', 'ConfigMap'),
  },
  'mends a misspelt key': {
    files: { 'a.yaml': 'apiVersion: v1\n«Kind»: ConfigMap\nmetadata:\n  name: a\n' },
    fixed: object('v1', 'ConfigMap'),
  },
  'misses the kind in a built-in group': {
    files: { 'a.yaml': 'apiVersion: «apps/v1»\nmetadata:\n  name: a\n' },
    message: /kind not set/,
  },
  'refuses a list as the kind': { files: { 'a.yaml': 'apiVersion: v1\n«kind»: [Pod]\nmetadata:\n  name: a\n' } },
  'leaves a custom group alone': { files: { 'a.yaml': 'apiVersion: tool.example.com/v1\nmetadata:\n  name: a\n' } },
  'leaves a placeholder alone': { files: object('v1', '${KIND}') },
});
