import assert from 'node:assert/strict';
import { complete } from '../../../server/src/assist/manifest/complete';
import { definition, references } from '../../../server/src/assist/manifest/navigation';
import { baseline } from '../../../server/src/rules/pod-security/baseline';
import { missingKey } from '../../../server/src/rules/reference/missing-key';
import { nearMiss } from '../../../server/src/rules/reference/near-miss';
import { selector } from '../../../server/src/rules/reference/selector';
import { cursorIn } from '../../support/cursor';
import { configMap, object, reading, service, together, workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

/** A base with a generated ConfigMap, under two overlays that rename everything. Only `prod` adds the key `extra`. */
const repository = (app, { generated = 'settings', literal = 'mode=fast', dev = '' } = {}) => ({
  'base/kustomization.yaml': `resources: [app.yaml]\nconfigMapGenerator: [{name: ${generated}, literals: [${literal}]}]\n`,
  'base/app.yaml': app,
  'dev/kustomization.yaml': `resources: [../base]\nnamePrefix: dev-\nnamespace: dev\n${dev}`,
  'prod/kustomization.yaml':
    'resources: [../base]\nnamePrefix: prod-\nnamespace: prod\nconfigMapGenerator: [{name: settings, behavior: merge, literals: [extra=1]}]\n',
});
const reader = (name, key) => workload('web', { container: reading(name, key) });
const route = (name) =>
  object(
    'gateway.networking.k8s.io/v1',
    'HTTPRoute',
    'r',
    `spec: {rules: [{backendRefs: [{name: ${name}, port: 80}]}]}`,
  );

describe('references in overlays', () => {
  testRule(missingKey, {
    'names the overlay that lacks the key': {
      files: repository(reader('settings', '«extra»')),
      message: /ConfigMap "settings" has no key "extra".*\(In dev\.\)/,
    },
    'reports a fault of the base once': {
      files: repository(reader('settings', '«port»')),
      message: /\(In dev and prod\.\)/,
    },
  });

  testRule(nearMiss, {
    'offers the name as it is written': {
      files: repository(reader('«setings»', 'mode')),
      fixed: { 'base/app.yaml': reader('settings', 'mode') },
    },
    'finds a reference that Kustomize leaves behind': {
      files: {
        'kustomization.yaml': 'resources: [a.yaml]\nnamePrefix: shop-\n',
        'a.yaml': together(service('web'), route('«web»')),
      },
      message: /deployed as "shop-web"/,
    },
    'is quiet when a remote base may have the name': {
      files: {
        'kustomization.yaml': 'resources: [a.yaml, "https://example.com/base.yaml"]\n',
        'a.yaml': together(configMap('shop-settings'), reader('settings', 'mode')),
      },
    },
  });

  testRule(selector, {
    'reports a fault of the base once': {
      files: repository(together(workload('web'), service('web', { selector: 'app: «wbe»' }))),
      message: /\(In dev and prod\.\)/,
    },
    'lands on the overlay that changed the label': {
      files: repository(together(workload('web'), service('web', { selector: 'app: web' })), {
        dev: 'labels: [{pairs: {app: «shop»}, includeTemplates: true}]\n',
      }),
      message: /so Service "web" selects no pod.*\(In dev\.\)/,
      fixed: false,
    },
    'sees the labels that an overlay adds': {
      files: {
        'kustomization.yaml': 'resources: [a.yaml]\nlabels: [{pairs: {tier: front}, includeTemplates: true}]\n',
        'a.yaml': together(workload('web'), service('web', { selector: 'app: web, tier: front' })),
      },
    },
  });

  testRule(baseline, {
    'is on in the overlay whose Namespace enforces it': {
      files: {
        ...repository(workload('web', { spec: 'hostPID: «true»' })),
        'dev/kustomization.yaml': 'resources: [../base, namespace.yaml]\nnamespace: dev\n',
        'dev/namespace.yaml': object(
          'v1',
          'Namespace',
          'dev',
          '',
          'labels: {pod-security.kubernetes.io/enforce: baseline}',
        ),
      },
      message: /\(In dev\.\)/,
    },
  });

  const follow = (ask, files) => {
    const { cursor, spelled } = cursorIn(files);
    return ask(cursor).map(spelled).sort();
  };
  const labels = (files) =>
    complete(cursorIn(files).cursor)
      .map(({ label }) => label)
      .sort();
  const patched = (patch) => ({
    ...repository(workload('web'), { dev: 'patches: [{path: patch.yaml}]\n' }),
    'dev/patch.yaml': patch,
  });

  it('lead from a renamed reference to the generator, and back', () => {
    assert.ok(
      follow(definition, repository(reader('‸settings', 'mode'))).includes('base/kustomization.yaml: settings'),
    );
    assert.deepEqual(follow(references, repository(reader('settings', 'mode'), { generated: '‸settings' })), [
      'base/app.yaml: settings',
    ]);
  });

  it('lead from a key to the overlay that adds it, and back', () => {
    assert.deepEqual(follow(definition, repository(reader('settings', '‸extra'))), [
      'prod/kustomization.yaml: extra=1',
    ]);
    assert.deepEqual(follow(references, repository(reader('settings', 'mode'), { literal: '‸mode=fast' })), [
      'base/app.yaml: mode',
    ]);
  });

  it('lead from a patch', () => {
    assert.deepEqual(follow(definition, patched(reader('settings', '‸mode'))), ['base/kustomization.yaml: mode=fast']);
  });

  it('complete with written names, and with the keys of every overlay', () => {
    assert.deepEqual(labels(repository(reader('s‸', 'mode'))), ['settings']);
    assert.deepEqual(labels(repository(reader('settings', '‸'))), ['extra', 'mode']);
    assert.deepEqual(labels(patched(reader('settings', '‸'))), ['mode']);
  });

  it('complete in a base that does not parse yet', () => {
    assert.deepEqual(labels(repository(`${object('v1', 'Pod', 'p')}spec:\n  volumes:\n    - configMap: {name: ‸\n`)), [
      'settings',
    ]);
  });
});
