// Seeded damage to YAML files, as typing and bad merges leave it.
import assert from 'node:assert/strict';
import { dice } from './random';
import { ROOT, workspaceOf } from './workspace';

export const ODD_VALUES = [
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

export function damaged(text, { below, pick }) {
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

export const summary = (workspace) =>
  workspace.allFindings().map(({ file, start, end, rule, message }) => `${file} ${start} ${end} ${rule} ${message}`);
export const failures = (lines) => lines.filter((line) => line.includes('kubeproof/rule-failed'));

/** No rule fails while the files of `filesOf(seed)` are damaged one by one, and the findings end up as in a fresh run. */
export function assertSurvivesDamage(filesOf, seeds, damage = damaged) {
  for (let seed = 0; seed < Number(process.env.FUZZ_SEEDS ?? seeds); seed++) {
    const random = dice(seed);
    const files = filesOf(seed);
    const workspace = workspaceOf(files);
    for (let round = 0; round < 8; round++) {
      const name = random.pick(Object.keys(files).filter((each) => each.endsWith('.yaml')));
      files[name] = damage(files[name], random).trimStart();
      workspace.setText(`${ROOT}/${name}`, files[name]);
      assert.deepEqual(failures(summary(workspace)), [], `seed ${seed}, round ${round}`);
    }
    assert.deepEqual(summary(workspace), summary(workspaceOf(files)), `seed ${seed}`);
  }
}
