// Small objects and layouts for tests of Kustomize.
import { dedent } from './workspace';

export const DEPLOYMENT = dedent(`
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
          - name: web
            image: shop:1`);

export const BASE = { 'base/kustomization.yaml': 'resources: [web.yaml]\n', 'base/web.yaml': DEPLOYMENT };
export const COMPONENT = 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n';

/** The base, and an overlay `prod` with further fields and files. */
export function prod(fields, files = {}) {
  return { ...BASE, 'prod/kustomization.yaml': `resources: [../base]\n${dedent(fields)}\n`, ...files };
}

export const mergePatch = (spec, name = 'web') =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${name}\nspec: ${spec}\n`;
export const withMergePatch = (spec, name = 'web') =>
  prod('patches: [{path: change.yaml}]', { 'prod/change.yaml': mergePatch(spec, name) });
export const withJsonPatch = (operation) =>
  prod(`patches:\n  - target: {kind: Deployment}\n    patch: |\n      - ${operation}`);

export const flux = (spec) =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: web}\nspec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n${spec}\n`;

export const application = (kustomize) =>
  `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec:\n  project: default\n  destination: {name: in-cluster}\n  source:\n    repoURL: https://git.example/shop.git\n    path: base\n    kustomize: ${kustomize}\n`;

const replacement = (source, path) =>
  prod(`replacements:\n  - source: ${source}\n    targets: [{select: {kind: Deployment}, fieldPaths: [${path}]}]`);

/** What `kustomize build prod` refuses: the rule that says so, a phrase of the real error, and the files with the finding marked. */
export const REFUSED = {
  'an unknown field': ['format', 'unknown field', prod('«nameprefx»: a-')],
  'an unknown field further down': ['format', 'unknown field', prod('images: [{name: shop, «tag»: "2"}]')],
  'a tag that is a number': ['format', 'cannot unmarshal number', prod('images: [{name: shop, newTag: «1.20»}]')],
  'a patch given as a bare path': [
    'format',
    'cannot unmarshal string',
    prod('patches: [«change.yaml»]', { 'prod/change.yaml': mergePatch('{}') }),
  ],
  'a wrong kind': ['format', 'should be Kustomization or Component', prod('kind: «Kustomisation»')],
  'a wrong apiVersion': [
    'format',
    'should be kustomize.config.k8s.io/v1beta1',
    prod('apiVersion: «kustomize.config.k8s.io/v1»'),
  ],
  'a missing patch': ['missing-file', 'no such file or directory', prod('patches: [{path: «gone.yaml»}]')],
  'a missing generator input': [
    'missing-file',
    'no such file or directory',
    prod('configMapGenerator: [{name: a, files: [«key=gone.txt»]}]'),
  ],
  'a folder without a kustomization': [
    'missing-file',
    'unable to find one of',
    prod('bases: [«../other»]', { 'other/a.txt': '' }),
  ],
  'a file as a component': [
    'missing-file',
    'must build at directory',
    prod('components: [«a.txt»]', { 'prod/a.txt': '' }),
  ],
  'a folder as a patch': [
    'missing-file',
    'must resolve to a file',
    prod('patches: [{path: «more»}]', { 'prod/more/a.txt': '' }),
  ],
  'a kustomization that lists itself': ['cycle', 'cycle detected', prod('bases: [«.»]')],
  'a component that lists itself': [
    'cycle',
    'cycle detected',
    prod('components: [../extra]', { 'extra/kustomization.yaml': `${COMPONENT}components: [«../extra»]\n` }),
  ],
  'a base listed twice': ['duplicate', 'already registered id', prod('bases: [«../base»]')],
  'a patch listed as a resource': [
    'duplicate',
    'already registered id',
    prod('bases: [change.yaml]', { 'prod/change.yaml': mergePatch('{replicas: 2}', '«web»') }),
  ],
  'a generator without its behavior': [
    'duplicate',
    'must be merge or replace',
    prod('configMapGenerator: [{name: a}, {name: «a»}]'),
  ],
  'a repeated literal': [
    'duplicate',
    'illegally repeats the key',
    prod('configMapGenerator: [{name: a, literals: [k=1, «k=2»]}]'),
  ],
  'namesakes that are moved into one namespace': [
    'duplicate',
    'produces ID conflict',
    prod('bases: [a.yaml]\nnamespace: «shop»', {
      'prod/a.yaml': DEPLOYMENT.replace('name: web', 'name: web\n  namespace: other'),
    }),
  ],
  'a variable for another name': [
    'no-match',
    'cannot be mapped to a field',
    prod('vars: [{name: A, objref: {apiVersion: apps/v1, kind: Deployment, name: «wep»}}]'),
  ],
  'a patch for another name': ['no-match', 'no matches for Id', withMergePatch('{replicas: 2}', '«wep»')],
  'a patch for another namespace': [
    'no-match',
    'no matches for Id',
    withMergePatch('{replicas: 2}', 'web\n  namespace: «shop»'),
  ],
  'a patch for another version': [
    'no-match',
    'no matches for Id',
    prod('patches: [{path: a.yaml}]', { 'prod/a.yaml': mergePatch('{}').replace('apps/v1', '«apps/v1beta2»') }),
  ],
  'replicas for another name': ['no-match', 'does not match a config', prod('replicas: [{name: «wep», count: 2}]')],
  'a merge into nothing': [
    'no-match',
    'cannot merge or replace',
    prod('configMapGenerator: [{name: «a», behavior: merge}]'),
  ],
  'a replacement without a source': [
    'no-match',
    'nothing selected by',
    replacement('{kind: «Service»}', 'metadata.name'),
  ],
  'a replacement from a missing field': [
    'no-match',
    'is missing for replacement source',
    replacement('{kind: Deployment, fieldPath: «spec.x»}', 'metadata.name'),
  ],
  'a replacement into a missing field': [
    'no-match',
    'unable to find field',
    replacement('{kind: Deployment}', '«spec.x»'),
  ],
  'an addition below a missing field': [
    'patch-fails',
    'doc is missing path',
    withJsonPatch('{op: add, path: «/metadata/labels/a», value: b}'),
  ],
  'the removal of a missing field': [
    'patch-fails',
    'Unable to remove nonexistent key',
    withJsonPatch('{op: remove, path: «/spec/replicas»}'),
  ],
  'an index past the end': [
    'patch-fails',
    'invalid index',
    withJsonPatch('{op: remove, path: «/spec/template/spec/containers/1»}'),
  ],
  'a failing test': ['patch-fails', 'test failed', withJsonPatch('{op: test, path: «/kind», value: Pod}')],
  'an unknown operation': ['patch-fails', 'Unexpected kind', withJsonPatch('{op: «set», path: /kind}')],
  'a mapping in place of a list': [
    'patch-fails',
    'wrong node kind',
    withMergePatch('{template: {spec: {«containers»: {name: web}}}}'),
  ],
  'an unknown directive': ['patch-fails', 'unknown patch strategy', withMergePatch('{$patch: «remove»}')],
  'a component as a resource': [
    'invalid-entry',
    "expected kind != 'Component'",
    prod('bases: [«../extra»]', { 'extra/kustomization.yaml': `${COMPONENT}namePrefix: a\n` }),
  ],
  'a base as a component': ['invalid-entry', "expected kind 'Component'", prod('components: [«../base»]')],
  'an empty base': [
    'invalid-entry',
    'kustomization.yaml is empty',
    prod('bases: [«../other»]', { 'other/kustomization.yaml': 'resources:\n' }),
  ],
  'a JSON patch without a target': [
    'invalid-entry',
    'must specify a target',
    prod('patches:\n  - patch: |\n      «- {op: remove, path: /spec}»'),
  ],
  'a patch without a header': [
    'invalid-entry',
    'unable to parse SM or JSON patch',
    prod('patches: [{path: a.yaml, target: {}}]', { 'prod/a.yaml': '«spec»: {}\n' }),
  ],
  'a values file as a resource': [
    'invalid-entry',
    'missing Resource metadata',
    prod('bases: [a.yaml]', { 'prod/a.yaml': '«replicaCount»: 2\n' }),
  ],
  'operations in brackets that are not JSON': [
    'invalid-entry',
    'unable to parse SM or JSON patch',
    prod('patches: [{path: a.yaml, target: {kind: Deployment}}]', {
      'prod/a.yaml': '«[{op: add, path: /spec/paused, value: true}]»\n',
    }),
  ],
  'two patches for one target': [
    'invalid-entry',
    'Multiple Strategic-Merge Patches',
    prod('patches: [{path: a.yaml, «target»: {kind: Deployment}}]', {
      'prod/a.yaml': `${mergePatch('{}')}---\n${mergePatch('{}')}`,
    }),
  ],
  'two kustomizations in a folder': [
    'invalid-entry',
    'Found multiple kustomization files',
    { 'prod/kustomization.yaml': '«resources»: []\n', 'prod/kustomization.yml': '«resources»: []\n' },
  ],
  'a literal without a value': [
    'invalid-entry',
    'invalid literal source',
    prod('configMapGenerator: [{name: a, literals: [«k»]}]'),
  ],
};
