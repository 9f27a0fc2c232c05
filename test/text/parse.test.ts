import assert from 'node:assert/strict';
import { kubectlDialect } from '../../server/src/text/dialects';
import { fileRange } from '../../server/src/text/source';
import { parseEmbedded } from '../../server/src/text/yaml/embedded';
import { parseYaml } from '../../server/src/text/yaml/parse';

const parse = (text, previous?) => parseYaml('/a.yaml', text, kubectlDialect, previous);
const dataOf = (text) => {
  const [{ root, problems }] = parse(text);
  assert.deepEqual(
    problems.map(({ message }) => message),
    [],
  );
  return root.toJSON();
};

describe('reading YAML as kubectl does', () => {
  it('types plain scalars by YAML 1.1, without dates and base 60', () => {
    assert.deepEqual(
      dataOf('[yes, N, Off, "yes", 0644, 0o644, 0x1f, 1_000, 1e3, 1.10, 22:30, 2026-01-15, 1.2.3, ~, !!str 5]'),
      [true, false, false, 'yes', 420, 420, 31, 1000, 1000, 1.1, '22:30', '2026-01-15', '1.2.3', null, '5'],
    );
  });

  it('follows aliases and merge keys to where a value is written', () => {
    const text = 'a: &base {x: 1, y: 2}\nb:\n  <<: *base\n  y: 3\n';
    const [{ root }] = parse(text);
    assert.deepEqual(root.get('b').toJSON(), { x: 1, y: 3 });
    assert.equal(root.at('b', 'x').start, text.indexOf('1'));
  });

  it('accepts brackets and quotes whose later lines are not indented', () => {
    assert.deepEqual(dataOf('a:\n  b: [\n  "x", # one\n  {c: y1}\n]\n  d: 2\n'), {
      a: { b: ['x', { c: 'y1' }], d: 2 },
    });
    assert.equal(dataOf('a:\n  b: "one\ntwo"\n  c: \'x\n  y\'\n  d: 2\n').a.d, 2);
  });

  it('still refuses a quote or bracket that never closes', () => {
    for (const text of ['a: "one\nb: "two"\n', 'a: [1, 2\nb: 3\n'])
      assert.notEqual(parse(text)[0].problems.length, 0, text);
  });

  it('takes placeholders for unknown values, even where they break the syntax', () => {
    const [{ root, problems }] = parse('a: ${N}\nb: {{ .x }}:{{ .y }}\nc: [${A}, known]\n');
    assert.deepEqual(problems, []);
    assert.deepEqual(
      [root.get('a').type, root.get('b').type, ...root.get('c').items.map(({ type }) => type)],
      ['unknown', 'unknown', 'unknown', 'string'],
    );
  });

  it('reads JSON objects that follow each other as documents', () => {
    assert.deepEqual(
      parse('{"a": {}}\n{\n  "b": 2\n}\n').map(({ root }) => root.toJSON()),
      [{ a: {} }, { b: 2 }],
    );
  });

  it('parses only the document that was edited, and moves the others', () => {
    const before = parse('a: 1\n---\nb: 2\n---\nc: 3\n');
    const text = 'a: 1\n---\nb: 2000\n---\nc: 3\n';
    const after = parse(text, before);
    assert.deepEqual(
      after.map((document, i) => document === before[i]),
      [true, false, true],
    );
    assert.equal(fileRange(after[2].root.get('c')).start, text.indexOf('3'));
  });

  it('places what stands inside a literal block', () => {
    const text = 'x: 1\n---\npatch: |-\n    a:\n\n      b: here\n';
    const { start, end } = fileRange(parseEmbedded(parse(text)[1].root.get('patch'))[0].root.at('a', 'b'));
    assert.equal(text.slice(start, end), 'here');
  });
});
