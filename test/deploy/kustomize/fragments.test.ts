import assert from 'node:assert/strict';
import { indexIsComplete } from '../../../server/src/project/files';
import {
  application,
  BASE,
  COMPONENT,
  DEPLOYMENT,
  flux,
  mergePatch,
  prod,
  withMergePatch,
} from '../../support/kustomize-samples';
import { object, together, WIDGET_CRD } from '../../support/objects';
import { expect, loudIn, settings } from '../../support/overlay-findings';
import { ROOT, workspaceOf } from '../../support/workspace';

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
