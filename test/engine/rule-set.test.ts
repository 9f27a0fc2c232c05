import assert from 'node:assert/strict';
import { RuleSet } from '../../server/src/engine/rule-set';
import { documentRule, engineRule, fileRule } from '../../server/src/rules/rule';
import { probe } from '../support/probe';

const check = () => undefined;
const info = (id) => ({ id, severity: 'error', summary: '', why: '', example: { files: {} } }) as const;
const idsOf = (selection, settings = {}) => selection(settings).map(({ rule }) => rule.id);

describe('the rules that run', () => {
  const rules = new RuleSet([
    probe(check, { id: 'test/object' }),
    probe(check, { id: 'webhook/any' }),
    probe(check, { id: 'webhook/pod', kinds: ['Pod'] }),
    documentRule({ ...info('webhook/document'), check }),
    documentRule({ ...info('test/unsound'), acceptsUnsound: true, check }),
    documentRule({ ...info('test/other'), roles: ['other'], check }),
    fileRule({ ...info('test/file'), fileKinds: ['ini'], check }),
    engineRule(info('test/engine')),
  ]);

  it('on an object are those for objects of its kind', () =>
    assert.deepEqual(idsOf(rules.forResource('Secret')), ['test/object', 'webhook/any']));

  it('on a live object are those of them that judge what a cluster holds', () =>
    assert.deepEqual(idsOf(rules.forLiveObject('Secret')), ['webhook/any']));

  it('on a broken document are those that accept one', () =>
    assert.deepEqual(idsOf(rules.forUnsoundDocument('manifest')), ['test/unsound']));

  it("on another tool's document are those that ask for it", () =>
    assert.deepEqual(idsOf(rules.forDocument('other')), ['test/other']));

  it('include one of a preset that is off only if it decides for itself, or is named', () => {
    const selection = new RuleSet([
      probe(check, { id: 'test/preset', preset: 'baseline' }),
      probe(check, { id: 'test/deciding', preset: 'baseline', alsoOnWhen: 'a label asks for it' }),
    ]).forResource('Pod');
    assert.deepEqual(idsOf(selection), ['test/deciding']);
    assert.deepEqual(idsOf(selection, { rules: { 'test/preset': 'hint' } }), ['test/preset', 'test/deciding']);
  });
});
