import assert from 'node:assert/strict';
import { mergeOverrides } from '../../../server/src/rules/yaml/merge-overrides';
import { syntax } from '../../../server/src/rules/yaml/syntax';
import { unreadableInGo } from '../../../server/src/rules/yaml/unreadable-in-go';
import { findingsOf, testRule } from '../../support/rule-tester';

const text = (rest, name = 'a') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}\n`;
const file = (rest) => ({ 'a.yaml': text(rest) });

testRule(unreadableInGo, {
  'removes a tab from a blank line': { files: file('data:\n«\t»\n  a: b'), fixed: file('data:\n\n  a: b') },
  'replaces a tab after a dash': {
    files: file('  finalizers:\n  -«\t»a.io/b'),
    fixed: file('  finalizers:\n  - a.io/b'),
  },
  'leaves tabs within values and before comments': {
    files: file('data:\n  a:\tb\t# c\n  d: |\n    \tx\n    -\ty\n  e: "f\n\t\n   g"'),
  },
  'names a control character': { files: file('data:\n  a: b«\u001b»[0m'), message: /\\x1b/ },
  'mends every escape of a string': {
    files: file('data:\n  a: "«\\/»x\\\\/\\ud83d\\ude00"'),
    fixed: file('data:\n  a: "/x\\\\/😀"'),
  },
  'quotes a value between brackets': {
    files: file('data: {a: «:80», b: x:y}'),
    fixed: file('data: {a: ":80", b: x:y}'),
  },
  'leaves a placeholder with a question mark': { files: file('data: {a: $A?}') },
  'refuses a dot in an anchor': { files: file('data:\n  a: «&x.y» b\n  c: &d_e-f g') },
  'leaves JSON alone': {
    files: {
      'a.json':
        '{\n\t"apiVersion": "v1",\n\t\n\t"kind": "ConfigMap",\n\t"metadata": {"name": "a"},\n\t"data": {"a": "\\/"}\n}',
    },
  },
});

testRule(syntax, {
  'takes an escaped apostrophe': { files: file('data:\n  a: "it\\\'s"') },
  'takes a byte order mark at the start of a later document': {
    files: { 'a.yaml': `${text('')}---\n\ufeff# b\n${text('', 'b')}---\r\n\ufeff${text('', 'c')}` },
  },
  'takes a colon before a closing brace': { files: file('data: {scheme: http:}') },
  'names a merge conflict': {
    files: file('data:\n«<<<<<<< HEAD»\n  a: b\n=======\n  a: c\n>>>>>>> topic'),
    message: /merge conflict/,
  },
});

const merging = (entry) => text(`  labels: &common {tier: web}\ndata: ${entry}`);

testRule(mergeOverrides, {
  'is quiet when the merge comes first': { files: { 'a.yaml': merging('{<<: *common, tier: db}') } },
  'is quiet when both values agree': { files: { 'a.yaml': merging('{tier: web, <<: *common}') } },
  'is quiet in what Kustomize builds': {
    files: { 'a.yaml': merging('{tier: db, <<: *common}'), 'kustomization.yaml': 'resources: [a.yaml]\n' },
  },
});

describe('an item in brackets that ends in a colon', () => {
  it('is a string, as an IPv6 address may be', () => {
    const spec = 'spec: {ports: [{port: 80}], externalIPs: [2001:db8::, 192.0.2.1, fd00::]}';
    assert.deepEqual(findingsOf({ 'a.yaml': `apiVersion: v1\nkind: Service\nmetadata: {name: a}\n${spec}\n` }), []);
  });
});
