import assert from 'node:assert/strict';
import { findingsSince, openEarlierWorkspace } from '../../server/src/engine/earlier-workspace';
import { configMap, together } from '../support/objects';
import { probe } from '../support/probe';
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
    'include another fault in a renamed object': [{ 'a.yaml': faulty('b', 'trace: yes') }, 'a.yaml 1'],
    'include the same fault in a renamed object of another file': [{ 'b.yaml': faulty('b') }, 'b.yaml 1'],
    'include the same fault in a namesake of another kind': [
      { 'a.yaml': together(configMap('a'), faulty('a').replace('ConfigMap', 'Secret')) },
      'a.yaml 2',
    ],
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

  it('include a copy where only that is asked about, and the original is as it was', () => {
    const before = { 'a.yaml': faulty('a') };
    const present = workspaceOf({ ...before, 'copy/a.yaml': faulty('a') });
    const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf(before)), [pathOf('a.yaml')]);
    assert.equal(findingsSince(earlier, present, present.findingsIn(pathOf('copy/a.yaml'))).length, 1);
  });

  it('leave out one that moves in a file that is no manifest', () => {
    const [name, text] = ['group_vars/all.yml', 'a: 1\na: 2\n'];
    const present = workspaceOf({ [name]: `# note\n${text}` });
    const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf({ [name]: text })), [pathOf(name)]);
    assert.deepEqual([present.allFindings().length, findingsSince(earlier, present, present.allFindings())], [1, []]);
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

describe('a finding is known again by the text that it marks', () => {
  /** Marks the value of `data.mode`, or with `atTop` the first character of the file. */
  function isNew([old, now]: string[], atTop = false) {
    const earlier = workspaceOf({ 'a.yaml': old }, { rules: [marking(atTop)] });
    const present = workspaceOf({ 'a.yaml': now }, { rules: [marking(atTop)] });
    return findingsSince(earlier, present, present.allFindings()).length > 0;
  }
  const marking = (atTop) =>
    probe(({ resource: { root }, report }) =>
      report(atTop ? root.source.span(0, 1) : root.at('data', 'mode'), 'Here.'),
    );
  const modes = (...values) => values.map((value) => configMap('a', `mode: ${value}`));

  it('whatever the width of its blanks', () =>
    assert.deepEqual([isNew(modes('"a b"', '" a   b "')), isNew(modes('"a b"', '"ab"'))], [false, true]));

  it('with the quotes within it', () => assert.equal(isNew(modes('a"b', 'ab')), true));

  it('or by its line, where it marks no value', () => {
    const noted = (note) => `# ${note}\n${configMap('a')}`;
    assert.deepEqual(
      [isNew([noted('a'), `${noted('a')}# more\n`], true), isNew([noted('a'), noted('b')], true)],
      [false, true],
    );
  });

  it('in an object without a name, and beside a document without a tree', () => {
    const nameless = 'apiVersion: v1\nkind: ConfigMap\ndata: {mode: fast}\n';
    assert.equal(isNew([nameless, together(configMap('a'), 'a: b\n', '# note\n')]), false);
  });
});
