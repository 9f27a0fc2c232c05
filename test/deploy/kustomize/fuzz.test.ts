import assert from 'node:assert/strict';
import { mergePatch, prod, withJsonPatch } from '../../support/kustomize-samples';
import { randomOverlay } from '../../support/overlays';
import { dice } from '../../support/random';
import { ROOT, workspaceOf } from '../../support/workspace';

const ODD_VALUES = [
  '',
  'null',
  '[]',
  '{}',
  '[[]]',
  '[null]',
  '[{}]',
  '-1',
  '1e9',
  'yes',
  '""',
  '"*"',
  '"("',
  '"(a+)+$"',
  '/',
  '//',
  '/-',
  '/spec/-1',
  '~0~',
  '__proto__',
  'constructor',
  '${X}',
  '{{ x }}',
  '&a [*a]',
  '*a',
  '..',
  '.',
  '../top',
  '../left',
  '"["',
  'a.[b=.c',
  '"\\0"',
  '{$patch: delete}',
  '[{$patch: replace}]',
  '{op: copy, from: "", path: /a}',
];

function damaged(text, { below, pick }) {
  const lines = text.split('\n');
  const at = below(lines.length);
  const edits = [
    () =>
      lines.with(
        at,
        lines[at].replace(/(: |- ).*|:$/, (_, mark = ': ') => mark + pick(ODD_VALUES)),
      ),
    () =>
      lines.with(
        at,
        lines[at].replace(/(: |- ).*|:$/, (_, mark = ': ') => mark + pick(ODD_VALUES)),
      ),
    () => lines.toSpliced(at, 1 + below(3)),
    () => lines.toSpliced(at, 0, pick(lines)),
    () =>
      lines.with(
        at,
        lines[at].replace(/\w+:/, `${pick(['$patch', 'name', 'op', 'path', 'target', 'patch', 'kind'])}:`),
      ),
    () => lines.with(at, lines[at].slice(below(4))),
  ];
  return pick(edits)().join('\n');
}

const summary = (workspace) =>
  workspace.allFindings().map(({ file, start, end, rule, message }) => `${file} ${start} ${end} ${rule} ${message}`);
const failures = (lines) => lines.filter((line) => line.includes('kubeproof/rule-failed'));

describe('damaged kustomizations and patches', () => {
  it('never make a rule fail, and give the same findings after edits as afresh', () => {
    for (let seed = 0; seed < Number(process.env.FUZZ_SEEDS ?? 60); seed++) {
      const random = dice(seed);
      const files = randomOverlay(seed);
      const workspace = workspaceOf(files);
      for (let round = 0; round < 8; round++) {
        const name = random.pick(Object.keys(files).filter((each) => each.endsWith('.yaml')));
        files[name] = damaged(files[name], random).trimStart();
        workspace.setText(`${ROOT}/${name}`, files[name]);
        assert.deepEqual(failures(summary(workspace)), [], `seed ${seed}, round ${round}`);
      }
      assert.deepEqual(summary(workspace), summary(workspaceOf(files)), `seed ${seed}`);
    }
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
