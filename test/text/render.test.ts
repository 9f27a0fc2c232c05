import assert from 'node:assert/strict';
import { kubectlDialect, literalDialect } from '../../server/src/text/dialects';
import { renderAfterKey, renderFlow, renderString } from '../../server/src/text/edit/render';
import { parseYaml } from '../../server/src/text/yaml/parse';

const nodeOf = (text, path = 'a') => parseYaml('/a.yaml', text, kubectlDialect)[0].root.select(path)[0];

describe('a string that a fix writes', () => {
  // This dialect reads every plain scalar as a string, so only what another reader might misread is quoted.
  const isPlain = (text) => renderString(text, literalDialect) === text;

  it('is plain where every reader takes it for a string', () => {
    const texts = ['web', '-v', '--port=80', '/bin/sh', 'two words', 'tidy', '80:80', 'a:30', '1-2-3', 'v2024-01-01'];
    assert.deepEqual(texts.filter(isPlain), texts);
  });

  it('is quoted where YAML 1.1 reads a boolean, a time or a date', () => {
    const texts = ['y', 'N', '1:5', '22:22', '1_000:30', '-1:30:00', '2024-1-1', '2024-01-01', '2024-01-01T00:00:00Z'];
    assert.deepEqual(texts.filter(isPlain), []);
  });

  it('is quoted where it would be syntax', () =>
    assert.deepEqual(['*a', '- a', '-', 'a #b', 'a,b', 'a: b', 'a:', 'a ', ''].filter(isPlain), []));
});

describe('a value that a fix writes after a key', () => {
  const cases = {
    null: [null, ' null'],
    'lines, as a literal block': ['one\n\ntwo', ' |-\n    one\n\n    two'],
    'a scalar, as it is spelt': [nodeOf("a: 'x'"), " 'x'"],
    'brackets, as they are spelt': [nodeOf('a: [ 1,2 ]'), ' [ 1,2 ]'],
    'a mapping with its comments, indented anew': [nodeOf('a:\n b: 1 # why\n\n c: 2'), '\n    b: 1 # why\n\n    c: 2'],
    'a literal block, indented anew': [nodeOf('a: |\n      one\n       two\n'), ' |\n    one\n     two'],
    'an alias': [nodeOf('x: &x\n  b: 1\na: *x'), ' *x'],
  };
  for (const [title, [value, expected]] of Object.entries(cases))
    it(`may be ${title}`, () => assert.equal(renderAfterKey(value, kubectlDialect, 2), expected));
});

describe('a value that a fix copies between brackets', () => {
  const copied = (text, path?) => renderFlow(nodeOf(text, path), kubectlDialect, false);

  it('keeps its spelling if it stood between brackets', () => assert.equal(copied('{a: 0x10}'), '0x10'));

  it('is spelt anew otherwise', () =>
    assert.deepEqual([copied('a: x, y'), copied('a:\n  - 1\n'), copied('a: |\n  x\n')], ['"x, y"', '[1]', '"x\\n"']));

  it('is spelt out if it is an alias of a block', () =>
    assert.deepEqual(
      ['\n  - 1', '|-\n  x', '>-\n  x'].map((block) => copied(`x: &x ${block}\na: [*x]`, 'a[]')),
      ['[1]', 'x', 'x'],
    ));
});
