import assert from 'node:assert/strict';
import { kubectlDialect } from '../../server/src/text/dialects';
import { commentingOut } from '../../server/src/text/edit/comments';
import {
  addField,
  addItem,
  combine,
  declaring,
  moveField,
  quoteScalar,
  remove,
  renameKey,
  replaceSpan,
  replaceValue,
} from '../../server/src/text/edit/edits';
import { applyEdits, placeEdit } from '../../server/src/text/edit/file-edits';
import { prove, proveKeepingComments } from '../../server/src/text/edit/proof';
import { parseIni } from '../../server/src/text/ini/parse';
import { parseEmbedded } from '../../server/src/text/yaml/embedded';
import { parseYaml } from '../../server/src/text/yaml/parse';

/** `change` gets a finder of nodes by path, and a maker of raw edits that replace the first occurrence of a text. */
function editsOf(text, change, document = parseYaml('/a.yaml', text, kubectlDialect)[0]) {
  const { root, source } = document;
  const raw = (old, written) => replaceSpan(source.span(text.indexOf(old), text.indexOf(old) + old.length), written);
  return change((path) => root.select(path)[0], raw, document);
}

const applied = (text, edits) =>
  applyEdits(
    text,
    edits.map((edit) => placeEdit(edit, text)),
  );
const asValue = (node, value, edits) => declaring({ is: 'replace', node, value }, edits);
const inner = (node) => parseEmbedded(node)[0].root;

describe('the proof of edits', () => {
  const verdicts = {
    exact: {
      'a new value': ['a: 1\nb: 2\n', (at) => replaceValue(at('a'), { c: [1, 'x', null] })],
      'a new value beside two equal keys': ['a: 1\na: 2\nb: 3\n', (at) => quoteScalar(at('b'))],
      'a raw name after one that stays': ['b: 2\nold: 1\n', (_, raw) => raw('old', 'new')],
      'a typed value that is spelt otherwise': [
        'a: !!str x\n',
        (at, raw) => asValue(at('a'), 'x', raw('!!str x', 'x')),
      ],
      'a ";" in YAML': ['a: &x;y 1\nb: 2\n', (at) => remove(at('a'))],
      'a "#" in a key': ['"a #1": 1\nb: 2\n', (at) => remove(at('*'))],
      'a "#" in a folded value': ['a: >\n  # x\nb: 2\n', (at) => remove(at('a'))],
      'a new value in JSON': ['{"a": 1}\n', (at) => replaceValue(at('a'), 2)],
      'a new value under a new name': ['a: 1\n', (at) => combine(replaceValue(at('a'), 2), renameKey(at('a'), 'b'))],
      'a new name': ['a: 1\nb: 2\n', (at) => renameKey(at('a'), 'c')],
      'a move': ['a: 1\nb:\n  c: 2\nd: 3\n', (at) => moveField(at('d'), at('b'))],
      'a move into a key with no value': ['b:\nx: 0\nd: 3\n', (at, _, { root }) => moveField(at('d'), root.field('b'))],
      'a new item': ['a: [1]\n', (at) => addItem(at('a'), 2)],
      'a new field in mid-map': ['m:\n  a: 1\n  b: 2\n', (at) => addField(at('m'), 'c', 3, at('m.a'))],
      'the removal of the last key': ['a: 1\n', (at) => remove(at('a'))],
      'an anchor that nothing uses': ['a: &x 1\n', (at) => quoteScalar(at('a'))],
      'a value beside an alias': ['a: &x [1]\nb: *x\nc: 1\n', (at) => quoteScalar(at('c'))],
      'a field that overrides a merged one': [
        'a: &x {k: 1}\nb:\n  <<: *x\n  j: 1\n',
        (at) => addField(at('b'), 'k', 2),
      ],
      'raw text in a scalar': ['a: one two\nb: 2\n', (_, raw) => raw('two', '2')],
      'raw text for a whole scalar': ['a: one\nb: 2\n', (_, raw) => raw('one', '1')],
      'raw text for a key': ['old: 1\nb: 2\n', (_, raw) => raw('old', 'new')],
      'raw text for a node': ['a: {b: 1}\n', (at) => replaceSpan(at('a'), 'x')],
      'the raw removal of a comment': ['a: 1 # gone\n', (_, raw) => raw(' # gone', '')],
      'a "#" in a value': [
        'a: "x # y"\nb: |\n  # z\n',
        (at) => combine(replaceValue(at('a'), 'x'), replaceValue(at('b'), 'y\n')),
      ],
      'quotes in a broken document': ['a: {{ x }} y\n  b: [\n', (_, raw) => raw('{{ x }} y', '"{{ x }} y"')],
      'an edit within a string': ['p: |\n  a: 1\n  b: 2\nq: 1\n', (at) => addField(inner(at('p')), 'c', 3)],
      'a comment in brackets that have one already': ['{a: 1, # why\nb: 2}\n', (_, raw) => raw('\n', '\n# note\n')],
      'a new value for an alias': ['a: &x [1]\nb: *x\n', (at) => replaceValue(at('b'), 2)],
      'raw text for the start of a comment': ['a: 1 # why\n', (_, raw) => raw('# w', '# W')],
      'a copy of an alias': ['a: &x\n  k: 1\nb: *x\nc: 1\n', (at) => replaceValue(at('c'), at('b'))],
      'a standard tag that is dropped': [
        'a: !!str x\nb: 1\n',
        (at, raw) => asValue(at('b'), 2, raw('!!str x\nb: 1', 'x\nb: 2')),
      ],
      'a file without a final line break': ['a: 1', (at) => quoteScalar(at('a'))],
    },
    inexact: {
      'an anchor with another user': ['a: &x 1\nb: *x\n', (at) => quoteScalar(at('a'))],
      'raw text in such an anchor': ['a: &x [one]\nb: *x\n', (_, raw) => raw('one', 'two')],
      'a map that is merged elsewhere': ['a: &x {k: 1}\nb:\n  <<: *x\n', (at) => quoteScalar(at('a.k'))],
      'a string with another user': ['p: &x |\n  a: 1\nq: *x\n', (at) => quoteScalar(inner(at('p')).get('a'))],
      'a new separator': ['a: 1\nb: 2\n', (_, raw) => raw('\n', '\n---\n')],
      'a separator and a new value': ['a: 1\nb: 2\n', (_, raw) => combine(raw('\n', '\n---\n'), raw('2', '3'))],
      'an insertion and a deletion in a broken document': [
        'a: [one\n',
        (_, raw) => combine(raw('a', 'ab'), raw('one', 'on')),
      ],
      'a deletion in a broken document': ['a: [one\n', (_, raw) => raw('one', 'on')],
    },
    damaging: {
      'another value than was declared': ['a: 1\n', (at, raw) => asValue(at('a'), '2', raw('1', '2'))],
      'a list for a map': ['a: 1\n', (at, raw) => asValue(at('a'), {}, raw('1', '[]'))],
      'items in another order': ['a: x\n', (at, raw) => asValue(at('a'), [1, 2], raw('x', '[2, 1]'))],
      'a further field': ['a: 1\n', (at, raw) => asValue(at('a'), 2, raw('1', '2\nb: 3'))],
      'a further document': ['a: 1\n', (at, raw) => asValue(at('a'), 2, raw('1', '2\n---\nb: 3'))],
      'a scalar for a map': ['a: 1\n', (at, raw) => asValue(at('a'), { b: 1 }, raw('1', '2'))],
      'a lost merge key': [
        'a: &x {k: 1}\nb:\n  <<: *x\n  j: 1\n',
        (at, raw) => asValue(at('b.j'), 2, raw('<<: *x\n  j: 1', 'j: 2')),
      ],
      'the loss of the first of two equal keys': [
        'a: 1\na: 2\nb: 3\n',
        (at, raw) => asValue(at('b'), 4, raw('a: 1\na: 2\nb: 3', 'a: 2\nb: 4')),
      ],
      'a lost comment between nested values': ['m:\n  a: 1 # why\n  b: 2\nz: 3\n', (at) => remove(at('m.a'))],
      'a lost comment of a folded scalar': ['a: > # why\n  x\nb: 2\n', (at) => remove(at('a'))],
      'a map for a scalar': ['a: 1\n', (at, raw) => asValue(at('a'), null, raw('1', '{b: 1}'))],
      'null for a map': ['a: 1\n', (at, raw) => asValue(at('a'), { b: 1 }, raw('1', 'null'))],
      'a lost comment before a raw edit': ['a: 1 # why\nb: 2\n', (at, raw) => combine(remove(at('a')), raw('b', 'c'))],
      'a lost comment after a raw edit': [
        'b: 2\n# why\na: 1\n',
        (at, raw) => combine(raw('2', '3'), declaring([], raw('# why\n', ''))),
      ],
      'a lost neighbour': ['a: 1\nb: 2\n', (at, raw) => asValue(at('a'), 3, raw('1\nb: 2', '3'))],
      'a lost tag': ['a: !vault x\nb: 1\n', (at, raw) => asValue(at('b'), 2, raw('!vault x\nb: 1', 'x\nb: 2'))],
      'another tag': ['a: !vault x\nb: 1\n', (at, raw) => asValue(at('b'), 2, raw('vault x\nb: 1', 'other x\nb: 2'))],
      'a lost comment after a raw edit of the blanks before it': [
        'a: 1\t  # why\n',
        (_, raw) => combine(raw('\t', ' '), declaring([], raw('# why', ''))),
      ],
      'raw text over two values': ['a: 1\nb: 2\n', (_, raw) => raw('1\nb: 2', '1')],
      'raw text that loses one of two equal values': ['- x\n- x\n', (_, raw) => raw('- x\n', '')],
      'a name that is taken': ['a: 1\nb: 2\n', (at) => renameKey(at('a'), 'b')],
      'a field that is there': ['m:\n  a: 1\n', (at) => addField(at('m'), 'a', 2)],
      'two renames to one name': ['a: 1\nb: 2\n', (at) => combine(renameKey(at('a'), 'c'), renameKey(at('b'), 'c'))],
      'the removal of an anchor in use': ['a: &x 1\nb: *x\n', (at) => remove(at('a'))],
      'an alias that would mean an earlier anchor': ['z: &x 0\na: &x 1\nb: *x\n', (at) => remove(at('a'))],
      'a removal that uncovers a merged value': ['a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n', (at) => remove(at('b.k'))],
      'text that no longer reads': ['a: one\n', (_, raw) => raw('one', '[one')],
      'edits that overlap': ['a: one\n', (_, raw) => [...raw('on', 'x'), ...raw('ne', 'y')]],
      'a lost final line break': ['a: 1\n', (at, raw) => asValue(at('a'), 2, raw('1\n', '2'))],
      'a lost comment': ['a: 1 # why\nb: 2\n', (at) => remove(at('a'))],
      'a lost comment of a block scalar': ['a: | # why\n  x\nb: 2\n', (at) => remove(at('a'))],
      'a comment lost with raw text': ['a: [1, # why\n  2]\n', (_, raw) => raw('1, # why\n  2', '1, 2')],
      'a separator that changes a value': ['a: 1\nb: 2\n', (_, raw) => raw('1\nb', '3\n---\nb')],
      'raw text from a key into its value': ['a: one\n', (_, raw) => raw('a: o', 'b: t')],
      'a declared edit that loses a value beside a raw one': [
        'a: 1\nb: 2\nc: [\n',
        (at, raw) => combine(asValue(at('a'), 3, raw('1\nb: 2', '3')), raw('c', 'cc')),
      ],
      'a lost comment beside a raw edit': ['a: 1 # why\nb: 2\n', (at, raw) => combine(remove(at('a')), raw('2', '3'))],
      'a comment in JSON': ['{"a": 1,\n"b": 2}\n', (_, raw) => raw('\n', '\n# note\n')],
      'damage within a string': ['p: |\n  a: 1\n  b: 2\n', (at) => renameKey(inner(at('p')).get('a'), 'b')],
    },
  };
  for (const [verdict, cases] of Object.entries(verdicts))
    for (const [title, [text, change]] of Object.entries(cases))
      it(`finds ${title} ${verdict}`, () => assert.equal(prove(editsOf(text, change)).verdict, verdict));

  it('knows the comments of an INI inventory', () => {
    const text = '; hosts\n[web]\nn1 a=1 b=2\n';
    const verdictOf = (old, written) =>
      prove(
        editsOf(
          text,
          (_, raw, { root }) => declaring({ is: 'remove', node: root.select('[].n1.b')[0] }, raw(old, written)),
          parseIni('/hosts', text),
        ),
      ).verdict;
    assert.deepEqual([verdictOf(' b=2', ''), verdictOf(text, '[web]\nn1 a=1\n')], ['exact', 'damaging']);
  });

  it('notices when an INI section gets another name', () => {
    const text = '[web]\nn1 a=1\n';
    const change = (_, raw, { root }) => asValue(root.select('[].n1.a')[0], 2, raw(text, '[db]\nn1 a=2\n'));
    assert.equal(prove(editsOf(text, change, parseIni('/hosts', text))).verdict, 'damaging');
  });

  it('leaves out a removed field unless it is asked for', () => {
    const text = 'a: 1\nb: 2\n';
    assert.equal(
      applied(
        text,
        commentingOut(
          editsOf(text, (at) => remove(at('a'))),
          false,
        ),
      ),
      'b: 2\n',
    );
  });

  it('counts the change of several edits once', () => {
    const text = 'a: [1]\n';
    const change = (at, raw) =>
      declaring({ is: 'add', node: at('a'), members: [2] }, combine(raw('[', '[ '), raw(']', ', 2 ]')));
    assert.equal(prove(editsOf(text, change)).verdict, 'exact');
  });

  const kept = {
    'above a removed line': ['m:\n  a: 1 # why\n  b: 2\n', (at) => remove(at('m.a')), 'm:\n  # why\n  b: 2\n'],
    'above an edit in mid-line': [
      'l:\n  - a: 1 # why\n    b: 2\n',
      (at) => remove(at('l[].a')),
      'l:\n  # why\n  - b: 2\n',
    ],
    'in the document that they are in': [
      'a: 1 # why\np: |\n  k: a long value\n  j: 1\n',
      (at) => combine(remove(at('a')), quoteScalar(inner(at('p')).get('k'))),
      '# why\np: |\n  k: "a long value"\n  j: 1\n',
    ],
    'that stand far from their value': [
      'a: 1\nb: 2                    # why\nc: 3\n',
      (at) => combine(replaceValue(at('a'), 0), remove(at('b'))),
      'a: 0\n# why\nc: 3\n',
    ],
    'without their trailing blanks': ['a: 1 # why  \nb: 2\n', (at) => remove(at('a')), '# why\nb: 2\n'],
    'only above the edit that deletes them': [
      'a: 1 # why\nb: 2\n',
      (at) => combine(remove(at('a')), quoteScalar(at('b'))),
      '# why\nb: "2"\n',
    ],
    'once, where the next line is edited too': [
      'z: 0 # first\na: 1 # why\nb: 2 # why\n',
      (at) => combine(replaceValue(at('z'), 1), remove(at('b'))),
      'z: 1 # first\na: 1 # why\n# why\n',
    ],
    'from the later of two equal ones, where the other is edited around': [
      'a: 1 # why\nb: 2 # why\nc: 3\n',
      (at) => combine(replaceValue(at('c'), 4), remove(at('b'))),
      'a: 1 # why\n# why\nc: 4\n',
    ],
    'below a nested value that holds a "#"': [
      'm:\n  k: "x # y"\na: 1 # why\nz: 2\n',
      (at) => combine(replaceValue(at('m.k'), 'x'), remove(at('a'))),
      'm:\n  k: "x"\n# why\nz: 2\n',
    ],
    'of a nested value that other keys follow': [
      'z: 0\nm:\n  a: 1 # why\n  b: 2\nlast: 3\n',
      (at) => remove(at('m.a')),
      'z: 0\nm:\n  # why\n  b: 2\nlast: 3\n',
    ],
    'from the earlier of two equal ones, beside an edit further down': [
      'z: 0 # why\na: 1 # why\nb: 2 # why\nc: 3\n',
      (at) => combine(remove(at('z')), replaceValue(at('c'), 4)),
      '# why\na: 1 # why\nb: 2 # why\nc: 4\n',
    ],
    'beside a merged field': [
      'a: &x {k: "# no comment"}\nb:\n  j: 1 # why\n  <<: *x\n  i: 2\n',
      (at) => remove(at('b.j')),
      'a: &x {k: "# no comment"}\nb:\n  # why\n  <<: *x\n  i: 2\n',
    ],
    'as often as they were written': ['a: 1 # why\nb: 2 # why\n', (at) => remove(at('a')), '# why\nb: 2 # why\n'],
    'where each was': [
      'a: 1 # one\nk: 0\nb: 2 # two\n',
      (at) => combine(remove(at('a')), remove(at('b'))),
      '# one\nk: 0\n# two\n',
    ],
  };
  for (const [title, [text, change, expected]] of Object.entries(kept)) {
    it(`keeps comments ${title}`, () => {
      const { edits, verdict } = proveKeepingComments(editsOf(text, change));
      assert.deepEqual([verdict, applied(text, edits)], ['exact', expected]);
    });
  }

  const commented = {
    'a removed field': [
      'm:\n  a:\n    b: 1 # why\n\n    c: 2\n  k: 0\n',
      (at) => remove(at('m.a')),
      'm:\n  # a:\n  #   b: 1 # why\n  #\n  #   c: 2\n  k: 0\n',
    ],
    'a removed item': ['- a: 1\n  b: 2\n- c: 3\n', (at) => remove(at('[]')), '# - a: 1\n#   b: 2\n- c: 3\n'],
    'a field once, although two edits remove it': [
      'a: 1\nb: 2\n',
      (at, raw) => declaring({ is: 'remove', node: at('a') }, combine(raw('a: ', ''), raw('1\n', ''))),
      '# a: 1\nb: 2\n',
    ],
    'a value of which only the letters are written again': [
      'a: tow\nb: x\n',
      (at) => combine(remove(at('a')), replaceValue(at('b'), 'two')),
      '# a: tow\nb: two\n',
    ],
    'a value that two new ones spell only together': [
      'a: onetwo\nb: x\nc: x\n',
      (at) => combine(remove(at('a')), replaceValue(at('b'), 'one'), replaceValue(at('c'), 'two')),
      '# a: onetwo\nb: one\nc: two\n',
    ],
    'a field between brackets': ['m: {a: 1, b: 2}\n', (at) => remove(at('m.a')), '# a: 1\nm: {b: 2}\n'],
    'a field whose value another key has too': ['a: 1\nb: 1\n', (at) => remove(at('a')), '# a: 1\nb: 1\n'],
    'what a new value drops': [
      'm:\n  a: one\n  n:\n    b: two\n    c: one\n',
      (at) => replaceValue(at('m'), ['one']),
      '# b: two\nm:\n  - one\n',
    ],
    'a field with the comment behind it': ['a: 1 # why\nb: 2\n', (at) => remove(at('a')), '# a: 1 # why\nb: 2\n'],
    'a text of which one line is written again': [
      'a: |\n  one\n  two\nb: x\n',
      (at) => combine(remove(at('a')), replaceValue(at('b'), 'one')),
      '# a: |\n#   one\n#   two\nb: one\n',
    ],
    'nothing that was merged in': [
      'a: &x {k: one}\nb: {<<: *x}\n',
      (at) => replaceValue(at('b'), 2),
      'a: &x {k: one}\nb: 2\n',
    ],
    'nothing that an alias stands for': [
      'a: &x {k: one}\nb: *x\n',
      (at) => replaceValue(at('b'), 2),
      'a: &x {k: one}\nb: 2\n',
    ],
    'nothing that is renamed': ['a: 1\n', (at) => renameKey(at('a'), 'b'), 'b: 1\n'],
    'no copy': ['- x\n- x\n', (at) => remove(at('[]')), '- x\n'],
    'nothing that moves': ['a: one\nb: {}\n', (at) => moveField(at('a'), at('b')), 'b: {a: one}\n'],
    'no scalar that gets a new value': ['a: one\n', (at) => replaceValue(at('a'), 'two'), 'a: two\n'],
  };
  for (const [title, [text, change, expected]] of Object.entries(commented)) {
    it(`comments out ${title}`, () => {
      const { edits, verdict } = proveKeepingComments(commentingOut(editsOf(text, change), true));
      assert.deepEqual([verdict, applied(text, edits)], ['exact', expected]);
    });
  }
});
