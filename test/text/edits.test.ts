import assert from 'node:assert/strict';
import { derive, renamed } from '../../server/src/text/derive';
import { kubectlDialect } from '../../server/src/text/dialects';
import {
  addField,
  addItem,
  combine,
  moveField,
  remove,
  renameKey,
  replaceValue,
} from '../../server/src/text/edit/edits';
import { applyEdits, isPlaceable, overlaps, placeEdit } from '../../server/src/text/edit/file-edits';
import { parseEmbedded, sourceInside } from '../../server/src/text/yaml/embedded';
import { parseYaml } from '../../server/src/text/yaml/parse';
import { dice } from '../support/random';
import { sampleYaml } from '../support/yaml-samples';

const parse = (text) => parseYaml('/a.yaml', text, kubectlDialect)[0];
const applied = (text, edits) =>
  applyEdits(
    text,
    edits.map((edit) => placeEdit(edit, text)),
  );

function edited(text, change) {
  const { root } = parse(text);
  return applied(
    text,
    change((path) => root.select(path)[0]),
  );
}

describe('text edits', () => {
  const cases = {
    'keep quotes and comments': ["a: 'x' # why\n", (at) => replaceValue(at('a'), "it's"), "a: 'it''s' # why\n"],
    'keep a blank before the colon': ['a : 1\n', (at) => replaceValue(at('a'), [1]), 'a :\n  - 1\n'],
    'remove the item before an empty one': ['a:\n- 1\n-\n', (at) => remove(at('a[]')), 'a:\n-\n'],
    'write several items between brackets': ['{a: 1}\n', (at) => replaceValue(at('a'), [1, 2]), '{a: [1, 2]}\n'],
    'keep double quotes': ['a: "x"\n', (at) => replaceValue(at('a'), 'z'), 'a: "z"\n'],
    'take no quotes from an anchor': ["a: &x 'x'\nb: *x\n", (at) => replaceValue(at('b'), 'z'), "a: &x 'x'\nb: z\n"],
    'keep an anchor and the blanks before a value': ['a:   &x 1\n', (at) => replaceValue(at('a'), 2), 'a:   &x 2\n'],
    'replace a value between brackets': ['a: [1, 2]\n', (at) => replaceValue(at('a[]'), 3), 'a: [3, 2]\n'],
    "keep an item's own comment": [
      '- 1 # one\n- 2 # two\n',
      (at) => replaceValue(at('[]'), 3),
      '- 3 # one\n- 2 # two\n',
    ],
    'find no comment within a value': ['a: "x # z"\n', (at) => replaceValue(at('a'), [1]), 'a:\n  - 1\n'],
    "keep a key's single quotes": ["'a': 1\n", (at) => renameKey(at('a'), 'b'), "'b': 1\n"],
    'leave a plain key plain': ['a: 1\n', (at) => renameKey(at('a'), 'b'), 'b: 1\n'],
    'add a field to a key with no value': ['a:\n', (at) => addField(at('*'), 'b', 1), 'a:\n  b: 1\n'],
    'add an item to a key with no value': ['a:\n', (at) => addItem(at('*'), 1), 'a:\n  - 1\n'],
    'remove the last member between brackets': ['a: {b: 1, c: 2}\n', (at) => remove(at('a.c')), 'a: {b: 1}\n'],
    'remove the only member between brackets': ['a: {b: 1}\n', (at) => remove(at('a.b')), 'a: {}\n'],
    'quote what would change type': ['a: x\n', (at) => replaceValue(at('a'), 'no'), 'a: "no"\n'],
    'put a list in the place of a mapping': [
      'a: # why\n  b: 1\nc: 2\n',
      (at) => replaceValue(at('a'), []),
      'a: [] # why\nc: 2\n',
    ],
    'put a mapping in the place of a scalar, with CRLF': [
      'a: 1 # why\r\nb: 2\r\n',
      (at) => replaceValue(at('a'), { c: [1] }),
      'a: # why\r\n  c:\r\n    - 1\r\nb: 2\r\n',
    ],
    'keep a literal block': [
      'a: |\n    old\nb: 2\n',
      (at) => replaceValue(at('a'), 'one\ntwo\n'),
      'a: |\n    one\n    two\nb: 2\n',
    ],
    'write JSON into JSON': ['{"a": {"b": 1}}', (at) => addField(at('a'), 'c', 'x'), '{"a": {"b": 1, "c": "x"}}'],
    'rename a quoted key': ['"a": 1\n', (at) => renameKey(at('a'), 'b'), '"b": 1\n'],
    'add an item': [
      'a:\n- 1 # one\nb: 2\n',
      (at) => addItem(at('a'), { c: 1, d: 2 }),
      'a:\n- 1 # one\n- c: 1\n  d: 2\nb: 2\n',
    ],
    'remove the field after a dash': ['- a: 1\n  b: 2\n', (at) => remove(at('[].a')), '- b: 2\n'],
    'remove the last field of a mapping': ['a:\n  b: 1\n', (at) => remove(at('a.b')), 'a: {}\n'],
    'move a field down': [
      'a:\n  b: 1\nc: # why\n  d: 2\n',
      (at) => moveField(at('c'), at('a')),
      'a:\n  b: 1\n  c: # why\n    d: 2\n',
    ],
    'move a field up': [
      'a:\n  b:\n    c: 1\n    d: 2\n  e: 3\n',
      (at) => moveField(at('a.b.c'), at('a')),
      'a:\n  b:\n    d: 2\n  e: 3\n  c: 1\n',
    ],
    'move the only field of a mapping': [
      'a:\n  b: 1\nc:\n  d: 2\n',
      (at) => moveField(at('c.d'), at('a')),
      'a:\n  b: 1\n  d: 2\nc: {}\n',
    ],
    'move a field into a key with no value': [
      'a:\nb: 0\nc: [1] # why\n',
      (at) => moveField(at('c'), at('*')),
      'a:\n  c: [1] # why\nb: 0\n',
    ],
    'move a field into null': ['a: null\nc: 1\n', (at) => moveField(at('c'), at('*')), 'a:\n  c: 1\n'],
    'move a field into an item with no value': ['a:\n-\nc: 1\n', (at) => moveField(at('c'), at('a[]')), 'a:\n- c: 1\n'],
    'move a field out of brackets': [
      'a:\n  b: 1\nc: {d: 2, e: 3}\n',
      (at) => moveField(at('c.d'), at('a')),
      'a:\n  b: 1\n  d: 2\nc: {e: 3}\n',
    ],
    'move a field into the mapping above, over a blank line': [
      'a:\n  b: 1\n\nc: 2\n',
      (at) => moveField(at('c'), at('a')),
      'a:\n  b: 1\n\n  c: 2\n',
    ],
    'move a field up that follows a dash': [
      'l:\n  - c: 2\n    d: 3\n',
      (at) => moveField(at('l[].c'), at('l').parent),
      'l:\n  - d: 3\nc: 2\n',
    ],
    'move the only field of a mapping out of it': [
      'a:\n  b:\n    c: 1\n',
      (at) => moveField(at('a.b.c'), at('a')),
      'a:\n  b: {}\n  c: 1\n',
    ],
    'remove the last member between brackets, with its comma': [
      '[1,2]\n',
      (at) => remove(at('[]').parent.items[1]),
      '[1]\n',
    ],
    'write null': ['b: {j: 1}\n', (at) => addField(at('b'), 'c', null), 'b: {j: 1, c: null}\n'],
    'move a field that follows a dash into the item above': [
      '- a:\n    b: 1\n- c: 2\n  d: 3\n',
      (at) => moveField(at('[].c'), at('[].a')),
      '- a:\n    b: 1\n    c: 2\n- d: 3\n',
    ],
    'copy a scalar of one line': ["a: 'x'\nb: 1\n", (at) => replaceValue(at('b'), at('a')), "a: 'x'\nb: 'x'\n"],
    'move a field that follows a dash': [
      '- c: 2\n  a:\n    b: 1\n',
      (at) => moveField(at('[].c'), at('[].a')),
      '- a:\n    b: 1\n    c: 2\n',
    ],
    'replace an item with a mapping': [
      '- 1\n- 2\n',
      (at) => replaceValue(at('[]'), { a: 1, b: 2 }),
      '- a: 1\n  b: 2\n- 2\n',
    ],
    'give a value to a key between brackets': ['{a:}\n', (at) => replaceValue(at('*'), 1), '{a: 1}\n'],
    'put a number in the place of a literal block': ['a: |\n  old\n', (at) => replaceValue(at('a'), 1), 'a: 1\n'],
    'indent a literal block that replaces a folded one from its key': [
      'a: >\n      old\n',
      (at) => replaceValue(at('a'), 'one\ntwo\n'),
      'a: |\n  one\n  two\n',
    ],
    'keep the blanks before a comment': ['- 1   # one\n', (at) => replaceValue(at('[]'), 2), '- 2   # one\n'],
    'remove an item far from its dash': ['-   1\n- 2\n', (at) => remove(at('[]')), '- 2\n'],
    'remove a last member that a comment follows': [
      '[1, 2 # the last\n]\n',
      (at) => remove(at('[]').parent.items[1]),
      '[1 # the last\n]\n',
    ],
    'add a field after those written, not those merged': [
      'a: &x {k: 1}\nb: {j: 1, <<: *x}\n',
      (at) => addField(at('b'), 'c', 2),
      'a: &x {k: 1}\nb: {j: 1, c: 2, <<: *x}\n',
    ],
    'apply an insertion before the change that starts there': [
      'a: [1]\n',
      (at) => replaceValue(at('a[]'), 2).flatMap((edit) => [edit, { ...edit, end: edit.start, text: '0, ' }]),
      'a: [0, 2]\n',
    ],
    'reach into a patch inside a string': [
      'p: |\n  a: 1\n',
      (at) => addField(parseEmbedded(at('p'))[0].root, 'b', 2),
      'p: |\n  a: 1\n  b: 2\n',
    ],
  };
  for (const [title, [before, change, after]] of Object.entries(cases))
    it(title, () => assert.equal(edited(before, change), after));

  it('refuse a file that has changed', () => {
    const text = 'a: 1\n';
    const edits = replaceValue(parse(text).root.get('a'), 2).map((edit) => placeEdit(edit, text));
    assert.throws(() => applyEdits('b: 0\na: 1\n', edits), /has changed/);
  });

  it('refuse to overwrite each other', () =>
    assert.throws(() => edited('a: 1\n', (at) => [...replaceValue(at('a'), 2), ...remove(at('a'))]), /overlap/));

  it('refuse to move a field whose key has an anchor, which would be lost', () => {
    const { root } = parse('a:\n  b:\n    d: 1\n    &x c: 2\n');
    assert.equal(moveField(root.at('a', 'b', 'c'), root.get('a')), undefined);
  });

  it('overlap where they touch, in the same file', () => {
    const overlapsWith = (start, end, file = '/a') => overlaps({ file: '/a', start: 3, end: 5 }, { file, start, end });
    assert.deepEqual(
      [overlapsWith(0, 2), overlapsWith(0, 3), overlapsWith(5, 7), overlapsWith(6, 7), overlapsWith(3, 5, '/b')],
      [false, true, true, false, false],
    );
  });

  it('say when they reach the aliases of an anchor', () => {
    const { root } = parse('a: &x {b: 1}\nc: 1\n');
    const reaches = (path) => replaceValue(root.select(path)[0], 2)[0].reachesAliases;
    assert.deepEqual([reaches('a.b'), reaches('c')], [true, false]);
  });

  it('have a place in a string only where it is a literal block, all the way out', () => {
    const { root } = parse('block: |\n  a: 1\nquoted: "a: |\\n  b: 1"\n');
    const inside = (host, text?) => parseEmbedded(host, text)[0].root;
    const sources = {
      block: inside(root.get('block')).source,
      decoded: inside(root.get('block'), 'b: 2').source,
      quoted: sourceInside(root.get('quoted')),
      blockInQuoted: inside(inside(root.get('quoted')).get('a')).source,
    };
    assert.deepEqual(
      Object.keys(sources).filter((name) => isPlaceable(sources[name])),
      ['block'],
    );
  });

  it('change the one value and nothing else, in any manner of writing', () => {
    const everyNode = (node) => [node, ...node.children.flatMap(everyNode)];
    const dataOf = (node, change) =>
      change(node) ??
      (node.kind === 'scalar' ? { data: node.toJSON() } : { data: collectionOf(node, node.children, change) });
    const collectionOf = (node, members, change) => {
      const entries = members.map((member) => [member.name, dataOf(member, change).data]);
      return node.kind === 'list' ? entries.map(([, data]) => data) : Object.fromEntries(entries);
    };
    const wrong: string[][] = [];
    let tried = 0;
    for (let seed = 0; seed < 6000 && wrong.length < 8; seed++) {
      const text = sampleYaml(seed, { isDamaged: false });
      const { root, problems } = parse(text);
      const { pick } = dice(seed);
      const node = root && pick(everyNode(root).slice(1));
      // Parsers disagree on where a block scalar of nothing but blanks ends.
      if (!node || problems.length > 0 || /[|>].*\r?\n +\r?\n/.test(text)) continue;
      const value = pick(['word', 'yes', 'two\nlines\n', 7, [], ['a', { b: 1 }], { c: { d: 'x: y' } }]);
      const unchanged = () => undefined;
      const [edits, target, expected] = pick([
        () => [replaceValue(node, value), node, value],
        () => [
          remove(node),
          node.parent,
          collectionOf(
            node.parent,
            node.parent.children.filter((other) => other !== node),
            unchanged,
          ),
        ],
        () =>
          node.parent.kind === 'list'
            ? [addItem(node.parent, value), node.parent, [...node.parent.toJSON(), value]]
            : [addField(node.parent, 'added', value), node.parent, { ...node.parent.toJSON(), added: value }],
      ])();
      if (!edits || (target === root && root.children.length === 1)) continue;
      tried++;
      const after = parse(applied(text, edits));
      const wanted = dataOf(root, (other) => (other === target ? { data: expected } : undefined)).data;
      if (after.problems.length > 0 || JSON.stringify(after.root) !== JSON.stringify(wanted))
        wrong.push([text, after.source.text]);
    }
    assert.deepEqual(wrong, []);
    assert.ok(tried > 2000, `only ${tried} edits were possible`);
  });
});

describe('edits that cannot be made', () => {
  const cases = {
    'a field in a list': ['a: [1]\n', (root) => addField(root.get('a'), 'b', 1)],
    'an item in a mapping': ['a: {b: 1}\n', (root) => addItem(root.get('a'), 1)],
    'a new name for an item': ['- 1\n', (root) => renameKey(root.items[0], 'b')],
    'the removal of the root': ['a: 1\n', (root) => remove(root)],
    'a field in an alias': ['a: &x {k: 1}\nb: *x\n', (root) => addField(root.get('b'), 'c', 1)],
    'a value that is written nowhere': ['a: 1\n', (root) => replaceValue(derive(2, root.get('a')), 3)],
    'the removal of an item that a comment parts from its dash': [
      '- # why\n  1\n- 2\n',
      (root) => remove(root.items[0]),
    ],
    'the move of an item': ['a: [1]\nb:\n  c: 1\n', (root) => moveField(root.get('a').items[0], root.get('b'))],
    'the removal of a field whose name an overlay gave it': [
      'a: 1\nb: 2\n',
      (root) => remove(renamed(root.get('a'), 'c')),
    ],
    'the move of such a field': ['a: 1\nb:\n  k: 2\n', (root) => moveField(renamed(root.get('a'), 'c'), root.get('b'))],
    'a move into a list': ['a: 1\nb:\n  - 1\n', (root) => moveField(root.get('a'), root.get('b'))],
    'a move into an alias': ['a: &x\n  k: 1\nb: *x\nc: 1\n', (root) => moveField(root.get('c'), root.get('b'))],
    'a move into another document': ['a: 1\nb: 2\n', (root) => moveField(root.get('a'), parse('c: 1\n').root)],
    'several, of which one is impossible': ['a: 1\n', (root) => combine(replaceValue(root.get('a'), 2), remove(root))],
    'several, of which two overlap': [
      'a: 1\nb: 2\n',
      (root) => combine(replaceValue(root.get('a'), 2), remove(root.get('a')), remove(root.get('b'))),
    ],
    'a block in the place of an anchored value': ['a: &x 1\n', (root) => replaceValue(root.get('a'), [1])],
  };
  for (const [title, [text, change]] of Object.entries(cases))
    it(`include ${title}`, () => assert.equal(change(parse(text).root), undefined));
});
