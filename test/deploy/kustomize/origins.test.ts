import assert from 'node:assert/strict';
import { maskedTextOf } from '../../../server/src/engine/secrecy';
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
import { DEV, expect, loudIn } from '../../support/overlay-findings';
import { ROOT, workspaceOf } from '../../support/workspace';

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
