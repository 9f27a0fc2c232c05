import assert from 'node:assert/strict';
import { outputOfBuild } from '../../../server/src/deploy/units/builds';
import { DEPLOYMENT, prod } from '../../support/kustomize-samples';
import { DEV, expect, loudIn, settings } from '../../support/overlay-findings';
import { ROOT, workspaceOf } from '../../support/workspace';

const reading = (key, name = 'settings') =>
  `${DEPLOYMENT}          env: [{name: A, valueFrom: {configMapKeyRef: {name: ${name}, key: ${key}}}}]\n`;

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
