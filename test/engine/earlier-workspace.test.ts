import assert from 'node:assert/strict';
import { findingsSince, openEarlierWorkspace } from '../../server/src/engine/earlier-workspace';
import { configMap, together } from '../support/objects';
import { memoryReader, nameOf, ROOT, workspaceOf } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const diskOf = (files) => new Map(Object.entries(files).map(([name, text]) => [pathOf(name), text]));

describe('the findings that a change brings', () => {
  const faulty = (name, data = 'debug: yes') => configMap(name, data);
  const cases: Record<string, [after: object, ...fresh: string[]]> = {
    'leave out one whose lines and blanks move': [{ 'a.yaml': `# note\n${faulty('a', 'x: z,  debug:  yes')}` }],
    'leave out one whose file moves': [{ 'b.yaml': faulty('a') }],
    'leave out one whose object is renamed': [{ 'a.yaml': faulty('b') }],
    'include a copy of the file, and not the original': [
      { '0/a.yaml': faulty('a'), 'a.yaml': faulty('a') },
      '0/a.yaml 1',
    ],
    'include a copy of the object, and not the original': [
      { 'a.yaml': together(faulty('b'), faulty('a')) },
      'a.yaml 1',
    ],
    'include the same fault in another object': [{ 'a.yaml': together(configMap('a'), faulty('b')) }, 'a.yaml 2'],
    'include the same fault in another field': [{ 'a.yaml': faulty('a', 'trace: yes') }, 'a.yaml 1'],
    'include another fault in the same field': [{ 'a.yaml': faulty('a', 'debug: no') }, 'a.yaml 1'],
  };
  // Each is named by its file and the number of its document.
  for (const [title, [after, ...fresh]] of Object.entries(cases))
    it(title, () => {
      const present = workspaceOf(after);
      const before = diskOf({ 'a.yaml': faulty('a') });
      const earlier = openEarlierWorkspace(present.db, memoryReader(before), [...before.keys()]);
      const findings = present.allFindings().filter(({ rule }) => rule === 'schema/wrong-type');
      assert.deepEqual(
        findingsSince(earlier, present, findings).map(
          ({ file, start }) => `${nameOf(file)} ${present.textOf(file).slice(0, start).split('---').length}`,
        ),
        fresh,
      );
    });

  it('leave out one whose quotes change, and a broken line that moves', () => {
    const freshAfter = ([old, now]: string[]) => {
      const present = workspaceOf({ 'a.yaml': now });
      const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf({ 'a.yaml': old })), [pathOf('a.yaml')]);
      assert.equal(present.allFindings().length, 1);
      return findingsSince(earlier, present, present.allFindings()).length;
    };
    const broken = (line) => `${configMap('a')}${line}\n`;
    assert.deepEqual(
      [
        [configMap('"A_b"'), configMap("'A_b'")],
        [configMap('A_b'), configMap('"A_b"')],
        [broken('x: a: b'), `# note\n${broken('x: a: b')}`],
      ].map(freshAfter),
      [0, 0, 0],
    );
  });

  it('include one that has become more severe, and not one that has become less so', () => {
    const freshAfter = (old, now) => {
      const filesAt = (level) => ({
        'a.yaml': faulty('a'),
        '.kubeproof.yaml': `rules: {schema/wrong-type: ${level}}\n`,
      });
      const present = workspaceOf(filesAt(now));
      const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf(filesAt(old))), [pathOf('a.yaml')]);
      return findingsSince(earlier, present, present.allFindings()).length;
    };
    assert.deepEqual([freshAfter('warning', 'error'), freshAfter('error', 'warning')], [1, 0]);
  });
});
