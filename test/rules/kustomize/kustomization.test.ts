import assert from 'node:assert/strict';
import { kustomizeRules } from '../../../server/src/rules/kustomize';
import {
  application,
  BASE,
  COMPONENT,
  DEPLOYMENT,
  flux,
  mergePatch,
  prod,
  REFUSED,
  withJsonPatch,
  withMergePatch,
} from '../../support/kustomize-samples';
import { configMap, object, pod, secret, together } from '../../support/objects';
import { runCase, testRule } from '../../support/rule-tester';

const rule = (name) => kustomizeRules.find(({ id }) => id === `kustomize/${name}`);
const REMOTE = 'bases: [https://example.test/install.yaml]\n';
const withContainers = (items) => withMergePatch(`{template: {spec: {containers: [${items}]}}}`);
const targeted = (target) =>
  `patches:\n  - target: ${target}\n    patch: "- {op: add, path: /spec/replicas, value: 2}"\n`;

describe('what kustomize refuses', () => {
  for (const [title, [name, phrase, files]] of Object.entries(REFUSED)) {
    it(`${title} is an error that quotes the real one`, () => {
      const [{ message }] = runCase(rule(name), { files, severity: 'error' });
      assert.ok(message.toLowerCase().includes((phrase as string).toLowerCase()), message);
    });
  }
});

testRule(rule('format'), {
  'takes keys in any letter case': {
    files: prod('nameprefix: a-\nvars: [{name: A, objref: {name: web}, fieldref: {fieldpath: metadata.name}}]'),
  },
  'quotes a tag': {
    files: prod('images: [{name: shop, newTag: «1.20»}]'),
    fixed: prod('images: [{name: shop, newTag: "1.20"}]'),
    safe: true,
  },
  'leaves alone a Flux object of that file name': { files: { 'kustomization.yaml': flux('  path: ./elsewhere') } },
});

testRule(rule('missing-file'), {
  'offers the file that was meant': {
    files: { ...BASE, 'base/kustomization.yaml': 'resources: [«./web.yml»]\n' },
    fixed: { 'base/kustomization.yaml': 'resources: [./web.yaml]\n' },
  },
  'only notes an ignored file': {
    files: prod('bases: [«out/all.yaml»]', { '.gitignore': 'out/\n' }),
    severity: 'info',
  },
  'only notes a file that a Makefile writes': {
    files: prod('bases: [«all.yaml»]', { Makefile: 'all:\n\trender > prod/all.yaml\n' }),
    severity: 'info',
  },
  'only notes a submodule': {
    files: prod('bases: [«../lib/x»]', { '.gitmodules': '[submodule "lib"]\n\tpath = lib\n' }),
    severity: 'info',
  },
  'only notes the input of a Secret': {
    files: prod('secretGenerator: [{name: a, envs: [«login.env»]}]'),
    severity: 'info',
  },
  'only notes the files of a template': {
    files: { 'kustomization.yaml': 'resources: [«a.yaml», «b.yaml», «c.yaml»]\n' },
    severity: 'info',
  },
  'only notes the base of a template for new folders': {
    files: { 'hack/templates/app/kustomization.yaml': 'resources: [«../base»]\n' },
    severity: 'info',
  },
  'is quiet about what lies outside the workspace or behind a variable': {
    files: prod('bases: [../../elsewhere, "${SITE}"]'),
  },
  'finds a component that a Flux object misses': {
    files: { ...BASE, 'flux.yaml': flux('  path: ./base\n  components: [«../gone»]') },
  },
});

testRule(rule('no-match'), {
  'waits for flux bootstrap to fill its files': {
    files: {
      'kustomization.yaml':
        'resources: [gotk-components.yaml, account.yaml]\npatches: [{target: {kind: Deployment, name: helm-controller}, patch: "- {op: remove, path: /spec/replicas}"}]\n',
      'account.yaml': '{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}\n',
      'gotk-components.yaml': '# To be generated.\n',
    },
  },
  'mends the name in a patch': { files: withMergePatch('{}', '«wep»'), fixed: withMergePatch('{}') },
  'knows the names that an object had before': {
    files: {
      ...withMergePatch('{}'),
      'base/kustomization.yaml': 'resources: [web.yaml]\nnamePrefix: a-\nnamespace: b\n',
    },
  },
  'warns of a target that picks nothing': {
    files: prod(targeted('{kind: Deployment, name: «wep»}')),
    severity: 'warning',
    fixed: prod(targeted('{kind: Deployment, name: web}')),
  },
  'only hints at a kind that is not there': { files: prod(targeted('{kind: «StatefulSet»}')), severity: 'hint' },
  'lets a component aim at what is not there': {
    files: prod('components: [../extra]', {
      'extra/kustomization.yaml': COMPONENT + targeted('{kind: Job, name: other}'),
    }),
  },
  'names the overlay in which a component fails': {
    files: prod('components: [../extra]', {
      'extra/kustomization.yaml': `${COMPONENT}replicas: [{name: «other», count: 1}]\n`,
    }),
    message: /\(In prod\.\)$/,
  },
  'only warns where an Application may mean another revision': {
    files: { ...BASE, 'app.yaml': application('{replicas: [{name: «wep», count: 1}]}') },
    severity: 'warning',
  },
  'warns of a container that a wrong name adds': {
    files: withContainers('{name: «app», image: "shop:2"}'),
    severity: 'warning',
    fixed: withContainers('{name: web, image: "shop:2"}'),
  },
  'takes a sidecar of another image': { files: withContainers('{name: proxy, image: "proxy:1"}') },
  'takes a second container with a command of its own': {
    files: withContainers('{name: worker, image: "shop:1", args: [work]}'),
  },
  'takes a container in the place of the old one': {
    files: withContainers('{name: app, image: "shop:2"}, {$patch: replace}'),
  },
  'warns of a mistyped image': { files: prod('images: [{name: «shpo», newTag: v2}]'), severity: 'warning' },
  'is quiet when a remote base may have the target': {
    files: prod(`${REMOTE}${targeted('{name: wep}')}replicas: [{name: other, count: 1}]`),
  },
  'is quiet when a name is a placeholder': { files: withMergePatch('{}', '${APP}') },
  'is quiet when the base is being typed': {
    files: { ...withMergePatch('{}', 'other'), 'base/web.yaml': `${DEPLOYMENT}  : [` },
  },
});

testRule(rule('patch-fails'), {
  'lets an annotation be added where there are none': {
    files: withJsonPatch('{op: add, path: /metadata/annotations/a, value: b}'),
  },
  'is quiet about a path through a placeholder': {
    files: {
      ...withJsonPatch('{op: remove, path: /spec/strategy/type}'),
      'base/web.yaml': `${DEPLOYMENT}  strategy: \${S}\n`,
    },
  },
  'finds an item without its merge key': {
    files: withMergePatch('{template: {spec: {containers: [{«image»: shop:2}]}}}'),
    message: /no "name"/,
    severity: 'warning',
  },
});

testRule(rule('invalid-entry'), {
  'warns of a tag in a new name': {
    files: prod('images: [{name: shop, newName: «registry.test/shop:2»}]'),
    message: /"registry.test\/shop:2:1"/,
    severity: 'warning',
  },
  "takes a registry's port": { files: prod('images: [{name: shop, newName: registry.test:5000/shop}]') },
  'takes a tag for an image without one': {
    files: prod('images: [{name: shop, newName: shop:2}]', { 'base/web.yaml': DEPLOYMENT.replace('shop:1', 'shop') }),
  },
});

testRule(rule('empty'), {
  'finds a file with only comments': { files: { 'kustomization.yaml': '«»# resources: [web.yaml]\n' } },
  'takes an empty list': { files: { 'kustomization.yaml': 'resources: []\n' } },
  'leaves a base to the entry that lists it': {
    files: prod('', { 'base/kustomization.yaml': 'kind: Kustomization\n' }),
  },
  'is quiet where Flux deploys': {
    files: { 'apps/kustomization.yaml': 'kind: Kustomization\n', 'flux.yaml': flux('  path: ./apps') },
  },
});

const generating = (user, fields = '', files = {}) => ({
  files: {
    'kustomization.yaml': `resources: [a.yaml]\nconfigMapGenerator: [{name: settings, literals: [a=b]}]\n${fields}\n`,
    'a.yaml': user,
    ...files,
  },
});
const reader = (name, own) => pod(own, { container: `envFrom: [{configMapRef: {name: ${name}}}]` });
const release = (name) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', `spec: {valuesFrom: [{kind: ConfigMap, name: ${name}}]}`);

testRule(rule('hashed-name'), {
  "finds a generator without its user's namespace": {
    ...generating(reader('«settings»', 'shop/web')),
    message: /lacks "namespace: shop"/,
  },
  'finds a field that Kustomize does not know': {
    ...generating(release('«settings»')),
    message: /field of a HelmRelease/,
  },
  'takes a field that is declared': generating(release('settings'), 'configurations: [b.yaml]', {
    'b.yaml': 'nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]}]\n',
  }),
  'takes a namespace that the kustomization gives to both': generating(
    reader('settings', 'shop/web'),
    'namespace: shop',
  ),
  'takes a name without a hash': generating(
    reader('settings', 'shop/web'),
    'generatorOptions: {disableNameSuffixHash: true}',
  ),
  'takes a written object of that name': generating(
    together(reader('settings', 'shop/web'), configMap('shop/settings')),
  ),
  'takes a merge into a written object, which gets no hash': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml]\nconfigMapGenerator: [{name: settings, behavior: merge}]\n',
      'a.yaml': together(release('settings'), configMap('settings')),
    },
  },
});

testRule(rule('not-built'), {
  'hints at remote bases, charts and plugins': {
    files: prod(
      'components: [«github.com/example/lib/extra?ref=v1»]\nhelmCharts: [{name: «db»}]\ngenerators: [«sops.yaml»]',
      { 'prod/sops.yaml': 'apiVersion: viaduct.ai/v1\nkind: ksops\n' },
    ),
    severity: 'hint',
  },
});

testRule(rule('outside-root'), {
  'is quiet where Flux deploys': {
    files: prod('patches: [{path: ../change.yaml}]', {
      'change.yaml': mergePatch('{}'),
      'flux.yaml': flux('  path: ./prod'),
    }),
  },
});

testRule(rule('unlisted-file'), {
  'offers to list a file': {
    files: { ...BASE, 'base/api.yaml': DEPLOYMENT.replace('name: web', 'name: «api»') },
    fixed: { 'base/kustomization.yaml': 'resources: [web.yaml, api.yaml]\n' },
  },
  'warns when a listed object needs it': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml]\n',
      'a.yaml': reader('settings', 'web'),
      'b.yaml': together(configMap('other'), configMap('«settings»')),
    },
    message: /Pod "web" needs its ConfigMap/,
    severity: 'warning',
  },
  'only hints at a Secret, which is often applied by hand': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml]\n',
      'a.yaml': pod('web', { container: 'envFrom: [{secretRef: {name: login}}]' }),
      'b.yaml': secret('«login»'),
    },
    severity: 'hint',
  },
  'is quiet about one that is commented out': {
    files: { 'kustomization.yaml': 'resources: []\n# - web.yaml\n', 'web.yaml': DEPLOYMENT },
  },
});
