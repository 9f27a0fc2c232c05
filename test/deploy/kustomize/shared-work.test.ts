import assert from 'node:assert/strict';
import { outputOfBuild } from '../../../server/src/deploy/units/builds';
import { resourceRule } from '../../../server/src/rules/rule';
import { BASE, COMPONENT, prod } from '../../support/kustomize-samples';
import { DEV, loudIn, settings } from '../../support/overlay-findings';
import { ROOT, workspaceOf } from '../../support/workspace';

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
