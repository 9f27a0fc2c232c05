import assert from 'node:assert/strict';
import { assertSurvivesDamage, failures, ODD_VALUES, summary } from '../../support/damage';
import { mergePatch, prod, withJsonPatch } from '../../support/kustomize-samples';
import { randomOverlay } from '../../support/overlays';
import { dice } from '../../support/random';
import { workspaceOf } from '../../support/workspace';

describe('damaged kustomizations and patches', () => {
  it('never make a rule fail, and give the same findings after edits as afresh', () => {
    assertSurvivesDamage(randomOverlay, 60);
  });

  it('never make a rule fail, whatever stands in each field of a patch', () => {
    const { pick } = dice(1);
    const odd = () => pick(ODD_VALUES);
    for (let round = 0; round < 300; round++) {
      const operation = `op: ${pick(['add', 'remove', 'replace', 'move', 'copy', 'test', odd()])}\n        path: ${odd()}\n        from: ${odd()}\n        value: ${odd()}`;
      const merge = prod(`patches: [{path: a.yaml, target: {name: ${pick(['web', odd()])}}}]`, {
        'prod/a.yaml': mergePatch(`{template: {spec: {containers: ${odd()}, volumes: [${odd()}]}}}`),
      });
      const replacement = prod(
        `replacements: [{source: {fieldPath: ${odd()}}, targets: [{select: {}, fieldPaths: [${odd()}], options: {create: true, delimiter: ${odd()}, index: ${odd()}}}]}]`,
      );
      for (const files of [withJsonPatch(operation), merge, replacement])
        assert.deepEqual(failures(summary(workspaceOf(files))), [], JSON.stringify(files));
    }
  });

  it('end although copies would double an object a hundred times', () => {
    const copies = Array.from({ length: 100 }, (_, i) => `{op: copy, from: /spec, path: /spec/copy${i}}`);
    assert.deepEqual(failures(summary(workspaceOf(withJsonPatch(copies.join('\n      - '))))), []);
    const replacements = copies.map(
      (_, i) =>
        `{source: {fieldPath: spec}, targets: [{select: {}, fieldPaths: [spec.copy${i}], options: {create: true}}]}`,
    );
    assert.deepEqual(failures(summary(workspaceOf(prod(`replacements: [${replacements.join(', ')}]`)))), []);
  });
});
