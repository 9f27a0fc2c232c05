import assert from 'node:assert/strict';
import { withField } from '../../server/src/text/derive';
import { kubectlDialect } from '../../server/src/text/dialects';
import { applyEdits, placeEdit } from '../../server/src/text/edit/file-edits';
import { restructure } from '../../server/src/text/edit/restructure';
import { parseYaml } from '../../server/src/text/yaml/parse';

/** The text with the mapping under `m` regrouped, or undefined if that is refused. */
function regrouped(text, moves, additions?) {
  const edits = restructure(parseYaml('/a.yaml', text, kubectlDialect)[0].root.get('m'), { moves, additions });
  return (
    edits &&
    applyEdits(
      text,
      edits.map((edit) => placeEdit(edit, text)),
    )
  );
}

describe('regrouping the fields of a mapping', () => {
  it('keeps comments, the spelling of keys that stay and the shape of values', () =>
    assert.equal(
      regrouped("m:\n  'a': 1\n  # why\n  b:\n    - x # how\n", { b: 'c.d' }, { 'c.e': 2 }),
      "m:\n  'a': 1\n  c:\n    # why\n    d:\n      - x # how\n    e: 2\n",
    ));

  it('writes JSON into JSON', () => assert.equal(regrouped('{"m": {"a": 1}}', { a: 'b.c' }), '{"m": {"b": {"c": 1}}}'));

  it('leaves an empty mapping when all are dropped', () =>
    assert.equal(regrouped('m:\n  a: 1\n', { a: null }), 'm:\n  {}\n'));

  it('changes nothing where no field is named', () =>
    assert.equal(regrouped('m: { a:  1 }\n', { b: 'c' }), 'm: { a:  1 }\n'));

  it('is not disturbed by a merge key elsewhere', () =>
    assert.equal(regrouped('<<: {k: 1}\nm:\n  a: 1\n', { a: 'b' }), '<<: {k: 1}\nm:\n  b: 1\n'));

  it('is refused for a mapping to which an overlay has added a field', () => {
    const { root } = parseYaml('/a.yaml', 'm:\n  a: 1\nother: 2\n', kubectlDialect)[0];
    const built = withField(root.get('m'), 'other', root.get('other'));
    assert.equal(restructure(built, { moves: { a: 'b' } }), undefined);
  });

  const refused = {
    'a name that is taken': ['m:\n  a: 1\n  b: 2\n', { a: 'b' }],
    'a path below a field that stays': ['m:\n  b: 2\n  a: 1\n', { a: 'b.c' }],
    'a name that a group has': ['m:\n  a: 1\n  b: 2\n', { a: 'c.d', b: 'c' }],
    'merged fields': ['x: &x {k: 1}\nm: {a: 1, <<: *x}\n', { a: 'b' }],
    'an alias': ['x: &x {a: 1}\nm: *x\n', { a: 'b' }],
    'a merge key above the fields that override it': ['x: &x {a: 0}\nm:\n  <<: *x\n  a: 1\n', { a: 'b' }],
    'a merge key below them': ['x: &x {a: 0}\nm:\n  a: 1\n  <<: *x\n', { a: 'b' }],
    'a mapping without fields': ['m: {}\n', {}, { a: 1 }],
  };
  for (const [title, [text, moves, additions]] of Object.entries(refused))
    it(`is refused for ${title}`, () => assert.equal(regrouped(text, moves, additions), undefined));
});
