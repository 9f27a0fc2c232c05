import assert from 'node:assert/strict';
import { maskedTextOf } from '../../../server/src/engine/secrecy';
import { outputOfBuild } from '../../../server/src/deploy/units/builds';
import { indexIsComplete } from '../../../server/src/project/files';
import { resourceRule } from '../../../server/src/rules/rule';
import {
  application,
  BASE,
  COMPONENT,
  DEPLOYMENT,
  flux,
  mergePatch,
  prod,
  withJsonPatch,
  withMergePatch,
} from '../../support/kustomize-samples';
import { object, together, WIDGET_CRD } from '../../support/objects';
import { nameOf, ROOT, workspaceOf } from '../../support/workspace';

const DEV = { 'dev/kustomization.yaml': 'resources: [../base]\n' };
const reading = (key, name = 'settings') =>
  `${DEPLOYMENT}          env: [{name: A, valueFrom: {configMapKeyRef: {name: ${name}, key: ${key}}}}]\n`;
const settings = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: ${data}\n`;

/** Each error and warning as `file: the text at fault (scopes)`. */
function loudIn(workspace) {
  const loud = workspace.allFindings().filter(({ severity }) => severity === 'error' || severity === 'warning');
  return loud.map(
    ({ file, start, end, scopes }) =>
      `${nameOf(file)}: ${workspace.textOf(file).slice(start, end)} (${scopes.join(', ')})`,
  );
}
const expect = (files, ...findings) => assert.deepEqual(loudIn(workspaceOf(files)), findings);

describe('a finding in an overlay', () => {
  it('lands once on the base, and names every overlay', () =>
    expect(prod('', { ...DEV, 'base/web.yaml': `${DEPLOYMENT}  replicas: two\n` }), 'base/web.yaml: two (dev, prod)'));
  it('leaves out the overlay that mends it', () =>
    expect(
      { ...withMergePatch('{replicas: 2}'), ...DEV, 'base/web.yaml': `${DEPLOYMENT}  replicas: two\n` },
      'base/web.yaml: two (dev)',
    ));
  it('lands on the patch that supplied the value', () =>
    expect({ ...withMergePatch('{replicas: two}'), ...DEV }, 'prod/change.yaml: two (prod)'));
  it('lands within an inline patch', () =>
    expect(withJsonPatch('{op: add, path: /spec/replicas, value: two}'), 'prod/kustomization.yaml: two (prod)'));
  it('lands on the path that made an unknown field', () =>
    expect(withJsonPatch('{op: add, path: /spec/replica, value: 2}'), 'prod/kustomization.yaml: /spec/replica (prod)'));
  it('lands on the field that a replacement copied', () =>
    expect(
      prod(
        'replacements: [{source: {kind: Deployment}, targets: [{select: {}, fieldPaths: [spec.replicas], options: {create: true}}]}]',
      ),
      'base/web.yaml: web (prod)',
    ));
  it('lands in a component', () =>
    expect(
      prod('components: [../extra]', {
        'extra/kustomization.yaml': `${COMPONENT}patches: [{path: a.yaml}]\n`,
        'extra/a.yaml': mergePatch('{paused: 1}'),
      }),
      'extra/a.yaml: 1 (prod)',
    ));
  it('lands in the patch of a Flux object', () =>
    expect(
      {
        ...BASE,
        'flux.yaml': flux(
          '  path: ./base\n  patches:\n    - target: {kind: Deployment}\n      patch: |\n        - {op: add, path: /spec/paused, value: 1}',
        ),
      },
      'flux.yaml: 1 (the top folder)',
    ));
  it('lands in the patch of an Argo CD Application', () =>
    expect(
      {
        ...BASE,
        'app.yaml': application(
          '\n      patches:\n        - target: {kind: Deployment}\n          patch: |\n            - {op: add, path: /spec/paused, value: 1}',
        ),
      },
      'app.yaml: 1 (the top folder)',
    ));
  it('names the clusters, when several deploy one folder', () =>
    expect(
      {
        ...BASE,
        'base/web.yaml': `${DEPLOYMENT}  paused: 1\n`,
        'a/a.yaml': flux('  path: ./base'),
        'b/b.yaml': flux('  path: ./base\n  targetNamespace: b'),
      },
      'base/web.yaml: 1 (a, b)',
    ));

  it('lands in files that were never added, as ignored ones are not', () => {
    const workspace = workspaceOf(
      prod('', {
        'base/kustomization.yaml': 'resources: [web.yaml]\nnamspace: a\nreplicas: [{name: x}]',
        'base/web.yaml': `${DEPLOYMENT}  paused: 1\n`,
      }),
    );
    for (const name of Object.keys(BASE)) workspace.remove(`${ROOT}/${name}`);
    assert.deepEqual(loudIn(workspace), [
      'base/kustomization.yaml: namspace ()',
      'base/kustomization.yaml: x ()',
      'base/web.yaml: 1 (prod)',
    ]);
  });

  it('never shows what a patch or generator puts into a Secret', () => {
    const files = prod(
      `
      secretGenerator: [{name: login, literals: [a=hunter2-one]}]
      patches:
        - {path: a.yaml, target: {kind: Secret}}
        - target: {kind: Secret}
          patch: |
            - {op: add, path: /data/b, value: hunter2-two}
        - patch: |
            {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {c: 123456789}}`,
      { 'prod/a.yaml': '- {op: add, path: /data/d, value: 987654321}\n' },
    );
    const workspace = workspaceOf(files);
    const findings = workspace.allFindings();
    assert.ok(findings.length >= 2);
    assert.doesNotMatch(
      findings.map(({ message, file }) => message + maskedTextOf(workspace.db, file)).join(),
      /hunter2|123456789|987654321/,
    );
  });
});

describe('a patch or an incomplete base', () => {
  const partial = mergePatch('{replicas: 2}');
  it('is whole once its overlay has added the rest', () =>
    expect({ ...prod('commonLabels: {app: web}'), 'base/web.yaml': DEPLOYMENT.replace(/ {2}selector:\n.*\n/, '') }));
  it('is whole once Flux has added the rest, in a folder without a kustomization too', () => {
    const patch =
      '  patches: [{target: {kind: Deployment}, patch: "- {op: add, path: /spec/selector, value: {matchLabels: {app: web}}}"}]';
    expect({
      'apps/web/web.yaml': DEPLOYMENT.replace(/ {2}selector:\n.*\n/, ''),
      'flux.yaml': flux(`  path: ./apps\n${patch}`),
    });
  });
  it('is whole once Argo CD has added the rest', () =>
    expect({
      ...BASE,
      'base/web.yaml': DEPLOYMENT.replace(/ {2}selector:\n.*\n/, ''),
      'app.yaml': application('{commonLabels: {app: web}}'),
    }));
  it('is judged as a whole though Flux patches its kind elsewhere', () => {
    const crd = WIDGET_CRD.replace('spec: {type: object,', 'spec: {type: object, required: [size],');
    const defaults = 'patches: [{target: {kind: Widget}, patch: "- {op: add, path: /spec/size, value: small}"}]';
    expect(
      {
        'apps/kustomization.yaml': 'resources: [a.yaml]\n',
        'apps/a.yaml': together(crd, object('example.com/v1', 'Widget', 'a', 'spec: {}')),
        'flux.yaml': flux(`  path: ./elsewhere/\${SITE}\n  ${defaults}`),
      },
      'apps/a.yaml: spec (apps)',
    );
  });
  it('is not judged as a whole beside the file of its object that a kustomization picks', () =>
    expect({
      'sites/prod/kustomization.yaml': 'resources: [../../web/web.yaml]\n',
      'web/web.yaml': DEPLOYMENT,
      'web/retired.yaml': partial,
    }));
  it('is not judged as a whole when it is a step of a test', () =>
    expect({
      'e2e/scale/01-assert.yaml': partial,
      'policy/expected.yaml': partial,
      'policy/chainsaw-test.yaml': 'spec: {steps: [{try: [{assert: {file: expected.yaml}}]}]}',
    }));
  it('is not judged as a whole when it is a patch for kubeadm', () =>
    expect({ 'node/patches/kube-scheduler0.yaml': partial, 'node/corednsdeployment+strategic.yaml': partial }));
  it('is not judged as a whole while it is switched off', () =>
    expect(prod('# patches: [{path: more.yaml}]', { 'prod/more.yaml': partial })));
  it('is not judged as a whole while it is a resource that is switched off', () =>
    expect(
      prod('# bases: [more.yaml]', { 'prod/more.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: more}\n' }),
    ));
  it('is not judged as a whole when a script patches with it', () =>
    expect({
      'scale.sh': 'kubectl -n shop patch deploy web \\\n  --patch-file ops/more.yaml',
      'ops/more.yaml': partial,
    }));
  it('is not judged as a whole when it is laid over another by server-side apply', () =>
    expect({
      'web.yaml': partial.replace('name: web', 'name: web\n  annotations: {kustomize.toolkit.fluxcd.io/ssa: Merge}'),
    }));
  it('is judged as a whole when only its name tells otherwise', () => {
    for (const name of ['os-patch/web.yaml', 'web_patch.yaml', 'assert.yaml'])
      assert.ok(loudIn(workspaceOf({ [name]: partial })).includes(`${name}: spec ()`));
  });
  it('is checked field by field when its target is remote', () =>
    expect(
      {
        'kustomization.yaml': 'resources: [https://example.test/a.yaml]\npatches: [{path: a.yaml}]\n',
        'a.yaml': mergePatch('{replica: 2}'),
      },
      'a.yaml: replica ()',
    ));
  it('is not judged as a whole in a component that nothing uses', () =>
    expect({ 'kustomization.yaml': `${COMPONENT}resources: [a.yaml]\n`, 'a.yaml': partial }));
  it('is not judged as a whole when a plugin may complete it', () =>
    expect({
      'kustomization.yaml': 'resources: [a.yaml]\ntransformers: [b.yaml]\n',
      'a.yaml': partial,
      'b.yaml': 'apiVersion: example.test/v1\nkind: Filler\n',
    }));

  it('draws no error while its kustomization is not yet indexed', () => {
    const workspace = workspaceOf({ ...withMergePatch('{replicas: 2}'), 'prod/other.yaml': settings('{a: 1}') });
    workspace.db.set(indexIsComplete, false);
    workspace.remove(`${ROOT}/prod/kustomization.yaml`);
    assert.deepEqual(loudIn(workspace), ['prod/other.yaml: 1 ()']);
  });

  it('is read as Kustomize reads it: `yes` and annotations are strings', () =>
    expect(
      {
        'kustomization.yaml': 'resources: [a.yaml]\n',
        'a.yaml': settings('{a: yes, b: true}').replace('}', ', annotations: {port: 80}}'),
      },
      'a.yaml: true (kustomization.yaml)',
    ));
  it('takes vars for unknown', () =>
    expect(
      prod('vars: [{name: COUNT, objref: {name: web}}]', { 'base/web.yaml': `${DEPLOYMENT}  replicas: $(COUNT)\n` }),
    ));
});

describe('look-ups from an overlay', () => {
  const generated = (fields) => ({
    'base/web.yaml': reading('level'),
    'base/kustomization.yaml': `resources: [web.yaml]\nconfigMapGenerator: [{name: settings, ${fields}}]\n`,
  });
  const merging = 'namePrefix: a-\nconfigMapGenerator: [{name: settings, behavior: merge, literals: [level=1]}]';
  it('follow renamed objects and see generated keys', () =>
    expect(prod(merging, { ...DEV, ...generated('literals: [other=1]') }), 'base/web.yaml: level (dev)'));
  it('see a binary file, which goes under binaryData', () => {
    const workspace = workspaceOf({ ...generated('files: [level=a.jks]'), 'base/a.jks': '\xfe\xed\0\x02' });
    const { root } = [...workspace.db.get(outputOfBuild, `${ROOT}/base/kustomization.yaml`).members.values()][1]
      .resource;
    assert.deepEqual(
      [root.select('data.*').length, root.select('binaryData.*').map(({ name }) => name), loudIn(workspace)],
      [0, ['level'], []],
    );
  });
  it('are unknown when an input of the generator is missing', () =>
    expect(prod('', { ...generated('envs: [a.env]'), '.gitignore': '*.env\n' })));
  it('are unknown when an input of the generator is encrypted', () =>
    expect(prod('', { ...generated('envs: [a.env]'), 'base/a.env': 'data=ENC[AES256_GCM,data:AA==]\n' })));
  it('take a near miss for a sign, though a remote base may answer', () => {
    const files = { 'base/web.yaml': reading('a', 'setings'), 'prod/settings.yaml': settings('{a: b}') };
    expect(prod('bases: [settings.yaml]', files), 'base/web.yaml: setings (prod)');
    expect(prod('bases: [settings.yaml, https://example.test/a.yaml]', files), 'base/web.yaml: setings (prod)');
  });
  it('reach what another kustomization deploys, as it is built', () => {
    const shared = { 'base/web.yaml': reading('level'), 'shared/settings.yaml': settings('{other: a}') };
    expect(
      prod('', { ...shared, 'shared/kustomization.yaml': 'resources: [settings.yaml]\n' }),
      'base/web.yaml: level (prod)',
    );
    expect(
      prod('', {
        ...shared,
        'shared/kustomization.yaml': `resources: [settings.yaml]\n${merging.replace('a-', '""')}\n`,
      }),
    );
  });
  it('never reach another overlay of the same base', () =>
    expect(
      prod('', {
        'base/web.yaml': reading('level'),
        'dev/kustomization.yaml': 'resources: [../base]\nconfigMapGenerator: [{name: settings, literals: [a=b]}]\n',
      }),
      'base/web.yaml: level (dev)',
    ));
  it('are never answered by a patch, nor are those of loose files', () =>
    expect({
      'web.yaml': reading('level'),
      'a/kustomization.yaml': 'resources: [https://example.test/a.yaml]\npatches: [{path: a.yaml}]\n',
      'a/a.yaml': settings('{other: a}'),
    }));
});

describe('the work of a build', () => {
  it('is shared between overlays, whatever they rename', () => {
    const overlays = Array.from({ length: 200 }, (_, i) => [
      `site-${i}/kustomization.yaml`,
      `resources: [../base]\nnamespace: s${i}\nnamePrefix: s${i}-\n`,
    ]);
    const { db } = workspaceOf({ ...BASE, ...Object.fromEntries(overlays) });
    const roots = overlays.map(
      ([name]) => [...db.get(outputOfBuild, `${ROOT}/${name}`).members.values()][0].resource.root,
    );
    assert.equal(new Set(roots.map((root) => root.at('metadata', 'name').text)).size, 200);
    assert.equal(new Set(roots.map((root) => root.get('spec'))).size, 1);
  });

  it('is judged once in a single run by a rule that does not ask its scope', () => {
    const judged = [];
    const spy = (id, check) =>
      resourceRule({ id, severity: 'hint', summary: '', why: '', example: { files: {} }, check });
    const rules = [
      spy('test/alone', () => void judged.push('alone')),
      spy('test/scoped', ({ scope }) => void judged.push(scope.name)),
    ];
    workspaceOf(prod('', DEV), { rules, isSingleRun: true }).checkAll();
    assert.deepEqual(
      judged.toSorted((a, b) => a.localeCompare(b)),
      ['alone', 'dev', 'prod'],
    );
  });

  it('is redone only for the object that was edited', () => {
    const judged = [];
    const spy = resourceRule({
      id: 'test/spy',
      severity: 'hint',
      summary: '',
      why: '',
      example: { files: {} },
      check: ({ resource }) => void judged.push(resource.name),
    });
    const workspace = workspaceOf(
      prod('bases: [a.yaml]\nnamePrefix: p-\ncommonLabels: {a: b}', { 'prod/a.yaml': settings('{}') }),
      { rules: [spy] },
    );
    workspace.checkAll();
    workspace.setText(`${ROOT}/prod/a.yaml`, settings('{a: b}'));
    workspace.checkAll();
    assert.deepEqual(judged, ['p-web', 'p-settings', 'p-settings']);
  });

  it('stays bounded when folders use each other twice over', () => {
    const levels = Array.from({ length: 40 }, (_, i) => [
      `c${i}/kustomization.yaml`,
      `${COMPONENT}components: [${i < 39 ? `../c${i + 1}, ../c${i + 1}` : ''}]\n`,
    ]);
    const findings = workspaceOf(prod('components: [../c0]', Object.fromEntries(levels))).allFindings();
    assert.deepEqual([...new Set(findings.map(({ rule }) => rule))], ['kustomize/not-built']);
  });

  it('survives a cycle that is made and turned round while editing', () => {
    const workspace = workspaceOf(prod(''));
    workspace.checkAll();
    workspace.setText(`${ROOT}/base/kustomization.yaml`, 'resources: [web.yaml, ../prod]\n');
    assert.deepEqual(loudIn(workspace), ['base/kustomization.yaml: ../prod ()', 'prod/kustomization.yaml: ../base ()']);
    workspace.setText(`${ROOT}/prod/kustomization.yaml`, 'resources: []\n');
    assert.deepEqual(loudIn(workspace), []);
  });
});
