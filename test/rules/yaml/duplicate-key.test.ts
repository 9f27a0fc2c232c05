import assert from 'node:assert/strict';
import { duplicateKey } from '../../../server/src/rules/yaml/duplicate-key';
import { configMap, deployment, service } from '../../support/manifests';
import { findingsOf, testRule } from '../../support/rule-tester';

const file = (text) => ({ 'a.yaml': text });
const mending = (before, after, safe, rest = {}) => ({ files: file(before), fixed: file(after), safe, ...rest });
const container = (...lines) => deployment('a', ...lines);
const metadata = (lines) => configMap('a', 'k: v').replace('data:\n  k', `${lines}\ndata:\n  k`);

testRule(duplicateKey, {
  'keeps one copy of the only key': mending(configMap('a', 'k: v', '«k»: v'), configMap('a', 'k: v'), true),
  'keeps one between brackets': mending(configMap('a', '{j: u, k: v, «k»: v}'), configMap('a', '{j: u, k: v}'), true),
  'keeps one at the start of an item': mending(service('a', ['port: 80', '«port»: 80']), service('a'), true),
  "keeps the first copy's comment": mending(
    configMap('a', 'k: v # why', '«k»: v'),
    configMap('a', '# why', 'k: v'),
    true,
  ),
  'only guesses between two values': mending(configMap('a', 'k: u', '«k»: v'), configMap('a', 'k: v'), false),
  'only guesses beside a key with two values': mending(
    configMap('a', 'j: u', 'k: u', '«j»: u', '«k»: v'),
    configMap('a', 'k: u', 'j: u', 'k: v'),
    false,
  ),
  'merges two mappings': mending(
    metadata('  labels:\n    a: x\n    b: x\n  «labels»:\n    b: x\n    c: z # why'),
    metadata('  labels:\n    a: x\n    b: x\n    c: z\n  # why'),
    false,
  ),
  'merges two lists': mending(container('args: [a, b]', '«args»: [c]'), container('args: [a, b, c]'), false),
  'does not merge mappings that are at odds': mending(
    metadata('  labels: {a: x}\n  «labels»: {a: z}'),
    metadata('  labels: {a: z}'),
    false,
  ),
  'leaves an anchor that is in use': { files: file(configMap('a', 'k: &x v', '«k»: v', 'j: *x')), fixed: false },
  'finds a forgotten "---" once, and puts it above the comments': mending(
    `${configMap('a', 'k: v')}\n# The second\n${configMap('b', 'k: v').replace('apiVersion', '«apiVersion»')}`,
    `${configMap('a', 'k: v')}\n---\n# The second\n${configMap('b', 'k: v')}`,
    false,
    { severity: 'error', message: /"---" is missing/ },
  ),
  'takes a header that was pasted twice for no second object': {
    files: file(`apiVersion: v1\nkind: ConfigMap\n«apiVersion»: v1\n«kind»: Secret\nmetadata: {name: a}\n`),
    message: /set twice/,
  },
  'finds a forgotten "-" once': mending(
    container('env:', '-   name: A', '    value: x', '    «name»: B', '    value: x'),
    container('env:', '-   name: A', '    value: x', '-   name: B', '    value: x'),
    false,
    { severity: 'warning', message: /"-" is missing/ },
  ),
  'finds one by the first key alone': mending(
    container('envFrom:', '  - secretRef: {name: a}', '    «secretRef»: {name: b}'),
    container('envFrom:', '  - secretRef: {name: a}', '  - secretRef: {name: b}'),
    false,
  ),
  'takes one trailing key for no second item': {
    files: file(container('env:', '  - name: A', '    value: x', '    «name»: B')),
    message: /set twice/,
  },
});

describe('objects of two kinds with no "---" between them', () => {
  it('get one finding in all', () => {
    const findings = findingsOf(file(configMap('a', 'k: v') + deployment('b')));
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['yaml/duplicate-key'],
    );
  });
});
